//! Where a position's value is stored.

use shakmaty::Color;

use crate::geometry::address::{Address, BlockIndex, Placement, SliceKey};

/// The five axes of a placement take 30 bits.
const TURN_SHIFT: u32 = 31;
/// Four fixed men take the other 32.
const SLICE_SHIFT: u32 = 32;

/// One block of a stored table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StoredBlock {
    pub(crate) slice: SliceKey,
    pub(crate) turn: Color,
    pub(crate) index: BlockIndex,
}

/// A slice, a side to move and a placement in one number, so that millions are quickly sorted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Location(u64);

impl Location {
    #[inline]
    pub(crate) fn new(Address { slice, placement }: Address, turn: Color) -> Self {
        let fits = slice.0 >> SLICE_SHIFT == 0 && placement.0 >> TURN_SHIFT == 0;
        assert!(fits, "a location has room for six men");

        let turn = u64::from(turn.is_white());
        Self(slice.0 << SLICE_SHIFT | turn << TURN_SHIFT | placement.0 as u64)
    }

    /// The block.
    #[inline]
    pub fn block(self) -> StoredBlock {
        StoredBlock {
            slice: SliceKey(self.0 >> SLICE_SHIFT),
            turn: Color::from_white(self.0 >> TURN_SHIFT & 1 == 1),
            index: self.in_slice().block(),
        }
    }

    /// Sorts blocks as the files have them.
    #[inline]
    pub(crate) fn block_order(self) -> u64 {
        self.0 / Placement::PER_BLOCK as u64
    }

    /// The bit within that block.
    #[inline]
    pub fn placement(self) -> Placement {
        self.in_slice().within_block()
    }

    #[inline]
    pub(crate) fn shares_slice_and_turn(self, other: Self) -> bool {
        self.0 >> TURN_SHIFT == other.0 >> TURN_SHIFT
    }

    #[inline]
    fn in_slice(self) -> Placement {
        Placement((self.0 & ((1 << TURN_SHIFT) - 1)) as usize)
    }
}
