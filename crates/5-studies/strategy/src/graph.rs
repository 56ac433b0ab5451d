//! The moves that can be played under a strategy, between the positions of one table.

use crate::node_set::NodeSet;
use crate::numbering::{DIGIT_BITS, NodeId, Numbering};

/// A place among a strategy's steps or a position's moves, where there is none.
const NONE: u8 = u8::MAX;
/// The most steps that a node can tell apart.
pub const MAX_STEPS: usize = NONE as usize;
/// The bits that a move's place in its [`Listed`] takes, of the 40 that say where it is.
const PLACE_BITS: u32 = 19;

/// The most positions of a [`Listed`], so that even with 128 moves each, their places fit.
pub const MOST_LISTED: usize = 1 << (PLACE_BITS - 7);

/// A fact about a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// Play starts there.
    Start,
    /// The side has moves there, and none fits a step.
    Stuck,
    /// The strategy allows a move there that loses the goal.
    Blunders,
    /// Play can come back to it, and the goal is to win.
    OnCycle,
    /// Play from there can go on until the fifty-move rule draws, and the goal is to win.
    TooSlow,
    /// Play from there can reach a position with one of the last four marks.
    Fails,
    /// The node's marks and plies are final.
    Settled,
}

/// A position that play can come to, in 14 bytes. Best play would reach the goal from it.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(2))]
pub struct Node {
    /// The most plies that play can last, once the node is settled. Until then, `settle` uses the
    /// field as scratch space.
    pub plies: u32,
    /// Which list has the node's moves, and where they start in it.
    first_edge: [u8; 5],
    /// If the node is settled and does not fail, the most plies up to and including mate or a move
    /// that resets the clock.
    pub stretch: u8,
    /// How many of the node's moves stay in the graph.
    pub degree: u8,
    marks: u8,
    step: u8,
    exit: u8,
}

/// A move within the graph, in 2 bytes: what it changes in a position's number.
///
/// One man moves, and that changes one digit or two neighbours. The three highest bits say where
/// those are, the next twelve which of their bits flip, and the lowest that the turn does.
#[derive(Clone, Copy)]
pub struct Edge(u16);

impl Edge {
    /// `target` has its twins in the order of `source`.
    #[inline]
    pub fn between(source: NodeId, target: NodeId) -> Self {
        let change = source ^ target;
        let digit = (change >> 1).trailing_zeros() % 32 / DIGIT_BITS;
        let flips = change >> 1 >> (digit * DIGIT_BITS);

        assert!(flips >> (2 * DIGIT_BITS) == 0, "a move changes one man");
        Self((digit << 13 | flips << 1 | change & 1) as u16)
    }

    #[inline]
    fn follow(self, source: NodeId) -> NodeId {
        let edge = u32::from(self.0);
        let flips = edge >> 1 & ((1 << (2 * DIGIT_BITS)) - 1);
        source ^ flips << 1 << ((edge >> 13) * DIGIT_BITS) ^ edge & 1
    }
}

/// What can be played from a position, in 8 bytes.
#[derive(Clone, Copy)]
pub struct Choice {
    source: NodeId,
    degree: u8,
    step: u8,
    exit: u8,
    /// What the strategy does wrong there.
    fault: Option<Mark>,
}

/// What can be played from up to [`MOST_LISTED`] positions.
#[derive(Default)]
pub struct Listed {
    choices: Vec<Choice>,
    edges: Vec<Edge>,
}

impl Listed {
    /// Adds a position, with its moves that stay in the graph. `step` decides there, if the strategy's
    /// side is to move. `exit` is as [`Node::exit`] gives it.
    #[inline(always)]
    pub fn push(
        &mut self,
        source: NodeId,
        edges: impl Iterator<Item = Edge>,
        step: Option<u8>,
        exit: Option<u8>,
        fault: Option<Mark>,
    ) {
        let first = self.edges.len();
        // `extend` would not be inlined, and so not be compiled for the processor at hand.
        for edge in edges {
            self.edges.push(edge);
        }

        self.choices.push(Choice {
            source,
            degree: (self.edges.len() - first) as u8,
            step: step.unwrap_or(NONE),
            exit: exit.unwrap_or(NONE),
            fault,
        });
    }

    /// A copy with no room to spare. Shrinking in place may give none back.
    pub fn compact(&self) -> Self {
        Self {
            choices: self.choices.clone(),
            edges: self.edges.clone(),
        }
    }

    pub fn move_count(&self) -> usize {
        self.edges.len()
    }
}

