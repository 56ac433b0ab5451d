//! The cache's folder: adding packs, listing them, and removing them.
//!
//! ```text
//! v2/KRvK.dtm.0123456789abcdef.pack      table . metric . a hash of its slices' keys . pack
//! v2/KRvK.dtm.Xy3k9Q.unfinished          the same while it is written
//! ```
//!
//! A pack is written under a temporary name and renamed, and never changes after that, so any
//! number of processes can share the folder. Each holds a shared lock on the packs that it needs,
//! and those are not evicted. A file's time of modification is when it was last used.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::error::StoreError;
use crate::pack::{self, Pack, Records};

/// Change this when the format changes, or a fault in the solver is corrected.
const VERSION_FOLDER: &str = "v2";
/// An unfinished pack this old has lost its writer.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);
/// The limit that is chosen for the user is at least this.
const LEAST_USUAL_LIMIT: u64 = 8 << 30;

const PACK: &str = "pack";
const UNFINISHED: &str = "unfinished";

/// A folder of solved slices, with a limit on its size.
#[derive(Clone, PartialEq, Eq)]
pub struct Cache {
    folder: PathBuf,
    limit: Option<u64>,
    is_only_read: bool,
}

/// One file of the cache.
pub struct CacheEntry {
    /// The pack's file.
    pub path: PathBuf,
    /// The ending.
    pub table: String,
    /// What the pack records about each position, such as `dtz`.
    pub metric: String,
    /// The size of the file.
    pub bytes: u64,
    last_used: SystemTime,
}

impl CacheEntry {
    /// The entry for a file, if its name has this start and this extension.
    fn of(file: &fs::DirEntry, prefix: &str, extension: &str) -> Option<Self> {
        let name = file.file_name().into_string().ok()?;
        if !name.starts_with(prefix) {
            return None;
        }
        let [table, metric, _, found] = name.split('.').collect::<Vec<_>>()[..] else {
            return None;
        };
        if found != extension {
            return None;
        }

        let metadata = file.metadata().ok()?;
        Some(Self {
            path: file.path(),
            table: table.to_owned(),
            metric: metric.to_owned(),
            bytes: metadata.len(),
            last_used: metadata.modified().ok()?,
        })
    }

    fn is_abandoned(&self) -> bool {
        let age = self.last_used.elapsed();
        age.is_ok_and(|age| age > ABANDONED_AFTER)
    }
}

impl Cache {
    /// A cache in `root`. With no `limit` in bytes, it may take half of the room on its disk.
    pub fn new(root: &Path, limit: Option<u64>) -> Self {
        Self {
            folder: root.join(VERSION_FOLDER),
            limit,
            is_only_read: false,
        }
    }

    /// The cache for a reader that stays for long, and leaves all upkeep to others. Such a reader
    /// writes nothing, passes over damage, and keeps no pack from being evicted.
    #[must_use]
    pub fn only_read(self) -> Self {
        Self {
            is_only_read: true,
            ..self
        }
    }

    pub(crate) fn is_only_read(&self) -> bool {
        self.is_only_read
    }

    /// Where the packs are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The most bytes that it keeps once no question needs them.
    pub fn limit(&self) -> u64 {
        self.limit_with(&self.entries())
    }

    fn limit_with(&self, packs: &[CacheEntry]) -> u64 {
        let half_of_room = || self.room_with(packs).unwrap_or(0) / 2;
        self.limit
            .unwrap_or_else(|| half_of_room().max(LEAST_USUAL_LIMIT))
    }

    pub(crate) fn keeps_nothing(&self) -> bool {
        self.limit == Some(0) || self.is_only_read
    }

    /// The bytes that would be free on its disk if it were empty.
    pub(crate) fn room(&self) -> Option<u64> {
        self.room_with(&self.entries())
    }

    fn room_with(&self, packs: &[CacheEntry]) -> Option<u64> {
        let mut folders = self.folder.ancestors();
        let free = folders.find_map(|folder| fs4::available_space(folder).ok())?;
        Some(free + total_bytes(packs))
    }

