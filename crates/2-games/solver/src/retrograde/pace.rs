//! How many plies an attack runs in one round.
//!
//! Captures win and lose from the first ply on, so every ply has both wins and losses to find. If
//! no depth is kept, a round's losses can give wins at once. Round `n` then finds the losses of up
//! to `2n - 1` plies and the wins of up to `2n`, in half as many sweeps.
//!
//! That cannot tell a loss in 100 plies from one in 101, which the fifty-move rule saves. So a
//! group that gets that far is solved again, one ply at a time. About one table of six men in six
//! has such a group.

use crate::retrograde::delay::Ply;
use crate::solution::metric::{FIFTY_MOVES, Metric};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Single,
    Double,
}

impl Pace {
    /// The pace that is likely to be the quicker.
    pub fn first_for(metric: Metric) -> Self {
        match metric {
            Metric::Outcome => Self::Double,
            Metric::Dtz | Metric::Dtc | Metric::Dtm => Self::Single,
        }
    }

    pub fn plies(self) -> u32 {
        match self {
            Self::Single => 1,
            Self::Double => 2,
        }
    }

    /// Whether the losses of the round that starts at this ply lie on both sides of the fifty
    /// moves.
    pub fn blurs(self, ply: Ply) -> bool {
        self == Self::Double && ply.0 == FIFTY_MOVES + 1
    }
}
