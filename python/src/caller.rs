//! What a task's threads have of Python's: a channel for results and errands, and word to stop.

use std::ffi::CStr;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use endlab::Monitor;
use pyo3::prelude::*;

use crate::budget::Budget;
use crate::interpreter::{call, import};

/// The module that shows the user what a task says.
pub const MESSAGES: &CStr = c"endlab._messages";

/// Something that a task needs done on Python's thread.
pub type Errand = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

pub enum Event<T> {
    Result(T),
    Errand(Errand),
    Ended(PyResult<()>),
}

/// What a task unwinds with when nobody waits for it any more.
struct Stopped;

/// How far one piece of work has come.
#[derive(Clone, IntoPyObject)]
pub struct Stage {
    label: String,
    detail: String,
    done: u64,
    steps: u64,
}

pub struct Shared {
    pub budget: Budget,
    pub is_stopped: AtomicBool,
    /// One for each piece of work that has begun and not ended, the latest last.
    pub stages: Mutex<Vec<Stage>>,
}

impl Shared {
    pub fn stages(&self) -> MutexGuard<'_, Vec<Stage>> {
        self.stages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A task's line to Python's thread.
pub struct Caller<T> {
    pub events: SyncSender<Event<T>>,
    pub shared: Arc<Shared>,
}

impl<T> Caller<T> {
    /// Hands on a result.
    pub fn give(&self, result: T) {
        self.send(Event::Result(result));
    }

    /// Runs Python code on the thread that asked. An exception is raised there, and stops the task.
    pub fn have_done<R: Send + 'static>(
        &self,
        errand: impl FnOnce(Python) -> PyResult<R> + Send + 'static,
    ) -> R {
        let (reply, replied) = sync_channel(1);
        self.send(Event::Errand(Box::new(move |py| {
            _ = reply.send(errand(py)?);
            Ok(())
        })));
        replied.recv().unwrap_or_else(|_| stop())
    }

    fn send(&self, event: Event<T>) {
        if self.events.send(event).is_err() {
            stop();
        }
    }

    fn tell(&self, function: &'static str, message: &str) {
        let message = message.to_owned();
        let errand = move |py: Python| call(&import(py, MESSAGES, function)?, (message,)).map(drop);
        _ = self.events.send(Event::Errand(Box::new(errand)));
    }
}

fn stop() -> ! {
    resume_unwind(Box::new(Stopped))
}

impl<T: Send> Monitor for Caller<T> {
    fn begin(&self, label: &str, steps: u64) {
        self.shared.stages().push(Stage {
            label: label.to_owned(),
            detail: String::new(),
            done: 0,
            steps,
        });
    }

    fn detail(&self, detail: &str) {
        self.checkpoint();
        if let Some(stage) = self.shared.stages().last_mut() {
            stage.detail = detail.to_owned();
        }
    }

    fn advance(&self, steps: u64) {
        self.checkpoint();
        if let Some(stage) = self.shared.stages().last_mut() {
            stage.done += steps;
        }
    }

    fn checkpoint(&self) {
        if self.shared.is_stopped.load(Ordering::Relaxed) {
            stop();
        }
        if let Err(overrun) = self.shared.budget.check() {
            resume_unwind(Box::new(overrun));
        }
    }

    fn end(&self) {
        self.shared.stages().pop();
    }

    fn note(&self, message: &str) {
        self.tell("note", message);
    }

    fn warn(&self, message: &str) {
        self.tell("warn", message);
    }
}
