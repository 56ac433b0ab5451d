//! Work in the background, while Python's thread waits without the GIL.
//!
//! A task has its own lab and threads. So one that is stopped, or that panics, leaves nothing
//! behind for the next, and a user's function may ask endlab a question of its own.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use endlab::{Lab, Monitor, Result};
use pyo3::prelude::*;
use pyo3::types::PyModule;

use crate::error::{Failure, exception, internal};
use crate::settings::Resources;

/// How often Ctrl-C is looked for, and the progress drawn.
const TICK: Duration = Duration::from_millis(50);
/// Quicker work gets no bar.
const QUIET_START: Duration = Duration::from_secs(1);
/// How long Ctrl-C waits for a task to stop. After that it stops in the background.
const TIME_TO_STOP: Duration = Duration::from_millis(500);
/// The results that a task may make ahead of their reader.
const RESULTS_AHEAD: usize = 16;
/// What the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Something that a task needs done on Python's thread.
type Errand = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

enum Event<T> {
    Result(T),
    Errand(Errand),
    Ended(PyResult<()>),
}

/// What a task unwinds with when nobody waits for it any more.
struct Stopped;

/// How far one piece of work has come.
#[derive(Clone, IntoPyObject)]
struct Stage {
    label: String,
    detail: String,
    done: u64,
    steps: u64,
}

#[derive(Default)]
struct Shared {
    is_stopped: AtomicBool,
    /// One for each piece of work that has begun and not ended, the latest last.
    stages: Mutex<Vec<Stage>>,
}

impl Shared {
    fn stages(&self) -> MutexGuard<'_, Vec<Stage>> {
        self.stages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A task's line to Python's thread.
pub struct Caller<T> {
    events: SyncSender<Event<T>>,
    shared: Arc<Shared>,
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
        let errand = move |py: Python| messages(py)?.call_method1(function, (message,)).map(drop);
        _ = self.events.send(Event::Errand(Box::new(errand)));
    }
}

fn stop() -> ! {
    resume_unwind(Box::new(Stopped))
}

fn messages(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("endlab._messages")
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

/// Work that is under way. It stops when this is dropped.
pub struct Task<T> {
    /// They are gone once it has ended.
    events: Option<Receiver<Event<T>>>,
    shared: Arc<Shared>,
    /// When the progress is next to be drawn, if ever.
    next_drawing: Option<Instant>,
    bar: Option<Py<PyAny>>,
}

/// Runs some work to its one result.
pub fn ask<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&Lab, &Arc<Caller<T>>) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let mut task = Task::start(|lab, caller| work(lab, caller).map(|result| caller.give(result)))?;

    let result = task.next(py)?;
    // Its lab is to be gone, and its files closed, before the program goes on.
    task.next(py)?;
    Ok(result.expect("work that does not fail has a result"))
}

impl<T: Send + 'static> Task<T> {
    pub fn start(
        work: impl FnOnce(&Lab, &Arc<Caller<T>>) -> Result<()> + Send + 'static,
    ) -> PyResult<Self> {
        let resources = Resources::current()?;
        endlab_cli::allow_many_files();

        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(resources.threads)
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|cause| Failure::new_err(format!("cannot start threads: {cause}")))?;

        let (events, received) = sync_channel(RESULTS_AHEAD);
        let shared = Arc::<Shared>::default();
        let caller = Arc::new(Caller {
            events,
            shared: shared.clone(),
        });

        // The pool's threads stay until this job is done.
        pool.spawn(move || {
            let with_lab = || {
                let lab = Lab::new(resources.cache, resources.memory, caller.clone());
                work(&lab, &caller)
            };
            let ending = match catch_unwind(AssertUnwindSafe(with_lab)) {
                Ok(result) => result.map_err(exception),
                Err(panic) => Err(internal(&*panic)),
            };
            _ = caller.events.send(Event::Ended(ending));
        });

        Ok(Self {
            events: Some(received),
            shared,
            next_drawing: resources
                .shows_progress
                .then(|| Instant::now() + QUIET_START),
            bar: None,
        })
    }

    /// Waits for the next result, of which there is none after the last.
    pub fn next(&mut self, py: Python) -> PyResult<Option<T>> {
        let next = self.wait(py);
        if !matches!(next, Ok(Some(_))) {
            self.finish(py);
        }
        next
    }

    fn wait(&mut self, py: Python) -> PyResult<Option<T>> {
        while let Some(events) = &mut self.events {
            let event = py.detach(move || events.recv_timeout(TICK));
            match event {
                Ok(Event::Ended(ending)) => {
                    self.events = None;
                    return ending.map(|()| None);
                }
                Err(RecvTimeoutError::Disconnected) => break,
                _ => {}
            }

            py.check_signals()?;
            self.draw(py)?;
            match event {
                Ok(Event::Result(result)) => return Ok(Some(result)),
                Ok(Event::Errand(errand)) => errand(py)?,
                _ => {}
            }
        }
        Ok(None)
    }

    fn draw(&mut self, py: Python) -> PyResult<()> {
        let now = Instant::now();
        if self.next_drawing.is_none_or(|time| now < time) {
            return Ok(());
        }
        self.next_drawing = Some(now + TICK);

        let Some(stage) = self.shared.stages().last().cloned() else {
            return Ok(());
        };
        let bar = match &self.bar {
            Some(bar) => bar,
            None => self.bar.insert(messages(py)?.call_method0("Bar")?.unbind()),
        };
        bar.call_method1(py, "show", (stage,)).map(drop)
    }

    fn finish(&mut self, py: Python) {
        self.shared.is_stopped.store(true, Ordering::Relaxed);

        if let Some(events) = self.events.take() {
            let deadline = Instant::now() + TIME_TO_STOP;
            py.detach(move || {
                let time_left = || deadline.saturating_duration_since(Instant::now());
                while let Ok(Event::Result(_) | Event::Errand(_)) = events.recv_timeout(time_left())
                {
                }
            });
        }
        if let Some(bar) = self.bar.take() {
            _ = bar.call_method0(py, "close");
        }
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.shared.is_stopped.store(true, Ordering::Relaxed);
    }
}
