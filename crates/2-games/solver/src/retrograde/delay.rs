//! Results that are known from the start, but take effect at a later ply.
//!
//! Depths come out right only if every result joins the loop at its own ply. Suppose that a capture
//! leads to a loss in 20 plies. In a table of mates it wins at ply 21, and a quiet move may win
//! sooner. The capture's *delay* is then 20.
//!
//! Where the count starts again after the move, there is no delay. Under the fifty-move rule the
//! count always does, but a result that the rule spoils must stay spoiled. Its delay is 1, which
//! there stands for a hundred plies.

use crate::solution::metric::{FIFTY_MOVES, Metric};

/// A step of an attack, from 1 on. It decides the positions of this depth.
#[derive(Clone, Copy)]
pub struct Ply(pub u32);

/// How long a known result waits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Delay(pub u32);

/// What the positions that are decided at a ply get as their mark.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
    /// The move is a capture or a promotion.
    Conversion,
}

/// How many of the lowest bits of the marks after a move are its delay, in a table of `metric`.
pub fn delay_bits(metric: Metric, transition: Transition) -> usize {
    match metric {
        // The lowest bit says that the fifty-move rule spoils the result.
        Metric::Outcome | Metric::Dtz => 1,
        Metric::Dtc if transition == Transition::Conversion => 0,
        Metric::Dtc | Metric::Dtm => metric.mark_bits(),
    }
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
