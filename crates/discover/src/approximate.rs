//! The search for the best list of a few rules: shake the list, let it settle, and keep it if it is no worse.

use crate::bits::Bits;
use crate::edit::{Editor, Part};
use crate::fit::{Slot, UNIT};
use crate::goal::{FIRES, SILENT};
use crate::list::List;
use crate::random::{one_of, pick, shuffled};
use crate::search::{Standing, UNIT_OF_WORK};
use crate::separate::Prices;

/// A condition must put right one in so many of the rows at stake; in a repair, which is to be short, more.
const ROWS_PER_CONDITION: i64 = 10_000;
const ROWS_PER_EXCEPTION: i64 = 2_000;
/// The weight of a counterexample, and the least weight of any row that must not be wrong.
const COUNTEREXAMPLE: i64 = 16 * UNIT;
const STRICT: i64 = 2 * UNIT;
/// A new rule is the best of so many.
const SPROUTS: usize = 4;
const OVERRUN: u64 = 20 * UNIT_OF_WORK;

#[derive(Clone)]
pub struct Approximate<'a> {
    pub editor: Editor<'a>,
    pub best: (Standing, List),
    /// The list that is shaken next, which may be a little worse than the best.
    base: (Standing, List),
    /// The work of the whole search.
    budget: u64,
    /// Whether the best list gets every row of the table right.
    pub is_exact: bool,
}

/// The weight of the rows that a list could get wrong without being unsound.
fn at_stake(editor: &Editor) -> i64 {
    UNIT * if editor.goal.is_recogniser() {
        editor.fit.of_class(FIRES).count()
    } else {
        editor.fit.sample.drawn
    } as i64
}

impl<'a> Approximate<'a> {
    pub fn new(mut editor: Editor<'a>, budget: u64) -> Self {
        let condition = at_stake(&editor)
            / if editor.goal.repairs.is_some() {
                ROWS_PER_EXCEPTION
            } else {
                ROWS_PER_CONDITION
            };
        editor.prices = Prices {
            condition: condition.max(1),
            obscurity: condition / 8,
        };
        // A repair starts unsound, so any sound list beats it.
        let best = (Standing::of(&editor, i64::MAX / 2), editor.list().clone());
        Self {
            editor,
            base: best.clone(),
            best,
            budget,
            is_exact: false,
        }
    }

    /// Whether the best list has been checked.
    pub fn has_result(&self) -> bool {
        self.best.0.loss < i64::MAX / 2
    }

    pub fn misses_little(&self) -> bool {
        self.has_result() && 200 * self.editor.drawn_wrong() < at_stake(&self.editor)
    }

    fn strict_rows(&self) -> Bits {
        let silent = self.editor.fit.of_class(SILENT);
        if self.editor.goal.is_strict_about(SILENT) {
            silent.clone()
        } else {
            silent.without(silent)
        }
    }

    fn standing(&self) -> Standing {
        let (
            editor,
            Prices {
                condition,
                obscurity,
            },
        ) = (&self.editor, self.editor.prices);
        let Standing {
            size,
            obscurity: own,
            ..
        } = Standing::of(editor, 0);
        Standing::of(
            editor,
            editor.drawn_wrong() + condition * size as i64 + obscurity * own,
        )
    }

    pub fn run(&mut self, until: u64) {
        while self.editor.work < until && !self.is_exact {
            self.shake();
            let tolerance = self.editor.random.i64(0..=self.best.0.loss / 100);
            let limit = self.base.0.loss.min(self.best.0.loss + tolerance) + tolerance;
            if self.settle_soundly(limit) {
                self.base = (self.standing(), self.editor.list().clone());
                if self.base.0 < self.best.0 {
                    self.best = self.base.clone();
                    self.is_exact =
                        self.editor.fit.wrong().is_empty() && self.editor.passes(|_| true, UNIT);
                }
            } else if self.has_result() {
                let base = self.base.1.clone();
                self.editor.edit(|list| *list = base);
            }
        }
    }

    /// Settles the list until it is sound on every row, and says whether it got there with no more loss than `limit`.
    fn settle_soundly(&mut self, limit: i64) -> bool {
        let goal = self.editor.goal;
        // With nothing to show yet, a search runs over its budget rather than come back empty.
        let deadline = if self.best.1.rules.is_empty() {
            OVERRUN + 2 * self.budget
        } else {
            self.budget
        };
        while self.editor.work < deadline {
            self.settle();
            let violated = self.editor.fit.wrong().and(&self.strict_rows());
            if self.standing().loss > limit + if violated.is_empty() { 0 } else { limit / 32 } {
                return false;
            } else if !violated.is_empty() {
                self.press(&violated);
            } else if !goal.is_recogniser()
                || self
                    .editor
                    .passes(|class| goal.is_strict_about(class), COUNTEREXAMPLE)
            {
                return true;
            }
        }
        false
    }

