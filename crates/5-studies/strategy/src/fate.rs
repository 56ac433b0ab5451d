//! What becomes of a position, given what becomes of those that it leads to.

use crate::clock::{MOST_QUIET_PLIES, stretch_into};
use crate::graph::{Graph, Mark, Node};
use crate::numbering::NodeId;

/// How long play can last from a node, by some of its moves.
#[derive(Clone, Copy)]
pub struct Longest {
    plies: u32,
    stretch: u8,
}

impl Longest {
    #[inline]
    pub fn by_exit(node: &Node) -> Self {
        let has_exit = node.exit().is_some();
        Self {
            plies: has_exit.into(),
            stretch: has_exit.into(),
        }
    }

    /// The longer of this, and of what follows a move to a settled node.
    #[inline]
    pub fn or_by(self, target: &Node, resets_clock: bool) -> Self {
        Self {
            plies: self.plies.max(target.plies + 1),
            stretch: self.stretch.max(stretch_into(target, resets_clock)),
        }
    }

    /// By all the moves of a node, whose targets must be settled.
    pub fn from(graph: &Graph, id: NodeId, node: Node) -> Self {
        let with_move =
            |longest: Self, target| longest.or_by(&graph[target], graph.resets_clock(id, target));
        graph
            .later_targets(id, node, 0)
            .fold(Self::by_exit(&node), with_move)
    }
}

/// What is known of the play from some nodes that share their fate.
#[derive(Clone, Copy)]
pub struct Fate {
    /// Whether play can reach a fault elsewhere, or the strategy errs in one of the nodes.
    pub fails: bool,
    /// Whether play can go round, although it must end.
    pub goes_round: bool,
    /// How long play lasts, if it must end and does.
    pub longest: Option<Longest>,
}

impl Node {
    /// Gives the node its final marks and plies.
    #[inline(always)]
    pub fn settle(&mut self, fate: Fate, has_clock: bool) {
        self.stretch = fate.longest.map_or(0, |it| it.stretch);
        let is_too_slow = has_clock && usize::from(self.stretch) > MOST_QUIET_PLIES;
        let fails = fate.fails || fate.goes_round || is_too_slow;
        self.plies = fate.longest.filter(|_| !fails).map_or(0, |it| it.plies);

        self.mark(Mark::Settled);
        self.mark_if(Mark::Fails, fails);
        self.mark_if(Mark::OnCycle, fate.goes_round);
        self.mark_if(Mark::TooSlow, is_too_slow);
    }
}
