//! Where the side to move can promote.
//!
//! In a table with pawns, a block holds every placement of the two kings, and all other men stand still. So each
//! promotion is worked out once for a block, as the squares on which it leaves the mover's king safe.

use endlab_solver::{Bitmap, Block, Layout, SliceKey};
use shakmaty::{Bitboard, Board, Color, Rank, Role, Square, attacks};

/// The cells of some blocks of a slice in which `mover` has a legal promotion. Cells that are no position are arbitrary.
pub fn promoting_cells(layout: &Layout, key: SliceKey, mover: Color, rows: &[usize]) -> Bitmap {
    let seventh_rank = Bitboard::from(mover.relative_rank(Rank::Seventh));
    let about_to_promote = men_but_kings(layout, key, 0).by_piece(mover.pawn()) & seventh_rank;
    if about_to_promote.is_empty() {
        return Bitmap::default();
    }

    let mut cells = Bitmap::zeroed(rows.len());
    for (block, &row) in cells.iter_mut().zip(rows) {
        let board = men_but_kings(layout, key, row);
        for from in about_to_promote {
            let push = Bitboard::from(from).shift(mover.fold_wb(8, -8)) & !board.occupied();
            let captures = attacks::pawn_attacks(mover, from) & board.by_color(!mover);
            for to in push | captures {
                let mut after = board.clone();
                after.discard_piece_at(from);
                after.set_piece_at(to, mover.queen());
                add_legal_cells(block, &after, mover);
            }
        }
    }
    cells
}

fn men_but_kings(layout: &Layout, key: SliceKey, row: usize) -> Board {
    let mut board = Board::empty();
    for (man, &piece) in layout.material().men().iter().enumerate() {
        if let Some(square) = layout
            .outer_square(man, key, row)
            .filter(|_| piece.role != Role::King)
        {
            board.set_piece_at(Square::new(square.into()), piece);
        }
    }
    board
}

/// Adds the placements of the kings with which `mover` may leave the other men as `after`.
fn add_legal_cells(block: &mut Block, after: &Board, mover: Color) {
    let words = block.words_mut();
    let empty = !after.occupied();

    for enemy_king in empty {
        // The enemy's king shields the mover's from a slider, as any man does.
        let safe = empty & !attacked_by(after, !mover, after.occupied().with(enemy_king));

        // White's king picks the word, and Black's the bit.
        match mover {
            Color::Black => words[usize::from(enemy_king)] |= safe.0,
            Color::White => {
                for (white_king, word) in words.iter_mut().enumerate() {
                    *word |= (safe.0 >> white_king & 1) << usize::from(enemy_king);
                }
            }
        }
    }
}

fn attacked_by(board: &Board, attacker: Color, occupied: Bitboard) -> Bitboard {
    let attackers = board.iter().filter(|(_, piece)| piece.color == attacker);
    attackers.fold(Bitboard::EMPTY, |attacked, (square, piece)| {
        attacked | attacks::attacks(square, piece, occupied)
    })
}
