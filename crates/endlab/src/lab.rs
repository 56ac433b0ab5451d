//! The value that every question is put to. Its other methods are in the modules of their answers.

use std::sync::Arc;

use endlab_catalog::Catalog;
use endlab_chess::Tablebase;
use endlab_discover::{Discovery, Search};
use endlab_query::{Budget, Context, Query, Selection};
use endlab_simd::Isa;
use endlab_slice_store::Cache;
use endlab_table::{Monitor, Result};
use serde::Serialize;

use crate::error::LabError;
use crate::memory::Memory;
use crate::solve_log::SolveLog;

/// The solver, its cache, and whoever hears of progress. It can be shared between threads.
pub struct Lab {
    pub(crate) context: Context,
    pub(crate) tablebase: Arc<Tablebase>,
    pub(crate) solve_log: Arc<SolveLog>,
}

/// The rule language's functions, for DuckDB.
#[derive(Debug, Serialize)]
pub struct Macros {
    /// The statements that define them.
    pub sql: String,
}

/// With no cache, and nobody to hear of progress.
impl Default for Lab {
    fn default() -> Self {
        Self::new(None, Memory::usual(), Arc::new(()))
    }
}

impl Lab {
    /// With no cache, what is solved is gone with the lab.
    pub fn new(cache: Option<Cache>, memory: Memory, monitor: Arc<dyn Monitor>) -> Self {
        let solve_log = Arc::new(SolveLog::around(monitor.clone()));
        let tablebase = Arc::new(Tablebase::new(cache, memory.bytes(), solve_log.clone()));

        Self {
            context: Context {
                catalog: Catalog::new(tablebase.clone()),
                monitor,
                budget: Budget(memory.bytes()),
                build: env!("ENDLAB_BUILD"),
            },
            tablebase,
            solve_log,
        }
    }

    /// Refuses an `ENDLAB_SIMD` that this processor cannot follow. A lab would pass over it, and
    /// use the portable kernels.
    pub fn check_instruction_set() -> Result<()> {
        Isa::from_environment().map_err(|complaint| LabError::InstructionSet { complaint })?;
        Ok(())
    }

    /// Every row of a table, such as `KPvK` or `king-race:9x10`. Nothing is solved yet.
    pub fn select(&self, table: &str) -> Result<Selection> {
        let mut selection = Selection::of(self.context.catalog.table(table)?);
        selection.budget = self.context.budget;
        Ok(selection)
    }

    /// Searches for a short list of rules, and scores it on all the rows.
    ///
    /// ```
    /// use endlab::{Lab, Search};
    ///
    /// let lab = Lab::default();
    /// let search = Search { budget: 1, ..Search::default() };
    ///
    /// let found = lab.discover(&lab.select("king-race:4x4")?, &search)?;
    /// assert_eq!(found.score.wrong, 0);
    /// # Ok::<(), endlab::Error>(())
    /// ```
    pub fn discover(&self, selection: &Selection, search: &Search) -> Result<Discovery> {
        endlab_discover::discover(
            Query::new(selection)?,
            &selection.features,
            search,
            self.monitor(),
        )
    }

    /// The SQL after which DuckDB reads rules as endlab does.
    pub fn macros(&self) -> Macros {
        Macros {
            sql: endlab_publish::macros(),
        }
    }

    /// Whoever hears of its progress and its warnings.
    pub fn monitor(&self) -> &dyn Monitor {
        &*self.context.monitor
    }
}
