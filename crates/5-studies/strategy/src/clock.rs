//! The fifty-move rule: how long play can go with no capture or pawn move.

use crate::graph::{Graph, Node};
use crate::numbering::NodeId;

/// A game is drawn after so many plies with no capture or pawn move, unless the last one mates.
pub const MOST_QUIET_PLIES: usize = 100;

impl Graph {
    /// Whether a move within the graph resets the clock. Every move that leaves the graph does.
    #[inline]
    pub fn resets_clock(&self, source: NodeId, target: NodeId) -> bool {
        self.numbering.pawns_differ(source, target)
    }

    /// The longest stretch that starts with a move to a settled position.
    pub fn stretch_by(&self, source: NodeId, target: NodeId) -> u8 {
        stretch_into(&self[target], self.resets_clock(source, target))
    }
}

/// The longest stretch that starts with a move to a settled node.
#[inline]
pub fn stretch_into(target: &Node, resets_clock: bool) -> u8 {
    if resets_clock {
        1
    } else {
        target.stretch.saturating_add(1)
    }
}
