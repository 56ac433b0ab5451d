//! The key of a position's row, and the one position that stands for each symmetry class.
//!
//! That is the least of its class when the squares are compared in this order: the pawns, White's
//! king, Black's king, the pieces. It has the first pawn on files a to d, or else White's king in
//! the triangle a1–d1–d4.

use endlab_solver::{Few, Material, Square, Symmetry};
use endlab_table::Key;
use shakmaty::{Board, Chess, Color, Piece, Position, Role};

const MOST_MEN_ON_A_BOARD: usize = 32;

/// A position after a symmetry, with its twins in order again. The canonical one is the least.
///
/// Each field has a byte for each square, the first one highest, and is compared as one number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Image {
    pawns: u64,
    men: u64,
}

impl Image {
    #[inline]
    pub fn new(material: &Material, squares: &[Square], symmetry: Symmetry) -> Self {
        let mut men = [0; 8];
        for (slot, &square) in men.iter_mut().zip(squares) {
            *slot = square;
        }
        material.turn_and_sort_twins(material.indices(), &mut men, symmetry);

        let mut pawns = 0;
        for pawn in material.pawns() {
            pawns = pawns << 8 | u64::from(men[pawn.0]);
        }

        Self {
            pawns,
            men: u64::from_be_bytes(men),
        }
    }

    /// The least of a position's images under some symmetries.
    #[inline]
    pub fn least(material: &Material, squares: &[Square], symmetries: &[Symmetry]) -> Option<Self> {
        let image = |&symmetry| Self::new(material, squares, symmetry);
        symmetries.iter().map(image).min()
    }
}

/// The ending of a board that has both kings.
pub fn material_of(board: &Board) -> Material {
    Material::with_kings(men_but_kings(board))
}

fn men_but_kings(board: &Board) -> impl Iterator<Item = Piece> {
    let squares = (board.occupied() & !board.kings()).into_iter();
    squares.filter_map(|square| board.piece_at(square))
}

/// The squares of a board that has these men, in their order.
pub fn squares_of(board: &Board, material: &Material) -> Few<Square> {
    Few::from_slice(&squares_in_order(board, material)[..material.men().len()])
}

/// The squares of a board that has these men, in their order, and then zeros. It takes no branch on
/// a man's kind, which in a mixed list follows no pattern.
#[inline(always)]
pub fn squares_in_order(board: &Board, material: &Material) -> [Square; MOST_MEN_ON_A_BOARD] {
    let by_role = Role::ALL.map(|role| board.by_role(role).0);
    let by_color = [board.black().0, board.white().0];

    let mut unlisted = u64::MAX;
    let mut squares = [0; MOST_MEN_ON_A_BOARD];
    for (square, piece) in squares.iter_mut().zip(material.men()) {
        let of_kind = by_role[piece.role as usize - 1] & by_color[piece.color as usize] & unlisted;
        *square = of_kind.trailing_zeros() as Square;
        unlisted ^= of_kind & of_kind.wrapping_neg();
    }
    squares
}

/// Stands for a board's material, and is far quicker to make and to compare.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MaterialCode(u64);

impl MaterialCode {
    /// The code of a board's men.
    #[inline(always)]
    pub fn of(board: &Board) -> Self {
        let mut code = 0;
        for role in Role::ALL.into_iter().filter(|&role| role != Role::King) {
            for color in Color::ALL {
                let count = (board.by_role(role) & board.by_color(color)).count();
                code += count as u64 * Self::one_of(role.of(color));
            }
        }
        Self(code)
    }

    /// The code of an ending's men.
    pub fn of_material(material: &Material) -> Self {
        let men = material.men().iter().filter(|man| man.role != Role::King);
        Self(men.copied().map(Self::one_of).sum())
    }

    /// A code has four bits for the number of each kind of man.
    #[inline(always)]
    fn one_of(man: Piece) -> u64 {
        1 << (4 * (2 * man.role as usize + man.color as usize))
    }
}

/// The key of the row with the men on these squares.
pub fn key(squares: &[Square], turn: Color) -> Key {
    let squares = squares.iter().map(|&square| square.into());
    squares.chain([turn.is_white().into()]).collect()
}

/// The canonical row of a position in the table of `material`, if it has those men for either
/// colour.
pub fn canonical_row(position: &Chess, material: &Material) -> Option<Key> {
    let (squares, turn) = placed_in(position, material)?;
    let least = Image::least(material, &squares, material.symmetries())?;
    Some(key(&least.men.to_be_bytes()[..squares.len()], turn))
}

/// The row of the position itself in the table of `material`, if it has those men for either
/// colour.
pub fn played_row(position: &Chess, material: &Material) -> Option<Key> {
    placed_in(position, material).map(|(squares, turn)| key(&squares, turn))
}

/// The men's squares and the side to move, with the colours swapped if only that gives `material`.
fn placed_in(position: &Chess, material: &Material) -> Option<(Few<Square>, Color)> {
    let board = position.board();
    if board.occupied().count() != material.men().len() {
        return None;
    }

    let placed = |board: &Board, turn| {
        (material_of(board) == *material).then(|| (squares_of(board, material), turn))
    };
    placed(board, position.turn())
        .or_else(|| placed(&board.clone().into_mirrored(), !position.turn()))
}

#[cfg(test)]
mod tests {
    use shakmaty::Square::{A2, D1, D8};

    use super::*;
    use crate::notation::fen::parse_fen;

    #[test]
    fn a_black_pawn_on_h7_is_credited_to_a_white_one_on_a2() {
        let position = parse_fen("4k3/7p/8/8/8/8/8/4K3 b").unwrap();

        let row = canonical_row(&position, &Material::with_kings([Color::White.pawn()]));

        assert_eq!(row, Some(key(&[D1, D8, A2].map(u8::from), Color::White)));
    }
}
