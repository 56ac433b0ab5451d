//! Forks, as `multiprocessing` makes them. A child has its parent's memory, with every lock as it
//! was, but only the thread that forked.

#![allow(unsafe_code)]

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use endlab::{Lab, Outcome, Rule};
use pyo3::prelude::*;

use crate::task::ask;
use crate::{budget, generation};

/// Starts to count forks. Python's own hooks would come too late: it may free an answer first.
pub fn watch() {
    #[cfg(unix)]
    {
        type Hook = Option<extern "C" fn()>;

        // SAFETY: this is the signature in `pthread.h`, and the hook only stores numbers.
        unsafe extern "C" {
            safe fn pthread_atfork(before: Hook, in_parent: Hook, in_child: Hook) -> i32;
        }

        extern "C" fn in_child() {
            generation::advance();
            budget::forget_running_tasks();
        }
        pthread_atfork(None, None, Some(in_child));
    }
}

/// The solver and Polars set some values up when they first need them. A child would wait for ever
/// for one that another thread was busy with, so a small question first makes sure of them all.
#[pyfunction]
pub fn prepare_to_fork(py: Python) {
    static IS_SET_UP: AtomicBool = AtomicBool::new(false);
    if budget::running_tasks() == 0 || IS_SET_UP.load(Relaxed) {
        return;
    }

    let answered = ask(py, |_, _| {
        let without_cache = Lab::default();
        let rule = Rule::new("white_to_move").predicting(Outcome::WhiteWins);
        let rows = without_cache.select("KPvK")?;
        without_cache.score(&rows, &rule.into()).map(drop)
    });
    IS_SET_UP.store(answered.is_ok(), Relaxed);
}
