//! A whole search: a few lines of it side by side, which meet now and then and go on from the best.

use endlab_table::{Error, Monitor, Result, Work};
use fastrand::Rng;
use rayon::prelude::*;

use crate::approximate::Approximate;
use crate::edit::Editor;
use crate::exact::Exact;
use crate::fit::{Fit, Slot, UNIT};
use crate::goal::{CLASSES, FIRES, Goal};
use crate::list::List;
use crate::positions::{Batches, Positions};
use crate::sample::{Row, Sample};
use crate::separate::Prices;
use crate::vocabulary::Vocabulary;

/// The units of work that a search has by default. One is about a second on one core.
pub const DEFAULT_BUDGET: u32 = 60;
/// The most units of work.
pub const MAX_BUDGET: u32 = 1_000_000;
/// The most rules in a list.
pub const MAX_RULES: usize = 200;
/// The most exceptions of a repair, and rules of a recogniser, unless the goal says.
const USUAL_EXCEPTIONS: usize = 6;
const USUAL_RULES: usize = 64;
/// Fixed, like the rounds, so that the result does not depend on the threads.
const LINES: u64 = 2;
const ROUNDS: u64 = 16;
pub const UNIT_OF_WORK: u64 = 1_000_000_000;
/// The rows to draw where checks will supply the hard cases, and where the draw alone must tell what is common.
const FEW_ROWS: f64 = 2048.0;
const MANY_ROWS: f64 = 16_384.0;
const SIMPLIFYING_PASSES: usize = 12;

/// How good a list is; less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing {
    pub loss: i64,
    pub size: usize,
    pub obscurity: i64,
}

impl Standing {
    pub fn of(editor: &Editor, loss: i64) -> Self {
        Self { loss, size: editor.list().size(editor.terms), obscurity: editor.list().obscurity(editor.terms) }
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

    fn run(&mut self, until: u64) {
        if let Self::Approximate(line) = self {
            line.run(until);
            // With nothing left to put right, what remains is to make the list shorter.
            if line.is_exact {
                *self = Self::Exact(Exact::new(line.editor.clone()));
            }
        }
        if let Self::Exact(line) = self {
            line.run(until);
        }
    }
}

/// The first sample. A recogniser's has few rows where it must stay silent, since checks find those that matter.
fn draw(positions: &Positions, goal: &Goal) -> Option<Vec<Row>> {
    let counts = positions.count();
    let all = Some(counts.iter().sum::<u64>()).filter(|&all| all > 0)?;

    let chance = |class: usize| match goal.is_recogniser() {
        true => (if class == usize::from(FIRES) { MANY_ROWS } else { FEW_ROWS }) / counts[class].max(1) as f64,
        false => (if goal.is_exact() { FEW_ROWS } else { 2.0 * MANY_ROWS }) / all as f64,
    };
    Some(positions.draw(std::array::from_fn::<_, CLASSES, _>(chance)))
}

/// Puts each condition in plainer words, and drops those that are not needed, where that makes no row wrong.
fn simplify(editor: &mut Editor, mut list: List, is_exact: bool) -> List {
    let goal = editor.goal;
    editor.prices = Prices { condition: UNIT / 4, obscurity: 1 };
    editor.fit.weights.fill(4 * UNIT);
    for _ in 0..SIMPLIFYING_PASSES {
        editor.edit(|own| own.clone_from(&list));
        let before = editor.fit.wrong();
        for rule in 0..list.rules.len() {
            for index in 0..list.rules[rule].conditions.len() {
                let (slot, kept) = (Slot { rule, index }, list.rules[rule].conditions[index]);
                if editor.improve(slot) > 0 && !editor.fit.wrong().without(&before).is_empty() {
                    editor.put(slot, kept);
                }
            }
        }
        editor.prune();
        let is_plainer = Standing::of(editor, 0)
            < Standing { loss: 0, size: list.size(editor.terms), obscurity: list.obscurity(editor.terms) };
        let is_no_worse = editor.fit.wrong().without(&before).is_empty();
        if is_plainer
            && is_no_worse
            && editor.passes(|class| is_exact || goal.is_recogniser() && goal.is_strict_about(class), 4 * UNIT)
        {
            list = editor.list().clone();
        }
    }
    list
}

/// Searches with `budget` units of work. There is no result if there is no row.
pub fn search(
    batches: &dyn Batches,
    mut vocabulary: Vocabulary,
    goal: &Goal,
    budget: u32,
    monitor: &dyn Monitor,
) -> Result<Option<Found>> {
    let work = Work::begin(monitor, "searching", ROUNDS);
    let Some(mut rows) = draw(&Positions::new(batches, &vocabulary, goal), goal) else { return Ok(None) };
    let telling = Sample::new(vocabulary.terms.len(), rows.clone()).telling_terms();
    vocabulary.terms = telling.iter().map(|&term| vocabulary.terms[term].clone()).collect();
    rows.iter_mut().for_each(|row| row.terms = telling.iter().map(|&term| row.terms[term]).collect());
    let (sample, positions) = (Sample::new(telling.len(), rows), Positions::new(batches, &vocabulary, goal));
    let otherwise = goal.otherwise().unwrap_or(sample.commonest_class());
    let (fit, prices) = (Fit::new(sample, otherwise), Prices { condition: 0, obscurity: 0 });
    let editor = Editor {
        goal,
        positions: &positions,
        terms: &vocabulary.terms,
        fit,
        prices,
        random: Rng::with_seed(0),
        work: 0,
    };
    let usual = if goal.repairs.is_some() { USUAL_EXCEPTIONS } else { USUAL_RULES };
    let budget = u64::from(budget) * UNIT_OF_WORK / LINES;
    let mut best = match goal.is_exact() {
        true => Line::Exact(Exact::new(editor)),
        false => Line::Approximate(Approximate::new(editor, goal.max_rules.unwrap_or(usual), budget)),
    };
    for round in 1..=ROUNDS {
        let run = |number| {
            let mut line = best.clone();
            line.editor().random = Rng::with_seed(round * LINES + number);
            line.run(budget * round / ROUNDS);
            line
        };
        let lines: Vec<_> = (0..LINES).into_par_iter().map(run).collect();
        best = lines.into_iter().min_by_key(|line| line.best().0).unwrap_or(best);
        monitor.detail(&format!("{} rules", best.best().1.rules.len()));
        work.step();
    }
    if goal.repairs.is_some() && matches!(&best, Line::Approximate(line) if !line.has_result()) {
        return Err(Error::failure("no sound repair was found").help("allow more with --max-rules or --budget"));
    }
    let (standing, list) = best.best().clone();
    let is_exact = matches!(best, Line::Exact(_)) && standing.loss == 0;
    let list = simplify(best.editor(), list, is_exact);
    Ok(Some(Found { list, vocabulary: vocabulary.clone(), goal: goal.clone() }))
}
