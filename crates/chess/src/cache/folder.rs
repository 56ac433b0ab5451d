//! The cache's folder: listing its files, and removing them.
//!
//! ```text
//! v1/KRvK.dtm.0123456789abcdef.pack      table . metric . a hash of its slices' keys . pack
//! v1/KRvK.dtm.Xy3k9Q.unfinished          the same while it is written
//! ```
//!
//! A file's time of modification is when it was last used.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use endlab_table::{Error, Result};

/// Raise this when the packs' format changes, or a fault in the solver is corrected.
const VERSION_FOLDER: &str = "v1";
/// An unfinished pack this old has lost its writer.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// How far a file of the cache has come.
#[derive(Clone, Copy)]
pub enum FileKind {
    Pack,
    Unfinished,
}

impl FileKind {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Pack => "pack",
            Self::Unfinished => "unfinished",
        }
    }
}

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

impl CacheEntry {
    /// The entry for a file, if it is of this kind and its name starts with `prefix`.
    fn of(file: &fs::DirEntry, kind: FileKind, prefix: &str) -> Option<Self> {
        let name = file.file_name().into_string().ok()?;
        if !name.starts_with(prefix) {
            return None;
        }
        let [table, metric, _, extension] = name.split('.').collect::<Vec<_>>()[..] else {
            return None;
        };
        if extension != kind.extension() {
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
}

impl Cache {
    /// A cache in `root` of at most `limit` bytes.
    pub fn new(root: &Path, limit: u64) -> Self {
        Self {
            folder: root.join(VERSION_FOLDER),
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
        self.files(FileKind::Pack, "")
    }

    /// Removes the packs, finished or not, and nothing else that is in the folder.
    pub fn clear(&self) -> Result<Vec<CacheEntry>> {
        let mut entries = self.entries();
        entries.extend(self.files(FileKind::Unfinished, ""));

        for entry in &entries {
            // Another process may have been quicker.
            if let Err(error) = fs::remove_file(&entry.path)
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(Error::io("remove", &entry.path)(error));
            }
        }
        Ok(entries)
    }

    /// The files of a kind whose names start with `prefix`, by name.
    pub(super) fn files(&self, kind: FileKind, prefix: &str) -> Vec<CacheEntry> {
        let Ok(listing) = fs::read_dir(&self.folder) else {
            return Vec::new();
        };

        let entry_of = |file| CacheEntry::of(&file, kind, prefix);
        let mut entries: Vec<_> = listing.flatten().filter_map(entry_of).collect();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries
    }

    /// Removes abandoned files, and keeps as many packs as fit, those used last first. What cannot
    /// be removed is left for the next time.
    pub(super) fn trim(&self) {
        for entry in self.files(FileKind::Unfinished, "") {
            if entry
                .last_used
                .elapsed()
                .is_ok_and(|age| age > ABANDONED_AFTER)
            {
                _ = fs::remove_file(entry.path);
            }
        }

        let mut packs = self.entries();
        packs.sort_by_key(|pack| Reverse(pack.last_used));

        let mut kept_bytes = 0;
        for pack in packs {
            if kept_bytes + pack.bytes <= self.limit {
                kept_bytes += pack.bytes;
            } else {
                _ = fs::remove_file(pack.path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add_file(cache: &Cache, name: &str, hours_old: u64) {
        fs::create_dir_all(cache.folder()).unwrap();
        let file = fs::File::create(cache.folder().join(name)).unwrap();
        file.set_len(100).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600 * hours_old))
            .unwrap();
    }

    fn names(cache: &Cache) -> Vec<String> {
        let files = fs::read_dir(cache.folder()).unwrap().flatten();
        let mut names: Vec<_> = files
            .map(|file| file.file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    #[test]
    fn trimming_removes_the_pack_used_longest_ago_and_abandoned_files() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), 150);
        add_file(&cache, "KPvK.dtm.0.pack", 3);
        add_file(&cache, "KQvK.dtm.0.pack", 2);
        add_file(&cache, "KRvK.dtm.a.unfinished", 2);
        add_file(&cache, "KRvK.dtm.b.unfinished", 0);

        cache.trim();

        assert_eq!(names(&cache), ["KQvK.dtm.0.pack", "KRvK.dtm.b.unfinished"]);
    }

    #[test]
    fn clearing_leaves_other_files() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), u64::MAX);
        add_file(&cache, "KPvK.dtm.0.pack", 0);
        add_file(&cache, "lunch.pack", 0);

        cache.clear().unwrap();

        assert_eq!(names(&cache), ["lunch.pack"]);
    }
}
