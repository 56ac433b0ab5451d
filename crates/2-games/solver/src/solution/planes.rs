//! The values of some blocks, as bit planes: one bitmap for each bit of a value.
//!
//! ```text
//!                 no position   loss   draw   win
//!   not_won            0          1      1     0
//!   not_lost           0          0      1     1
//!   marks[0]                  the mark's lowest bit
//!   marks[1]                  its next, and so on
//! ```

use endlab_simd::Vector;

use crate::geometry::address::{BlockIndex, Placement};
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

impl Wdl {
    /// All three results, worst first.
    pub const ALL: [Self; 3] = [Self::Loss, Self::Draw, Self::Win];
}

/// One position's result and mark.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Value {
    /// The result, with no fifty-move rule.
    pub wdl: Wdl,
    /// See [`Metric`](crate::Metric).
    pub mark: u32,
}

/// The values of some blocks with one side to move. A placement in neither of the first two planes
/// is no legal position.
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

    /// The placements of a block that have one result.
    #[inline(always)]
    pub(crate) fn with_result<V: Vector>(&self, block: BlockIndex, wdl: Wdl) -> Tile<V> {
        let not_won = Tile::load(self.not_won.block(block));
        let not_lost = Tile::load(self.not_lost.block(block));
        match wdl {
            Wdl::Loss => not_won.and_not(not_lost),
            Wdl::Draw => not_won & not_lost,
            Wdl::Win => not_lost.and_not(not_won),
        }
    }

    /// The placements of a block that have any result.
    #[inline(always)]
    pub(crate) fn valued<V: Vector>(&self, block: BlockIndex) -> Tile<V> {
        Tile::load(self.not_won.block(block)) | Tile::load(self.not_lost.block(block))
    }

    /// The values as the other side sees them.
    pub(crate) fn for_other_side(mut self) -> Self {
        std::mem::swap(&mut self.not_won, &mut self.not_lost);
        self
    }

    /// Every plane, in the order of the fields.
    pub(crate) fn planes(&self) -> impl Iterator<Item = &Bitmap> {
        [&self.not_won, &self.not_lost, &self.stalemate]
            .into_iter()
            .chain(&self.marks)
    }

    /// Every plane, for changing.
    pub(crate) fn planes_mut(&mut self) -> impl Iterator<Item = &mut Bitmap> {
        [&mut self.not_won, &mut self.not_lost, &mut self.stalemate]
            .into_iter()
            .chain(&mut self.marks)
    }

    /// The inverse of [`Planes::planes`].
    pub(crate) fn from_planes(planes: impl IntoIterator<Item = Bitmap>) -> Self {
        let mut planes = planes.into_iter();
        Self {
            not_won: planes.next().unwrap_or_default(),
            not_lost: planes.next().unwrap_or_default(),
            stalemate: planes.next().unwrap_or_default(),
            marks: planes.collect(),
        }
    }

    /// The planes of some blocks only, in the order given.
    pub(crate) fn select(&self, blocks: &[BlockIndex]) -> Self {
        self.rearranged(|plane| blocks.iter().map(|&block| plane[block]).collect())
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
