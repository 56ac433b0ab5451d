//! The eight symmetries of the board.

use shakmaty::Bitboard;

use crate::Square;

/// Mirror the files, then flip the ranks, then reflect in the long diagonal, each if its bit is set.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Symmetry(u8);

impl Symmetry {
    /// Leaves the board as it is.
    pub const IDENTITY: Self = Self(0);
    /// Swaps files a and h: the only symmetry that pawns allow.
    pub const MIRROR: Self = Self(1);
    /// All eight, starting with the two that pawns allow.
    pub const ALL: [Self; 8] = [
        Self(0),
        Self(1),
        Self(2),
        Self(3),
        Self(4),
        Self(5),
        Self(6),
        Self(7),
    ];

    #[inline(always)]
    pub(crate) fn mirrors_files(self) -> bool {
        self.0 & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn flips_ranks(self) -> bool {
        self.0 & 2 != 0
    }

    #[inline(always)]
    pub(crate) fn transposes(self) -> bool {
        self.0 & 4 != 0
    }

    /// Where a square goes.
    #[inline(always)]
    pub fn apply(self, square: Square) -> Square {
        let square = square
            ^ if self.mirrors_files() { 7 } else { 0 }
            ^ if self.flips_ranks() { 56 } else { 0 };
        if self.transposes() {
            (square >> 3 | square << 3) & 63
        } else {
            square
        }
    }

    /// Where a block goes, given that its index is the squares of `axes` men in base 64.
    #[inline(always)]
    pub(crate) fn apply_to_row(self, row: usize, axes: usize) -> usize {
        (0..axes).fold(0, |moved, axis| {
            moved | usize::from(self.apply((row >> (6 * axis) & 63) as Square)) << (6 * axis)
        })
    }

    /// The squares that go into `squares`.
    #[inline(always)]
    pub(crate) fn preimage(self, squares: u64) -> u64 {
        let mut squares = Bitboard(squares);
        if self.transposes() {
            squares = squares.flip_diagonal();
        }
        if self.flips_ranks() {
            squares = squares.flip_vertical();
        }
        if self.mirrors_files() {
            squares = squares.flip_horizontal();
        }
        squares.0
    }
}
