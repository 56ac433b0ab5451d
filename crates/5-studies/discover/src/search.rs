//! A whole search, from the rows to the list.
//!
//! The budget is spent in rounds. In each, copies of the best line of search so far go on side by
//! side with different seeds, and the one with the best list is kept:
//!
//! ```text
//!          ┌─ line ─┐        ┌─ line ─┐
//! sample ──┤        ├─ best ─┤        ├─ best ─ … ─ simplify ─► list
//!          └─ line ─┘        └─ line ─┘
//! ```

use std::ops::Range;

use endlab_table::{Monitor, Result};
use fastrand::Rng;
use rayon::prelude::*;

use crate::card::search_card;
use crate::edit::editor::Editor;
use crate::edit::fit::Fit;
use crate::edit::simplify::simplify;
use crate::error::SearchError;
use crate::goal::{Goal, MAX_RULES, MustBeRight};
use crate::lines::exact::Exact;
use crate::lines::line::Line;
use crate::list::class::{Class, PerClass};
use crate::list::rules::List;
use crate::list::term::TermId;
use crate::print::found::Found;
use crate::rows::all_rows::{AllRows, Batches};
use crate::rows::sample::Sample;
use crate::separate::prices::Prices;
use crate::vocabulary::admission::Vocabulary;
use crate::work::{SECOND, Work};

/// The lines of search, and the rounds of each. Both are fixed, so that the result does not depend
/// on the threads.
const LINES: u64 = 2;
const ROUNDS: u64 = 16;
const WORK_BETWEEN_CHECKPOINTS: usize = SECOND as usize / 10;

/// The rows to draw where checks will supply the hard cases.
const FEW_ROWS: f64 = 2048.0;
/// The rows to draw where the draw alone must tell what is common.
const MANY_ROWS: f64 = 16_384.0;

/// Searches for a list with `budget` units of work, each about a second on one core. There is no
/// result if there is no row.
pub fn search(
    batches: &dyn Batches,
    mut vocabulary: Vocabulary,
    goal: &Goal,
    budget: u32,
    monitor: &dyn Monitor,
) -> Result<Option<Found>> {
    if goal.teaches {
        vocabulary.keep_most_ideas()?;
    }

    let all_rows = AllRows::new(batches, &vocabulary, goal);
    let counts = all_rows.count();
    let has_rows = |class: &Class| counts[class.index()] > 0;
    let classes: Vec<_> = Class::all().into_iter().filter(has_rows).collect();

    let list = match classes[..] {
        [] => return Ok(None),
        [Class::SILENT] if goal.is_repair() => return Err(SearchError::RuleNeverRight.into()),
        [only] => List::always(only),
        _ if goal.teaches => search_card(
            (batches, counts.iter().sum()),
            &mut vocabulary,
            goal,
            budget,
            monitor,
        )?,
        _ => {
            let _progress = endlab_table::Work::begin(monitor, "searching", ROUNDS);
            let distinct = distinct_terms(&all_rows, counts);
            vocabulary.keep(&distinct);
            let search = Search {
                all_rows: AllRows::new(batches, &vocabulary, goal),
                counts,
                goal,
                lesser_goal: Goal {
                    max_rules: Some(MAX_RULES),
                    ..goal.clone()
                },
                budget_of_line: Work::from(budget) * SECOND / LINES,
                monitor,
            };
            search.best_list()?
        }
    };
    Ok(Some(Found {
        list,
        vocabulary,
        goal: goal.clone(),
    }))
}

/// The chance with which to draw each of some rows, to get about as many as are wanted.
fn chance(wanted: f64, rows: u64) -> f64 {
    wanted / rows.max(1) as f64
}

/// The terms that say something new. Each class gives as many rows, so that a rare one has its say.
fn distinct_terms(all_rows: &AllRows, counts: PerClass<u64>) -> Vec<TermId> {
    let terms = &all_rows.vocabulary.terms;
    let drawn = all_rows.draw(counts.map(|count| chance(MANY_ROWS, count)));

    Sample::new(terms, drawn).distinct_terms(terms)
}

