//! The cache as the solver sees it. Its faults are only warnings: the solver can always do without.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use endlab_solver::{Archive, Layout, Material, Metric, Purpose, Slice, SliceKey, Solution};
use endlab_table::Monitor;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::cache::folder::{Cache, FileKind};
use crate::cache::pack::{self, Pack, TableName};
use crate::notation::name::MAX_MEN;

/// What is done with depths to mate of the most men. Some seventy such tables lie on the way to one
/// with three pawns, and take many gigabytes together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BulkyTables {
    KeepIfDemanded,
    KeepAll,
}

/// The cache, for the time of one run of the solver.
pub struct CacheArchive<'a> {
    cache: &'a Cache,
    monitor: &'a dyn Monitor,
    bulky_tables: BulkyTables,
    /// Set by the first write that fails, so that there is one warning.
    is_unwritable: AtomicBool,
}

impl<'a> CacheArchive<'a> {
    pub fn new(cache: &'a Cache, monitor: &'a dyn Monitor, bulky_tables: BulkyTables) -> Self {
        Self {
            cache,
            monitor,
            bulky_tables,
            is_unwritable: AtomicBool::new(false),
        }
    }

    /// The packs of a table whose index can be read.
    fn packs(&self, name: &TableName) -> Vec<Pack> {
        let files = self.cache.files(FileKind::Pack, name.as_str());
        let open = |path: &Path| self.discard_if_damaged(path, Pack::open(path, name));
        files.iter().filter_map(|file| open(&file.path)).collect()
    }

    /// What was read from a pack. If that failed, the pack is removed.
    fn discard_if_damaged<T>(&self, path: &Path, read: io::Result<T>) -> Option<T> {
        match read {
            Ok(contents) => Some(contents),
            // Another process has trimmed the cache.
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => {
                self.monitor.warn(&format!(
                    "the cache entry {} is damaged ({error}); solving it again",
                    path.display()
                ));
                _ = fs::remove_file(path);
                None
            }
        }
    }

    fn is_worth_saving(&self, table: &Solution, purpose: Purpose) -> bool {
        let men = table.layout.material().men().len();
        let is_bulky = table.metric == Metric::Dtm && men == MAX_MEN;
        !is_bulky || purpose == Purpose::Demanded || self.bulky_tables == BulkyTables::KeepAll
    }

    fn write(&self, table: &Solution, keys: &[SliceKey]) -> io::Result<()> {
        let name = TableName::new(table.layout.material(), table.metric);
        let folder = self.cache.folder();
        fs::create_dir_all(folder)?;

        // Made with the permissions of any other file, so that users can share a cache.
        let mut file = tempfile::Builder::new()
            .prefix(name.as_str())
            .suffix(&format!(".{}", FileKind::Unfinished.extension()))
            .make_in(folder, |path| File::create_new(path))?;

        let mut out = BufWriter::new(file.as_file_mut());
        pack::write(&mut out, &name, table, keys)?;
        out.flush()?;
        drop(out);

        file.persist(folder.join(file_name(&name, keys)))?;
        Ok(())
    }
}

/// Two processes that solve the same slices choose the same name, and leave one pack.
fn file_name(name: &TableName, keys: &[SliceKey]) -> String {
    let key_bytes: Vec<_> = keys.iter().flat_map(|key| key.0.to_le_bytes()).collect();
    let hash = xxh3_64(&key_bytes);
    format!(
        "{}{hash:016x}.{}",
        name.as_str(),
        FileKind::Pack.extension()
    )
}

/// Makes a pack the last to be trimmed, unless the cache is read-only.
fn mark_as_used(path: &Path) {
    if let Ok(file) = File::options().append(true).open(path) {
        _ = file.set_modified(SystemTime::now());
    }
}

impl Archive for CacheArchive<'_> {
    fn slices_held(&self, material: &Material, metric: Metric) -> Vec<SliceKey> {
        let packs = self.packs(&TableName::new(material, metric));
        packs.iter().flat_map(Pack::keys).collect()
    }

    fn load(&self, material: &Material, metric: Metric, keys: &[SliceKey]) -> Option<Vec<Slice>> {
        let name = TableName::new(material, metric);
        let block_count = Layout::new(material).block_count();

        let mut missing: FxHashSet<_> = keys.iter().copied().collect();
        let mut found = FxHashMap::default();
        for mut pack in self.packs(&name) {
            pack.retain(|key| missing.remove(&key));
            if pack.keys().next().is_none() {
                continue;
            }

            let read = pack.read_slices(&name, block_count);
            let slices = self.discard_if_damaged(pack.path(), read)?;
            found.extend(pack.keys().zip(slices));
            mark_as_used(pack.path());
        }

        keys.iter().map(|key| found.remove(key)).collect()
    }

    fn save(&self, table: &Solution, keys: &[SliceKey], purpose: Purpose) {
        let can_write = self.cache.limit() > 0 && !self.is_unwritable.load(Ordering::Relaxed);
        if !can_write || !self.is_worth_saving(table, purpose) {
            return;
        }

        if let Err(error) = self.write(table, keys) {
            self.is_unwritable.store(true, Ordering::Relaxed);
            self.monitor.warn(&format!(
                "cannot write to the cache in {} ({error}); going on without",
                self.cache.folder().display()
            ));
        }
        self.cache.trim();
    }
}

#[cfg(test)]
mod tests {
    use endlab_solver::{Demand, Isa, Solver};
    use shakmaty::Color;

    use super::*;

    #[test]
    fn slices_come_back_as_they_were_saved_until_their_pack_is_damaged() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), u64::MAX);
        let archive = CacheArchive::new(&cache, &(), BulkyTables::KeepAll);
        let material = Material::with_kings([Color::White.pawn()]);
        let demand = Demand::whole(&material);
        let table = Solver::new(Isa::current()).solve(&demand, Metric::Dtm);
        let keys = &demand.slices;

        archive.save(&table, keys, Purpose::Demanded);

        assert_eq!(archive.slices_held(&material, Metric::Dtm), *keys);
        assert_eq!(archive.slices_held(&material, Metric::Dtz), []);
        let loaded = archive
            .load(&material, Metric::Dtm, &[keys[7], keys[2]])
            .unwrap();
        assert!(loaded[0] == *table.slices[&keys[7]]);
        assert!(loaded[1] == *table.slices[&keys[2]]);

        let path = &cache.entries()[0].path;
        let mut bytes = fs::read(path).unwrap();
        bytes[20] ^= 1;
        fs::write(path, bytes).unwrap();

        assert!(archive.load(&material, Metric::Dtm, keys).is_none());
        assert_eq!(archive.slices_held(&material, Metric::Dtm), []);
    }
}
