//! Reading the values after a move, in the layout of the slice before it.
//!
//! The inner men stay on their axes, so a block before the move matches one block after it, bit for
//! bit. A [`Link`] knows which block that is.

use std::sync::Arc;

use endlab_slice_store::StoreError;
use shakmaty::Color;

use crate::geometry::address::{BlockIndex, OuterAxis, SliceKey};
use crate::geometry::destination::{Destination, Spot};
use crate::geometry::material::{Few, ManIndex};
use crate::solution::planes::Planes;
use crate::solution::table::Solution;

/// The values that a move leads to. Their marks are the move's delay.
pub struct Link {
    source: Source,
    /// The spot of the man on each outer axis of the source.
    outer_spots: Few<Spot>,
}

enum Source {
    Stored {
        table: Box<Solution>,
        key: SliceKey,
        turn: Color,
        delay_bits: usize,
    },
    Unfolded(Arc<Planes>),
}

impl Link {
    /// A link into a table that is cut by pawns, with `turn` to move there.
    pub fn to_table(table: &Solution, to: &Destination, turn: Color, delay_bits: usize) -> Self {
        let source = Source::Stored {
            table: Box::new(table.clone()),
            key: to.slice(table.layout()),
            turn,
            delay_bits,
        };
        Self::new(source, to, table.layout().outer_men())
    }

    /// A link to planes that have these men of `to` on their outer axes.
    pub fn to_planes(planes: Arc<Planes>, to: &Destination, outer_men: &[ManIndex]) -> Self {
        Self::new(Source::Unfolded(planes), to, outer_men)
    }

    fn new(source: Source, to: &Destination, outer_men: &[ManIndex]) -> Self {
        Self {
            source,
            outer_spots: outer_men.iter().map(|&man| to.spot(man)).collect(),
        }
    }

    /// The values after the move, for each of some blocks before it.
    pub fn read(&self, blocks: impl Iterator<Item = BlockIndex>) -> Result<Planes, StoreError> {
        let after: Vec<_> = blocks.map(|block| self.block_after(block)).collect();

        match self.source {
            Source::Stored {
                ref table,
                key,
                turn,
                delay_bits,
            } => table.read_bits(key, turn, &after, delay_bits),
            Source::Unfolded(ref planes) => Ok(planes.select(&after)),
        }
    }

    fn block_after(&self, block: BlockIndex) -> BlockIndex {
        let mut after = BlockIndex::FIRST;
        for (axis, &spot) in self.outer_spots.iter().enumerate() {
            let square = match spot {
                Spot::At(square) => square,
                Spot::Outer(before) => block.square(before),
                // Never met: where a link is used, no man leaves an inner axis for an outer one.
                Spot::Inner => 0,
            };
            after = after.with_square(OuterAxis(axis), square.into());
        }
        after
    }
}