/// What all the lines of a search share.
struct Search<'a> {
    all_rows: AllRows<'a>,
    counts: PerClass<u64>,
    goal: &'a Goal,
    /// What to settle for if no exact list is found.
    lesser_goal: Goal,
    budget_of_line: Work,
    monitor: &'a dyn Monitor,
}

impl Search<'_> {
    fn best_list(&self) -> Result<List> {
        let mut line = if self.goal.is_exact() {
            self.seek_exact_list()
        } else {
            self.seek_approximate_list()
        };

        // The empty list will do for any other goal, but as a repair it is unsound.
        let is_unsound = matches!(&line, Line::Approximate(line) if !line.has_sound_list());
        if self.goal.is_repair() && is_unsound {
            return Err(SearchError::NoSoundRepair.into());
        }

        let must_be_right = if line.has_exact_list() {
            MustBeRight::EveryRow
        } else {
            line.editor().goal.must_be_right()
        };
        let list = line.best().list.clone();
        Ok(simplify(line.editor(), list, must_be_right))
    }

    /// If three quarters of the budget find no exact list, the rest goes to an accurate one.
    fn seek_exact_list(&self) -> Line<'_> {
        let switch_round = ROUNDS * 3 / 4;
        let mut line = self.run(self.start(self.goal, 0), 0..switch_round);

        if !line.has_exact_list() {
            line = self.start(&self.lesser_goal, line.editor().work);
        }
        self.run(line, switch_round..ROUNDS)
    }

    /// A recogniser with no limit that misses little by half time spends the rest on missing
    /// nothing. If that fails, the list from half time stands.
    fn seek_approximate_list(&self) -> Line<'_> {
        let switch_round = ROUNDS / 2;
        let line = self.run(self.start(self.goal, 0), 0..switch_round);

        let has_no_limit = self.goal.max_rules.is_none() && !self.goal.is_repair();
        if let Line::Approximate(approximate) = &line
            && has_no_limit
            && approximate.misses_little()
        {
            let attempt = Line::Exact(Exact::new(approximate.editor.clone()));
            let attempt = self.run(attempt, switch_round..ROUNDS);
            return if attempt.has_exact_list() {
                attempt
            } else {
                line
            };
        }
        self.run(line, switch_round..ROUNDS)
    }

    /// A line with a new sample and no rules, which has spent `work` already.
    fn start<'a>(&'a self, goal: &'a Goal, work: Work) -> Line<'a> {
        let terms = &self.all_rows.vocabulary.terms;
        let sample = Sample::new(terms, self.all_rows.draw(self.chances(goal)));
        let commonest = Class::commonest(|class| sample.of_class(class).count());
        let otherwise = goal.otherwise().unwrap_or(commonest);

        // The strategy sets the prices, and each round the seed.
        let editor = Editor {
            goal,
            all_rows: &self.all_rows,
            terms,
            fit: Fit::new(sample, List::always(otherwise)),
            prices: Prices::default(),
            random: Rng::with_seed(0),
            work,
        };
        Line::new(editor, self.budget_of_line)
    }

    /// The chance that a row of each class is in the first sample. Few are drawn of those that must
    /// be right, since checks find the ones that matter.
    fn chances(&self, goal: &Goal) -> PerClass<f64> {
        let all: u64 = self.counts.iter().sum();

        Class::all().map(|class| {
            let of_class = self.counts[class.index()];
            match goal.must_be_right() {
                MustBeRight::EveryRow => chance(FEW_ROWS, all),
                MustBeRight::SilentRows if class == Class::FIRES => chance(MANY_ROWS, of_class),
                MustBeRight::SilentRows => chance(FEW_ROWS, of_class),
                MustBeRight::NoRow => chance(2.0 * MANY_ROWS, all),
            }
        })
    }

    fn run<'a>(&self, mut best: Line<'a>, rounds: Range<u64>) -> Line<'a> {
        for round in rounds {
            let start = self.budget_of_line * round / ROUNDS;
            let deadline = self.budget_of_line * (round + 1) / ROUNDS;
            let run_copy = |number| {
                let mut line = best.clone();
                line.editor().random = Rng::with_seed(round * LINES + number);
                self.run_until(&mut line, start..deadline);
                line
            };
            let lines: Vec<_> = (0..LINES).into_par_iter().map(run_copy).collect();

            let winner = lines.into_iter().min_by_key(|line| line.best().standing);
            best = winner.expect("there are lines");

            let rules = best.best().list.rules.len();
            self.monitor.detail(&format!("{rules} rules"));
            self.monitor.advance(1);
        }
        best
    }

    /// A line goes on where it stopped, so the pauses change nothing that it finds.
    fn run_until(&self, line: &mut Line, work: Range<u64>) {
        for pause in work.clone().step_by(WORK_BETWEEN_CHECKPOINTS) {
            line.run(pause);
            self.monitor.checkpoint();
        }
        line.run(work.end);
    }
}

