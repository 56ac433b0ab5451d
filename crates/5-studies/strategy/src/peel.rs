//! Settling the positions from which play cannot go round, from the ends of the games backwards.
//!
//! A search in depth waits for memory three times at each node of a large graph. Here the nodes are
//! swept in order instead, and those that are ready are taken many at a time, in short loops whose
//! reads overlap. Each node waits for one of its targets, so no moves backwards are needed.

use std::hint::black_box;

use endlab_simd::vectorise;

use crate::fate::{Fate, Longest};
use crate::graph::{Graph, MOST_LISTED, Mark, Node};
use crate::numbering::NodeId;
use crate::strategy::Goal;

/// Each sweep settles at least two more plies. Longer games are left to the search in depth.
const MOST_SWEEPS: usize = 128;
/// So many nodes' lines of memory stay in the processor's cache.
const READY_AT_ONCE: usize = 512;

/// A node that is not settled.
#[derive(Clone, Copy)]
struct Waiting {
    id: NodeId,
    /// The place of a target that was not settled when the node was last looked at.
    awaited: u32,
}

struct Peeling<'a> {
    graph: &'a mut Graph,
    goal: Goal,
    /// A bit for each place. The bit after the last node's is set, and what a node waits for at first.
    settled: Vec<u64>,
    /// The targets of the nodes at hand, and their places.
    targets: Vec<(NodeId, u32)>,
}

pub fn peel(graph: &mut Graph, goal: Goal) {
    let awaited = graph.nodes.len() as u32;
    let mut lists = Vec::new();
    for turn in [0, 1] {
        let mut ids = graph.reached.iter().filter(|id| id & 1 == turn).peekable();
        while ids.peek().is_some() {
            // Lists of this size fit in the memory that the graph's choices have left.
            let mut list = Vec::with_capacity(MOST_LISTED);
            let some = ids.by_ref().take(MOST_LISTED);
            list.extend(some.map(|id| Waiting { id, awaited }));
            lists.push(list);
        }
    }

    let mut peeling = Peeling {
        settled: vec![0; graph.nodes.len() / 64 + 1],
        targets: Vec::new(),
        graph,
        goal,
    };
    peeling.note_settled(awaited);

    for _ in 0..MOST_SWEEPS {
        let before: usize = lists.iter().map(Vec::len).sum();
        for waiting in &mut lists {
            vectorise(
                #[inline(always)]
                || peeling.sweep(waiting),
            );
        }
        let after: usize = lists.iter().map(Vec::len).sum();
        if after == before {
            break;
        }
    }
}

impl Peeling<'_> {
    #[inline(always)]
    fn is_settled(&self, place: u32) -> bool {
        self.settled[place as usize / 64] >> (place % 64) & 1 == 1
    }

    #[inline(always)]
    fn note_settled(&mut self, place: u32) {
        self.settled[place as usize / 64] |= 1 << (place % 64);
    }

    /// Looks again at each node whose target has been settled, and keeps those that must wait on.
    #[inline(always)]
    fn sweep(&mut self, waiting: &mut Vec<Waiting>) {
        let mut ready = [0; READY_AT_ONCE];
        let mut ready_count = 0;
        let mut kept_count = 0;

        for next in 0..waiting.len() {
            // Both counts grow without a branch, which would be mispredicted.
            let node = waiting[next];
            let is_ready = self.is_settled(node.awaited);
            ready[ready_count] = node.id;
            ready_count += usize::from(is_ready);
            waiting[kept_count] = node;
            kept_count += usize::from(!is_ready);

            if ready_count == READY_AT_ONCE || next + 1 == waiting.len() {
                kept_count += self.look_again(&ready[..ready_count], &mut waiting[kept_count..]);
                ready_count = 0;
            }
        }
        waiting.truncate(kept_count);
    }

    /// Settles those of some nodes that can be, puts the others in `kept`, and gives their number.
    #[inline(always)]
    fn look_again(&mut self, ids: &[NodeId], kept: &mut [Waiting]) -> usize {
        let mut places = [0; READY_AT_ONCE];
        let mut nodes = [Node::default(); READY_AT_ONCE];
        for ((&id, place), node) in ids.iter().zip(&mut places).zip(&mut nodes) {
            *place = self.graph.reached.place_of(id);
            *node = self.graph.nodes[*place];
        }
        self.fetch_targets(ids, &nodes);

        let mut kept_count = 0;
        let mut end = 0;
        for ((&id, &place), &node) in ids.iter().zip(&places).zip(&nodes) {
            let start = end;
            end += usize::from(node.degree);
            let targets = &self.targets[start..end];

            if let Some(&(_, awaited)) = targets.iter().find(|it| !self.is_settled(it.1)) {
                kept[kept_count] = Waiting { id, awaited };
                kept_count += 1;
            } else {
                self.graph.nodes[place] = self.settled_node(id, node, targets);
                self.note_settled(place as u32);
            }
        }
        kept_count
    }

    /// Lists the targets of some nodes, and brings those that are settled into the cache.
    #[inline(always)]
    fn fetch_targets(&mut self, ids: &[NodeId], nodes: &[Node]) {
        for node in &nodes[..ids.len()] {
            black_box(self.graph.edges_of(*node).first().copied());
        }

        self.targets.clear();
        for (&id, &node) in ids.iter().zip(nodes) {
            for target in self.graph.later_targets(id, node, 0) {
                self.targets.push((target, 0));
            }
        }
        for (target, place) in &mut self.targets {
            *place = self.graph.reached.place_of(*target) as u32;
        }
        let degree_if_settled = |&(_, place): &(NodeId, u32)| {
            let wanted = place * u32::from(self.is_settled(place));
            self.graph.nodes[wanted as usize].degree
        };
        black_box(self.targets.iter().map(degree_if_settled).max());
    }

    #[inline(always)]
    fn settled_node(&self, id: NodeId, mut node: Node, targets: &[(NodeId, u32)]) -> Node {
        let mut longest = Longest::by_exit(&node);
        for &(target_id, place) in targets {
            let target = &self.graph.nodes[place as usize];
            node.fail_with(target);
            longest = longest.or_by(target, self.graph.resets_clock(id, target_id));
        }

        let fails = node.is(Mark::Fails);
        let fate = Fate {
            fails,
            goes_round: false,
            longest: (self.goal == Goal::Win && !fails).then_some(longest),
        };
        node.settle(fate, self.graph.has_clock);
        node
    }
}
