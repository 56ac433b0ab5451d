//! Telling a forked child from the process that imported endlab.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

static FORKS: AtomicU32 = AtomicU32::new(0);

/// How many forks lie between this process and the one that imported endlab.
pub fn current() -> u32 {
    FORKS.load(Relaxed)
}

pub fn is_child() -> bool {
    current() > 0
}

/// To be called in a child, before anything else.
pub fn advance() {
    FORKS.fetch_add(1, Relaxed);
}