    /// The packs, by name.
    pub fn entries(&self) -> Vec<CacheEntry> {
        files(&self.folder, "", PACK)
    }

    /// Removes the packs, finished or not, and nothing else that is in the folder.
    pub fn clear(&self) -> Result<Vec<CacheEntry>, StoreError> {
        let mut entries = self.entries();
        entries.extend(files(&self.folder, "", UNFINISHED));

        for entry in &entries {
            // Another process may have been quicker.
            if let Err(error) = fs::remove_file(&entry.path)
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(StoreError::disk("remove", &entry.path)(error));
            }
        }
        Ok(entries)
    }

    /// The packs of the table with this name, such as `KRvK.dtm`.
    pub(crate) fn entries_of(&self, name: &str) -> Vec<CacheEntry> {
        files(&self.folder, &format!("{name}."), PACK)
    }

    /// Opens a pack, and keeps it from being evicted until it is dropped.
    pub(crate) fn open(&self, path: &Path, name: &str) -> io::Result<Pack> {
        let file = open_to_lock(path)?;

        // A cache that is read-only, or on a disk without locks, can still be read.
        _ = file.set_modified(SystemTime::now());
        if !self.is_only_read {
            _ = file.try_lock_shared();
        }
        Pack::open(file, path, name)
    }

    /// Writes a pack, and gives it as [`Cache::open`] does.
    pub(crate) fn add(&self, name: &str, records: &Records) -> io::Result<Pack> {
        self.write(name, pack::readers(records))
    }

    /// Writes one pack with the records of several.
    pub(crate) fn merge(&self, name: &str, packs: &[Pack]) -> io::Result<Pack> {
        // On a disk without locks, the old packs could never be evicted.
        tempfile::tempfile_in(&self.folder)?.try_lock()?;

        let bytes = packs.iter().map(Pack::record_bytes).sum();
        if fs4::available_space(&self.folder)? < bytes {
            return Err(io::ErrorKind::StorageFull.into());
        }

        let records: BTreeMap<_, _> = packs.iter().flat_map(Pack::readers).collect();
        self.write(name, records.into_iter())
    }

    fn write(
        &self,
        name: &str,
        records: impl Iterator<Item = (u64, impl Read)>,
    ) -> io::Result<Pack> {
        fs::create_dir_all(&self.folder)?;

        // Made with the permissions of any other file, so that users can share a cache.
        let unfinished = tempfile::Builder::new()
            .prefix(&format!("{name}."))
            .suffix(&format!(".{UNFINISHED}"))
            .make_in(&self.folder, |path| File::create_new(path))?;
        let hash_of_keys = pack::write(unfinished.as_file(), name, records)?;

        // The lock comes after the writing, since Windows denies writes under a shared lock.
        _ = unfinished.as_file().try_lock_shared();

        let file_name = format!("{name}.{hash_of_keys:016x}.{PACK}");
        let path = self.folder.join(file_name);

        // Another process may have solved the same slices, and be reading its own pack of them.
        let file = match path.exists() {
            true => unfinished.into_file(),
            false => unfinished.persist(&path)?,
        };
        Pack::open(file, &path, name)
    }

    /// Evicts packs, those used longest ago first, until the rest are within the limit and the disk
    /// has `wanted` bytes free. What is needed, or cannot be removed, is left for the next time.
    pub(crate) fn trim(&self, wanted: u64) {
        let mut leftovers = files(&self.folder, "", UNFINISHED);
        leftovers.retain(CacheEntry::is_abandoned);
        for entry in leftovers {
            evict(&entry.path);
        }

        let mut packs = self.entries();
        let room = self.room_with(&packs).unwrap_or(u64::MAX);
        let limit = self.limit_with(&packs).min(room.saturating_sub(wanted));
        let mut bytes = total_bytes(&packs);

        // A pack that could not stay even alone goes first, or it would take all the others along.
        packs.sort_by_key(|pack| (pack.bytes > limit, Reverse(pack.last_used)));
        while bytes > limit
            && let Some(pack) = packs.pop()
        {
            if evict(&pack.path) {
                bytes -= pack.bytes;
            }
        }
    }
}

