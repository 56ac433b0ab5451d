//! What the solver is asked for.

use std::fmt;

use crate::geometry::address::SliceKey;
use crate::geometry::layout::Layout;
use crate::geometry::material::Material;
use crate::solution::metric::Metric;

/// Some slices of one table.
#[derive(Clone)]
pub struct Demand {
    /// The men.
    pub material: Material,
    /// What is to be known of each position.
    pub metric: Metric,
    /// Keys in the [`Layout`] of those men.
    pub slices: Vec<SliceKey>,
}

impl Demand {
    /// The whole of a table.
    pub fn whole(material: &Material, metric: Metric) -> Self {
        Self {
            material: material.clone(),
            metric,
            slices: Layout::new(material).stored_keys(),
        }
    }
}

/// A table as it is solved and stored. It is written as `KQvKR.dtz`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct TableId {
    /// The men, with White as the stronger side.
    pub material: Material,
    /// What it records.
    pub metric: Metric,
}

impl TableId {
    /// The table that is stored for some men.
    pub fn of(material: &Material, metric: Metric) -> Self {
        Self {
            material: material.stored(),
            metric,
        }
    }

    /// The table that has all that this one has, and more.
    pub(crate) fn stand_in(&self) -> Option<Self> {
        Some(Self {
            material: self.material.clone(),
            metric: self.metric.stand_in()?,
        })
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.material, self.metric.name())
    }
}
