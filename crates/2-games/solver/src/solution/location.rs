//! A position as one number: where its bit is in a layout.
//!
//! ```text
//!   │ 63 … 32   │ 31            │ 29 … 12   │ 11 … 0              │
//!   │ the slice │ White to move │ the block │ the place within it │
//! ```

use endlab_simd::vectorise;
use shakmaty::Color;

use crate::geometry::address::{Address, BlockIndex, Placement, SliceKey};
use crate::geometry::layout::{Layout, Place};
use crate::geometry::material::ManIndex;
use crate::geometry::squares::{SQUARE_BITS, Square};

/// The five axes of a placement take 30 bits.
const TURN_SHIFT: usize = 31;
/// Four fixed men take the other 32.
const SLICE_SHIFT: usize = 32;

/// One block of a table, with one side to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TableBlock {
    pub(crate) slice: SliceKey,
    pub(crate) turn: Color,
    pub(crate) index: BlockIndex,
}

/// A slice, a side to move and a placement in one number, so that millions are quickly made and
/// sorted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location(u64);

impl Location {
    #[inline]
    pub(crate) fn new(Address { slice, placement }: Address, turn: Color) -> Self {
        let fits = slice.0 >> SLICE_SHIFT == 0 && placement.0 >> TURN_SHIFT == 0;
        assert!(fits, "a location has room for six men");

        let turn = u64::from(turn.is_white());
        Self(slice.0 << SLICE_SHIFT | turn << TURN_SHIFT | placement.0 as u64)
    }

    /// Where a position is in a layout. `squares` are in the order of the men.
    #[inline]
    pub fn of(layout: &Layout, squares: &[Square], turn: Color) -> Self {
        Self::new(layout.locate(squares), turn)
    }

    /// Where each of many positions is, given a column of squares for each man, and a column that
    /// has 1 where White is to move.
    pub fn of_columns(layout: &Layout, squares: &[&[Square]], white_to_move: &[u8]) -> Vec<Self> {
        let men = layout.material().indices();
        let shifts = men.map(|man| shift_of(layout, man));

        vectorise(
            #[inline(always)]
            || {
                let with_turn = |&turn: &u8| Self(u64::from(turn) << TURN_SHIFT);
                let mut locations: Vec<_> = white_to_move.iter().map(with_turn).collect();
                for (column, shift) in squares.iter().zip(shifts) {
                    for (location, &square) in locations.iter_mut().zip(*column) {
                        location.0 |= u64::from(square) << shift;
                    }
                }
                locations
            },
        )
    }

    /// The slice.
    #[inline]
    pub fn slice(self) -> SliceKey {
        SliceKey(self.0 >> SLICE_SHIFT)
    }

    #[inline]
    pub(crate) fn turn(self) -> Color {
        Color::from_white(self.0 >> TURN_SHIFT & 1 == 1)
    }

    /// The block.
    #[inline]
    pub fn block(self) -> TableBlock {
        TableBlock {
            slice: self.slice(),
            turn: self.turn(),
            index: self.in_slice().block(),
        }
    }

    /// The block as one number, which sorts blocks as the files have them.
    #[inline]
    pub(crate) fn block_number(self) -> u64 {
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
    pub(crate) fn in_slice(self) -> Placement {
        Placement((self.0 & ((1 << TURN_SHIFT) - 1)) as usize)
    }
}

/// The lowest bit of a man's square in a location.
fn shift_of(layout: &Layout, man: ManIndex) -> usize {
    match layout.place(man) {
        Place::Bit => 0,
        Place::Word => SQUARE_BITS,
        Place::Outer(axis) => 2 * SQUARE_BITS + axis.shift(),
        Place::Fixed { byte } => SLICE_SHIFT + 8 * byte,
    }
}
