//! A solved table.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shakmaty::Color;

use crate::geometry::address::SliceKey;
use crate::geometry::layout::Layout;
use crate::geometry::squares::Square;
use crate::solution::metric::Metric;
use crate::solution::planes::{Slice, Value};

/// Solved slices of one material: all of them, or those that a demand needed.
#[derive(Clone)]
pub struct Solution {
    /// The men, and where their squares are in an address.
    pub layout: Layout,
    /// What the marks mean.
    pub metric: Metric,
    /// The slices, by their stored key.
    pub slices: FxHashMap<SliceKey, Arc<Slice>>,
}

impl Solution {
    /// The value of a position, if it is legal and its slice is here. `squares` are in the order of
    /// the men.
    pub fn get(&self, squares: &[Square], turn: Color) -> Option<Value> {
        let address = self.layout.locate(squares);
        self.slices.get(&address.slice)?[turn].get(address.placement)
    }
}
