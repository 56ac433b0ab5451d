//! The values of a slice, as bit planes: one bitmap for each bit of a value.
//!
//! ```text
//!                 no position   loss   draw   win
//!   not_won            0          1      1     0
//!   not_lost           0          0      1     1
//!   marks[0]                  the mark's lowest bit
//!   marks[1]                  its next, and so on
//! ```
//!
//! In this code a value for the other side is the same two planes, swapped.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::ByColor;

use crate::geometry::address::{BlockIndex, Placement};
use crate::geometry::symmetry::Symmetry;
use crate::kernels::bitmap::Bitmap;
use crate::kernels::tile::Tile;

/// A result, for the side to move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Wdl {
    /// The mover loses.
    Loss,
    /// Neither side can force mate.
    Draw,
    /// The mover wins.
    Win,
}

/// One position's result and mark.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Value {
    /// The result, with no fifty-move rule.
    pub wdl: Wdl,
    /// See [`Metric`](crate::Metric).
    pub mark: u32,
}

/// The values of one slice with one side to move. A placement in neither of the first two planes is
/// no legal position.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Planes {
    /// Draws and losses.
    pub not_won: Bitmap,
    /// Draws and wins.
    pub not_lost: Bitmap,
    /// Kept only where a pawn may just have passed another: en passant may be the one legal move.
    pub stalemate: Bitmap,
    /// The bits of the marks, lowest first.
    pub marks: Vec<Bitmap>,
}

/// One slice, by the side to move.
pub type Slice = ByColor<Planes>;

impl Planes {
    /// The value of a placement, if it is a legal position.
    pub fn get(&self, placement: Placement) -> Option<Value> {
        let wdl = match (self.not_won.bit(placement), self.not_lost.bit(placement)) {
            (false, false) => return None,
            (true, false) => Wdl::Loss,
            (true, true) => Wdl::Draw,
            (false, true) => Wdl::Win,
        };

        let mut mark = 0;
        for (bit, plane) in self.marks.iter().enumerate() {
            mark |= u32::from(plane.bit(placement)) << bit;
        }
        Some(Value { wdl, mark })
    }

    /// Every plane, in the order of the fields.
    pub fn planes(&self) -> impl Iterator<Item = &Bitmap> {
        [&self.not_won, &self.not_lost, &self.stalemate]
            .into_iter()
            .chain(&self.marks)
    }

    /// The inverse of [`Planes::planes`].
    pub fn from_planes(planes: impl IntoIterator<Item = Bitmap>) -> Self {
        let mut planes = planes.into_iter();
        Self {
            not_won: planes.next().unwrap_or_default(),
            not_lost: planes.next().unwrap_or_default(),
            stalemate: planes.next().unwrap_or_default(),
            marks: planes.collect(),
        }
    }

    /// Some blocks of the slice that `symmetry` takes to this one, in the order given.
    pub fn view(&self, symmetry: Symmetry, blocks: &[BlockIndex]) -> Self {
        self.rearranged(|plane| dispatch!(Isa::current(), turn_back(plane, symmetry, blocks)))
    }

    /// Rearranges every plane that is written.
    pub(crate) fn rearranged(&self, mut rearrange: impl FnMut(&Bitmap) -> Bitmap) -> Self {
        Self::from_planes(self.planes().map(|plane| {
            if plane.is_written() {
                rearrange(plane)
            } else {
                Bitmap::UNWRITTEN
            }
        }))
    }

    /// Makes the two planes of the result ready to be written.
    pub(crate) fn allocate_results(&mut self, block_count: usize) {
        self.not_won.allocate(block_count);
        self.not_lost.allocate(block_count);
    }

    /// One plane of the marks, ready to be written.
    #[inline(always)]
    pub(crate) fn mark_plane(&mut self, bit: usize, block_count: usize) -> &mut Bitmap {
        if self.marks.len() <= bit {
            self.marks.resize_with(bit + 1, Bitmap::default);
        }
        self.marks[bit].allocate(block_count)
    }
}

#[inline(always)]
fn turn_back<V: Vector>(
    _: Simd<V>,
    plane: &Bitmap,
    symmetry: Symmetry,
    blocks: &[BlockIndex],
) -> Bitmap {
    let outer_axes = plane.outer_axes();

    let mut turned = Bitmap::zeroed(blocks.len());
    for (turned, block) in turned.iter_mut().zip(blocks) {
        let stored = Tile::<V>::load(&plane[block.turned(symmetry, outer_axes)]);
        stored.preimage(symmetry).store(turned);
    }
    turned
}
