//! What a caller can lend the solver, which itself knows neither files nor a terminal.

use crate::geometry::address::SliceKey;
use crate::geometry::material::Material;
use crate::solution::metric::Metric;
use crate::solution::planes::Slice;
use crate::solution::table::Solution;

/// Why a table is solved.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Purpose {
    /// The caller asked for it.
    Demanded,
    /// A capture or a promotion leads to it.
    OnTheWay,
}

/// Keeps solved slices from one demand to the next.
pub trait Archive: Sync {
    /// The slices that [`Archive::load`] is expected to find.
    fn slices_held(&self, material: &Material, metric: Metric) -> Vec<SliceKey>;

    /// Those slices, in that order. After a failure, `slices_held` must leave out what failed.
    fn load(&self, material: &Material, metric: Metric, keys: &[SliceKey]) -> Option<Vec<Slice>>;

    /// Offers the slices of `table` that were just solved.
    fn save(&self, table: &Solution, keys: &[SliceKey], purpose: Purpose);
}

/// Hears how the work goes. `()` ignores it.
#[allow(unused_variables)]
pub trait Observer: Sync {
    /// This many tables must be solved.
    fn planned(&self, tables: usize) {}

    /// Work on a table starts or goes on. It is taken up once for each table that it promotes into.
    fn work_begins(&self, material: &Material) {}

    /// That work stops. If the table is then done, `solved` is its metric.
    fn work_ends(&self, material: &Material, solved: Option<Metric>) {}
}

impl Observer for () {}
