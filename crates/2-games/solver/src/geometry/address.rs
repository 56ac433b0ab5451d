//! The parts of a position's address: its slice, its block, and its place in the block.
//!
//! `layout` says which man's square goes where.

use crate::geometry::squares::{SQUARE_BITS, Square};
use crate::geometry::symmetry::Symmetry;

/// The squares of a slice's fixed men, in the order of the men, a byte each and the first one
/// highest. Comparing keys thus compares the squares in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct SliceKey(pub u64);

impl SliceKey {
    /// The only slice of a table that has no fixed men.
    pub(crate) const ONLY: Self = Self(0);

    /// The key of a slice that is picked by the kings.
    pub(crate) fn of_kings(white: Square, black: Square) -> Self {
        Self::ONLY.followed_by(white).followed_by(black)
    }

    /// The key with one more fixed man.
    #[inline]
    pub(crate) fn followed_by(self, square: Square) -> Self {
        Self(self.0 << 8 | u64::from(square))
    }

    /// The square in a byte. Byte 0 is the last man's.
    #[inline(always)]
    pub(crate) fn square(self, byte: usize) -> Square {
        (self.0 >> (8 * byte)) as Square
    }
}

/// A slice's place in the list of those that are solved in step.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SliceNumber(pub usize);

/// One of the axes that pick the block: a base-64 digit of a [`BlockIndex`], lowest first.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct OuterAxis(pub usize);

impl OuterAxis {
    /// The axis along which a strip runs.
    pub(crate) const FIRST: Self = Self(0);

    /// The lowest bit of this axis's digit.
    #[inline(always)]
    pub(crate) fn shift(self) -> usize {
        SQUARE_BITS * self.0
    }
}

/// Which block of a slice: the squares of the men on the outer axes, as a number in base 64.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct BlockIndex(pub usize);

impl BlockIndex {
    /// The block that every slice has.
    pub const FIRST: Self = Self(0);

    /// The first `count` blocks.
    #[inline(always)]
    pub fn up_to(count: usize) -> impl Iterator<Item = Self> + Clone {
        (0..count).map(Self)
    }

    /// The square of the man on an axis.
    #[inline(always)]
    pub(crate) fn square(self, axis: OuterAxis) -> Square {
        (self.0 >> axis.shift() & 63) as Square
    }

    /// The block with the man on `axis` moved to `square`.
    #[inline(always)]
    pub(crate) fn with_square(self, axis: OuterAxis, square: usize) -> Self {
        Self(self.0 & !(63 << axis.shift()) | square << axis.shift())
    }

    /// The index without one digit. The higher ones move down.
    #[inline(always)]
    pub(crate) fn without_axis(self, axis: OuterAxis) -> Self {
        let shift = axis.shift();
        let below = self.0 & ((1 << shift) - 1);
        Self(self.0 >> (shift + SQUARE_BITS) << shift | below)
    }

    /// The index with one more digit. Those from `axis` up make room for it.
    #[inline(always)]
    pub(crate) fn with_axis_inserted(self, axis: OuterAxis, square: usize) -> Self {
        let shift = axis.shift();
        let below = self.0 & ((1 << shift) - 1);
        let above = self.0 >> shift;
        Self((above << SQUARE_BITS | square) << shift | below)
    }

    /// Where the block goes when a symmetry moves each of the men on its `axes` outer axes.
    #[inline(always)]
    pub(crate) fn turned(self, symmetry: Symmetry, axes: usize) -> Self {
        let mut turned = 0;
        for axis in (0..axes).map(OuterAxis) {
            turned |= usize::from(symmetry.apply(self.square(axis))) << axis.shift();
        }
        Self(turned)
    }
}

/// A square for each man that has an axis: the index of one bit in a slice's bitmap. It need not be
/// a legal position.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Placement(pub usize);

impl Placement {
    /// The placements in a block.
    pub const PER_BLOCK: usize = 64 * 64;

    /// The placement with these squares on the axes, outermost first.
    pub(crate) fn from_outermost(squares: impl Iterator<Item = Square>) -> Self {
        Self(squares.fold(0, |index, square| {
            index << SQUARE_BITS | usize::from(square)
        }))
    }

    /// The placement in a block with both inner men on a1.
    pub fn first_of(block: BlockIndex) -> Self {
        Self(block.0 * Self::PER_BLOCK)
    }

    pub(crate) fn block(self) -> BlockIndex {
        BlockIndex(self.0 / Self::PER_BLOCK)
    }

    /// The placement in the first block that has the inner men on the same squares.
    pub(crate) fn within_block(self) -> Self {
        Self(self.0 % Self::PER_BLOCK)
    }

    /// The square on an axis. Axis 0 is the bit man's, and axis 1 the word man's.
    pub(crate) fn square(self, axis: usize) -> Square {
        (self.0 >> (SQUARE_BITS * axis) & 63) as Square
    }

    /// The square of the word man.
    pub(crate) fn word(self) -> Square {
        (self.0 / 64 % 64) as Square
    }

    /// The square of the bit man.
    pub(crate) fn bit(self) -> Square {
        (self.0 % 64) as Square
    }
}

/// Where one position's bit is.
#[derive(Clone, Copy)]
pub struct Address {
    /// The slice.
    pub slice: SliceKey,
    /// The position's bit within the slice.
    pub placement: Placement,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inserted_axis_pushes_the_higher_ones_out() {
        let block = BlockIndex(7 * 64 + 5).with_axis_inserted(OuterAxis(1), 33);

        let squares = [0, 1, 2].map(|axis| block.square(OuterAxis(axis)));

        assert_eq!(squares, [5, 33, 7]);
        assert_eq!(block.without_axis(OuterAxis(1)), BlockIndex(7 * 64 + 5));
    }
}
