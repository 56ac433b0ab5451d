//! What is known of a slice before the first ply, sorted into the sets that `side` describes.

use endlab_simd::{Simd, Vector, dispatch};

use crate::geometry::address::BlockIndex;
use crate::geometry::pawn_moves::pawn_moves;
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::block_set::BlockSet;
use crate::kernels::legality::legal_placements;
use crate::kernels::sparse::SparseBitmap;
use crate::kernels::sweep::Moves;
use crate::kernels::tile::Tile;
use crate::retrograde::captures::add_capture_placements;
use crate::retrograde::en_passant::after_double_step;
use crate::retrograde::exits::Exit;
use crate::retrograde::link::Link;
use crate::retrograde::side::Side;
use crate::retrograde::successors::Successors;
use crate::solution::metric::Metric;
use crate::solution::planes::Planes;

/// One slice with one side to move, ready for the first ply.
pub struct Prepared {
    pub side: Side,
    /// Its positions and capture placements; for [`Metric::Captures`], only the latter.
    pub not_won: SparseBitmap,
}

/// Prepares one side of a slice, given the best of its quiet promotions.
pub fn prepare(moves: Moves, successors: &Successors, promotions: Planes) -> Prepared {
    let Moves { isa, shape, mover } = moves;
    let legal = legal_placements(moves);

    let mut known = promotions;
    add_exits(moves, successors, &mut known);

    // Exits were taken from illegal placements too, some of which the captures are about to need.
    let results = [&mut known.not_won, &mut known.not_lost];
    for plane in results.into_iter().chain(&mut known.marks) {
        dispatch!(isa, keep_only(plane, &legal));
    }
    add_capture_placements(isa, shape, successors, mover, &mut known);

    known.allocate_results(shape.block_count());
    dispatch!(isa, sort_into_sets(legal, known, successors.metric))
}

fn add_exits(moves: Moves, successors: &Successors, best: &mut Planes) {
    let Moves { isa, shape, mover } = moves;

    for pawn_move in pawn_moves(shape, mover) {
        let is_relevant =
            successors.metric != Metric::Captures || pawn_move.captures_from(shape.material());
        if !is_relevant || pawn_move.is_quiet_promotion_from(shape.material()) {
            continue;
        }

        if pawn_move.replies.is_empty() {
            let link = successors.link(&pawn_move.to, !mover);
            Exit::by(&pawn_move, link).improve(isa, shape, best);
        } else {
            let after = after_double_step(isa, shape, successors, &pawn_move, mover);
            let link = Link::direct(&after, shape.layout);
            Exit::by(&pawn_move, link).improve(isa, shape, best);
        }
    }
}

#[inline(always)]
fn keep_only<V: Vector>(_: Simd<V>, plane: &mut [Block], kept: &[Block]) {
    for (block, kept) in plane.iter_mut().zip(kept) {
        (Tile::<V>::load(block) & Tile::load(kept)).store(block);
    }
}

/// `known` has the best exit of each position, and the value of each capture placement.
#[inline(always)]
fn sort_into_sets<V: Vector>(_: Simd<V>, legal: Bitmap, known: Planes, metric: Metric) -> Prepared {
    let block_count = legal.len();
    let captures_only = metric == Metric::Captures;

    // The pending sets are made in place, from the two planes of `known`.
    let mut pending_wins = SparseBitmap::reusing(known.not_lost);
    let mut pending_losses = SparseBitmap::reusing(known.not_won);
    let mut not_won = SparseBitmap::reusing(Bitmap::zeroed(block_count));
    let mut open = SparseBitmap::reusing(Bitmap::zeroed(block_count));

    for block in BlockIndex::up_to(block_count) {
        let draws_and_losses = Tile::<V>::load(&pending_losses.bits[block]);
        let draws_and_wins = Tile::load(&pending_wins.bits[block]);
        let known = draws_and_losses | draws_and_wins;
        let legal = Tile::load(&legal[block]);

        let targets = if captures_only {
            known.and_not(legal)
        } else {
            legal | known
        };
        not_won.replace(block, targets);
        open.replace(block, legal.and_not(known));
        pending_wins.replace(block, draws_and_wins.and_not(draws_and_losses));
        pending_losses.replace(block, draws_and_losses.and_not(draws_and_wins));
    }

    let side = Side {
        planes: Planes {
            not_lost: legal,
            ..Planes::default()
        },
        open,
        pending_wins,
        pending_losses,
        delays: known.marks,
        to_visit: BlockSet::none(block_count),
    };
    Prepared { side, not_won }
}
