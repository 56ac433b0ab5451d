//! Where finished records are kept.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::pack::{Pack, Records};

/// Where some finished records are.
pub enum Place {
    Cache(Pack),
    Temporary(Pack),
    Memory(Arc<Resident>),
}

/// Records in memory, which count towards a total while they live.
pub struct Resident {
    pub records: Records,
    bytes: u64,
    total: Arc<AtomicU64>,
}

impl Resident {
    pub fn new(records: Records, bytes: u64, total: Arc<AtomicU64>) -> Self {
        total.fetch_add(bytes, Ordering::Relaxed);
        Self {
            records,
            bytes,
            total,
        }
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
