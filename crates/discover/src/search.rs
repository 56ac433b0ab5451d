//! A whole search: a few lines of it side by side, which meet now and then and go on from the best.

use std::ops::Range;

use endlab_table::{Error, Monitor, Result, Work};
use fastrand::Rng;
use rayon::prelude::*;

use crate::approximate::Approximate;
use crate::edit::Editor;
use crate::exact::Exact;
use crate::fit::Fit;
use crate::goal::{CLASSES, FIRES, Goal, MAX_RULES, SILENT};
use crate::list::List;
use crate::positions::{Batches, Positions};
use crate::sample::{Row, Sample};
use crate::separate::Prices;
use crate::vocabulary::Vocabulary;

/// The units of work that a search has by default. One is about a second on one core.
pub const DEFAULT_BUDGET: u32 = 60;
/// The most units of work.
pub const MAX_BUDGET: u32 = 1_000_000;

/// Fixed, like the rounds, so that the result does not depend on the threads.
const LINES: u64 = 2;
const ROUNDS: u64 = 16;
pub const UNIT_OF_WORK: u64 = 1_000_000_000;
/// The rows to draw where checks will supply the hard cases, and where the draw alone must tell what is common.
const FEW_ROWS: f64 = 2048.0;
const MANY_ROWS: f64 = 16_384.0;
/// The rows of each class.
type Counts = [u64; CLASSES];

/// How good a list is; less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing {
    pub loss: i64,
    pub size: usize,
    pub obscurity: i64,
}

impl Standing {
    pub fn of(editor: &Editor, loss: i64) -> Self {
        Self {
            loss,
            size: editor.list().size(editor.terms),
            obscurity: editor.list().obscurity(editor.terms),
        }
    }
}

/// A list of rules, ready to be printed.
pub struct Found {
    pub(crate) list: List,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) goal: Goal,
}

#[derive(Clone)]
enum Line<'a> {
    Approximate(Approximate<'a>),
    Exact(Exact<'a>),
}

impl<'a> Line<'a> {
    fn editor(&mut self) -> &mut Editor<'a> {
        match self {
            Self::Approximate(line) => &mut line.editor,
            Self::Exact(line) => &mut line.editor,
        }
    }

    fn best(&self) -> &(Standing, List) {
        match self {
            Self::Approximate(line) => &line.best,
            Self::Exact(line) => &line.best,
        }
    }

    fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(line) if line.is_solved())
    }

    fn run(&mut self, until: u64) {
        if let Self::Approximate(line) = self {
            line.run(until);
            // With nothing left to put right, what remains is to make the list shorter.
            if line.is_exact {
                *self = Self::Exact(Exact::solved(line.editor.clone()));
            }
        }
        if let Self::Exact(line) = self {
            line.run(until);
        }
    }
}

/// The first sample. A recogniser's has few rows where it must stay silent, since checks find those that matter.
fn draw(positions: &Positions, goal: &Goal, counts: Counts) -> Vec<Row> {
    let all: u64 = counts.iter().sum();

    let chance = |class: usize| match goal.is_recogniser() {
        true => {
            (if class == usize::from(FIRES) {
                MANY_ROWS
            } else {
                FEW_ROWS
            }) / counts[class].max(1) as f64
        }
        false => {
            (if goal.is_exact() {
                FEW_ROWS
            } else {
                2.0 * MANY_ROWS
            }) / all as f64
        }
    };
    positions.draw(std::array::from_fn(chance))
}

/// The terms that say something new. Rows are drawn from each class alike, so that a rare one has its say.
fn narrow_vocabulary(
    batches: &dyn Batches,
    vocabulary: &mut Vocabulary,
    goal: &Goal,
    counts: Counts,
) {
    let rows = Positions::new(batches, vocabulary, goal)
        .draw(counts.map(|count| MANY_ROWS / count.max(1) as f64));
    let telling = Sample::new(vocabulary.terms.len(), rows).telling_terms(&vocabulary.terms);
    vocabulary.terms = telling
        .iter()
        .map(|&term| vocabulary.terms[term].clone())
        .collect();
}

struct Search<'a> {
    positions: &'a Positions<'a>,
    vocabulary: &'a Vocabulary,
    counts: Counts,
    /// The work of one line.
    budget: u64,
    monitor: &'a dyn Monitor,
}

