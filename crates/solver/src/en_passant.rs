//! En passant, settled at the double step: no stored position has the right, so the values after the step are
//! copied, and improved for the opponent by each reply.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::Color;

use crate::exits::Offer;
use crate::link::{Later, Link};
use crate::pawn_moves::PawnMove;
use crate::shape::Shape;
use crate::{Bitmap, Metric, Values};

/// The values after a double step by `mover`, in the layout of the slice before it, with the replies allowed.
pub fn after_double_step(
    isa: Isa,
    shape: Shape,
    later: &Later,
    step: &PawnMove,
    mover: Color,
) -> Values {
    let rows = shape.layout.rows();
    let link = later.link(&step.to, !mover);
    let planes = [
        &link.values.not_won,
        &link.values.not_lost,
        &link.values.stalemate,
    ]
    .into_iter()
    .chain(link.delay);
    let mut after =
        Values::from_planes(planes.map(|plane| dispatch!(isa, copy(&link, plane, rows))));

    let mut replies = Values::default();
    for reply in &step.replies {
        Offer::everywhere(later.link(reply, mover), true).improve(isa, shape, &mut replies);
    }
    if matches!(later.metric, Metric::Dtm | Metric::Dtc) {
        add_one_ply(&mut replies, rows);
    }
    for word in 0..rows * 64 {
        let legal = words(&mut after.not_won)[word] | words(&mut after.not_lost)[word];
        words(&mut replies.not_won)[word] &= legal;
        words(&mut replies.not_lost)[word] &= legal;
        // Stalemate is no draw where a reply is legal: the reply must be played.
        let can_reply = words(&mut replies.not_won)[word] | words(&mut replies.not_lost)[word];
        let forced = words(&mut after.stalemate)[word] & can_reply;
        words(&mut after.not_won)[word] &= !forced;
        words(&mut after.not_lost)[word] &= !forced;
    }
    Offer::everywhere(Link::direct(&replies, shape.layout), false).improve(isa, shape, &mut after);
    after
}

fn words(plane: &mut Bitmap) -> &mut [u64] {
    bytemuck::cast_slice_mut(plane)
}

#[inline(always)]
fn copy<V: Vector>(_: Simd<V>, link: &Link, plane: &Bitmap, rows: usize) -> Bitmap {
    let mut copied = Bitmap::zeroed(rows);
    for (row, block) in copied.iter_mut().enumerate() {
        for rank in 0..8 {
            block.0[rank] = link.read::<V>(plane.block(link.row(row)), rank).lanes();
        }
    }
    copied
}

fn add_one_ply(values: &mut Values, rows: usize) {
    values.mark_plane(values.marks.len(), rows);
    for word in 0..rows * 64 {
        let mut carry = u64::MAX;
        for plane in &mut values.marks {
            let bits = &mut words(plane)[word];
            (*bits, carry) = (*bits ^ carry, *bits & carry);
        }
    }
}
