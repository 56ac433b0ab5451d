//! The solver, joined to the cache and to whoever watches.

mod progress;

use std::sync::Arc;

use endlab_solver::{Archive, Demand, Isa, Metric, Solution, Solver};
use endlab_table::Monitor;

use crate::cache::archive::{BulkyTables, CacheArchive};
use crate::cache::folder::Cache;
use crate::tablebase::progress::Progress;

/// Gives slices of any ending, from the cache or by solving.
///
/// ```
/// use std::sync::Arc;
///
/// use endlab_chess::{Tablebase, parse_material};
/// use endlab_solver::{Demand, Metric};
///
/// let tablebase = Tablebase::new(None, Arc::new(()));
/// let table = tablebase.solve(&Demand::whole(&parse_material("KPvK")?), Metric::Outcome);
///
/// // One slice for each square of the pawn on files a to d.
/// assert_eq!(table.slices.len(), 24);
/// # Ok::<(), endlab_table::Error>(())
/// ```
#[derive(Clone)]
pub struct Tablebase {
    cache: Option<Cache>,
    monitor: Arc<dyn Monitor>,
    bulky_tables: BulkyTables,
}

impl Tablebase {
    /// With no cache, every demand starts from nothing.
    pub fn new(cache: Option<Cache>, monitor: Arc<dyn Monitor>) -> Self {
        Self {
            cache,
            monitor,
            bulky_tables: BulkyTables::KeepIfDemanded,
        }
    }

    /// A tablebase that also caches the largest tables met on the way, since a line of play will
    /// visit them.
    pub(crate) fn for_probing(&self) -> Self {
        Self {
            bulky_tables: BulkyTables::KeepAll,
            ..self.clone()
        }
    }

    /// A table with at least the slices asked for.
    pub fn solve(&self, demand: &Demand, metric: Metric) -> Solution {
        self.with_solver(|solver| solver.solve(demand, metric))
    }

    /// Lends a solver that uses the cache and reports its progress.
    pub fn with_solver<R>(&self, work: impl FnOnce(Solver) -> R) -> R {
        let monitor = &*self.monitor;
        let cache = self.cache.as_ref();
        let archive = cache.map(|cache| CacheArchive::new(cache, monitor, self.bulky_tables));
        let progress = Progress::new(monitor);

        work(Solver {
            isa: Isa::current(),
            archive: archive.as_ref().map(|archive| archive as &dyn Archive),
            observer: &progress,
        })
    }
}
