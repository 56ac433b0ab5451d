//! Writing rows and positions as FENs, and as pictures.

use endlab_solver::{Material, Square, ones};
use endlab_table::{Diagram, Key, Man, Notation};
use shakmaty::fen::Fen;
use shakmaty::{Chess, EnPassantMode, Piece, Position};

/// The files of the board, and its ranks.
const SIDE: usize = 8;
/// The bits of the first rank, in a word with a bit for each square.
const FIRST_RANK: u64 = 0xff;

const LICHESS_ANALYSIS: &str = "https://lichess.org/analysis/standard/";

/// A row's FEN, of four fields.
///
/// ```
/// use endlab_chess::{fen_of_row, parse_material};
///
/// // The kings are on e1 and e8, the pawn is on e2, and White is to move.
/// let fen = fen_of_row(&parse_material("KPvK")?, &vec![4, 60, 12, 1]);
///
/// assert_eq!(fen, "4k3/8/8/8/8/8/4P3/4K3 w - -");
/// # Ok::<(), endlab_table::Error>(())
/// ```
pub fn fen_of_row(material: &Material, key: &Key) -> String {
    let men = material.men();
    let squares = key.iter().map(|&square| square as Square);
    let white_to_move = key[men.len()] != 0;

    let mut fen = String::new();
    write_fen(&mut fen, men.iter().copied().zip(squares), white_to_move);
    fen
}

/// Appends a FEN of four fields. An export may write a billion, so this makes no board.
pub fn write_fen(
    fen: &mut String,
    men: impl Iterator<Item = (Piece, Square)>,
    white_to_move: bool,
) {
    let mut letters = [0u8; SIDE * SIDE];
    let mut occupied = 0u64;
    for (piece, square) in men {
        letters[usize::from(square)] = piece.char() as u8;
        occupied |= 1 << square;
    }

    for rank in (0..SIDE).rev() {
        let first_square = SIDE * rank;
        let mut next_file = 0;

        for file in ones((occupied >> first_square) & FIRST_RANK) {
            write_empty_squares(fen, file - next_file);
            fen.push(letters[first_square + file].into());
            next_file = file + 1;
        }
        write_empty_squares(fen, SIDE - next_file);
        fen.push(if rank > 0 { '/' } else { ' ' });
    }

    fen.push_str(if white_to_move { "w - -" } else { "b - -" });
}

#[inline]
fn write_empty_squares(fen: &mut String, squares: usize) {
    if squares > 0 {
        fen.push(char::from(b'0' + squares as u8));
    }
}

/// A picture of a position, with its FEN and a link to Lichess.
pub fn diagram_of(position: &Chess) -> Diagram {
    let fen = Fen::from_position(position, EnPassantMode::Legal).to_string();
    let link = format!("{LICHESS_ANALYSIS}{}", fen.replace(' ', "_"));

    let men = position.board().iter().map(|(square, piece)| Man {
        letter: piece.char(),
        file: i32::from(square.file()) + 1,
        rank: i32::from(square.rank()) + 1,
    });

    Diagram {
        files: SIDE as i32,
        ranks: SIDE as i32,
        men: men.collect(),
        white_to_move: Some(position.turn().is_white()),
        text: fen,
        notation: Notation::Fen,
        link: Some(link),
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Board, Color};

    use super::*;

    #[test]
    fn every_two_squares_are_written_as_shakmaty_writes_them() {
        for (king, rook) in (0..64).flat_map(|king| (0..king).map(move |rook| (king, rook))) {
            let men = [(Color::White.king(), king), (Color::Black.rook(), rook)];
            let mut board = Board::empty();
            for (piece, square) in men {
                board.set_piece_at(shakmaty::Square::new(u32::from(square)), piece);
            }

            let mut fen = String::new();
            write_fen(&mut fen, men.into_iter(), false);

            assert_eq!(fen, format!("{board} b - -"));
        }
    }
}
