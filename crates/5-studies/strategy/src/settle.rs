//! Finding, for every position, whether play from it can fail and how long it can last.
//!
//! `peel` settles most of those from which play must end. Of the rest, positions that can reach each
//! other share their fate, so the graph is settled one strongly
//! connected component at a time, each after all that it leads to. The search is David Pearce's form
//! of Tarjan's, which needs one number for each node and no moves backwards.

use endlab_simd::vectorise;

use crate::fate::{Fate, Longest};
use crate::graph::{Graph, Mark};
use crate::node_set::NodeSet;
use crate::numbering::NodeId;
use crate::peel::peel;
use crate::strategy::Goal;

/// While a node is unsettled, its `plies` is the earliest visit that it is known to lead back to.
const UNVISITED: u32 = 0;

struct Search<'a> {
    graph: &'a mut Graph,
    goal: Goal,
    visits: u32,
    /// Where play can go round, the path may hold nearly all the nodes.
    path: Vec<Visit>,
    /// The nodes that have been left, and whose component is not complete, by their places.
    waiting: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Visit {
    id: NodeId,
    next_move: u8,
    /// Whether the node may be the first of its component.
    is_root: bool,
}

/// Settles all that play can come to from some `roots`.
pub fn settle(graph: &mut Graph, goal: Goal, roots: &NodeSet) {
    peel(graph, goal);

    let mut search = Search {
        graph,
        goal,
        visits: UNVISITED,
        path: Vec::new(),
        waiting: Vec::new(),
    };

    roots.iter().for_each(|id| {
        if !search.graph[id].is(Mark::Settled) {
            vectorise(
                #[inline(always)]
                || search.run_from(id),
            );
        }
    });
}

impl Search<'_> {
    #[inline(always)]
    fn run_from(&mut self, first: NodeId) {
        let mut next = Some(self.enter(first));

        while let Some(mut visit) = next {
            let place = self.graph.reached.place_of(visit.id);
            let is_resumed = visit.next_move > 0;

            match self.take_in_targets(&mut visit, place) {
                Err(unvisited) => {
                    self.path.push(visit);
                    next = Some(self.enter(unvisited));
                    continue;
                }
                Ok(longest) if visit.is_root => {
                    self.settle_component(visit.id, place, (!is_resumed).then_some(longest))
                }
                Ok(_) => self.waiting.push(place as u32),
            }
            next = self.path.pop();
        }
    }

    #[inline(always)]
    fn enter(&mut self, id: NodeId) -> Visit {
        self.visits += 1;
        self.graph[id].plies = self.visits;

        Visit {
            id,
            next_move: 0,
            is_root: true,
        }
    }

    /// Takes in what is known of the targets that are left, up to one that is not visited. That one is
    /// met again once it has been.
    #[inline(always)]
    fn take_in_targets(&mut self, visit: &mut Visit, place: usize) -> Result<Longest, NodeId> {
        let mut node = self.graph.nodes[place];
        let mut longest = Ok(Longest::by_exit(&node));

        for id in self.graph.later_targets(visit.id, node, visit.next_move) {
            let target = &self.graph[id];
            node.fail_with(target);

            if target.is(Mark::Settled) {
                longest = longest.map(|it| it.or_by(target, self.graph.resets_clock(visit.id, id)));
            } else if target.plies == UNVISITED {
                longest = Err(id);
                break;
            } else {
                visit.is_root &= node.plies <= target.plies;
                node.plies = node.plies.min(target.plies);
            }
            visit.next_move += 1;
        }

        self.graph.nodes[place] = node;
        longest
    }

    /// `longest` is known if all the root's moves were taken in at once. A failure anywhere in the
    /// component has come back to the root along the path.
    #[inline(always)]
    fn settle_component(&mut self, id: NodeId, place: usize, longest: Option<Longest>) {
        let graph = &mut *self.graph;
        let root = graph.nodes[place];
        let is_outside = |&other: &u32| graph.nodes[other as usize].plies < root.plies;
        let first = self.waiting.iter().rposition(is_outside);
        let first = first.map_or(0, |outside| outside + 1);

        let goes_round = first < self.waiting.len() && self.goal == Goal::Win;
        let must_end = self.goal == Goal::Win && !goes_round && !root.is(Mark::Fails);
        let longest = must_end.then(|| longest.unwrap_or_else(|| Longest::from(graph, id, root)));

        let fate = Fate {
            fails: root.is(Mark::Fails),
            goes_round,
            longest,
        };

        self.waiting.push(place as u32);
        for member in self.waiting.drain(first..) {
            graph.nodes[member as usize].settle(fate, graph.has_clock);
        }
    }
}

#[cfg(test)]
pub fn settle_all(graph: &mut Graph, goal: Goal) {
    let mut roots = NodeSet::below(graph.nodes.len() as u64);
    for id in graph.reached.iter() {
        roots.insert(id);
    }
    settle(graph, goal, &roots);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each node's plies, unless it fails.
    fn settled(lists: &[&[NodeId]], stuck: &[NodeId], goal: Goal) -> Vec<Option<u32>> {
        let mut graph = Graph::of_lists(lists, stuck);
        settle_all(&mut graph, goal);

        let nodes = graph.nodes.iter();
        nodes
            .map(|it| (!it.is(Mark::Fails)).then_some(it.plies))
            .collect()
    }

    #[test]
    fn play_lasts_as_long_as_the_worst_choices_make_it() {
        let plies = settled(&[&[3, 1], &[2], &[3], &[]], &[], Goal::Win);

        assert_eq!(plies, [3, 2, 1, 0].map(Some));
    }

    #[test]
    fn a_win_may_take_a_hundred_quiet_plies_and_no_more() {
        let chain: Vec<_> = (1..=102).map(|next| vec![next]).chain([vec![]]).collect();
        let mut graph = Graph::of_lists(&Vec::from_iter(chain.iter().map(Vec::as_slice)), &[]);

        graph.has_clock = true;
        settle_all(&mut graph, Goal::Win);

        let fails = [0, 1, 2].map(|id| graph[id].is(Mark::Fails));
        assert_eq!(fails, [true, true, false]);
        assert_eq!({ graph[2].plies }, 100);
    }

    #[test]
    fn a_game_that_is_too_long_to_peel_is_settled_in_depth() {
        let chain: Vec<_> = (1..=1000).map(|next| vec![next]).chain([vec![]]).collect();
        let lists = Vec::from_iter(chain.iter().map(Vec::as_slice));

        assert!(
            settled(&lists, &[], Goal::Win)
                .into_iter()
                .eq((0..=1000).rev().map(Some))
        );
    }

    #[test]
    fn a_cycle_spoils_a_win_and_not_a_hold() {
        let lists: &[&[NodeId]] = &[&[1], &[2], &[1, 3], &[]];

        assert_eq!(settled(lists, &[], Goal::Win), [None, None, None, Some(0)]);
        assert_eq!(settled(lists, &[], Goal::Hold), [Some(0); 4]);
    }

    #[test]
    fn a_failure_that_is_found_late_spreads_round_a_cycle() {
        let fates = settled(&[&[1, 2], &[0], &[], &[]], &[2], Goal::Hold);

        assert_eq!(fates, [None, None, None, Some(0)]);
    }
}