/// Removes a pack if no question needs it, and tells whether it did. Only an exclusive lock proves
/// that, so a pack that cannot be locked stays, whatever the reason.
pub(crate) fn evict(path: &Path) -> bool {
    let Ok(file) = open_to_lock(path) else {
        return false;
    };
    file.try_lock().is_ok() && fs::remove_file(path).is_ok()
}

/// Opens a pack for writing too, if that is allowed, though nothing is written. NFS needs that for
/// an exclusive lock, and Windows to set the time of last use.
fn open_to_lock(path: &Path) -> io::Result<File> {
    let writable = File::options().read(true).write(true).open(path);
    writable.or_else(|_| File::open(path))
}

/// The files with this start and this extension, by name.
fn files(folder: &Path, prefix: &str, extension: &str) -> Vec<CacheEntry> {
    let Ok(listing) = fs::read_dir(folder) else {
        return Vec::new();
    };

    let entry_of = |file| CacheEntry::of(&file, prefix, extension);
    let mut entries: Vec<_> = listing.flatten().filter_map(entry_of).collect();
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries
}

fn total_bytes(entries: &[CacheEntry]) -> u64 {
    entries.iter().map(|entry| entry.bytes).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add_file(folder: &Path, name: &str, hours_old: u64) {
        fs::create_dir_all(folder).unwrap();
        let file = File::create(folder.join(name)).unwrap();
        file.set_len(100).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600 * hours_old))
            .unwrap();
    }

    fn names(folder: &Path) -> Vec<String> {
        let files = fs::read_dir(folder).unwrap().flatten();
        let mut names: Vec<_> = files
            .map(|file| file.file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    #[test]
    fn trimming_removes_the_pack_used_longest_ago_and_what_is_of_no_use() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), Some(150));
        add_file(cache.folder(), "KPvK.dtm.0.pack", 3);
        add_file(cache.folder(), "KQvK.dtm.0.pack", 2);
        add_file(cache.folder(), "KRvK.dtm.a.unfinished", 2);
        add_file(cache.folder(), "KRvK.dtm.b.unfinished", 0);

        cache.trim(0);

        let left = names(cache.folder());
        assert_eq!(left, ["KQvK.dtm.0.pack", "KRvK.dtm.b.unfinished"]);
    }

    #[test]
    fn a_pack_larger_than_the_limit_does_not_push_older_ones_out() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), Some(150));
        add_file(cache.folder(), "KQvK.dtm.0.pack", 2);
        let large = Records::from([(1, vec![0; 999])]);
        cache.add("KPvK.dtm", &large).unwrap();

        cache.trim(0);

        assert_eq!(names(cache.folder()), ["KQvK.dtm.0.pack"]);
    }

    #[test]
    fn a_pack_is_not_evicted_while_it_is_open() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), Some(1));
        let pack = cache.add("KPvK.dtm", &Records::from([(1, vec![0; 99])]));

        cache.trim(0);
        assert_eq!(cache.entries().len(), 1);

        drop(pack);
        cache.trim(0);
        assert_eq!(cache.entries().len(), 0);
    }

    #[test]
    fn a_second_pack_of_the_same_slices_leaves_the_first_in_place() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), None);
        let add = |bytes| cache.add("KPvK.dtm", &Records::from([(1, vec![7; bytes])]));

        let first = add(1).unwrap();
        let second = add(2).unwrap();

        assert!(first.is_at_its_path());
        assert_eq!(*second.read(0..2).unwrap(), [7, 7]);
        assert_eq!(names(cache.folder()).len(), 1);
    }

    #[test]
    fn clearing_leaves_other_files() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), None);
        add_file(cache.folder(), "KPvK.dtm.0.pack", 0);
        add_file(cache.folder(), "lunch.pack", 0);

        cache.clear().unwrap();

        assert_eq!(names(cache.folder()), ["lunch.pack"]);
    }
}
