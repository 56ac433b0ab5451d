//! The eight symmetries of the board.

use std::hint::select_unpredictable;

use shakmaty::Bitboard;

use crate::geometry::squares::Square;

const MIRRORS_FILES: u8 = 1;
const FLIPS_RANKS: u8 = 2;
const TRANSPOSES: u8 = 4;

/// For each symmetry, where each square goes.
static IMAGES: [[Square; 64]; 8] = {
    let mut images = [[0; 64]; 8];
    let mut entry = 0;
    while entry < 8 * 64 {
        let symmetry = (entry / 64) as u8;

        // A square is three bits of rank above three bits of file.
        let mut square = (entry % 64) as Square;
        if symmetry & MIRRORS_FILES != 0 {
            square ^= 0b000_111;
        }
        if symmetry & FLIPS_RANKS != 0 {
            square ^= 0b111_000;
        }
        if symmetry & TRANSPOSES != 0 {
            square = (square >> 3 | square << 3) & 63;
        }

        images[entry / 64][entry % 64] = square;
        entry += 1;
    }
    images
};

/// Up to three reflections, in this order: mirror the files, flip the ranks, swap files with ranks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Symmetry(u8);

impl Symmetry {
    /// Leaves the board as it is.
    pub const IDENTITY: Self = Self(0);
    /// Swaps files a and h: the only other symmetry that pawns allow.
    pub const MIRROR: Self = Self(MIRRORS_FILES);
    /// The reflections in the diagonals a1–h8 and h1–a8.
    pub(crate) const IN_LONG_DIAGONALS: [Self; 2] = [
        Self(TRANSPOSES),
        Self(MIRRORS_FILES | FLIPS_RANKS | TRANSPOSES),
    ];
    /// All eight symmetries, starting with the identity.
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

    /// The reflections that take a square to the quarter from a1 to d4.
    pub(crate) fn to_lower_left(square: Square) -> Self {
        let files = if square % 8 >= 4 { MIRRORS_FILES } else { 0 };
        let ranks = if square / 8 >= 4 { FLIPS_RANKS } else { 0 };
        Self(files | ranks)
    }

    /// This symmetry, which must not transpose, and then a reflection in the diagonal a1–h8.
    pub(crate) fn then_transposed(self) -> Self {
        Self(self.0 | TRANSPOSES)
    }

    /// This symmetry, which must not transpose, and then a flip of the ranks.
    pub(crate) fn with_ranks_flipped(self) -> Self {
        Self(self.0 ^ FLIPS_RANKS)
    }

    #[inline(always)]
    pub(crate) fn mirrors_files(self) -> bool {
        self.0 & MIRRORS_FILES != 0
    }

    #[inline(always)]
    pub(crate) fn flips_ranks(self) -> bool {
        self.0 & FLIPS_RANKS != 0
    }

    #[inline(always)]
    pub(crate) fn transposes(self) -> bool {
        self.0 & TRANSPOSES != 0
    }

    /// Where a square goes.
    #[inline(always)]
    pub fn apply(self, square: Square) -> Square {
        IMAGES[usize::from(self.0) % 8][usize::from(square) % 64]
    }

    /// The squares that go into `squares`: each reflection is undone, the last one first.
    #[inline(always)]
    pub(crate) fn preimage(self, squares: u64) -> u64 {
        let mut squares = Bitboard(squares);

        // The symmetries of one loop follow no pattern, so a branch on each would be dearer.
        squares = select_unpredictable(self.transposes(), squares.flip_diagonal(), squares);
        squares = select_unpredictable(self.flips_ranks(), squares.flip_vertical(), squares);
        squares = select_unpredictable(self.mirrors_files(), squares.flip_horizontal(), squares);
        squares.0
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Square::{A2, A7, B1, B8, G1, G8, H2, H7};

    use super::*;

    #[test]
    fn a_knight_at_home_has_eight_images() {
        let mut images = Symmetry::ALL.map(|symmetry| symmetry.apply(B1.into()));
        images.sort_unstable();

        assert_eq!(images, [B1, G1, A2, H2, A7, H7, B8, G8].map(u8::from));
    }

    #[test]
    fn the_preimage_undoes_the_symmetry() {
        for symmetry in Symmetry::ALL {
            for square in 0..64 {
                assert_eq!(symmetry.preimage(1 << symmetry.apply(square)), 1 << square);
            }
        }
    }
}
