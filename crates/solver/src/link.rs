//! Reading the values after a move, in the layout of the slice before it.

use std::sync::{Arc, OnceLock};

use endlab_simd::Vector;
use rustc_hash::FxHashMap;
use shakmaty::Color;

use crate::sketch::{Destination, Spot};
use crate::tile::mirror;
use crate::{Bitmap, Block, Layout, Material, Metric, Slice, SliceKey, Solution, Symmetry, Values};

/// The values that a move leads to.
pub struct Link<'a> {
    pub values: &'a Values,
    /// The planes of their marks that delay the result; see [`Metric::delay`].
    pub delay: &'a [Bitmap],
    pub symmetry: Symmetry,
    /// The spot of the man on each of their row axes.
    pub digits: Vec<Spot>,
}

impl<'a> Link<'a> {
    /// A link to values that are in the slice's own layout, and whose marks are all delay.
    pub fn direct(values: &'a Values, layout: &Layout) -> Self {
        let digits = (0..layout.row_axes()).map(Spot::AsRow).collect();
        Self {
            values,
            delay: &values.marks,
            symmetry: Symmetry::IDENTITY,
            digits,
        }
    }

    /// A link to `values` whose row axes are these men of the destination.
    pub fn new(
        values: &'a Values,
        delay: &'a [Bitmap],
        symmetry: Symmetry,
        to: &Destination,
        row_men: &[usize],
    ) -> Self {
        Self {
            values,
            delay,
            symmetry,
            digits: row_men.iter().map(|&man| to.spots[man]).collect(),
        }
    }

    /// The block that the block `row` leads to.
    #[inline(always)]
    pub fn row(&self, row: usize) -> usize {
        self.digits.iter().rev().fold(0, |later, &spot| {
            let square = match spot {
                Spot::At(square) => square,
                Spot::AsRow(digit) => (row >> (6 * digit) & 63) as u8,
                Spot::Inner => 0,
            };
            later << 6 | usize::from(self.symmetry.apply(square))
        })
    }

    /// One vector of a linked block.
    #[inline(always)]
    pub fn read<V: Vector>(&self, block: &Block, rank: usize) -> V {
        let vector = V::load(&block.0[rank]);
        if self.symmetry.mirrors_files() {
            mirror(vector)
        } else {
            vector
        }
    }
}

/// Everything that the moves of one table lead to, quiet promotions aside.
pub struct Later<'a> {
    pub metric: Metric,
    pub layout: &'a Layout,
    /// The table's own slices, which fill as they are solved.
    pub own: &'a FxHashMap<SliceKey, OnceLock<Arc<Slice>>>,
    pub smaller: &'a FxHashMap<Material, Solution>,
    /// Those of the smaller tables that are cut by king pairs, unfolded for a table with pawns.
    pub unfolded: &'a FxHashMap<Material, Slice>,
}

impl<'a> Later<'a> {
    /// The values after a move from a slice that is cut by pawns, with `turn` to move there.
    pub fn link(&self, to: &Destination, turn: Color) -> Link<'a> {
        if to.material == *self.layout.material() {
            let (key, symmetry) = to.slice(self.layout);
            let values = &self.own[&key]
                .get()
                .expect("a slice is solved after those that it leads to")[turn];
            return Link::new(
                values,
                self.metric.delay(&values.marks, true),
                symmetry,
                to,
                &self.layout.axes()[2..],
            );
        }
        let table = &self.smaller[&to.material];
        match self.unfolded.get(&to.material) {
            Some(slice) => link_to_unfolded(self.metric, &slice[turn], to, table.layout.axes()),
            None => link_to_table(self.metric, table, to, turn),
        }
    }
}

/// A link into another table that is cut by pawns.
pub fn link_to_table<'a>(
    metric: Metric,
    table: &'a Solution,
    to: &Destination,
    turn: Color,
) -> Link<'a> {
    let (key, symmetry) = to.slice(&table.layout);
    let values = &table.slices[&key][turn];
    Link::new(
        values,
        metric.delay(&values.marks, false),
        symmetry,
        to,
        &table.layout.axes()[2..],
    )
}

/// A link into unfolded values, whose rows are these men.
pub fn link_to_unfolded<'a>(
    metric: Metric,
    values: &'a Values,
    to: &Destination,
    row_men: &[usize],
) -> Link<'a> {
    Link::new(
        values,
        metric.delay(&values.marks, false),
        Symmetry::IDENTITY,
        to,
        row_men,
    )
}
