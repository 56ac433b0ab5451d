//! What a settled graph says, in players' terms.

use endlab_query::simplest_and_most_varied;
use endlab_table::{Result, with_commas};
use serde::Serialize;

use crate::graph::{Graph, Mark, Node};
use crate::lines::{Reason, longest_game, nearest_to_a_fault, shortest_failure, shortest_game};
use crate::numbering::NodeId;
use crate::sparring::Sparring;
use crate::spelling::{Played, Spelling};
use crate::strategy::Goal;

/// So many positions of one kind are looked at, to pick the simplest.
const CANDIDATES: usize = 48;

/// How a strategy fares.
#[derive(Default)]
pub struct Proof {
    /// The figures of each table.
    pub tables: Vec<Figures>,
    /// For each step, some positions that it decides, each with the moves that it allows.
    examples: Vec<Vec<Played>>,
    failures: Vec<Failure>,
    /// A game under the strategy: for a win, the longest, unless its start was given.
    pub game: Option<Played>,
    /// Every game from the same start, if that was asked for and they are not too many.
    pub sparring: Option<Sparring>,
}

/// The counts of some starts.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Figures {
    /// How many starts there are.
    pub positions: u64,
    /// The number of starts from which the strategy cannot fail.
    pub proved: u64,
    /// The most plies that a proved win can take.
    pub longest: Option<u32>,
    /// For each step, the number of starts in which it decides the move.
    pub steps: Vec<u64>,
}

/// A start from which a strategy fails, with the shortest line that shows it.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    /// The start and the line.
    #[serde(flatten)]
    pub played: Played,
    /// What is wrong at the line's end.
    pub reason: Reason,
}

impl Failure {
    /// The failure in words, such as "After 1. Ra2 Kc3, no step fits".
    pub fn in_words(&self) -> String {
        match self.played.moves.as_slice() {
            [] => format!("Here {}", self.reason.in_words()),
            _ => format!("After {}, {}", self.played.line(), self.reason.in_words()),
        }
    }
}

impl Figures {
    /// The figures in words, such as "proved in all 10 positions, in at most 7 plies".
    pub fn in_words(&self) -> String {
        let positions = with_commas(self.positions);
        let extent = match (self.proved, self.positions) {
            (1, 1) => "the one position".to_owned(),
            (0, _) => format!("none of the {positions} positions"),
            (proved, all) if proved == all => format!("all {positions} positions"),
            (proved, _) => format!("{} of the {positions} positions", with_commas(proved)),
        };

        match self.longest {
            Some(1) => format!("proved in {extent}, in one ply"),
            Some(plies) => format!("proved in {extent}, in at most {plies} plies"),
            None => format!("proved in {extent}"),
        }
    }

    fn of(graph: &Graph, step_count: usize, goal: Goal) -> Self {
        let mut figures = Self {
            steps: vec![0; step_count],
            ..Self::default()
        };

        for (_, node) in graph.starts() {
            figures.positions += 1;
            if let Some(step) = node.step() {
                figures.steps[step] += 1;
            }
            if !node.is(Mark::Fails) {
                figures.proved += 1;
                let plies = (goal == Goal::Win).then_some(node.plies);
                figures.longest = figures.longest.max(plies);
            }
        }
        figures
    }
}

impl Proof {
    /// The counts of all the tables together.
    pub fn total(&self) -> Figures {
        let tables = || self.tables.iter();
        let of_step = |step| tables().map(|table| table.steps[step]).sum();

        Figures {
            positions: tables().map(|table| table.positions).sum(),
            proved: tables().map(|table| table.proved).sum(),
            longest: tables().filter_map(|table| table.longest).max(),
            steps: (0..self.examples.len()).map(of_step).collect(),
        }
    }

    /// A simple position that a step decides, with the moves that it allows there.
    pub fn example_of(&self, step: usize) -> Option<&Played> {
        let examples = self.examples[step].iter().collect();
        simplest_and_most_varied(examples, 1, |played| &played.diagram).pop()
    }