pub struct Graph {
    pub numbering: Numbering,
    /// The positions that play can come to.
    pub reached: NodeSet,
    /// One for each of those, in their order.
    pub nodes: Vec<Node>,
    lists: Vec<Vec<Edge>>,
    /// Whether the fifty-move rule can spoil the goal.
    pub has_clock: bool,
}

impl Node {
    #[inline]
    pub fn is(&self, mark: Mark) -> bool {
        self.marks >> mark as u8 & 1 == 1
    }

    pub fn mark(&mut self, mark: Mark) {
        self.mark_if(mark, true);
    }

    #[inline]
    pub fn mark_if(&mut self, mark: Mark, holds: bool) {
        self.marks |= u8::from(holds) << mark as u8;
    }

    /// Marks the node as failing, if another does.
    #[inline]
    pub fn fail_with(&mut self, other: &Self) {
        self.marks |= other.marks & 1 << Mark::Fails as u8;
    }

    pub fn step(&self) -> Option<usize> {
        (self.step != NONE).then_some(self.step.into())
    }

    /// The place among all the node's moves of one that ends play, by leaving the table or by losing
    /// the goal. It is one of the latter if there are any.
    pub fn exit(&self) -> Option<usize> {
        (self.exit != NONE).then_some(self.exit.into())
    }
}

impl Graph {
    /// The graph of some positions, each of which is in one of the lists. It is not yet settled.
    pub fn new(numbering: Numbering, mut reached: NodeSet, listed: Vec<Listed>) -> Self {
        reached.count_places();
        let mut nodes = vec![Node::default(); reached.len()];
        let mut lists = Vec::with_capacity(listed.len());

        for Listed { choices, edges } in listed {
            let mut first_edge = (lists.len() as u64) << PLACE_BITS;
            for choice in choices {
                let [first_edge_bytes @ .., _, _, _] = first_edge.to_le_bytes();
                nodes[reached.place_of(choice.source)] = Node {
                    first_edge: first_edge_bytes,
                    degree: choice.degree,
                    marks: choice
                        .fault
                        .map_or(0, |fault| 1 << fault as u8 | 1 << Mark::Fails as u8),
                    step: choice.step,
                    exit: choice.exit,
                    ..Node::default()
                };
                first_edge += u64::from(choice.degree);
            }
            lists.push(edges);
        }

        Self {
            numbering,
            reached,
            nodes,
            lists,
            has_clock: false,
        }
    }

    /// A position's node, if play can come to it.
    pub fn get(&self, id: NodeId) -> Option<&Node> {
        self.reached.contains(id).then(|| &self[id])
    }

    /// The starts, each with its place among the nodes.
    pub fn starts(&self) -> impl Iterator<Item = (usize, &Node)> {
        self.nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.is(Mark::Start))
    }

    /// Lets go of the moves, for a caller that reads only the nodes.
    pub fn without_moves(self) -> Self {
        Self {
            lists: Vec::new(),
            ..self
        }
    }

    /// Where a position's moves lead.
    pub fn targets(&self, source: NodeId) -> impl Iterator<Item = NodeId> {
        self.later_targets(source, self[source], 0)
    }

    /// Where a position's moves lead, but for the first few, for a caller that has its node at hand.
    #[inline]
    pub fn later_targets(
        &self,
        source: NodeId,
        node: Node,
        skipped: u8,
    ) -> impl Iterator<Item = NodeId> {
        let edges = self.edges_of(node)[skipped.into()..].iter();
        edges.map(move |edge| self.numbering.with_twins_sorted(edge.follow(source)))
    }

    #[inline]
    pub fn edges_of(&self, node: Node) -> &[Edge] {
        let [a, b, c, d, e] = node.first_edge;
        let first = u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]) as usize;
        &self.lists[first >> PLACE_BITS][first % (1 << PLACE_BITS)..][..node.degree.into()]
    }
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[self.reached.place_of(id)]
    }
}

impl std::ops::IndexMut<NodeId> for Graph {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[self.reached.place_of(id)]
    }
}

#[cfg(test)]
impl Graph {
    /// Given each node's targets, and the nodes that are stuck.
    pub fn of_lists(lists: &[&[NodeId]], stuck: &[NodeId]) -> Self {
        let mut reached = NodeSet::below(lists.len() as u64);
        let mut listed = Listed::default();

        for (source, targets) in (0..).zip(lists) {
            let edges = targets.iter().map(|&target| Edge::between(source, target));
            let fault = stuck.contains(&source).then_some(Mark::Stuck);
            listed.push(source, edges, None, None, fault);
            reached.insert(source);
        }
        Self::new(Numbering::default(), reached, vec![listed])
    }
}
