//! The search for the best list of a few rules, and for recognisers.
//!
//! Each step *shakes* the list with a change that may well be for the worse, lets it *settle* by
//! changes that pay, and goes on from the result if that is not much worse. A list's loss is its
//! error plus its price.
//!
//! A recogniser must also be sound. The rows where it should stay silent are *strict*: while one is
//! wrong its weight is multiplied, and a list is kept only once it has passed a check on them all.

use crate::edit::editor::Editor;
use crate::edit::new_rule::propose_rule;
use crate::goal::MustBeRight;
use crate::lines::standing::KeptList;
use crate::list::class::Class;
use crate::list::rules::{Part, RuleIndex};
use crate::random::{one_of, shuffled};
use crate::row_set::RowSet;
use crate::rows::weight::{ONE_ROW, Weight};
use crate::separate::prices::Prices;
use crate::work::{SECOND, Work};

/// A condition must put right one in so many of the rows that could be wrong.
const ROWS_PER_CONDITION: Weight = 10_000;
/// In a repair, which is to be short, a condition must put right one in so many such rows.
const ROWS_PER_CONDITION_OF_REPAIR: Weight = 2_000;
/// So much obscurity costs as much as a condition.
const OBSCURITY_PER_CONDITION: Weight = 8;
/// A list misses little if it is wrong in less than one in so many of those rows.
const ROWS_PER_MISS: Weight = 200;

/// The weight that a counterexample starts with.
const COUNTEREXAMPLE_WEIGHT: Weight = 16 * ONE_ROW;
/// The least weight of a strict row.
const STRICT_WEIGHT: Weight = 2 * ONE_ROW;
/// The loss of the first list, which has not been checked. A repair starts unsound, so any sound
/// list must beat it.
const UNCHECKED_LOSS: Weight = Weight::MAX / 2;

/// A list that is not yet sound may pass the tolerable loss by one part in so many.
const SLACK_OF_UNSOUND: Weight = 32;
/// A row is stuck once it outweighs one part in so many of the greatest error, and
/// [`LEAST_STUCK_WEIGHT`] on top.
const STUCK_PART: Weight = 16;
/// A counterexample's weight, once it has been insisted on twice.
const LEAST_STUCK_WEIGHT: Weight = 16 * COUNTEREXAMPLE_WEIGHT;

/// A new rule is the best of so many.
const NEW_RULES_TRIED: usize = 4;
/// The sweeps that a new or loosened rule gets to itself.
const SWEEPS_OF_CHANGED_RULE: usize = 2;
/// The most conditions that are dropped to loosen a rule.
const MOST_DROPPED: usize = 2;
/// The most sweeps that are made with the wrong rows stressed.
const MOST_STRESSED_SWEEPS: u8 = 4;
/// With no rule to show, a search goes on for twice its budget and this much more.
const OVERRUN: Work = 20 * SECOND;

#[derive(Clone)]
pub struct Approximate<'a> {
    pub editor: Editor<'a>,
    pub best: KeptList,
    /// The list that is shaken next, which may be a little worse than the best.
    base: KeptList,
    /// The work of this line in the whole search.
    budget: Work,
    /// Whether the best list gets every row of the table right.
    pub has_exact_list: bool,
}

impl<'a> Approximate<'a> {
    pub fn new(mut editor: Editor<'a>, budget: Work) -> Self {
        let rows_per_condition = if editor.goal.is_repair() {
            ROWS_PER_CONDITION_OF_REPAIR
        } else {
            ROWS_PER_CONDITION
        };
        let price = greatest_error(&editor) / rows_per_condition;
        editor.prices = Prices {
            size: price.max(1),
            obscurity: price / OBSCURITY_PER_CONDITION,
        };

        let first = KeptList::of(&editor, UNCHECKED_LOSS);
        Self {
            editor,
            best: first.clone(),
            base: first,
            budget,
            has_exact_list: false,
        }
    }

    pub fn has_sound_list(&self) -> bool {
        self.best.standing.loss < UNCHECKED_LOSS
    }

    pub fn misses_little(&self) -> bool {
        let error = self.editor.fit.error();
        self.has_sound_list() && ROWS_PER_MISS * error < greatest_error(&self.editor)
    }

