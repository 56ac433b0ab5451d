//! The cache of solved tables: where it is, and what it holds.

use std::env;
use std::path::PathBuf;

use endlab_chess::{Cache, CacheEntry};
use endlab_table::Result;
use serde::Serialize;

use crate::error::LabError;
use crate::lab::Lab;

const USUAL_LIMIT: u64 = 8 << 30;

/// What the cache holds, or held until now.
#[derive(Debug, Serialize)]
pub struct CacheListing {
    /// Where it is.
    pub folder: String,
    /// The size of the tables.
    pub bytes: u64,
    /// The most that it keeps.
    pub limit: u64,
    /// The tables.
    #[serde(flatten)]
    pub contents: CacheContents,
}

/// Some tables, and whether they are still there.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CacheContents {
    /// They are.
    Entries(Vec<CachedTable>),
    /// They were removed.
    Removed(Vec<CachedTable>),
}

/// All the files of one table and one metric.
#[derive(Debug, Serialize)]
pub struct CachedTable {
    /// The table's name.
    pub table: String,
    /// What it was solved for, such as `dtz`.
    pub metric: String,
    /// Their size.
    pub bytes: u64,
}

/// The cache that `ENDLAB_CACHE` and `ENDLAB_CACHE_LIMIT` describe, or else the user's usual one.
/// There is none for a user with no home.
pub fn cache_from_environment() -> Result<Option<Cache>> {
    let limit = match env::var("ENDLAB_CACHE_LIMIT") {
        Ok(written) if !written.is_empty() => {
            parse_size(&written).ok_or(LabError::UnreadableCacheLimit { written })?
        }
        _ => USUAL_LIMIT,
    };
    let folder = match env::var_os("ENDLAB_CACHE") {
        Some(folder) if !folder.is_empty() => Some(PathBuf::from(folder)),
        _ => dirs::cache_dir().map(|caches| caches.join("endlab")),
    };

    Ok(folder.map(|folder| Cache::new(&folder, limit)))
}

/// The bytes of a size such as `500M` or `1.5 GiB`. Each unit is 1024 of the one before.
fn parse_size(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let unit_start = text.find(|letter: char| letter.is_ascii_alphabetic());
    let (number, unit) = text.split_at(unit_start.unwrap_or(text.len()));

    let prefix = unit.trim_end_matches('b').trim_end_matches('i');
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|&known| known == prefix)?;
    let number: f64 = number.trim().parse().ok()?;

    (number >= 0.0).then(|| (number * 1024f64.powi(power as i32)) as u64)
}

impl Lab {
    /// Lists the cache that the environment names, whether or not this lab uses it.
    pub fn list_cache(&self) -> Result<CacheListing> {
        let cache = cache_from_environment()?.ok_or(LabError::NoPlaceForCache)?;
        Ok(listing(&cache, cache.entries(), CacheContents::Entries))
    }

    /// Empties that cache.
    pub fn clear_cache(&self) -> Result<CacheListing> {
        let cache = cache_from_environment()?.ok_or(LabError::NoPlaceForCache)?;
        Ok(listing(&cache, cache.clear()?, CacheContents::Removed))
    }
}

fn listing(
    cache: &Cache,
    mut files: Vec<CacheEntry>,
    contents: fn(Vec<CachedTable>) -> CacheContents,
) -> CacheListing {
    let name_of = |file: &CacheEntry| (file.table.clone(), file.metric.clone());
    let size_of = |files: &[CacheEntry]| files.iter().map(|file| file.bytes).sum();
    files.sort_by_key(name_of);

    let tables = files
        .chunk_by(|a, b| name_of(a) == name_of(b))
        .map(|files| CachedTable {
            table: files[0].table.clone(),
            metric: files[0].metric.clone(),
            bytes: size_of(files),
        });
    CacheListing {
        folder: cache.folder().display().to_string(),
        bytes: size_of(&files),
        limit: cache.limit(),
        contents: contents(tables.collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        assert_eq!(parse_size("500M"), Some(500 << 20));
        assert_eq!(parse_size(" 1.5 GiB "), Some(3 << 29));
        assert_eq!(parse_size("12"), Some(12));

        for unreadable in ["-1G", "G", "5 apples"] {
            assert_eq!(parse_size(unreadable), None);
        }
    }
}
