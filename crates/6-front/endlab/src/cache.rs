//! The cache of solved tables: where it is, and what it holds.

use std::env;
use std::path::PathBuf;

use endlab_chess::TablebaseError;
use endlab_report::{Document, Sheet, Span};
use endlab_slice_store::{Cache, CacheEntry};
use endlab_table::{Result, size_in_words};
use serde::Serialize;

use crate::answer::Answer;
use crate::error::LabError;
use crate::lab::Lab;
use crate::memory::parse_size;

/// What the cache holds, or held until now.
#[derive(Debug, Serialize)]
pub struct CacheListing {
    /// The cache's folder.
    pub folder: String,
    /// The size of the tables.
    pub bytes: u64,
    /// The most bytes that the cache keeps.
    pub limit: u64,
    /// The tables.
    #[serde(flatten)]
    pub contents: CacheContents,
}

/// Some tables, and whether they are still there.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CacheContents {
    /// The tables that the cache holds.
    Entries(Vec<CachedTable>),
    /// The tables that were removed.
    Removed(Vec<CachedTable>),
}

/// All the files of one table and one metric.
#[derive(Debug, Serialize)]
pub struct CachedTable {
    /// The table's name.
    pub table: String,
    /// What the table was solved for, such as `dtz`.
    pub metric: String,
    /// The size of the files.
    pub bytes: u64,
}

impl Answer for CacheListing {
    fn document(&self) -> Result<Document> {
        let folder = &self.folder;
        let [bytes, limit] = [self.bytes, self.limit].map(size_in_words);
        let CacheContents::Entries(tables) = &self.contents else {
            return Ok(Document::of_line(format!("removed {bytes} from {folder}")));
        };

        let mut page = Document::default();
        if !tables.is_empty() {
            let rows = tables.iter().map(|cached| {
                let size = Span::Figure(size_in_words(cached.bytes));
                [Span::text(&cached.table), Span::text(&cached.metric), size]
            });
            page.sheet(Sheet::of_spans(["table", "holds", "size"], rows));
        }
        page.paragraph(format!("{bytes} in {folder}; the limit is {limit}"));
        Ok(page)
    }
}

/// The cache that `ENDLAB_CACHE` and `ENDLAB_CACHE_LIMIT` describe, or else the user's usual one.
/// There is none for a user with no home.
pub fn cache_from_environment() -> Result<Option<Cache>> {
    let limit = match env::var("ENDLAB_CACHE_LIMIT") {
        Ok(written) if !written.is_empty() => {
            Some(parse_size(&written).ok_or(LabError::UnreadableCacheLimit { written })?)
        }
        _ => None,
    };
    let folder = match env::var_os("ENDLAB_CACHE") {
        Some(folder) if !folder.is_empty() => Some(PathBuf::from(folder)),
        _ => dirs::cache_dir().map(|caches| caches.join("endlab")),
    };

    Ok(folder.map(|folder| Cache::new(&folder, limit)))
}

impl Lab {
    /// Lists the cache that the environment names, whether or not this lab uses it.
    pub fn list_cache(&self) -> Result<CacheListing> {
        let cache = cache_from_environment()?.ok_or(LabError::NoPlaceForCache)?;
        Ok(listing(&cache, cache.entries(), CacheContents::Entries))
    }

    /// Empties the cache that the environment names.
    pub fn clear_cache(&self) -> Result<CacheListing> {
        let cache = cache_from_environment()?.ok_or(LabError::NoPlaceForCache)?;
        let removed = cache.clear().map_err(TablebaseError::from)?;
        Ok(listing(&cache, removed, CacheContents::Removed))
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
