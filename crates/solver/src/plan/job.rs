//! One entry of a plan.

use std::collections::BTreeMap;

use crate::geometry::address::SliceKey;
use crate::geometry::layout::Layout;
use crate::geometry::material::Material;
use crate::plan::hooks::Purpose;
use crate::solution::metric::Metric;

/// The work on one table.
pub struct Job {
    pub layout: Layout,
    pub metric: Metric,
    pub purpose: Purpose,
    /// The slices to take from the archive.
    pub to_load: Vec<SliceKey>,
    /// Each slice to solve, with those of the same table that its pawn steps lead to.
    pub to_solve: BTreeMap<SliceKey, Vec<SliceKey>>,
    /// The tables after a capture.
    pub smaller: Vec<Material>,
    /// The tables after a promotion that takes nothing.
    pub promotions: Vec<Promotion>,
}

/// A table that a job's quiet promotions lead to.
pub struct Promotion {
    pub into: Material,
    /// The job's slices that have such a promotion.
    pub from: Vec<SliceKey>,
}

impl Job {
    /// A job with no slices yet. `demanded` is the metric that the caller asked for.
    pub fn new(material: &Material, demanded: Metric, purpose: Purpose) -> Self {
        Self {
            layout: Layout::new(material),
            metric: match purpose {
                Purpose::Demanded => demanded,
                Purpose::OnTheWay => demanded.after_conversion(),
            },
            purpose,
            to_load: Vec::new(),
            to_solve: BTreeMap::new(),
            smaller: Vec::new(),
            promotions: Vec::new(),
        }
    }

    pub fn material(&self) -> &Material {
        self.layout.material()
    }
}
