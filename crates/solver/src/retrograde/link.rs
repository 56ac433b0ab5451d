//! Reading the values after a move, in the layout of the slice before it.
//!
//! The inner men stay on their axes, so a block before the move matches one block after it, bit for
//! bit, or as its mirror image. A [`Link`] knows which block that is.

use endlab_simd::Vector;

use crate::geometry::address::{BlockIndex, OuterAxis};
use crate::geometry::destination::{Destination, Spot};
use crate::geometry::layout::Layout;
use crate::geometry::material::ManIndex;
use crate::geometry::squares::SQUARE_BITS;
use crate::geometry::symmetry::Symmetry;
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::tile::mirror_files;
use crate::retrograde::delay::{Transition, delay_planes};
use crate::solution::metric::Metric;
use crate::solution::planes::Planes;

/// The values that a move leads to.
pub struct Link<'a> {
    pub planes: &'a Planes,
    /// The planes of their marks that delay the move's result.
    pub delay: &'a [Bitmap],
    /// The identity, or the mirror if that is how the slice after the move is stored.
    symmetry: Symmetry,
    /// The spot of the man on each outer axis of `planes`.
    outer_spots: Vec<Spot>,
}

impl<'a> Link<'a> {
    /// A link to planes that are in the slice's own layout, and whose marks are all delay.
    pub fn direct(planes: &'a Planes, layout: &Layout) -> Self {
        let axes = (0..layout.outer_axes()).map(OuterAxis);
        Self {
            planes,
            delay: &planes.marks,
            symmetry: Symmetry::IDENTITY,
            outer_spots: axes.map(Spot::Outer).collect(),
        }
    }

    /// A link from a table of `metric` to planes that have these men of `to` on their outer axes.
    pub fn new(
        metric: Metric,
        transition: Transition,
        planes: &'a Planes,
        to: &Destination,
        outer_men: &[ManIndex],
    ) -> Self {
        Self {
            planes,
            delay: delay_planes(metric, transition, &planes.marks),
            symmetry: Symmetry::IDENTITY,
            outer_spots: outer_men.iter().map(|&man| to.spot(man)).collect(),
        }
    }

    /// The same, for planes that are stored as their image under `symmetry`.
    pub fn through(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// The block that a block leads to.
    #[inline(always)]
    pub fn block_after(&self, block: BlockIndex) -> BlockIndex {
        let mut after = 0;
        for &spot in self.outer_spots.iter().rev() {
            let square = match spot {
                Spot::At(square) => square,
                Spot::Outer(axis) => block.square(axis),
                // Never met: where a link is used, no man leaves an inner axis for an outer one.
                Spot::Inner => 0,
            };
            after = after << SQUARE_BITS | usize::from(self.symmetry.apply(square));
        }
        BlockIndex(after)
    }

    /// One vector of a linked block.
    #[inline(always)]
    pub fn read<V: Vector>(&self, block: &Block, rank: usize) -> V {
        let vector = V::load(&block.0[rank]);
        if self.symmetry.mirrors_files() {
            mirror_files(vector)
        } else {
            vector
        }
    }
}
