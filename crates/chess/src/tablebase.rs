//! The solver, joined to the cache and to whoever watches.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use endlab_solver::{Archive, Demand, Isa, Material, Metric, Observer, Solution, Solver};
use endlab_table::{Monitor, Spent};
use rustc_hash::FxHashMap;

use crate::Cache;
use crate::cache::CacheArchive;

/// Answers questions about any ending, from the cache or by solving.
#[derive(Clone)]
pub struct Tablebase {
    cache: Option<Cache>,
    monitor: Arc<dyn Monitor>,
    keep_everything: bool,
}

impl Tablebase {
    /// With no cache, every question starts from nothing.
    pub fn new(cache: Option<Cache>, monitor: Arc<dyn Monitor>) -> Self {
        Self {
            cache,
            monitor,
            keep_everything: false,
        }
    }

    /// A tablebase that also caches the largest tables met on the way, since a line of play will visit them.
    pub(crate) fn for_probing(&self) -> Self {
        Self {
            keep_everything: true,
            ..self.clone()
        }
    }

    /// A table with at least the slices asked for.
    pub fn solve(&self, question: &Demand, metric: Metric) -> Solution {
        self.with_solver(|solver| solver.solve(question, metric))
    }

    /// Lends a solver that uses the cache and reports its progress.
    pub fn with_solver<R>(&self, work: impl FnOnce(Solver) -> R) -> R {
        let monitor = &*self.monitor;
        let archive = self
            .cache
            .as_ref()
            .map(|cache| CacheArchive::new(cache, monitor, self.keep_everything));
        let progress = Progress {
            monitor,
            state: Mutex::default(),
        };
        work(Solver {
            isa: Isa::current(),
            archive: archive.as_ref().map(|archive| archive as &dyn Archive),
            observer: &progress,
        })
    }
}

struct Progress<'a> {
    monitor: &'a dyn Monitor,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    is_shown: bool,
    stretch_start: Option<(Instant, Duration)>,
    spent: FxHashMap<Material, Spent>,
}

fn cpu_time() -> Duration {
    #[cfg(unix)]
    return rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime)
        .try_into()
        .unwrap_or_default();
    #[cfg(not(unix))]
    Duration::ZERO
}

impl Progress<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Progress<'_> {
    fn planned(&self, tables: usize) {
        if std::mem::replace(&mut self.state().is_shown, true) {
            self.monitor.end();
        }
        self.monitor.begin("solving", tables as u64);
    }

    fn stretch_begins(&self, material: &Material) {
        self.monitor.detail(&material.to_string());
        self.state().stretch_start = Some((Instant::now(), cpu_time()));
    }

    fn stretch_ends(&self, material: &Material, solved: Option<Metric>) {
        let mut state = self.state();
        let Some((wall, cpu)) = state.stretch_start.take() else {
            return;
        };
        let spent = state.spent.entry(material.clone()).or_default();
        *spent = Spent {
            wall: spent.wall + wall.elapsed(),
            cpu: spent.cpu + cpu_time().saturating_sub(cpu),
        };
        if let Some(metric) = solved {
            self.monitor
                .solved(&material.to_string(), metric.name(), *spent);
            self.monitor.advance(1);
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
