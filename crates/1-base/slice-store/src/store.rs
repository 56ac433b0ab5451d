//! Sharing out the memory, and finding a place for records.
//!
//! ```text
//!   the budget   ┌──────────┬─────────┬──────────┬───────────────────────────────────────┐
//!                │ the rest │ not yet │ in no    │ for solving: the solver's bitmaps,    │
//!                │ of the   │ written │ file     │ and what they leave for a `Spill`     │
//!                │ program  │         │          │                                       │
//!                └──────────┴─────────┴──────────┴───────────────────────────────────────┘
//!                  160 MiB     1/32       1/16
//! ```
//!
//! Finished records go to the cache. If there is none, or it cannot be written, they stay in memory
//! while their share lasts, and after that go to a temporary file that has no name.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, io};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::{Cache, CacheEntry};
use crate::compact::open_compacted;
use crate::error::StoreError;
use crate::pack::{self, Pack, Records};
use crate::place::{Place, Resident};

/// The memory kept back for the program itself, its plan, the batches that it makes of a table, and
/// what the allocator has not yet handed back. That goes by the clock, so it differs by tens of MiB
/// from run to run. A small budget admits only small tables, and for those `SMALL_PROGRAM_PARTS` of
/// it are enough.
const PROGRAM_BYTES: u64 = 160 << 20;
/// The parts of the budget, out of 32, that the picture above shows.
const PARTS: u64 = 32;
const SMALL_PROGRAM_PARTS: u64 = 20;
const UNWRITTEN_PARTS: u64 = 1;
const RESIDENT_PARTS: u64 = 2;
const SOLVING_PARTS: u64 = PARTS - UNWRITTEN_PARTS - RESIDENT_PARTS;
/// The most that a shelf gathers before it writes. More would only take fresh pages from the
/// system, which are slow.
const MOST_UNWRITTEN_BYTES: u64 = 128 << 20;
const MOST_RESIDENT_BYTES: u64 = 512 << 20;
/// The room on the disk that the cache makes for others, and for spills.
const SPARE_DISK_BYTES: u64 = 1 << 30;

type Warn = Box<dyn Fn(&str) + Send + Sync>;

/// Keeps solved slices within a budget of memory. The [crate's documentation](crate) has an
/// example.
pub struct SliceStore {
    cache: Option<Cache>,
    memory: u64,
    warn: Warn,
    /// Set by the first write that fails, so that there is one warning.
    is_cache_unwritable: AtomicBool,
    was_cache_used: AtomicBool,
    /// Damaged packs that could not be removed, which the cache would offer again and again.
    given_up: Mutex<FxHashSet<PathBuf>>,
    /// The records in memory, by their table, for the next question that wants them.
    residents: Mutex<FxHashMap<String, Vec<Arc<Resident>>>>,
    resident_bytes: Arc<AtomicU64>,
}

impl SliceStore {
    /// The program cannot run in less.
    pub const LEAST_BUDGET: u64 = 64 << 20;

