//! The records of one table, wherever they are.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::StoreError;
use crate::pack::{Pack, Records};
use crate::place::Place;
use crate::store::SliceStore;

/// Records wait no longer than this to be written, so a solve that is killed loses little.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// The records of one table. They stay readable for as long as it lives.
pub struct Shelf {
    /// Where the finished records are. The field comes before `store`, so that the packs are closed
    /// by the time that the store is dropped and trims the cache.
    places: Vec<Place>,
    store: Arc<SliceStore>,
    /// The table's name. A scratch shelf has none.
    name: Option<String>,
    unwritten: Records,
    unwritten_bytes: u64,
    unwritten_since: Option<Instant>,
}

impl Shelf {
    /// Opens the records of the table with this name, such as `KRvK.outcome`, and those of another
    /// table that can stand in for them. None is evicted while the shelf lives.
    pub fn open(store: &Arc<SliceStore>, name: &str, stand_in: Option<&str>) -> Self {
        // The last place is tried first, and a stand-in's records are the larger.
        let names = stand_in.into_iter().chain([name]);
        let places = names.flat_map(|name| store.places_of(name)).collect();
        Self::new(store.clone(), Some(name.to_owned()), places)
    }

    /// An empty shelf whose records are gone when it is dropped.
    pub fn scratch(store: &Arc<SliceStore>) -> Self {
        Self::new(store.clone(), None, Vec::new())
    }

    fn new(store: Arc<SliceStore>, name: Option<String>, places: Vec<Place>) -> Self {
        Self {
            places,
            store,
            name,
            unwritten: Records::new(),
            unwritten_bytes: 0,
            unwritten_since: None,
        }
    }

    /// Whether the shelf has a record with this key.
    pub fn has(&self, key: u64) -> bool {
        self.record(key).is_some()
    }

    /// The record with this key. None of it is read yet.
    pub fn record(&self, key: u64) -> Option<Record<'_>> {
        let bytes = match self.unwritten.get(&key) {
            Some(bytes) => Bytes::InMemory(bytes),
            // A slice leads to those that were solved just before it.
            None => self.places.iter().rev().find_map(|place| place.find(key))?,
        };
        Some(Record {
            store: &self.store,
            bytes,
        })
    }

    /// Adds a record, which can be read at once. It is written when enough have gathered.
    pub fn add(&mut self, key: u64, record: Vec<u8>) -> Result<(), StoreError> {
        self.unwritten_bytes += record.len() as u64;
        self.unwritten.insert(key, record);
        let since = *self.unwritten_since.get_or_insert_with(Instant::now);

        let is_full = self.unwritten_bytes >= self.store.unwritten_bytes();
        if is_full || since.elapsed() > LONGEST_WAIT {
            self.flush()?;
        }
        Ok(())
    }

    /// Writes the records that have gathered.
    pub fn flush(&mut self) -> Result<(), StoreError> {
        if self.unwritten_since.take().is_none() {
            return Ok(());
        }

        let records = std::mem::take(&mut self.unwritten);
        let bytes = std::mem::take(&mut self.unwritten_bytes);
        let place = self.store.place(self.name.as_deref(), records, bytes)?;
        self.places.push(place);
        Ok(())
    }
}

impl Place {
    fn find(&self, key: u64) -> Option<Bytes<'_>> {
        match self {
            Self::Memory(resident) => Some(Bytes::InMemory(resident.records.get(&key)?)),
            Self::Cache(pack) | Self::Temporary(pack) => Some(Bytes::InPack {
                pack,
                range: pack.find(key)?,
                is_cached: matches!(self, Self::Cache(_)),
            }),
        }
    }
}

enum Bytes<'a> {
    InMemory(&'a [u8]),
    InPack {
        pack: &'a Pack,
        range: Range<u64>,
        is_cached: bool,
    },
}

/// One solved slice, to be read in parts.
pub struct Record<'a> {
    store: &'a SliceStore,
    bytes: Bytes<'a>,
}

impl<'a> Record<'a> {
    /// The size of the record.
    pub fn size(&self) -> usize {
        match &self.bytes {
            Bytes::InMemory(bytes) => bytes.len(),
            Bytes::InPack { range, .. } => (range.end - range.start) as usize,
        }
    }

    /// Reads a range of the record's bytes. A range past the end is taken as a sign that the record
    /// is damaged.
    pub fn read(&self, wanted: Range<usize>) -> Result<Cow<'a, [u8]>, StoreError> {
        let out_of_range = || self.damaged("a slice points past its end");

        match &self.bytes {
            Bytes::InMemory(bytes) => bytes.get(wanted).map(Cow::from).ok_or_else(out_of_range),
            Bytes::InPack { pack, range, .. } => {
                let start = range.start + wanted.start as u64;
                let end = range.start + wanted.end as u64;
                if start > end || end > range.end {
                    return Err(out_of_range());
                }
                pack.read(start..end)
                    .map_err(|error| self.damaged(&error.to_string()))
            }
        }
    }

    /// Gives up the pack that it is in, so that a shelf which is opened later lacks its slices.
    pub fn damaged(&self, reason: &str) -> StoreError {
        let path = match self.bytes {
            Bytes::InPack {
                pack,
                is_cached: true,
                ..
            } => {
                // Another reader may have given it up already, and solved a pack of the same name.
                if pack.is_at_its_path() {
                    self.store.give_up(pack.path(), reason);
                }
                pack.path().to_owned()
            }
            _ => self.store.disk(),
        };

        let reason = reason.to_owned();
        StoreError::Damaged { path, reason }
    }
}
