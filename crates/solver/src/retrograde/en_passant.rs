//! En passant, settled at the double step.
//!
//! No stored position has the right to take en passant. So the values after a double step are
//! copied, and improved for the opponent by each such reply.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::Color;

use crate::geometry::address::BlockIndex;
use crate::geometry::pawn_moves::PawnMove;
use crate::geometry::shape::Shape;
use crate::kernels::bitmap::Bitmap;
use crate::retrograde::exits::{Exit, ResultsFor};
use crate::retrograde::link::Link;
use crate::retrograde::successors::Successors;
use crate::solution::metric::Metric;
use crate::solution::planes::Planes;

/// The opponent's values after a double step by `mover`, with the replies allowed. They are in the
/// layout of the slice before the step, and their marks are the step's delay.
pub fn after_double_step(
    isa: Isa,
    shape: Shape,
    successors: &Successors,
    step: &PawnMove,
    mover: Color,
) -> Planes {
    let mut after = copy_linked(isa, shape, &successors.link(&step.to, !mover));

    let mut best_replies = Planes::default();
    for reply in &step.replies {
        let exit = Exit::unconditional(successors.link(reply, mover), ResultsFor::Opponent);
        exit.improve(isa, shape, &mut best_replies);
    }
    // Where the count runs on through the double step, the reply is a ply of it.
    if matches!(successors.metric, Metric::Dtm | Metric::Dtc) {
        add_one_to_marks(&mut best_replies, shape.block_count());
    }

    reconcile(&mut after, &mut best_replies);

    let link = Link::direct(&best_replies, shape.layout);
    Exit::unconditional(link, ResultsFor::Chooser).improve(isa, shape, &mut after);
    after
}

/// Drops the replies where the double step is illegal, and the stalemates where a reply is legal:
/// there it is the only move, and must be played even if it loses.
fn reconcile(after: &mut Planes, replies: &mut Planes) {
    for word in 0..after.not_won.words().len() {
        let legal = after.not_won.words()[word] | after.not_lost.words()[word];
        replies.not_won.words_mut()[word] &= legal;
        replies.not_lost.words_mut()[word] &= legal;

        let can_reply = replies.not_won.words()[word] | replies.not_lost.words()[word];
        let must_reply = after.stalemate.words()[word] & can_reply;
        after.not_won.words_mut()[word] &= !must_reply;
        after.not_lost.words_mut()[word] &= !must_reply;
    }
}

fn copy_linked(isa: Isa, shape: Shape, link: &Link) -> Planes {
    let copy = |plane| dispatch!(isa, copy_plane(link, plane, shape.block_count()));
    Planes {
        not_won: copy(&link.planes.not_won),
        not_lost: copy(&link.planes.not_lost),
        stalemate: copy(&link.planes.stalemate),
        marks: link.delay.iter().map(copy).collect(),
    }
}

#[inline(always)]
fn copy_plane<V: Vector>(_: Simd<V>, link: &Link, plane: &Bitmap, block_count: usize) -> Bitmap {
    let mut copy = Bitmap::zeroed(block_count);
    for (block, copy) in BlockIndex::up_to(block_count).zip(copy.iter_mut()) {
        let linked = plane.block(link.block_after(block));
        for rank in 0..8 {
            copy.0[rank] = link.read::<V>(linked, rank).lanes();
        }
    }
    copy
}

/// Adds 1 to 64 marks at a time, with the carry rippling from plane to plane.
fn add_one_to_marks(planes: &mut Planes, block_count: usize) {
    // One more plane takes the last carry.
    planes.mark_plane(planes.marks.len(), block_count);

    for word in 0..block_count * 64 {
        let mut carry = u64::MAX;
        for plane in &mut planes.marks {
            let bits = &mut plane.words_mut()[word];
            let next_carry = *bits & carry;
            *bits ^= carry;
            carry = next_carry;
        }
    }
}
