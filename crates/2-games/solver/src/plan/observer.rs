//! How a caller watches the solver, which itself knows no terminal.

use crate::plan::demand::TableId;
use crate::plan::forecast::Forecast;

/// Hears how the work goes. `()` ignores it.
#[allow(unused_variables)]
pub trait Observer: Sync {
    /// Announces what is about to be solved. Called again if a damaged file voids the plan.
    fn planned(&self, forecast: &Forecast) {}

    /// Work on a table starts or goes on. It is taken up once for each table that it promotes into.
    fn work_begins(&self, table: &TableId) {}

    /// Reports that so much of the forecast's [`work`](Forecast::work) is done.
    fn advanced(&self, work: u64) {}

    /// Another ply is solved, in some slices.
    fn ply_done(&self) {}

    /// Work on a table stops, for good if it `is_solved`.
    fn work_ends(&self, table: &TableId, is_solved: bool) {}
}

impl Observer for () {}
