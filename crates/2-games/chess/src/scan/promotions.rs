//! Where the side to move can promote.
//!
//! In a table with pawns, a block holds every placement of the two kings, and all other men stand
//! still. So each promotion is worked out once for a block, as the squares on which it leaves the
//! mover's king safe.

use endlab_solver::{Bitmap, Block, BlockIndex, Layout, SliceKey};
use shakmaty::{Bitboard, Board, Color, Rank, Role, Square, attacks};

/// The placements of some blocks of a slice in which `mover` has a legal promotion. Those that are
/// no position may come out as anything.
pub fn promoting_placements(
    layout: &Layout,
    key: SliceKey,
    mover: Color,
    blocks: &[BlockIndex],
) -> Bitmap {
    let pawns = men_but_kings(layout, key, BlockIndex::FIRST).by_piece(mover.pawn());
    let about_to_promote = pawns & mover.relative_rank(Rank::Seventh);
    if about_to_promote.is_empty() {
        return Bitmap::UNWRITTEN;
    }

    let mut promoting = Bitmap::zeroed(blocks.len());
    for (promoting, &block) in promoting.iter_mut().zip(blocks) {
        let board = men_but_kings(layout, key, block);
        for from in about_to_promote {
            add_promotions(promoting, &board, from, mover);
        }
    }
    promoting
}

fn men_but_kings(layout: &Layout, key: SliceKey, block: BlockIndex) -> Board {
    let mut board = Board::empty();
    for man in layout.material().indices() {
        let piece = layout.material()[man];
        if piece.role != Role::King
            && let Some(square) = layout.standing_square(man, key, block)
        {
            board.set_piece_at(Square::new(square.into()), piece);
        }
    }
    board
}

fn add_promotions(block: &mut Block, board: &Board, from: Square, mover: Color) {
    let push = Bitboard::from(from).shift(mover.fold_wb(8, -8)) & !board.occupied();
    let captures = attacks::pawn_attacks(mover, from) & board.by_color(!mover);

    for to in push | captures {
        // Whether a promotion is legal does not depend on the piece that is chosen.
        let mut after = board.clone();
        after.discard_piece_at(from);
        after.set_piece_at(to, mover.queen());
        add_safe_placements(block, &after, mover);
    }
}

/// Adds the placements of the kings with which `mover` may leave the other men as `after`.
fn add_safe_placements(block: &mut Block, after: &Board, mover: Color) {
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
