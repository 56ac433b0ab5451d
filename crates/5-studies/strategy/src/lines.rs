//! Lines of play through a settled graph.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::iter::successors;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use crate::clock::MOST_QUIET_PLIES;
use crate::graph::{Graph, Mark, Node};
use crate::numbering::NodeId;

/// How a strategy can fail.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reason {
    /// The side has moves, and none fits a step.
    NoStepFits,
    /// The last move is allowed, and throws the win or the draw away.
    GoalLost,
    /// The last move repeats a position, and the goal is to win.
    GoesRound,
    /// The last fifty moves have no capture, pawn move or mate, and the goal is to win.
    TooSlow,
}

impl Reason {
    pub(crate) const ALL: [Self; 4] = [
        Self::NoStepFits,
        Self::GoalLost,
        Self::GoesRound,
        Self::TooSlow,
    ];

    /// The reason as JSON and reports give it.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::NoStepFits => "no step fits",
            Self::GoalLost => "the goal is lost",
            Self::GoesRound => "play goes round",
            Self::TooSlow => "the fifty-move rule draws",
        }
    }

    pub(crate) fn mark(self) -> Mark {
        match self {
            Self::NoStepFits => Mark::Stuck,
            Self::GoalLost => Mark::Blunders,
            Self::GoesRound => Mark::OnCycle,
            Self::TooSlow => Mark::TooSlow,
        }
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.in_words())
    }
}

/// Each side must move away, and back.
const SHORTEST_CYCLE: usize = 4;

/// Some positions, each a move after the last.
pub struct Line {
    pub nodes: Vec<NodeId>,
    /// Whether the last one's exit is played too.
    pub takes_exit: bool,
}

impl Line {
    pub fn plies(&self) -> usize {
        self.nodes.len() - 1 + usize::from(self.takes_exit)
    }
}

/// The nodes that some sources lead to, the nearest first, by way of those that `may_pass`.
struct Nearest<'a> {
    graph: &'a Graph,
    may_pass: fn(&Node) -> bool,
    /// A source has none.
    parents: FxHashMap<NodeId, Option<NodeId>>,
    /// Each node with its plies from the sources.
    queue: VecDeque<(NodeId, usize)>,
}

impl<'a> Nearest<'a> {
    fn new(graph: &'a Graph, sources: &[NodeId], may_pass: fn(&Node) -> bool) -> Self {
        Self {
            graph,
            may_pass,
            parents: sources.iter().map(|&source| (source, None)).collect(),
            queue: sources.iter().map(|&source| (source, 0)).collect(),
        }
    }

    /// The way from a source to a node that has been found.
    fn way_to(&self, node: NodeId) -> Vec<NodeId> {
        let mut nodes: Vec<_> = successors(Some(node), |node| self.parents[node]).collect();
        nodes.reverse();
        nodes
    }
}

impl Iterator for Nearest<'_> {
    type Item = (NodeId, usize);

    fn next(&mut self) -> Option<Self::Item> {
        let (found, plies) = self.queue.pop_front()?;

        let targets = self.graph.targets(found);
        for node in targets.filter(|&target| (self.may_pass)(&self.graph[target])) {
            if let Entry::Vacant(parent) = self.parents.entry(node) {
                parent.insert(Some(found));
                self.queue.push_back((node, plies + 1));
            }
        }
        Some((found, plies))
    }
}

/// Picks, from some failing starts, one that is nearest to where the strategy goes wrong.
pub fn nearest_to_a_fault(graph: &Graph, starts: &[NodeId]) -> Option<NodeId> {
    let is_fault = |node: &Node| Reason::ALL.iter().any(|reason| node.is(reason.mark()));

    let mut nearest = Nearest::new(graph, starts, |node| node.is(Mark::Fails));
    let (fault, _) = nearest.find(|&(found, _)| is_fault(&graph[found]))?;
    Some(nearest.way_to(fault)[0])
}

/// The shortest line that shows why the strategy fails from a start, if it does.
pub fn shortest_failure(graph: &Graph, start: NodeId) -> Option<(Reason, Line)> {
    let mut nearest = Nearest::new(graph, &[start], |node| node.is(Mark::Fails));
    let mut best = None;
    let mut shortest = usize::MAX;

    while let Some((found, plies)) = nearest.next().filter(|&(_, plies)| plies < shortest) {
        let Some((reason, ending)) = failure_at(graph, found, shortest - plies) else {
            continue;
        };
        let mut nodes = nearest.way_to(found);
        nodes.extend(&ending.nodes[1..]);

        let (reason, line) = match until_the_clock_runs_out(graph, &nodes) {
            Some(line) if line.plies() < nodes.len() - 1 => (Reason::TooSlow, line),
            _ => (reason, Line { nodes, ..ending }),
        };
        shortest = line.plies();
        best = Some((reason, line));
    }
    best
}