    /// A store for a process that may take `memory` bytes. A fault of the cache is only a warning,
    /// since the solver can do without.
    pub fn new(
        cache: Option<Cache>,
        memory: u64,
        warn: impl Fn(&str) + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self {
            cache,
            memory,
            warn: Box::new(warn),
            is_cache_unwritable: AtomicBool::new(false),
            was_cache_used: AtomicBool::new(false),
            given_up: Mutex::default(),
            residents: Mutex::default(),
            resident_bytes: Arc::default(),
        })
    }

    /// A store that leaves no file behind.
    pub fn without_cache(memory: u64) -> Arc<Self> {
        Self::new(None, memory, |_| {})
    }

    /// The budget of the whole process.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// What the budget leaves for solving.
    pub fn memory_for_solving(&self) -> u64 {
        let part = self.memory / PARTS;
        part * SOLVING_PARTS - PROGRAM_BYTES.min(part * SMALL_PROGRAM_PARTS)
    }

    /// The least budget that leaves so many bytes for solving.
    pub fn budget_for(solving: u64) -> u64 {
        let part_if_large = (solving + PROGRAM_BYTES).div_ceil(SOLVING_PARTS);
        let part_if_small = solving.div_ceil(SOLVING_PARTS - SMALL_PROGRAM_PARTS);
        (part_if_large.min(part_if_small) * PARTS).max(Self::LEAST_BUDGET)
    }

    /// Refuses a table that needs a larger budget.
    pub fn require_memory(&self, table: &str, needed: u64) -> Result<(), StoreError> {
        if needed <= self.memory {
            return Ok(());
        }
        Err(StoreError::NoMemory {
            table: table.to_owned(),
            needed,
            allowed: self.memory,
        })
    }

    /// Refuses to keep so many bytes at a time, if neither memory nor the disk has room for them.
    pub fn require_disk(&self, needed: u64) -> Result<(), StoreError> {
        if needed <= self.resident_allowance() {
            return Ok(());
        }

        let folder = self.disk();
        let room = match self.writable_cache() {
            Some(cache) => cache.room(),
            None => fs4::available_space(&folder).ok(),
        };
        match room {
            Some(room) if room < needed => Err(StoreError::NoDisk {
                folder,
                needed,
                room,
            }),
            _ => Ok(()),
        }
    }

    /// The folder on whose disk files are made.
    pub(crate) fn disk(&self) -> PathBuf {
        match self.writable_cache() {
            Some(cache) => cache.folder().to_owned(),
            None => env::temp_dir(),
        }
    }

    /// Where the records of the table with this name are: in memory, and in the cache.
    pub(crate) fn places_of(&self, name: &str) -> Vec<Place> {
        let residents = locked(&self.residents).get(name).cloned();
        let in_memory = residents.into_iter().flatten().map(Place::Memory);
        let in_cache = self.packs_of(name).into_iter().map(Place::Cache);
        in_memory.chain(in_cache).collect()
    }

    fn packs_of(&self, name: &str) -> Vec<Pack> {
        let Some(cache) = &self.cache else {
            return Vec::new();
        };
        self.was_cache_used.store(true, Ordering::Relaxed);

        let (packs, is_complete) = self.open_packs(cache, name);
        if is_complete {
            return packs;
        }

        // Another process has removed a pack, perhaps after merging it into a new one.
        drop(packs);
        self.open_packs(cache, name).0
    }

    /// A table's packs, and whether all that were listed were still there. The slices of a pack that
    /// cannot be opened are solved again.
    fn open_packs(&self, cache: &Cache, name: &str) -> (Vec<Pack>, bool) {
        let mut entries = cache.entries_of(name);
        entries.retain(|entry| !locked(&self.given_up).contains(&entry.path));

        let mut is_complete = true;
        let unreadable = |entry: &CacheEntry, error: io::Error| match error.kind() {
            io::ErrorKind::InvalidData => self.give_up(&entry.path, &error.to_string()),
            io::ErrorKind::NotFound => is_complete = false,
            _ => {}
        };
        let may_merge = self.writable_cache().is_some();
        let packs = open_compacted(cache, name, entries, may_merge, unreadable);
        (packs, is_complete)
    }

    /// Removes a damaged pack of the cache, with one warning.
    pub(crate) fn give_up(&self, path: &Path, reason: &str) {
        if self.cache.as_ref().is_some_and(Cache::is_only_read) {
            return;
        }
        let is_news = match fs::remove_file(path) {
            Ok(()) => true,
            Err(error) if error.kind() == io::ErrorKind::NotFound => false,
            Err(_) => locked(&self.given_up).insert(path.to_owned()),
        };

        if is_news {
            (self.warn)(&format!(
                "the cache entry {} is damaged ({reason}); solving it again",
                path.display()
            ));
        }
    }

    /// The bytes that a shelf gathers before it writes them.
    pub(crate) fn unwritten_bytes(&self) -> u64 {
        (self.memory / PARTS * UNWRITTEN_PARTS).min(MOST_UNWRITTEN_BYTES)
    }

    /// Finds a place for finished records of so many bytes. Those with no `name` are scratch.
    pub(crate) fn place(
        &self,
        name: Option<&str>,
        records: Records,
        bytes: u64,
    ) -> Result<Place, StoreError> {
        if let Some(pack) = name.and_then(|name| self.add_to_cache(name, &records, bytes)) {
            return Ok(Place::Cache(pack));
        }

        if self.make_room_in_memory(bytes) {
            let resident = Arc::new(Resident::new(records, bytes, self.resident_bytes.clone()));
            if let Some(name) = name {
                let mut residents = locked(&self.residents);
                let of_table = residents.entry(name.to_owned()).or_default();
                of_table.push(resident.clone());
            }
            return Ok(Place::Memory(resident));
        }

        let folder = self.disk();
        let write = || {
            let file = self.temporary_file(bytes)?;
            pack::write(&file, "", pack::readers(&records))?;
            Pack::open(file, &folder, "")
        };
        let pack = write().map_err(StoreError::disk("write a temporary file in", &folder))?;
        Ok(Place::Temporary(pack))
    }

    fn writable_cache(&self) -> Option<&Cache> {
        let is_unwritable = self.is_cache_unwritable.load(Ordering::Relaxed);
        let cache = self.cache.as_ref()?;
        (!is_unwritable && !cache.keeps_nothing()).then_some(cache)
    }

    fn add_to_cache(&self, name: &str, records: &Records, bytes: u64) -> Option<Pack> {
        let cache = self.writable_cache()?;
        cache.trim(bytes + SPARE_DISK_BYTES);

        match cache.add(name, records) {
            Ok(pack) => Some(pack),
            Err(error) => {
                self.is_cache_unwritable.store(true, Ordering::Relaxed);
                (self.warn)(&format!(
                    "cannot write to the cache in {} ({error}); going on without",
                    cache.folder().display()
                ));
                None
            }
        }
    }

    fn resident_allowance(&self) -> u64 {
        (self.memory / PARTS * RESIDENT_PARTS).min(MOST_RESIDENT_BYTES)
    }

    /// Tells whether so many more bytes can stay in memory. For that it lets go of the records that
    /// no shelf holds.
    fn make_room_in_memory(&self, bytes: u64) -> bool {
        let allowed = self.resident_allowance();
        let fits = || self.resident_bytes.load(Ordering::Relaxed) + bytes <= allowed;

        if !fits() {
            for of_table in locked(&self.residents).values_mut() {
                of_table.retain(|resident| Arc::strong_count(resident) > 1);
            }
        }
        fits()
    }

    /// A file with no name, which is about to get so many bytes. It is beside the cache if
    /// possible, since the system's temporary folder is often in memory.
    pub(crate) fn temporary_file(&self, bytes: u64) -> io::Result<File> {
        self.make_room_on_disk(bytes);

        let folder = self.disk();
        fs::create_dir_all(&folder)
            .and_then(|()| tempfile::tempfile_in(&folder))
            .or_else(|_| tempfile::tempfile())
    }

    pub(crate) fn make_room_on_disk(&self, bytes: u64) {
        if let Some(cache) = self.writable_cache() {
            cache.trim(bytes + SPARE_DISK_BYTES);
        }
    }
}