    /// Makes rows that must not be wrong weigh more. No weight helps where it takes two changes to mend a row, as when
    /// two rules fire on it, so then a rule has to go.
    fn press(&mut self, violated: &Bits) {
        let fit = &self.editor.fit;
        if let Some(row) = violated
            .rows()
            .into_iter()
            .find(|&row| 16 * fit.weights[row] > at_stake(&self.editor) + 256 * COUNTEREXAMPLE)
        {
            let decider = Some(fit.decider(row)).filter(|&rule| rule < fit.list().rules.len());
            decider
                .or_else(|| self.any_rule())
                .into_iter()
                .for_each(|rule| self.editor.remove(Part::Rule(rule)));
        }
        self.editor.fit.reweigh(violated, |weight| 4 * weight);
    }

    fn sweep_all(&mut self) -> i64 {
        let count = self.editor.list().rules.len();
        let order = shuffled(&mut self.editor.random, count);
        self.sweep(&order)
    }

    fn any_rule(&mut self) -> Option<usize> {
        let count = self.editor.list().rules.len();
        (count > 0).then(|| pick(&mut self.editor.random, count))
    }

    /// Tries each slot of some rules, and gives the gain.
    fn sweep(&mut self, rules: &[usize]) -> i64 {
        let editor = &mut self.editor;
        let mut gain = 0;
        for &rule in rules {
            let slots = editor.slots(rule);
            gain += shuffled(&mut editor.random, slots.len())
                .into_iter()
                .map(|slot| editor.improve(slots[slot]))
                .sum::<i64>();
        }
        gain
    }

    fn settle(&mut self) {
        loop {
            let gain = self.sweep_all();
            self.any_rule()
                .into_iter()
                .for_each(|rule| self.editor.relocate(rule));
            self.editor.prune();
            let has_grown = self.editor.list().rules.len() < self.editor.goal.most_rules()
                && self.add_rule(false);
            if !has_grown && gain <= self.editor.prices.condition {
                return;
            }
        }
    }

    /// Adds the best of a few new rules, if it pays or is `forced`.
    fn add_rule(&mut self, forced: bool) -> bool {
        let wrong = self.editor.fit.wrong();
        let violated = wrong.and(&self.strict_rows());
        let seeds = if violated.is_empty()
            || self.editor.goal.repairs.is_none() && self.editor.random.bool()
        {
            wrong.rows()
        } else {
            violated.rows()
        };
        let sprouts = (0..SPROUTS).filter_map(|_| {
            one_of(&mut self.editor.random, &seeds).and_then(|seed| self.editor.sprout(seed))
        });
        let Some((rule, place, _)) = sprouts.max_by_key(|&(.., gain)| gain) else {
            return false;
        };
        let price = self.editor.prices.condition;
        self.editor.edit(|list| list.rules.insert(place, rule));
        (0..2).for_each(|_| _ = self.sweep(&[place]));
        let pays = self.editor.fit.rule_worth(place)
            > 2 * price * self.editor.list().rules[place].size(self.editor.terms) as i64;
        if !pays && !forced {
            self.editor.remove(Part::Rule(place));
        }
        pays
    }

    /// Replaces a rule, adds one and drops the weakest, stresses the wrong rows for a while, or loosens a rule.
    fn shake(&mut self) {
        let strict = self.strict_rows();
        self.editor
            .fit
            .reweigh(&strict, |weight| (weight * 3 / 4).max(STRICT));
        let Some(rule) = self.any_rule() else { return };
        match self.editor.random.u8(..4) {
            0 => {
                self.editor.remove(Part::Rule(rule));
                self.add_rule(true);
            }
            1 => {
                self.add_rule(true);
                self.sweep_all();
                let count = self.editor.list().rules.len();
                let weakest = (0..count)
                    .min_by_key(|&rule| self.editor.fit.rule_worth(rule))
                    .filter(|_| count > self.editor.goal.most_rules());
                weakest
                    .into_iter()
                    .for_each(|rule| self.editor.remove(Part::Rule(rule)));
            }
            2 => {
                let lenient = self.editor.fit.sample.all.without(&strict);
                for _ in 0..self.editor.random.u8(1..=4) {
                    self.editor
                        .fit
                        .reweigh(&self.editor.fit.wrong().and(&lenient), |weight| 3 * weight);
                    self.sweep_all();
                }
                self.editor.fit.reweigh(&lenient, |_| UNIT);
            }
            _ => {
                let length = self.editor.list().rules[rule].conditions.len();
                for left in (2..=length).rev().take(2) {
                    let index = pick(&mut self.editor.random, left);
                    self.editor.remove(Part::Condition(Slot { rule, index }));
                }
                (0..2).for_each(|_| _ = self.sweep(&[rule]));
            }
        }
    }
}