    /// Searches until the work done reaches `deadline`, or a list has no error.
    pub fn run(&mut self, deadline: Work) {
        while self.editor.work < deadline && !self.has_exact_list {
            self.shake();

            let tolerable_loss = self.tolerable_loss();
            if self.settle_soundly(tolerable_loss) {
                self.accept();
            } else if self.has_sound_list() {
                self.editor.set_list(&self.base.list);
            }
        }
    }

    /// The next list may be worse than the base by up to 1% of the best loss, and than the best by
    /// twice that. So the search can cross a low ridge, and cannot drift far.
    fn tolerable_loss(&mut self) -> Weight {
        let best = self.best.standing.loss;
        let tolerance = self.editor.random.i64(0..=best / 100);
        self.base.standing.loss.min(best + tolerance) + tolerance
    }

    fn accept(&mut self) {
        self.base = KeptList::of(&self.editor, self.loss());

        if self.base.standing < self.best.standing {
            self.best = self.base.clone();
            self.has_exact_list = self.editor.fit.wrong().is_empty()
                && self.editor.check(MustBeRight::EveryRow, ONE_ROW);
        }
    }

    fn loss(&self) -> Weight {
        let Editor { terms, prices, .. } = self.editor;
        let list = self.editor.list();

        let price = prices.of_size(list.size(terms)) + prices.obscurity * list.obscurity(terms);
        self.editor.fit.error() + price
    }

    fn strict_rows(&self) -> RowSet {
        let sample = &self.editor.fit.sample;
        if self.editor.goal.is_recogniser() {
            sample.of_class(Class::SILENT).clone()
        } else {
            RowSet::none(sample.rows.len())
        }
    }

    /// The strict rows that are wrong.
    fn violations(&self) -> RowSet {
        self.editor.fit.wrong().and(&self.strict_rows())
    }

    /// Makes one of four changes, at random.
    fn shake(&mut self) {
        // Weight that was piled on for one list would only hinder the next, so it fades.
        let strict = self.strict_rows();
        let fade = |weight: Weight| (weight * 3 / 4).max(STRICT_WEIGHT);
        self.editor.fit.reweigh(&strict, fade);

        let Some(rule) = self.editor.any_rule() else {
            return;
        };
        match self.editor.random.u8(..4) {
            0 => {
                self.editor.remove(Part::Rule(rule));
                self.add_rule();
            }
            1 => self.add_rule_and_drop_weakest(),
            2 => self.stress_wrong_rows(&strict),
            _ => self.loosen_rule(rule),
        }
    }

    fn add_rule_and_drop_weakest(&mut self) {
        self.add_rule();
        self.sweep_list();

        let count = self.editor.rule_count();
        if count > self.editor.goal.most_rules()
            && let Some(weakest) = (0..count).min_by_key(|&rule| self.editor.fit.rule_worth(rule))
        {
            self.editor.remove(Part::Rule(weakest));
        }
    }

    /// Lets the rows that are wrong pull the list their way for a while.
    fn stress_wrong_rows(&mut self, strict: &RowSet) {
        let lenient = self.editor.fit.sample.all.without(strict);

        for _ in 0..self.editor.random.u8(1..=MOST_STRESSED_SWEEPS) {
            let wrong = self.editor.fit.wrong().and(&lenient);
            self.editor.fit.reweigh(&wrong, |weight| 3 * weight);
            self.sweep_list();
        }
        self.editor.fit.reweigh(&lenient, |_| ONE_ROW);
    }

    /// Drops some of a rule's conditions, but never the last, and lets it find others.
    fn loosen_rule(&mut self, rule: RuleIndex) {
        let spare = self.editor.list().rules[rule].conditions.len() - 1;

        for _ in 0..spare.min(MOST_DROPPED) {
            let slot = self.editor.any_condition(rule);
            self.editor.remove(Part::Condition(slot));
        }
        self.sweep_changed_rule(rule);
    }

    /// Settles the list until it is sound in every row, and says whether it got there with a loss
    /// that is tolerable.
    fn settle_soundly(&mut self, tolerable_loss: Weight) -> bool {
        // With nothing to show yet, a search runs over its budget rather than come back empty.
        let deadline = if self.best.list.rules.is_empty() {
            2 * self.budget + OVERRUN
        } else {
            self.budget
        };

        while self.editor.work < deadline {
            self.settle();
            let violations = self.violations();

            if !violations.is_empty() {
                // The loss counts these rows too, so it may yet fall a little.
                if self.loss() > tolerable_loss + tolerable_loss / SLACK_OF_UNSOUND {
                    return false;
                }
                self.insist_on(&violations);
            } else if self.loss() > tolerable_loss {
                return false;
            } else if self.is_sound_in_all_rows() {
                return true;
            }
        }
        false
    }

