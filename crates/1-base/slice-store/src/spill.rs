//! Bytes that are written once and read once, later in the same solve.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use positioned_io::{ReadAt, WriteAt};

use crate::error::StoreError;
use crate::store::SliceStore;

/// The cache is asked to make room on the disk once in so many bytes.
const DISK_STEP: u64 = 256 << 20;

/// Keeps bytes in memory while its allowance lasts, and the rest in a temporary file. Many threads
/// can use it at once.
pub struct Spill<'a> {
    store: &'a SliceStore,
    allowance: u64,
    in_memory: AtomicU64,
    /// The temporary file, which is made when first needed.
    file: Mutex<Option<File>>,
    on_disk: AtomicU64,
}

/// Bytes that a [`Spill`] can give back.
pub struct Kept(Whereabouts);

enum Whereabouts {
    Memory(Vec<u8>),
    Disk { offset: u64, length: usize },
}

impl<'a> Spill<'a> {
    /// An empty spill that keeps up to `allowance` bytes in memory.
    pub fn new(store: &'a SliceStore, allowance: u64) -> Self {
        Self {
            store,
            allowance,
            in_memory: AtomicU64::new(0),
            file: Mutex::default(),
            on_disk: AtomicU64::new(0),
        }
    }

    /// Keeps a copy of some bytes.
    pub fn keep(&self, bytes: &[u8]) -> Result<Kept, StoreError> {
        let cost = cost_in_memory(bytes);
        if self.in_memory.fetch_add(cost, Ordering::Relaxed) + cost <= self.allowance {
            return Ok(Kept(Whereabouts::Memory(bytes.to_vec())));
        }
        self.in_memory.fetch_sub(cost, Ordering::Relaxed);

        let length = bytes.len();
        let offset = self.on_disk.fetch_add(length as u64, Ordering::Relaxed);
        if (offset + length as u64) / DISK_STEP > offset / DISK_STEP {
            self.store.make_room_on_disk(DISK_STEP);
        }

        self.with_file(|file| file.write_all_at(offset, bytes))
            .map_err(|cause| self.error("write a temporary file in", cause))?;
        Ok(Kept(Whereabouts::Disk { offset, length }))
    }

    /// Gives bytes back.
    pub fn take(&self, kept: Kept) -> Result<Vec<u8>, StoreError> {
        match kept.0 {
            Whereabouts::Memory(bytes) => {
                self.in_memory
                    .fetch_sub(cost_in_memory(&bytes), Ordering::Relaxed);
                Ok(bytes)
            }
            Whereabouts::Disk { offset, length } => {
                let mut bytes = vec![0; length];
                self.with_file(|file| file.read_exact_at(offset, &mut bytes))
                    .map_err(|cause| self.error("read a temporary file in", cause))?;
                Ok(bytes)
            }
        }
    }

    fn with_file(&self, work: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        match &mut *file {
            Some(file) => work(file),
            None => work(file.insert(self.store.temporary_file(DISK_STEP)?)),
        }
    }

    fn error(&self, action: &'static str, cause: io::Error) -> StoreError {
        StoreError::disk(action, &self.store.disk())(cause)
    }
}

/// The allocator rounds a size up, by as much as a quarter.
fn cost_in_memory(bytes: &[u8]) -> u64 {
    (bytes.len() + bytes.len() / 4) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_come_back_from_memory_and_from_disk() {
        let store = SliceStore::without_cache(0);
        let spill = Spill::new(&store, 150);

        let kept = [1, 2, 3].map(|byte| spill.keep(&[byte; 100]).unwrap());
        assert_eq!(spill.on_disk.load(Ordering::Relaxed), 200);

        let taken = kept.map(|kept| spill.take(kept).unwrap());
        assert_eq!(taken, [[1; 100], [2; 100], [3; 100]]);
        assert_eq!(spill.in_memory.load(Ordering::Relaxed), 0);
    }
}
