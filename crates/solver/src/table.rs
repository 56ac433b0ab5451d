//! A solved table.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shakmaty::Color;

use crate::{Layout, Metric, Slice, SliceKey, Square, Value};

/// Solved slices of one material: all of them, or those that a question needed.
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
    /// The value of a position, if it is legal and its slice is here.
    pub fn get(&self, squares: &[Square], turn: Color) -> Option<Value> {
        let (key, cell) = self.layout.locate(squares);
        self.slices.get(&key)?[turn].get(cell)
    }

    /// The slices in the order of their keys.
    pub fn sorted_slices(&self) -> Vec<(SliceKey, &Slice)> {
        let mut slices: Vec<_> = self
            .slices
            .iter()
            .map(|(&key, slice)| (key, &**slice))
            .collect();
        slices.sort_unstable_by_key(|&(key, _)| key);
        slices
    }
}
