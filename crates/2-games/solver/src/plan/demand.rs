//! What the solver is asked for.

use std::fmt;

use rustc_hash::FxHashMap;

use crate::geometry::address::SliceKey;
use crate::geometry::layout::Layout;
use crate::geometry::material::Material;
use crate::geometry::pawn_moves::destinations;
use crate::geometry::shape::Shape;
use crate::solution::metric::Metric;

/// Some slices of one table.
#[derive(Clone)]
pub struct Demand {
    /// The men.
    pub material: Material,
    /// What is to be known of each position.
    pub metric: Metric,
    /// The slices' keys, in the [`Layout`] of the table's men.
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

    /// The demands for these slices and for all that one move leads to from them. This table's
    /// demand comes first.
    pub fn reached(&self) -> Vec<Self> {
        let layout = Layout::new(&self.material);
        let mut reached = FxHashMap::default();
        reached.insert(self.material.clone(), (layout.clone(), self.slices.clone()));

        // All king pairs have the same captures.
        let starts = match layout.is_by_king_pairs() {
            true => &self.slices[..self.slices.len().min(1)],
            false => &self.slices,
        };
        for &key in starts {
            for to in destinations(Shape::alone(&layout, key)) {
                let entry = reached.entry(to.material.clone());
                let (layout, slices) = entry.or_insert_with_key(|men| (Layout::new(men), vec![]));
                slices.push(to.slice(layout));
            }
        }

        let demand = |(material, (layout, slices)): (Material, (Layout, Vec<_>))| Self {
            slices: match layout.is_by_king_pairs() {
                true => layout.stored_keys(),
                false => slices,
            },
            material,
            metric: self.metric,
        };
        let mut demands: Vec<_> = reached.into_iter().map(demand).collect();
        demands.sort_by_cached_key(|it| (it.material != self.material, it.material.to_string()));
        demands
    }
}

/// A table as it is solved and stored. It is written as `KQvKR.dtz`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct TableId {
    /// The men, with White as the stronger side.
    pub material: Material,
    /// What the table records about each position.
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
