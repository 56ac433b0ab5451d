//! The search for the best list of a few rules: shake the list, let it settle, and keep it if it is no worse.

use crate::bits::Bits;
use crate::edit::{Editor, Part};
use crate::fit::UNIT;
use crate::goal::{FIRES, SILENT};
use crate::list::List;
use crate::random::{one_of, pick, shuffled};
use crate::search::Standing;
use crate::separate::Prices;
use crate::tune;

#[derive(Clone)]
pub struct Approximate<'a> {
    pub editor: Editor<'a>,
    pub best: (Standing, List),
    /// The list that is shaken next, which may be a little worse than the best.
    base: (Standing, List),
    max_rules: usize,
    /// Whether the best list gets every row of the table right.
    pub is_exact: bool,
}

impl<'a> Approximate<'a> {
    pub fn new(mut editor: Editor<'a>, max_rules: usize) -> Self {
        let at_stake = UNIT
            * if editor.goal.is_recogniser() { editor.fit.of_class(FIRES).count() } else { editor.fit.sample.drawn }
                as i64;
        let condition =
            at_stake / if editor.goal.repairs.is_some() { tune("RPRICE", 2000) } else { tune("PRICE", 10_000) };
        editor.prices = Prices { condition: condition.max(1), obscurity: condition / 8 };
        // A repair starts unsound, so any sound list beats it.
        let best = (Standing::of(&editor, i64::MAX / 2), editor.list().clone());
        Self { editor, base: best.clone(), best, max_rules, is_exact: false }
    }

    /// Whether the best list has been checked.
    pub fn has_result(&self) -> bool {
        self.best.0.loss < i64::MAX / 2
    }

    fn strict_rows(&self) -> Bits {
        let silent = self.editor.fit.of_class(SILENT);
        if self.editor.goal.is_strict_about(SILENT) { silent.clone() } else { silent.without(silent) }
    }

    fn standing(&self) -> Standing {
        let (editor, Prices { condition, obscurity }) = (&self.editor, self.editor.prices);
        let Standing { size, obscurity: own, .. } = Standing::of(editor, 0);
        Standing::of(editor, editor.drawn_wrong() + condition * size as i64 + obscurity * own)
    }

    pub fn run(&mut self, until: u64) {
        while self.editor.work < until && !self.is_exact {
            self.shake();
            let tolerance = self.editor.random.i64(0..=self.best.0.loss / 1000 * tune("TOL", 10));
            let limit = self.base.0.loss.min(self.best.0.loss + tolerance) + tolerance;
            if self.settle_soundly(limit, until) {
                self.base = (self.standing(), self.editor.list().clone());
                if self.base.0 < self.best.0 {
                    self.best = self.base.clone();
                    if tune("LOG", 0) > 0 {
                        eprintln!(
                            "{:.1} {} rules {} conds loss {} wrong {} of {} sample {}",
                            self.editor.work as f64 / 1e9,
                            self.best.1.rules.len(),
                            self.best.1.conditions().count(),
                            self.best.0.loss / UNIT,
                            self.editor.drawn_wrong() / UNIT,
                            self.editor.fit.sample.drawn,
                            self.editor.fit.sample.rows.len()
                        );
                    }
                    self.is_exact = self.editor.fit.wrong().is_empty() && self.editor.passes(|_| true, UNIT);
                }
            } else if self.has_result() {
                let base = self.base.1.clone();
                self.editor.edit(|list| *list = base);
            }
        }
    }

    /// Settles the list until it is sound on every row, and says whether it got there with no more loss than `limit`.
    fn settle_soundly(&mut self, limit: i64, until: u64) -> bool {
        let goal = self.editor.goal;
        // A search may run over, to finish what it has begun.
        while self.editor.work < until + until / 8 {
            self.settle();
            let violated = self.editor.fit.wrong().and(&self.strict_rows());
            if self.standing().loss > limit + limit / 1000 * tune("HOPE", 30) * i64::from(!violated.is_empty()) {
                return false;
            } else if !violated.is_empty() {
                self.editor.fit.reweigh(&violated, |weight| tune("RISE", 4) * weight);
            } else if !goal.is_recogniser()
                || self.editor.passes(|class| goal.is_strict_about(class), tune("CW", 16) * UNIT)
            {
                return true;
            }
        }
        false
    }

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
        let mut idle = 0;
        while idle < tune("IDLE", 1) {
            let count = self.editor.list().rules.len();
            let order = shuffled(&mut self.editor.random, count);
            let gain = self.sweep(&order);
            one_of(&mut self.editor.random, &order).into_iter().for_each(|rule| self.editor.relocate(rule));
            self.editor.prune();
            let has_grown = self.editor.list().rules.len() < self.max_rules && self.add_rule(false);
            idle = if has_grown || gain > self.editor.prices.condition { 0 } else { idle + 1 };
        }
    }

    /// Adds the best of a few new rules, if it pays or is `forced`.
    fn add_rule(&mut self, forced: bool) -> bool {
        let wrong = self.editor.fit.wrong();
        let violated = wrong.and(&self.strict_rows());
        let seeds = if violated.is_empty() || self.editor.goal.repairs.is_none() && self.editor.random.bool() {
            wrong.rows()
        } else {
            violated.rows()
        };
        let sprouts = (0..tune("SEEDS", 4))
            .filter_map(|_| one_of(&mut self.editor.random, &seeds).and_then(|seed| self.editor.sprout(seed)));
        let Some((rule, place, _)) = sprouts.max_by_key(|&(.., gain)| gain) else { return false };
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

    fn shake(&mut self) {
        let (strict, count) = (self.strict_rows(), self.editor.list().rules.len());
        let lenient = self.editor.fit.sample.all.without(&strict);
        self.editor.fit.reweigh(&strict, |weight| (weight * tune("DECAY", 75) / 100).max(tune("FLOOR", 2) * UNIT));
        let way = self.editor.random.u8(..4);
        let way = if tune("WAY", -1) >= 0 { tune("WAY", 0) as u8 } else { way };
        match way {
            _ if count == 0 => {}
            0 => {
                let rule = pick(&mut self.editor.random, count);
                self.editor.remove(Part::Rule(rule));
                self.add_rule(true);
            }
            1 => {
                self.add_rule(true);
                let count = self.editor.list().rules.len();
                let order = shuffled(&mut self.editor.random, count);
                self.sweep(&order);
                let weakest =
                    (0..count).min_by_key(|&rule| self.editor.fit.rule_worth(rule)).filter(|_| count > self.max_rules);
                weakest.into_iter().for_each(|rule| self.editor.remove(Part::Rule(rule)));
            }
            2 => {
                // For a while, the rows that are wrong count for more.
                for _ in 0..self.editor.random.u8(1..=4) {
                    self.editor.fit.reweigh(&self.editor.fit.wrong().and(&lenient), |weight| tune("BOOST", 3) * weight);
                    let order = shuffled(&mut self.editor.random, count);
                    self.sweep(&order);
                }
                self.editor.fit.reweigh(&lenient, |_| UNIT);
            }
            _ => {
                let rule = pick(&mut self.editor.random, count);
                for _ in 0..2 {
                    let length = self.editor.list().rules[rule].conditions.len();
                    let index = pick(&mut self.editor.random, length);
                    (length > 1).then(|| self.editor.remove(Part::Condition(crate::fit::Slot { rule, index })));
                }
                (0..2).for_each(|_| _ = self.sweep(&[rule]));
            }
        }
    }
}
