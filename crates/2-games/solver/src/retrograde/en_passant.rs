//! En passant, settled at the double step.
//!
//! No stored position has the right to take en passant. So the values after a double step are
//! improved for the opponent by each such reply.

use endlab_simd::Isa;

use crate::geometry::address::BlockIndex;
use crate::retrograde::offer::Offer;
use crate::solution::metric::Metric;
use crate::solution::planes::Planes;

/// Changes the opponent's values `after` a double step, given those after each of its `replies`.
/// All are for the same blocks, and their marks are delays.
pub fn allow_replies(isa: Isa, metric: Metric, after: &mut Planes, replies: Vec<Planes>) {
    let block_count = after.not_won.len();
    let blocks: Vec<_> = BlockIndex::up_to(block_count).collect();
    let improve = |best: &mut Planes, planes: &Planes| {
        let offer = Offer {
            planes,
            blocks: &blocks,
            passed: 0,
        };
        offer.improve(isa, best, block_count);
    };

    let mut best_replies = Planes::default();
    for reply in replies {
        improve(&mut best_replies, &reply.for_other_side());
    }
    // Where the count runs on through the double step, the reply is a ply of it.
    if matches!(metric, Metric::Dtm | Metric::Dtc) {
        add_one_to_marks(&mut best_replies, block_count);
    }

    reconcile(after, &mut best_replies);
    improve(after, &best_replies);
}

/// Drops the replies where the double step is illegal, and the stalemates where a reply is legal:
/// there it is the only move, and must be played even if it loses.
fn reconcile(after: &mut Planes, replies: &mut Planes) {
    after.stalemate.allocate(after.not_won.len());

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
