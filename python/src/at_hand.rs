//! Outcomes that the cache holds, given on Python's own thread.
//!
//! A task starts threads and opens its tables anew, which takes a hundred times as long as reading one
//! outcome. So one lab stays from probe to probe. It only ever reads, and whatever it cannot answer at
//! once goes to a task.

use std::sync::{Arc, Mutex, PoisonError};

use endlab::{Cache, Lab, ProbedOutcome};
use pyo3::prelude::*;

use crate::settings::Resources;

/// The lab, with the cache that it reads. It is locked only with the GIL held, and so never at a fork.
static READER: Mutex<Option<(Cache, Lab)>> = Mutex::new(None);

/// A position's outcome, if the cache has it.
pub fn outcome(_: Python, position: &str, resources: &Resources) -> Option<ProbedOutcome> {
    // Under a limit on the process's memory, only a task can be given up when that runs out.
    if resources.means.syzygy.is_some() || resources.budget.is_limited() {
        return None;
    }
    let cache = resources.cache.as_ref()?;

    let mut reader = READER.lock().unwrap_or_else(PoisonError::into_inner);
    reader.take_if(|(known, _)| known != cache);
    let (_, lab) = reader.get_or_insert_with(|| {
        let only_read = Some(cache.clone().only_read());
        let lab = Lab::new(
            only_read,
            resources.budget.memory,
            Default::default(),
            Arc::new(()),
        );
        (cache.clone(), lab)
    });

    let probed = lab.held_outcome(position);
    // The task that follows may solve what the lab's open tables lack.
    reader.take_if(|_| probed.is_none());
    probed
}
