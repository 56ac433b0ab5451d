//! Solved slices on disk. A pack is written under a temporary name and renamed, and never changes after that, so
//! processes need no lock: the worst that one can do to another is to remove a pack, which is then solved again.

mod pack;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use endlab_solver::{Archive, Layout, Material, Metric, Slice, SliceKey, Solution};
use endlab_table::{Error, Monitor, Result};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::MAX_MEN;

/// Raise this when the packs' format changes, or a fault in the solver is corrected.
const FOLDER: &str = "v1";
const PACK: &str = "pack";
const UNFINISHED: &str = "unfinished";
/// An unfinished pack this old has lost its writer.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// A folder of solved slices, with a limit on its size.
#[derive(Clone)]
pub struct Cache {
    folder: PathBuf,
    limit: u64,
}

/// One file of the cache.
pub struct CacheEntry {
    /// Where it is.
    pub path: PathBuf,
    /// The ending.
    pub table: String,
    /// What it records about each position.
    pub metric: String,
    /// Its size.
    pub bytes: u64,
    last_used: SystemTime,
}

impl Cache {
    /// A cache in `root` of at most `limit` bytes.
    pub fn new(root: &Path, limit: u64) -> Self {
        Self {
            folder: root.join(FOLDER),
            limit,
        }
    }

    /// Where the packs are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The most bytes that it keeps.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// The packs, by name.
    pub fn entries(&self) -> Vec<CacheEntry> {
        self.files(PACK, "")
    }

    /// Removes the packs, and nothing else that is in the folder.
    pub fn clear(&self) -> Result<Vec<CacheEntry>> {
        let entries: Vec<_> = [PACK, UNFINISHED]
            .into_iter()
            .flat_map(|extension| self.files(extension, ""))
            .collect();
        for entry in &entries {
            match fs::remove_file(&entry.path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::io("remove", &entry.path)(error));
                }
                _ => {}
            }
        }
        Ok(entries)
    }

    fn files(&self, extension: &str, prefix: &str) -> Vec<CacheEntry> {
        let entry = |file: fs::DirEntry| {
            let name = file
                .file_name()
                .into_string()
                .ok()
                .filter(|name| name.starts_with(prefix))?;
            let [table, metric, _, ending] = name.split('.').collect::<Vec<_>>().try_into().ok()?;
            let about = file.metadata().ok().filter(|_| ending == extension)?;
            let (table, metric) = (table.to_owned(), metric.to_owned());
            Some(CacheEntry {
                path: file.path(),
                table,
                metric,
                bytes: about.len(),
                last_used: about.modified().ok()?,
            })
        };
        let mut entries: Vec<_> = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(entry)
            .collect();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries
    }

    /// Removes the packs that were used longest ago, until the rest fit.
    fn trim(&self) {
        let is_abandoned = |entry: &CacheEntry| {
            entry
                .last_used
                .elapsed()
                .is_ok_and(|age| age > ABANDONED_AFTER)
        };
        self.files(UNFINISHED, "")
            .into_iter()
            .filter(is_abandoned)
            .for_each(|entry| _ = fs::remove_file(entry.path));
        let mut entries = self.entries();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.last_used));
        let mut kept = 0;
        for entry in entries {
            if kept + entry.bytes <= self.limit {
                kept += entry.bytes;
            } else {
                _ = fs::remove_file(entry.path);
            }
        }
    }
}

/// The cache as the solver sees it. Its faults are warnings: the solver can always do without.
pub struct CacheArchive<'a> {
    cache: &'a Cache,
    monitor: &'a dyn Monitor,
    keep_everything: bool,
    is_unwritable: AtomicBool,
}

fn pack_prefix(material: &Material, metric: Metric) -> String {
    format!("{material}.{}.", metric.name())
}

impl<'a> CacheArchive<'a> {
    pub fn new(cache: &'a Cache, monitor: &'a dyn Monitor, keep_everything: bool) -> Self {
        Self {
            cache,
            monitor,
            keep_everything,
            is_unwritable: AtomicBool::new(false),
        }
    }

