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

/// Some nodes, in order, of which few are settled.
struct Waiting {
    ids: Vec<NodeId>,
    /// For each, the place of a target that was not settled when the node was last looked at.
    awaited: Vec<u32>,
    /// How many are settled, and so await what never comes.
    done: usize,
}

impl Waiting {
    fn drop_those_awaiting(&mut self, place: u32) {
        // The count grows without a branch, which would be mispredicted.
        let mut kept = 0;
        for slot in 0..self.ids.len() {
            self.ids[kept] = self.ids[slot];
            self.awaited[kept] = self.awaited[slot];
            kept += usize::from(self.awaited[slot] != place);
        }

        self.ids.truncate(kept);
        self.awaited.truncate(kept);
        self.done = 0;
    }
}

struct Peeling<'a> {
    graph: &'a mut Graph,
    goal: Goal,
    /// A bit for each place, and then one that is always set and one that never is.
    settled: Vec<u64>,
    never: u32,
    /// The targets of the nodes at hand, and their places.
    targets: Vec<(NodeId, u32)>,
}

pub fn peel(graph: &mut Graph, goal: Goal) {
    let always = graph.nodes.len() as u32;
    let mut lists = Vec::new();
    for turn in [0, 1] {
        let mut all = graph.reached.iter().filter(|id| id & 1 == turn).peekable();
        while all.peek().is_some() {
            // Lists of this size fit in the memory that the graph's choices have left.
            let mut ids = Vec::with_capacity(2 * MOST_LISTED);
            ids.extend(all.by_ref().take(2 * MOST_LISTED));
            let awaited = vec![always; ids.len()];
            lists.push(Waiting {
                ids,
                awaited,
                done: 0,
            });
        }
    }

    let mut peeling = Peeling {
        settled: vec![0; graph.nodes.len() / 64 + 2],
        never: always + 1,
        targets: Vec::new(),
        graph,
        goal,
    };
    peeling.note_settled(always);
    let count = |lists: &[Waiting]| lists.iter().map(|it| it.ids.len() - it.done).sum::<usize>();

    for _ in 0..MOST_SWEEPS {
        let before = count(&lists);
        for waiting in &mut lists {
            vectorise(
                #[inline(always)]
                || peeling.sweep(waiting),
            );
        }
        if count(&lists) == before {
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

    /// Looks again at each node whose target has been settled. The list is closed up only now and then,
    /// since that costs more than to pass over the nodes that are done.
    #[inline(always)]
    fn sweep(&mut self, waiting: &mut Waiting) {
        let mut ready = [0; READY_AT_ONCE];
        let mut count = 0;

        for first in (0..waiting.awaited.len()).step_by(64) {
            let mut bits = self.settled_among(&waiting.awaited[first..]);
            while bits != 0 {
                ready[count] = first + bits.trailing_zeros() as usize;
                count += 1;
                bits &= bits - 1;
            }
            if count + 64 > READY_AT_ONCE {
                self.look_again(&ready[..count], waiting);
                count = 0;
            }
        }
        if count > 0 {
            self.look_again(&ready[..count], waiting);
        }

        if 3 * waiting.done > waiting.ids.len() {
            waiting.drop_those_awaiting(self.never);
        }
    }

    /// A bit for each of the first 64 places that is settled.
    #[inline(always)]
    fn settled_among(&self, places: &[u32]) -> u64 {
        let mut bits = 0;
        for &place in places[..places.len().min(64)].iter().rev() {
            bits = 2 * bits + u64::from(self.is_settled(place));
        }
        bits
    }

    /// Settles those of some nodes that can be, and notes what each of the others awaits.
    #[inline(always)]
    fn look_again(&mut self, slots: &[usize], waiting: &mut Waiting) {
        let mut ids = [0; READY_AT_ONCE];
        let mut places = [0; READY_AT_ONCE];
        let mut nodes = [Node::default(); READY_AT_ONCE];
        for (((&slot, id), place), node) in
            slots.iter().zip(&mut ids).zip(&mut places).zip(&mut nodes)
        {
            *id = waiting.ids[slot];
            *place = self.graph.reached.place_of(*id);
            *node = self.graph.nodes[*place];
        }
        self.fetch_targets(&ids[..slots.len()], &nodes);

        let mut end = 0;
        for (((&slot, &id), &place), &node) in slots.iter().zip(&ids).zip(&places).zip(&nodes) {
            let start = end;
            end += usize::from(node.degree);
            let targets = &self.targets[start..end];

            let unsettled = targets.iter().find(|it| !self.is_settled(it.1));
            waiting.awaited[slot] = unsettled.map_or(self.never, |it| it.1);
            if unsettled.is_none() {
                self.graph.nodes[place] = self.settled_node(id, node, targets);
                self.note_settled(place as u32);
                waiting.done += 1;
            }
        }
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
        let mut degrees = 0;
        for &(_, place) in &self.targets {
            let wanted = place * u32::from(self.is_settled(place));
            degrees |= self.graph.nodes[wanted as usize].degree;
        }
        black_box(degrees);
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
