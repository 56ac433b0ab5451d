//! Solving a table and counting its rows.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use endlab_query::{Counts, Selection};
use endlab_table::{Monitor, Result, Spent};
use serde::Serialize;

use crate::lab::Lab;

/// The counts of some rows, and the work that they took.
#[derive(Debug, Serialize)]
pub struct Solved {
    /// The counts.
    #[serde(flatten)]
    pub counts: Counts,
    /// The tables that were solved, and not read from the cache.
    pub solved: Vec<SolvedTable>,
}

/// One run of the solver.
#[derive(Debug, Serialize)]
pub struct SolvedTable {
    /// The table's name.
    pub table: String,
    /// What it was solved for, such as `dtz`.
    pub metric: String,
    /// By the clock on the wall.
    pub seconds: f64,
    /// On all threads together.
    pub cpu_seconds: f64,
}

impl Lab {
    /// Counts some rows by side to move and outcome. The depths among the selection's columns get
    /// their longest wins.
    ///
    /// ```
    /// let lab = endlab::Lab::default();
    /// let solved = lab.solve(&lab.select("KQvK")?.with_column("dtm"))?;
    ///
    /// // With White to move, it is mate in ten at most.
    /// assert_eq!(solved.counts.counts[0].longest[0].plies, Some(19));
    /// # Ok::<(), endlab::Error>(())
    /// ```
    pub fn solve(&self, selection: &Selection) -> Result<Solved> {
        self.solve_log.tables().clear();
        let counts = endlab_query::count(selection, self.monitor())?;

        let solved = std::mem::take(&mut *self.solve_log.tables());
        Ok(Solved { counts, solved })
    }
}

/// A monitor that passes everything on, and remembers what was solved.
pub(crate) struct SolveLog {
    monitor: Arc<dyn Monitor>,
    tables: Mutex<Vec<SolvedTable>>,
}

impl SolveLog {
    pub(crate) fn around(monitor: Arc<dyn Monitor>) -> Self {
        Self {
            monitor,
            tables: Mutex::default(),
        }
    }

    fn tables(&self) -> MutexGuard<'_, Vec<SolvedTable>> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Monitor for SolveLog {
    fn solved(&self, table: &str, metric: &str, time: Spent) {
        self.tables().push(SolvedTable {
            table: table.to_owned(),
            metric: metric.to_owned(),
            seconds: time.wall.as_secs_f64(),
            cpu_seconds: time.cpu.as_secs_f64(),
        });
        self.monitor.solved(table, metric, time);
    }

    fn begin(&self, label: &str, steps: u64) {
        self.monitor.begin(label, steps);
    }

    fn detail(&self, detail: &str) {
        self.monitor.detail(detail);
    }

    fn advance(&self, steps: u64) {
        self.monitor.advance(steps);
    }

    fn end(&self) {
        self.monitor.end();
    }

    fn note(&self, message: &str) {
        self.monitor.note(message);
    }

    fn warn(&self, message: &str) {
        self.monitor.warn(message);
    }
}