    /// At most `wanted` failures. The reasons take turns, and for each the shortest lines come
    /// first.
    pub fn failures(&self, wanted: usize) -> Vec<Failure> {
        let mut ranked = Vec::new();

        for reason in Reason::ALL {
            let all = self.failures.iter();
            let mut alike: Vec<_> = all.filter(|it| it.reason == reason).collect();
            alike.sort_by_key(|failure| failure.played.moves.len());

            let by_length = alike.chunk_by(|a, b| a.played.moves.len() == b.played.moves.len());
            let best = by_length.flat_map(|equals| {
                simplest_and_most_varied(equals.to_vec(), wanted, |it| &it.played.diagram)
            });
            ranked.extend(best.take(wanted).enumerate());
        }

        ranked.sort_by_key(|&(rank, failure)| (rank, failure.played.moves.len()));
        let best = ranked.into_iter().take(wanted);
        best.map(|(_, failure)| failure.clone()).collect()
    }

    pub(crate) fn new(step_count: usize) -> Self {
        Self {
            examples: vec![Vec::new(); step_count],
            ..Self::default()
        }
    }

    /// Takes in the next table.
    pub(crate) fn add(&mut self, spelling: Spelling, goal: Goal) -> Result<()> {
        let graph = spelling.graph;
        let figures = Figures::of(graph, self.examples.len(), goal);

        for (step, examples) in self.examples.iter_mut().enumerate() {
            let shows_step = |node: &Node| node.step() == Some(step) && !node.is(Mark::Blunders);
            for id in some_of(graph, shows_step) {
                examples.push(spelling.allowed(id)?);
            }
        }

        let has_failures = figures.proved < figures.positions;
        for start in has_failures
            .then(|| starts_that_fail_soonest(graph))
            .into_iter()
            .flatten()
        {
            let (reason, line) = shortest_failure(graph, start).expect("it is marked as failing");
            let played = spelling.played(&line)?;
            self.failures.push(Failure { played, reason });
        }

        let is_longest_yet = figures.longest > self.total().longest;
        if self.game.is_none() || is_longest_yet {
            let is_longest = |node: &Node| figures.longest.is_none_or(|most| node.plies == most);
            let proved = some_of(graph, |it| !it.is(Mark::Fails) && is_longest(it));
            if let Some(&start) = proved.get(proved.len() / 2) {
                self.game = game_from(spelling, start, goal)?;
            }
        }
        self.tables.push(figures);
        Ok(())
    }
}

/// A game from a position where the strategy is proved, unless none can end.
pub fn game_from(spelling: Spelling, start: NodeId, goal: Goal) -> Result<Option<Played>> {
    let line = match goal {
        Goal::Win => Some(longest_game(spelling.graph, start)),
        Goal::Hold => shortest_game(spelling.graph, start),
    };
    line.map(|line| spelling.played(&line)).transpose()
}

/// Some where the strategy goes wrong at once, in each way; or else the one nearest to a fault.
fn starts_that_fail_soonest(graph: &Graph) -> Vec<NodeId> {
    let at_fault = |reason: Reason| some_of(graph, |node| node.is(reason.mark()));
    let mut found: Vec<_> = Reason::ALL.into_iter().flat_map(at_fault).collect();
    found.sort_unstable();
    found.dedup();

    if found.is_empty() {
        let all = graph.reached.iter().zip(&graph.nodes);
        let failing = all.filter(|(_, node)| node.is(Mark::Start) && node.is(Mark::Fails));
        let failing = Vec::from_iter(failing.map(|(id, _)| id));
        found.extend(nearest_to_a_fault(graph, &failing));
    }
    found
}

/// A few of the starts that meet a condition, spread evenly among them.
fn some_of(graph: &Graph, is_wanted: impl Fn(&Node) -> bool) -> Vec<NodeId> {
    let wanted = || graph.starts().filter(|(_, node)| is_wanted(node));
    let stride = wanted().count().div_ceil(CANDIDATES).max(1);
    let places = wanted().step_by(stride).map(|(place, _)| place);
    places.map(|place| graph.reached.member_at(place)).collect()
}
