//! The state of a group while it is solved, with one side to move.
//!
//! Two kinds of placement take part. A *position* is legal. A *capture placement* has two men on
//! one square, and stands for the position after the capture; see `captures`. Each starts in these
//! sets:
//!
//! ```text
//!                                     not_won   open   its band's log of
//!   a position with no pawn move         x       x
//!   … whose best pawn move wins          x             won_exits, never_lost
//!   … whose best pawn move draws         x             never_lost
//!   … whose best pawn move loses         x             lost_exits
//!   a capture placement that is won      x             won_captures
//!   … that is drawn                      x
//!   … that is lost                       x             lost_targets
//! ```
//!
//! With `foresight`, a position that will not be lost starts like one whose best pawn move draws.

use crate::kernels::sparse::SparseBitmap;
use crate::retrograde::delay::Delay;
use crate::retrograde::depths::Depths;
use crate::retrograde::foresight::WinsLeft;
use crate::retrograde::log::Log;

/// All the slices of a group, with one side to move.
pub struct Camp<'a> {
    /// The placements that the mover has not yet won.
    pub not_won: SparseBitmap<'a>,
    /// Positions that are lost once every move of a king or a piece loses.
    pub open: SparseBitmap<'a>,
    /// One for each band.
    pub logs: Vec<BandLogs>,
}

/// What waits in one band.
pub struct BandLogs {
    pub won_exits: Log<Delay>,
    pub lost_exits: Log<Delay>,
    pub won_captures: Log<Delay>,
    /// What is lost with no move to make: capture placements, and the mates.
    pub lost_targets: Log<Delay>,
    /// Positions that are not open, and still not lost.
    pub never_lost: Log<Safety>,
    pub depths: Depths,
    pub wins_left: WinsLeft,
}

/// Why a position cannot be lost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// The position has an exit that does not lose, or its outcome is foreseen.
    Known,
    Stalemate,
}