/// How the strategy goes wrong at a node itself, in fewer plies than `limit`, which is not 0.
fn failure_at(graph: &Graph, id: NodeId, limit: usize) -> Option<(Reason, Line)> {
    let line = |nodes, takes_exit| Line { nodes, takes_exit };
    let node = &graph[id];

    if node.is(Mark::Stuck) {
        Some((Reason::NoStepFits, line(vec![id], false)))
    } else if node.is(Mark::Blunders) && limit > 1 {
        Some((Reason::GoalLost, line(vec![id], true)))
    } else if node.is(Mark::OnCycle) && limit > SHORTEST_CYCLE {
        let cycle = shortest_cycle(graph, id, limit)?;
        Some((Reason::GoesRound, line(cycle, false)))
    } else if node.is(Mark::TooSlow) && limit > MOST_QUIET_PLIES {
        Some((Reason::TooSlow, line(slowest_stretch(graph, id), false)))
    } else {
        None
    }
}

/// The plies from a node that is too slow, up to the draw.
fn slowest_stretch(graph: &Graph, start: NodeId) -> Vec<NodeId> {
    let slowest = |&id: &NodeId| graph.targets(id).max_by_key(|&to| graph.stretch_by(id, to));
    let nodes = successors(Some(start), slowest);
    nodes.take(MOST_QUIET_PLIES + 1).collect()
}

/// A line as far as the fifty-move rule lets it go, if the clock reaches its limit there.
fn until_the_clock_runs_out(graph: &Graph, nodes: &[NodeId]) -> Option<Line> {
    if !graph.has_clock {
        return None;
    }
    let mut quiet_plies = 0;

    let last_ply = nodes.windows(2).position(|step| {
        let is_reset = graph.resets_clock(step[0], step[1]);
        quiet_plies = if is_reset { 0 } else { quiet_plies + 1 };
        quiet_plies == MOST_QUIET_PLIES
    })?;
    Some(Line {
        nodes: nodes[..last_ply + 2].to_vec(),
        takes_exit: false,
    })
}

/// The shortest way from a node back to itself, in fewer plies than `limit`.
fn shortest_cycle(graph: &Graph, id: NodeId, limit: usize) -> Option<Vec<NodeId>> {
    let mut nearest = Nearest::new(graph, &[id], |node| node.is(Mark::OnCycle));

    let mut near_enough = nearest.by_ref().take_while(|&(_, plies)| plies + 1 < limit);
    let (last, _) =
        near_enough.find(|&(found, _)| graph.targets(found).any(|target| target == id))?;

    let mut nodes = nearest.way_to(last);
    nodes.push(id);
    Some(nodes)
}

/// The longest game from a start where the strategy wins.
pub fn longest_game(graph: &Graph, start: NodeId) -> Line {
    let next = |&id: &NodeId| {
        let mut targets = graph.targets(id);
        targets.find(|&target| graph[target].plies + 1 == graph[id].plies)
    };

    let nodes: Vec<_> = successors(Some(start), next).collect();
    let takes_exit = nodes.len() == graph[start].plies as usize;
    Line { nodes, takes_exit }
}

/// The shortest game from a start to a position with no move, or else to a move that leaves the
/// table. The former comes first, since the other side can often just give a man away.
pub fn shortest_game(graph: &Graph, start: NodeId) -> Option<Line> {
    let game_to = |takes_exit: bool, is_end: fn(&Node) -> bool| {
        let mut nearest = Nearest::new(graph, &[start], |_| true);
        let (end, _) = nearest.find(|&(found, _)| is_end(&graph[found]))?;
        let nodes = nearest.way_to(end);
        Some(Line { nodes, takes_exit })
    };

    game_to(false, |node| node.degree == 0 && node.exit().is_none())
        .or_else(|| game_to(true, |node| node.exit().is_some()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settle::settle_all;
    use crate::strategy::Goal;

    fn failure(lists: &[&[NodeId]], stuck: &[NodeId]) -> (Reason, Vec<NodeId>) {
        let mut graph = Graph::of_lists(lists, stuck);
        settle_all(&mut graph, Goal::Win);

        let (reason, line) = shortest_failure(&graph, 0).unwrap();
        (reason, line.nodes)
    }

    #[test]
    fn a_short_cycle_nearby_beats_a_long_one_through_the_start() {
        let lists: &[&[NodeId]] = &[&[1], &[2], &[3], &[4], &[5, 1], &[6], &[7], &[0]];

        assert_eq!(
            failure(lists, &[]),
            (Reason::GoesRound, vec![0, 1, 2, 3, 4, 1])
        );
    }

    #[test]
    fn a_position_with_no_step_comes_first_if_it_is_nearer() {
        let lists: &[&[NodeId]] = &[&[1], &[2, 4], &[3], &[0], &[]];

        assert_eq!(failure(lists, &[4]), (Reason::NoStepFits, vec![0, 1, 4]));
    }
}
