//! Remembering what the solver has done, for an answer to tell of.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use endlab_report::{Sheet, Span};
use endlab_table::{Monitor, Spent};
use serde::Serialize;

/// One run of the solver.
#[derive(Debug, Serialize)]
pub struct SolvedTable {
    /// The table's name.
    pub table: String,
    /// What the table was solved for, such as `dtz`.
    pub metric: String,
    /// The time by the clock on the wall.
    pub seconds: f64,
    /// The time on all threads together.
    pub cpu_seconds: f64,
}

/// A line for each run of the solver, with its time.
pub(crate) fn times_sheet(solved: &[SolvedTable]) -> Sheet {
    let rows = solved.iter().map(|run| {
        let seconds = Span::Figure(format!("{:.3}", run.seconds));
        [Span::text(&run.table), Span::text(&run.metric), seconds]
    });
    Sheet::of_spans(["solved", "for", "seconds"], rows)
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

    /// The tables that were solved since the last call.
    pub(crate) fn take(&self) -> Vec<SolvedTable> {
        std::mem::take(&mut self.tables())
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

    fn checkpoint(&self) {
        self.monitor.checkpoint();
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
