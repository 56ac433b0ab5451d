//! Tells a [`Monitor`] what the solver is doing, and what each table has cost.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use endlab_solver::{Forecast, Observer, TableId};
use endlab_table::{Monitor, Spent};
use rustc_hash::FxHashMap;

use super::plan::announcement;

/// Progress by the work that was forecast. It is shown from the first plan until it is dropped.
pub struct Progress<'a> {
    monitor: &'a dyn Monitor,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    is_shown: bool,
    stopwatch: Option<Stopwatch>,
    /// Work on a table with pawns is taken up several times, and added up here.
    spent: FxHashMap<TableId, Spent>,
}

impl<'a> Progress<'a> {
    pub fn new(monitor: &'a dyn Monitor) -> Self {
        Self {
            monitor,
            state: Mutex::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Progress<'_> {
    fn planned(&self, forecast: &Forecast) {
        // The solver plans again if a file is damaged.
        let was_shown = std::mem::replace(&mut self.state().is_shown, true);
        if was_shown {
            self.monitor.end();
        }

        let cores = available_parallelism().map_or(1, usize::from);
        if let Some(note) = announcement(forecast, rayon::current_num_threads().min(cores)) {
            self.monitor.note(&note);
        }
        self.monitor.begin("solving", forecast.work());
    }

    fn work_begins(&self, table: &TableId) {
        self.monitor.detail(&table.material.to_string());
        self.state().stopwatch = Some(Stopwatch::start());
    }

    fn advanced(&self, work: u64) {
        self.monitor.advance(work);
    }

    fn ply_done(&self) {
        self.monitor.checkpoint();
    }

    fn work_ends(&self, table: &TableId, is_solved: bool) {
        let mut state = self.state();
        let Some(stopwatch) = state.stopwatch.take() else {
            return;
        };
        let spent = state.spent.entry(table.clone()).or_default();
        stopwatch.add_to(spent);

        if is_solved {
            self.monitor
                .solved(&table.material.to_string(), table.metric.name(), *spent);
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        if self.state().is_shown {
            self.monitor.end();
        }
    }
}

/// The two clocks as they stood at some moment.
struct Stopwatch {
    wall: Instant,
    cpu: Duration,
}

impl Stopwatch {
    fn start() -> Self {
        Self {
            wall: Instant::now(),
            cpu: cpu_time(),
        }
    }

    fn add_to(self, spent: &mut Spent) {
        spent.wall += self.wall.elapsed();
        spent.cpu += cpu_time().saturating_sub(self.cpu);
    }
}

#[cfg(unix)]
fn cpu_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    time.try_into().unwrap_or_default()
}

#[cfg(not(unix))]
fn cpu_time() -> Duration {
    Duration::ZERO
}