impl<'a> Search<'a> {
    fn start(&self, goal: &'a Goal, work: u64) -> Line<'a> {
        let Self {
            positions,
            vocabulary: Vocabulary { terms, .. },
            ..
        } = *self;
        let sample = Sample::new(terms.len(), draw(positions, goal, self.counts));
        let otherwise = goal.otherwise().unwrap_or(sample.commonest_class());
        let (fit, prices) = (
            Fit::new(sample, otherwise),
            Prices {
                condition: 0,
                obscurity: 0,
            },
        );
        let editor = Editor {
            goal,
            positions,
            terms,
            fit,
            prices,
            random: Rng::with_seed(0),
            work,
        };
        if goal.is_exact() {
            Line::Exact(Exact::new(editor))
        } else {
            Line::Approximate(Approximate::new(editor, self.budget))
        }
    }

    fn run(&self, mut best: Line<'a>, rounds: Range<u64>) -> Line<'a> {
        for round in rounds {
            let run = |number| {
                let mut line = best.clone();
                line.editor().random = Rng::with_seed(round * LINES + number);
                line.run(self.budget * (round + 1) / ROUNDS);
                line
            };
            let lines: Vec<_> = (0..LINES).into_par_iter().map(run).collect();
            best = lines
                .into_iter()
                .min_by_key(|line| line.best().0)
                .unwrap_or(best);
            self.monitor
                .detail(&format!("{} rules", best.best().1.rules.len()));
            self.monitor.advance(1);
        }
        best
    }

    /// The last quarter of the budget goes to `second_best` if no exact list is in sight. A recogniser with no
    /// limit that misses little by half time spends the rest on missing nothing.
    fn best_line(&self, goal: &'a Goal, second_best: &'a Goal) -> Line<'a> {
        let turn = if goal.is_exact() {
            ROUNDS * 3 / 4
        } else {
            ROUNDS / 2
        };
        let mut line = self.run(self.start(goal, 0), 0..turn);
        let is_open_ended = goal.max_rules.is_none() && goal.repairs.is_none();
        match &line {
            Line::Exact(_) if !line.is_exact() => {
                self.run(self.start(second_best, line.editor().work), turn..ROUNDS)
            }
            Line::Approximate(near) if is_open_ended && near.misses_little() => {
                Some(self.run(Line::Exact(Exact::new(near.editor.clone())), turn..ROUNDS))
                    .filter(Line::is_exact)
                    .unwrap_or(line)
            }
            _ => self.run(line, turn..ROUNDS),
        }
    }
}

/// Searches with `budget` units of work. There is no result if there is no row.
pub fn search(
    batches: &dyn Batches,
    mut vocabulary: Vocabulary,
    goal: &Goal,
    budget: u32,
    monitor: &dyn Monitor,
) -> Result<Option<Found>> {
    let _shown = Work::begin(monitor, "searching", ROUNDS);
    let counts = Positions::new(batches, &vocabulary, goal).count();
    let classes: Vec<_> = (0..)
        .zip(counts)
        .filter(|&(_, count)| count > 0)
        .map(|(class, _)| class)
        .collect();
    let list = match classes[..] {
        [] => return Ok(None),
        [SILENT] if goal.repairs.is_some() => {
            return Err(Error::bad_input(
                "this rule is never right, so no exception can mend it",
            ));
        }
        [otherwise] => List {
            rules: Vec::new(),
            otherwise,
        },
        _ => {
            narrow_vocabulary(batches, &mut vocabulary, goal, counts);
            let (positions, second_best) = (
                Positions::new(batches, &vocabulary, goal),
                Goal {
                    max_rules: Some(MAX_RULES),
                    ..goal.clone()
                },
            );
            let search = Search {
                positions: &positions,
                vocabulary: &vocabulary,
                counts,
                budget: u64::from(budget) * UNIT_OF_WORK / LINES,
                monitor,
            };
            let mut best = search.best_line(goal, &second_best);
            if goal.repairs.is_some()
                && matches!(&best, Line::Approximate(line) if !line.has_result())
            {
                return Err(Error::failure("no sound repair was found")
                    .help("allow more with --max-rules or --budget"));
            }
            let (list, is_exact) = (best.best().1.clone(), best.is_exact());
            best.editor().simplify(list, is_exact)
        }
    };
    Ok(Some(Found {
        list,
        vocabulary,
        goal: goal.clone(),
    }))
}
