//! The positions that lack a move: mates and stalemates, or those with no capture.
//!
//! Before the first ply, the other side's `not_won` holds every placement that a legal move can
//! lead to. So one sweep into it finds the positions with a legal move of a king or a piece, and
//! those with a pawn move are the ones that are not `open`.

use endlab_simd::{Simd, Vector, dispatch};

use crate::geometry::address::BlockIndex;
use crate::geometry::pawn_moves::may_take_en_passant;
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::block_set::BlockSet;
use crate::kernels::sparse::SparseBitmap;
use crate::kernels::sweep::Moves;
use crate::kernels::tile::Tile;
use crate::retrograde::side::{Camp, Side};

/// Takes the positions with no move out of `open`, and returns those that are in check.
pub fn find_mates(moves: Moves, side: &mut Side, opponent: &Camp) -> SparseBitmap {
    let legal_for_opponent = &opponent.sides[moves.shape.number.0].planes.not_lost;
    let blocks = side.open.live.clone();

    moves.with_origins(&opponent.not_won, &blocks, |can_move| {
        dispatch!(
            moves.isa,
            close_dead_ends(moves, side, &blocks, can_move, legal_for_opponent)
        )
    })
}

#[inline(always)]
fn close_dead_ends<V: Vector>(
    _: Simd<V>,
    moves: Moves,
    side: &mut Side,
    blocks: &BlockSet,
    can_move: &[Block],
    legal_for_opponent: &[Block],
) -> SparseBitmap {
    let block_count = moves.shape.block_count();
    let keeps_stalemates = may_take_en_passant(moves.shape, moves.mover);

    let mut mated = SparseBitmap::empty(block_count);
    for block in blocks.iter() {
        let open = side.open.load::<V>(block);
        let stuck = open.and_not(Tile::load(&can_move[block]));
        if stuck.is_zero() {
            continue;
        }
        side.open.replace(block, open.and_not(stuck));

        // The mover is in check exactly where the other side could not be on move.
        let not_in_check = Tile::load(&legal_for_opponent[block]);
        mated.add(block, stuck.and_not(not_in_check));
        if keeps_stalemates {
            let stalemates = side.planes.stalemate.allocate(block_count);
            (stuck & not_in_check).store(&mut stalemates[block]);
        }
    }
    mated
}

/// Marks the positions with a legal capture. For this metric the only exits are pawn captures, and
/// the opponent's `not_won` holds only capture placements.
pub fn mark_captures(moves: Moves, side: &mut Side, opponent: &Camp) {
    let every_block = BlockSet::all(moves.shape.block_count());

    let can_capture = moves.with_origins(&opponent.not_won, &every_block, |by_king_or_piece| {
        dispatch!(moves.isa, with_pawn_captures(side, by_king_or_piece))
    });
    side.planes.marks = vec![can_capture];
}

#[inline(always)]
fn with_pawn_captures<V: Vector>(_: Simd<V>, side: &Side, by_king_or_piece: &[Block]) -> Bitmap {
    let legal = &side.planes.not_lost;

    let mut can_capture = Bitmap::zeroed(legal.len());
    for (block, can_capture) in BlockIndex::up_to(legal.len()).zip(can_capture.iter_mut()) {
        let no_pawn_capture = side.open.load::<V>(block);
        let no_capture = no_pawn_capture.and_not(Tile::load(&by_king_or_piece[block]));
        Tile::load(&legal[block])
            .and_not(no_capture)
            .store(can_capture);
    }
    can_capture
}