#[cfg(test)]
mod tests {
    use endlab_table::Text;

    use super::*;
    use crate::print::sql::SqlForm;
    use crate::toy::{self, Toy};

    fn find(table: &Toy, goal: &Goal) -> Found {
        let found = search(table, toy::vocabulary(), goal, 1, &());
        found.unwrap().unwrap()
    }

    /// Searches for exceptions to a rule that always fires.
    fn repair(table: &Toy) -> Result<Option<Found>> {
        let mut vocabulary = toy::vocabulary();
        let rule = vocabulary.scope.condition(&Text::new("rule", "x >= 1"))?;
        let goal = Goal {
            repairs: Some(rule),
            ..toy::recogniser()
        };
        search(table, vocabulary, &goal, 1, &())
    }

    #[test]
    fn a_race_is_one_condition() {
        let table = Toy::white_wins_if(|row| row.x < row.y + i64::from(row.white_to_move));

        let found = find(&table, &Goal::default());

        assert_eq!(found.rules(), 1);
        assert_eq!(found.conditions(), 1);
        assert!(table.agrees_with(&found.sql(SqlForm::Outcome).unwrap()));
    }

    #[test]
    fn a_recogniser_that_can_be_exact_is() {
        let table = Toy::white_wins_if(|row| row.x <= 3 && row.y >= 5);

        let found = find(&table, &toy::recogniser());

        assert_eq!(found.rules(), 1);
        assert_eq!(found.conditions(), 2);
        assert!(table.agrees_with(&found.sql(SqlForm::Outcome).unwrap()));
    }

    #[test]
    fn a_repair_names_the_exception() {
        let table = Toy::white_wins_if(|row| row.x != row.y);

        let found = repair(&table).unwrap().unwrap();

        assert_eq!(
            found.english(),
            "1. No opinion, if\n   - `x` is `y`.\nOtherwise, where the rule fires: White wins."
        );
    }

    #[test]
    fn a_rule_that_is_never_right_cannot_be_repaired() {
        let error = repair(&Toy::white_wins_if(|_| false)).err().unwrap();

        assert_eq!(error.cause(), Some(&SearchError::RuleNeverRight));
    }

    #[test]
    fn a_parity_is_one_condition() {
        let found = find(
            &Toy::white_wins_if(|row| row.x % 2 == 1),
            &toy::recogniser(),
        );

        assert!(
            found
                .english()
                .starts_with("1. White wins, if\n   - `x` is odd.\n")
        );
    }

    #[test]
    fn rows_of_one_outcome_need_no_rule() {
        let found = find(&Toy::white_wins_if(|_| false), &Goal::default());

        assert_eq!(found.english(), "Always: Draw.");
    }
}
