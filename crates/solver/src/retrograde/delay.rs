//! Results that are known from the start, but take effect at a later ply.
//!
//! Depths come out right only if every result joins the loop at its own ply. Suppose that a capture
//! leads to a loss in 20 plies. In a table of mates it wins at ply 21, and a quiet move may win
//! sooner. The capture's *delay* is then 20.
//!
//! Where the count starts again after the move, there is no delay. Under the fifty-move rule the
//! count always does, but a result that the rule spoils must stay spoiled. Its delay is 1, which
//! there stands for a hundred plies.

use endlab_simd::Vector;

use crate::geometry::address::BlockIndex;
use crate::geometry::squares::has_bit;
use crate::kernels::bitmap::Bitmap;
use crate::kernels::sparse::SparseBitmap;
use crate::kernels::tile::Tile;
use crate::solution::metric::{FIFTY_MOVES, Metric};

/// One round of the loop, from 1 on. It decides the positions of this depth.
#[derive(Clone, Copy)]
pub struct Ply(pub u32);

/// How long a known result waits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Delay(u32);

/// What the positions that are decided at a ply get as their mark.
#[derive(Clone, Copy)]
pub struct Mark(pub u32);

impl Ply {
    pub fn mark(self, metric: Metric) -> Mark {
        Mark(metric.mark(self.0))
    }

    /// The delay that is over as this ply begins, if any.
    pub fn ended_delay(self, metric: Metric) -> Option<Delay> {
        let plies_done = self.0 - 1;
        match metric {
            Metric::Outcome | Metric::Dtz if !plies_done.is_multiple_of(FIFTY_MOVES) => None,
            Metric::Outcome | Metric::Dtz => Some(Delay(plies_done / FIFTY_MOVES)),
            _ => Some(Delay(plies_done)),
        }
    }
}

/// What a move that cannot be taken back does to the material.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transition {
    /// Nothing.
    PawnStep,
    /// It is a capture or a promotion.
    Conversion,
}

/// Of the `marks` after a move, the planes that are the move's delay in a table of `metric`.
pub fn delay_planes(metric: Metric, transition: Transition, marks: &[Bitmap]) -> &[Bitmap] {
    match metric {
        // The lowest bit says that the fifty-move rule spoils the result.
        Metric::Outcome | Metric::Dtz => marks.get(..1).unwrap_or(&[]),
        Metric::Dtm => marks,
        Metric::Dtc if transition == Transition::PawnStep => marks,
        Metric::Dtc | Metric::Captures => &[],
    }
}

/// The placements in one block of `waiting` whose delay, by the planes `delays`, is `delay`.
#[inline(always)]
pub fn due<V: Vector>(
    waiting: &SparseBitmap,
    delays: &[Bitmap],
    delay: Delay,
    block: BlockIndex,
) -> Option<Tile<V>> {
    let fits_the_planes = delay.0 >> delays.len() == 0;
    if !fits_the_planes {
        return None;
    }

    // Each plane keeps the placements that agree with `delay` in one bit.
    let mut matching = waiting.load::<V>(block);
    for (bit, plane) in delays.iter().enumerate() {
        let with_one = Tile::load(plane.block(block));
        matching = if has_bit(delay.0.into(), bit) {
            matching & with_one
        } else {
            matching.and_not(with_one)
        };
        if matching.is_zero() {
            return None;
        }
    }
    Some(matching)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spoiled_result_waits_until_its_own_mark_has_no_depth() {
        let is_spoiled = |ply: &Ply| ply.ended_delay(Metric::Dtz) == Some(Delay(1));

        let ply = (1..).map(Ply).find(is_spoiled).unwrap();

        assert_eq!(ply.0, 101);
        assert_eq!(Metric::Dtz.depth(ply.mark(Metric::Dtz).0), None);
    }
}