/// A question may have needed more than the cache's limit.
impl Drop for SliceStore {
    fn drop(&mut self) {
        if let Some(cache) = &self.cache
            && *self.was_cache_used.get_mut()
            && !cache.is_only_read()
        {
            cache.trim(0);
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shelf::Shelf;

    const NAME: &str = "KPvK.dtm";

    fn save(store: &Arc<SliceStore>, name: &str, bytes: usize) -> Shelf {
        let mut shelf = Shelf::open(store, name, None);
        shelf.add(1, vec![7; bytes]).unwrap();
        shelf.flush().unwrap();
        shelf
    }

    #[test]
    fn the_least_budget_leaves_what_was_asked() {
        for solving in [30 << 20, 100 << 20, 200 << 20, 5 << 30] {
            let store = SliceStore::without_cache(SliceStore::budget_for(solving));

            assert!((solving..solving + PARTS).contains(&store.memory_for_solving()));
        }
    }

    #[test]
    fn another_process_finds_the_records_until_their_pack_is_given_up() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), None);
        let new_store = || SliceStore::new(Some(cache.clone()), 1 << 30, |_| {});
        save(&new_store(), NAME, 5);

        let store = new_store();
        let shelf = Shelf::open(&store, "KPvK.outcome", Some(NAME));
        let record = shelf.record(1).unwrap();
        assert_eq!(*record.read(0..5).unwrap(), [7; 5]);

        assert!(matches!(record.read(0..6), Err(StoreError::Damaged { .. })));
        assert!(!Shelf::open(&store, NAME, None).has(1));
    }

    #[test]
    fn a_late_reader_of_a_damaged_pack_spares_the_one_that_replaced_it() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), None);
        let store = SliceStore::new(Some(cache.clone()), 1 << 30, |_| {});
        let old = save(&store, NAME, 5);
        File::create(&cache.entries()[0].path).unwrap();

        assert!(old.record(1).unwrap().read(0..5).is_err());
        save(&store, NAME, 5);
        assert!(old.record(1).unwrap().read(0..5).is_err());

        assert!(Shelf::open(&store, NAME, None).has(1));
    }

    #[test]
    fn without_a_cache_records_stay_in_memory_until_others_need_the_room() {
        let store = SliceStore::without_cache(1600);
        save(&store, NAME, 60);
        assert!(Shelf::open(&store, NAME, None).has(1));

        let held = save(&store, "KQvK.dtm", 60);
        assert!(!Shelf::open(&store, NAME, None).has(1));

        // No room can be made now, so this goes to a file.
        let on_disk = save(&store, "KRvK.dtm", 60);
        for shelf in [held, on_disk] {
            assert_eq!(*shelf.record(1).unwrap().read(0..60).unwrap(), [7; 60]);
        }
    }

    #[test]
    fn a_question_may_exceed_the_limit_until_it_ends() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), Some(300));
        let store = SliceStore::new(Some(cache.clone()), 1 << 30, |_| {});

        let shelves = ["KPvK.dtm", "KQvK.dtm", "KRvK.dtm"].map(|name| save(&store, name, 200));
        assert_eq!(cache.entries().len(), 3);

        drop(shelves);
        drop(store);
        assert_eq!(cache.entries().len(), 1);
    }
}