    fn indexes(&self, name: &str) -> Vec<(PathBuf, Vec<pack::Entry>)> {
        let index = |CacheEntry { path, .. }| {
            self.or_discard(&path, pack::read_index(&path, name))
                .map(|index| (path, index))
        };
        self.cache
            .files(PACK, name)
            .into_iter()
            .filter_map(index)
            .collect()
    }

    fn or_discard<T>(&self, path: &Path, read: io::Result<T>) -> Option<T> {
        read.inspect_err(|error| {
            if error.kind() != io::ErrorKind::NotFound {
                self.monitor.warn(&format!(
                    "the cache entry {} is damaged ({error}); solving it again",
                    path.display()
                ));
                _ = fs::remove_file(path);
            }
        })
        .ok()
    }

    fn write(&self, table: &Solution, keys: &[SliceKey]) -> io::Result<()> {
        let name = pack_prefix(table.layout.material(), table.metric);
        fs::create_dir_all(&self.cache.folder)?;
        let suffix = format!(".{UNFINISHED}");
        // Made as any file is, so that a cache can be shared between users.
        let mut file = tempfile::Builder::new()
            .prefix(&name)
            .suffix(&suffix)
            .make_in(&self.cache.folder, |path| File::create_new(path))?;
        let mut out = BufWriter::new(file.as_file_mut());
        pack::write(&mut out, &name, table, keys)?;
        out.flush()?;
        drop(out);
        let id = xxh3_64(
            &keys
                .iter()
                .flat_map(|key| key.0.to_le_bytes())
                .collect::<Vec<_>>(),
        );
        file.persist(self.cache.folder.join(format!("{name}{id:016x}.{PACK}")))?;
        Ok(())
    }
}

impl Archive for CacheArchive<'_> {
    fn slices_held(&self, material: &Material, metric: Metric) -> Vec<SliceKey> {
        self.indexes(&pack_prefix(material, metric))
            .into_iter()
            .flat_map(|(_, index)| index)
            .map(|entry| entry.key)
            .collect()
    }

    fn load(&self, material: &Material, metric: Metric, keys: &[SliceKey]) -> Option<Vec<Slice>> {
        let name = pack_prefix(material, metric);
        let mut slices: FxHashMap<_, Option<Slice>> = keys.iter().map(|&key| (key, None)).collect();
        for (path, mut entries) in self.indexes(&name) {
            entries.retain(|entry| matches!(slices.get(&entry.key), Some(None)));
            if !entries.is_empty() {
                let read = self.or_discard(
                    &path,
                    pack::read_slices(&path, &name, &entries, Layout::new(material).rows()),
                )?;
                slices.extend(
                    entries
                        .iter()
                        .map(|entry| entry.key)
                        .zip(read.into_iter().map(Some)),
                );
                _ = File::options()
                    .append(true)
                    .open(&path)
                    .and_then(|file| file.set_modified(SystemTime::now()));
            }
        }
        keys.iter().map(|key| slices.remove(key)?).collect()
    }

    fn save(&self, table: &Solution, keys: &[SliceKey], was_asked_for: bool) {
        // On the way to one table with three pawns lie some seventy of these, of many gigabytes together.
        let is_bulky =
            table.metric == Metric::Dtm && table.layout.material().men().len() == MAX_MEN;
        if is_bulky && !was_asked_for && !self.keep_everything
            || self.cache.limit == 0
            || self.is_unwritable.load(Ordering::Relaxed)
        {
            return;
        }
        if let Err(error) = self.write(table, keys) {
            self.is_unwritable.store(true, Ordering::Relaxed);
            self.monitor.warn(&format!(
                "cannot write to the cache in {} ({error}); going on without",
                self.cache.folder.display()
            ));
        }
        self.cache.trim();
    }
}
