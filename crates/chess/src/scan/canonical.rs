//! The one position that stands for each symmetry class.
//!
//! It is the least of its class when the squares are compared in this order: the pawns, White's king, Black's king,
//! the pieces. That puts the first pawn on files a to d, or else White's king in the triangle a1–d1–d4.

use endlab_solver::{Material, Square, Symmetry};
use endlab_table::Key;
use shakmaty::{Board, Chess, Color, Position};

/// Room for the squares of any table.
pub type Squares = [Square; 8];

/// The symmetries that keep a position's value.
pub fn symmetries(material: &Material) -> &'static [Symmetry] {
    &Symmetry::ALL[..if material.has_pawns() { 2 } else { 8 }]
}

/// A position after a symmetry, with twins in order again.
pub fn image(material: &Material, squares: &[Square], symmetry: Symmetry) -> Squares {
    let mut image = Squares::default();
    for (man, &square) in squares.iter().enumerate() {
        image[man] = symmetry.apply(square);
        let mut at = man;
        while material.is_later_twin(at) && image[at] < image[at - 1] {
            image.swap(at, at - 1);
            at -= 1;
        }
    }
    image
}

/// The number that orders the positions of a class.
pub fn rank(material: &Material, squares: &Squares) -> (u64, u64) {
    (
        material
            .pawns()
            .fold(0, |rank, pawn| rank << 8 | u64::from(squares[pawn])),
        u64::from_be_bytes(*squares),
    )
}

/// The material of a board, and the squares of its men in their order.
pub fn men_of(board: &Board) -> (Material, Vec<Square>) {
    let mut men: Vec<_> = board
        .iter()
        .map(|(square, piece)| (piece, u8::from(square)))
        .collect();
    men.sort_by_key(|&(piece, square)| (Material::order(piece), square));
    (
        Material::with_kings(men[2..].iter().map(|&(piece, _)| piece)),
        men.into_iter().map(|(_, square)| square).collect(),
    )
}

pub fn key(squares: &[Square], turn: Color) -> Key {
    squares
        .iter()
        .map(|&square| square.into())
        .chain([turn.is_white().into()])
        .collect()
}

/// The canonical row of a position in the table of `material`, if it has those men for either colour.
pub fn canonical_row(position: &Chess, material: &Material) -> Option<Key> {
    if position.board().occupied().count() != material.men().len() {
        return None;
    }
    let colours = [
        (position.board().clone(), position.turn()),
        (position.board().clone().into_mirrored(), !position.turn()),
    ];
    let ((_, squares), turn) = colours
        .into_iter()
        .map(|(board, turn)| (men_of(&board), turn))
        .find(|((men, _), _)| men == material)?;
    let images = symmetries(material)
        .iter()
        .map(|&symmetry| image(material, &squares, symmetry));
    Some(key(
        &images.min_by_key(|image| rank(material, image))?[..squares.len()],
        turn,
    ))
}
