//! The memory that a question may take for what it holds itself: rows, groups or a graph.

use endlab_slice_store::SliceStore;

use crate::error::QueryError;

/// The bytes that the whole process may take.
#[derive(Clone, Copy, Debug)]
pub struct Budget(pub u64);

impl Budget {
    /// The budget of a caller that has set no limit.
    pub const UNLIMITED: Self = Self(u64::MAX);

    /// Whether so many bytes can be held beside the program and the tables that it reads.
    pub fn admits(self, bytes: u64) -> bool {
        SliceStore::budget_for(bytes) <= self.0
    }

    /// Refuses a `task`, such as "sorting 10 rows", unless the budget admits its bytes.
    pub fn require(self, task: &str, bytes: u64) -> Result<(), QueryError> {
        if self.admits(bytes) {
            return Ok(());
        }
        Err(QueryError::NoMemory {
            task: task.to_owned(),
            needed: SliceStore::budget_for(bytes),
            allowed: self.0,
        })
    }
}
