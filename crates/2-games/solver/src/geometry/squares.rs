//! Squares, and sets of them as the 64 bits of a word.

use shakmaty::{Bitboard, Piece, Role, attacks};

/// A square: a1 is 0, h1 is 7 and h8 is 63.
pub type Square = u8;

/// The bits that a square takes in an address.
pub const SQUARE_BITS: usize = 6;

/// For each square, itself and its neighbours.
pub const KING_ZONES: [u64; 64] = {
    let mut zones = [0; 64];
    let mut square = 0;
    while square < 64 {
        let neighbours = attacks::king_attacks(shakmaty::Square::new(square as u32));
        zones[square] = 1 << square | neighbours.0;
        square += 1;
    }
    zones
};

/// Whether a bit of a word is set.
#[inline(always)]
pub fn has_bit(word: u64, bit: impl Into<usize>) -> bool {
    word >> bit.into() & 1 != 0
}

/// The indices of the set bits, lowest first.
///
/// ```
/// assert!(endlab_solver::ones(0b10110).eq([1, 2, 4]));
/// ```
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let lowest = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(lowest)
    })
}

/// The squares that a piece attacks from `square`, where men on `occupied` stop a slider.
#[inline(always)]
pub fn attacks_from(square: Square, piece: Piece, occupied: u64) -> u64 {
    // Written out, since a call from a kernel costs it all its registers.
    let square = on_board(square);
    let occupied = Bitboard(occupied);
    let attacked = match piece.role {
        Role::Pawn => attacks::pawn_attacks(piece.color, square),
        Role::Knight => attacks::knight_attacks(square),
        Role::Bishop => attacks::bishop_attacks(square, occupied),
        Role::Rook => attacks::rook_attacks(square, occupied),
        Role::Queen => attacks::queen_attacks(square, occupied),
        Role::King => attacks::king_attacks(square),
    };
    attacked.0
}

/// Whether another man can be in its way.
#[inline(always)]
pub fn slides(role: Role) -> bool {
    matches!(role, Role::Bishop | Role::Rook | Role::Queen)
}

/// The squares between two on one line, or else none.
#[inline(always)]
pub fn between(from: Square, to: Square) -> u64 {
    attacks::between(on_board(from), on_board(to)).0
}

#[inline(always)]
fn on_board(square: Square) -> shakmaty::Square {
    shakmaty::Square::new(u32::from(square) & 63)
}