    fn is_sound_in_all_rows(&mut self) -> bool {
        let editor = &mut self.editor;
        !editor.goal.is_recogniser() || editor.check(MustBeRight::SilentRows, COUNTEREXAMPLE_WEIGHT)
    }

    /// Makes strict rows that are wrong weigh more. No weight helps where it takes two changes to
    /// mend a row, as when two rules fire on it, so once a row is very heavy a rule has to go.
    fn insist_on(&mut self, violations: &RowSet) {
        let very_heavy = greatest_error(&self.editor) / STUCK_PART + LEAST_STUCK_WEIGHT;
        let mut rows = violations.to_vec().into_iter();

        if let Some(stuck) = rows.find(|&row| self.editor.fit.weight(row) > very_heavy) {
            let decider = self.editor.fit.decider(stuck);
            if decider < self.editor.rule_count() {
                self.editor.remove(Part::Rule(decider));
            } else if let Some(rule) = self.editor.any_rule() {
                self.editor.remove(Part::Rule(rule));
            }
        }
        self.editor.fit.reweigh(violations, |weight| 4 * weight);
    }

    /// Makes changes that pay, until they gain no more than the price of a condition.
    fn settle(&mut self) {
        loop {
            let gain = self.sweep_list();
            if let Some(rule) = self.editor.any_rule() {
                self.editor.relocate(rule);
            }
            self.editor.prune();

            let has_grown = self.editor.is_below_rule_limit() && self.add_rule_if_it_pays();
            if !has_grown && gain <= self.editor.prices.size {
                return;
            }
        }
    }

    /// Tries to improve each slot of a rule, in any order, and gives the gain.
    fn sweep_rule(&mut self, rule: RuleIndex) -> Weight {
        let slots = self.editor.list().slots(rule);
        let slots = shuffled(&mut self.editor.random, slots);
        slots.iter().map(|&slot| self.editor.improve(slot)).sum()
    }

    /// Tries to improve each rule, in any order, and gives the gain.
    fn sweep_list(&mut self) -> Weight {
        let rules = 0..self.editor.rule_count();
        let rules = shuffled(&mut self.editor.random, rules);
        rules.iter().map(|&rule| self.sweep_rule(rule)).sum()
    }

    fn sweep_changed_rule(&mut self, rule: RuleIndex) {
        for _ in 0..SWEEPS_OF_CHANGED_RULE {
            self.sweep_rule(rule);
        }
    }

    fn add_rule_if_it_pays(&mut self) -> bool {
        let Some(place) = self.add_rule() else {
            return false;
        };

        // The margin keeps a rule from being added and pruned by turns.
        let size = self.editor.list().rules[place].size(self.editor.terms);
        let pays = self.editor.fit.rule_worth(place) > 2 * self.editor.prices.of_size(size);
        if !pays {
            self.editor.remove(Part::Rule(place));
        }
        pays
    }

    /// Adds the best of a few new rules, whether it pays or not, and gives its place.
    fn add_rule(&mut self) -> Option<RuleIndex> {
        let wrong_rows = self.rows_in_need_of_a_rule().to_vec();
        let proposals = (0..NEW_RULES_TRIED).filter_map(|_| {
            let wrong_row = one_of(&mut self.editor.random, &wrong_rows)?;
            propose_rule(&mut self.editor, wrong_row)
        });
        let best = proposals.max_by_key(|proposal| proposal.gain)?;

        let place = best.place;
        self.editor.insert(best);
        self.sweep_changed_rule(place);
        Some(place)
    }

    /// The violations if there are any, always in a repair and otherwise half the time; or else
    /// all the wrong rows.
    fn rows_in_need_of_a_rule(&mut self) -> RowSet {
        let violations = self.violations();
        let is_repair = self.editor.goal.is_repair();

        if violations.is_empty() || (!is_repair && self.editor.random.bool()) {
            self.editor.fit.wrong()
        } else {
            violations
        }
    }
}

/// The starting weight of the rows that a list could get wrong without being unsound.
fn greatest_error(editor: &Editor) -> Weight {
    let sample = &editor.fit.sample;
    let rows = if editor.goal.is_recogniser() {
        sample.of_class(Class::FIRES).count()
    } else {
        sample.drawn
    };
    rows as Weight * ONE_ROW
}
