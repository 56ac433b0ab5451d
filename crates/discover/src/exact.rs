//! The search for the smallest list with no error.
//!
//! The list has an allowance of size. That grows until a list is exact, and from then on it is one less than the
//! best list's. To add a part, the search must give up the one that is worth least.

use crate::edit::{Editor, Part};
use crate::fit::{Slot, UNIT};
use crate::list::{List, RULE_SIZE};
use crate::random::{one_of, pick, shuffled};
use crate::search::Standing;
use crate::separate::Prices;

/// The most slots that are tried for one wrong row. One time in `SPROUT_ODDS`, a new rule is tried too.
const SLOTS_TRIED: usize = 4;
const SPROUT_ODDS: u8 = 6;
/// The stalls after which rows lose a tenth of the weight that they gained, and after which the allowance grows.
const STALLS_TO_FORGET: u64 = 200;
const STALLS_TO_GROW: u64 = 40;
/// The work to spend on beating a list, for each unit of its size squared.
const PATIENCE: u64 = 5_000_000;

#[derive(Clone)]
pub struct Exact<'a> {
    pub editor: Editor<'a>,
    pub best: (Standing, List),
    allowance: usize,
    /// How often no change has paid.
    stalls: u64,
    /// The work done when the best list last got smaller.
    last_success: u64,
}

impl<'a> Exact<'a> {
    pub fn new(mut editor: Editor<'a>) -> Self {
        editor.prices = Prices {
            condition: 0,
            obscurity: 2,
        };
        let best = (
            Standing::of(&editor, editor.drawn_wrong() + 1),
            editor.list().clone(),
        );
        Self {
            allowance: 8 + editor.list().size(editor.terms),
            last_success: editor.work,
            editor,
            best,
            stalls: 0,
        }
    }

    /// For a list that is known to be exact.
    pub fn solved(editor: Editor<'a>) -> Self {
        let mut search = Self::new(editor);
        search.record();
        search
    }

    pub fn is_solved(&self) -> bool {
        self.best.0.loss == 0
    }

    /// Whether it has tried for so long to beat a small list that more work would be wasted.
    pub fn is_spent(&self) -> bool {
        self.is_solved()
            && self.editor.work - self.last_success >= (self.best.0.size as u64).pow(2) * PATIENCE
    }

    pub fn run(&mut self, until: u64) {
        while self.editor.work < until && !self.is_spent() {
            let wrong = self.editor.fit.wrong();
            let Some(pivot) = one_of(&mut self.editor.random, &wrong.rows()) else {
                self.check();
                continue;
            };
            self.mend(pivot);
            self.trim();
            // Trimming may cost more than the change gained, and without new weights the two would take turns.
            if self.editor.fit.weigh(&self.editor.fit.wrong()) >= self.editor.fit.weigh(&wrong) {
                self.stall();
            }
        }
    }

    fn check(&mut self) {
        self.editor.prune();
        if self.editor.passes(|_| true, UNIT) {
            self.record();
        }
    }

    fn record(&mut self) {
        self.best = (Standing::of(&self.editor, 0), self.editor.list().clone());
        (self.allowance, self.last_success) =
            (self.best.0.size.saturating_sub(1), self.editor.work);
        self.trim();
    }

    /// The part that is worth least for its size, and that worth.
    fn cheapest(&mut self) -> Option<(Part, i64)> {
        let parts = self
            .editor
            .parts()
            .into_iter()
            .map(|(part, worth, size)| (part, worth / size as i64));
        parts.min_by_key(|&(_, worth)| worth)
    }

    fn room(&self) -> isize {
        self.allowance as isize - self.editor.list().size(self.editor.terms) as isize
    }

    fn trim(&mut self) {
        while self.room() < 0
            && let Some((part, _)) = self.cheapest()
        {
            self.editor.remove(part);
        }
    }

    /// Whether a gain pays for growing by so much.
    fn affords(&mut self, gain: i64, growth: usize) -> bool {
        let lacking = (growth as isize - self.room()).max(0) as i64;
        gain > 0
            && (lacking == 0
                || self
                    .cheapest()
                    .is_some_and(|(_, worth)| gain > worth * lacking))
    }

    /// The slots whose condition alone keeps a row wrong, and whether the row wants it true.
    fn culprits(&self, row: usize) -> Vec<(Slot, bool)> {
        let (fit, rules) = (&self.editor.fit, &self.editor.list().rules);
        let (decider, class) = (fit.decider(row), fit.sample.rows[row].class);
        let mut culprits = Vec::new();
        for (rule, own) in rules[..decider]
            .iter()
            .enumerate()
            .filter(|(_, own)| own.class == class)
        {
            let mut failing =
                (0..own.conditions.len()).filter(|&index| !fit.holds(&own.conditions[index], row));
            culprits.extend(
                failing
                    .next()
                    .filter(|_| failing.next().is_none())
                    .map(|index| (Slot { rule, index }, true)),
            );
        }
        if let Some(later) = rules.get(decider + 1..) {
            let next = later.iter().find(|rule| {
                rule.conditions
                    .iter()
                    .all(|condition| fit.holds(condition, row))
            });
            if next.map_or(self.editor.list().otherwise, |rule| rule.class) == class {
                culprits.extend(
                    self.editor
                        .slots(decider)
                        .into_iter()
                        .map(|slot| (slot, false)),
                );
            }
        }
        culprits
    }

    /// Looks for a change that puts a row right and pays.
    fn mend(&mut self, row: usize) {
        let culprits = self.culprits(row);
        for place in shuffled(&mut self.editor.random, culprits.len())
            .into_iter()
            .take(SLOTS_TRIED)
        {
            let (slot, wants_true) = culprits[place];
            let Some((condition, gain)) = self.editor.propose(slot, Some((row, wants_true))) else {
                continue;
            };
            let count =
                |condition: crate::list::Condition| condition.form.conditions(self.editor.terms);
            let growth =
                count(condition).saturating_sub(self.editor.condition(slot).map_or(0, count));
            // Less than half a row is only a change of wording.
            if self.affords(gain - UNIT / 2, growth) {
                return self.editor.put(slot, condition);
            } else if gain >= 0 && growth == 0 {
                self.editor.put(slot, condition);
            }
        }
        let is_due = culprits.is_empty()
            || self.room() > RULE_SIZE as isize
            || self.editor.random.u8(..SPROUT_ODDS) == 0;
        if is_due
            && self.editor.list().rules.len() < self.editor.goal.most_rules()
            && let Some((rule, place, gain)) = self.editor.sprout(row)
            && self.affords(gain, rule.size(self.editor.terms))
        {
            self.editor.edit(|list| list.rules.insert(place, rule));
        }
    }

    fn stall(&mut self) {
        let editor = &mut self.editor;
        self.stalls += 1;
        editor.work += 2000;
        let wrong = editor.fit.wrong();
        editor.fit.reweigh(&wrong, |weight| weight + UNIT);
        if self.stalls.is_multiple_of(STALLS_TO_FORGET) {
            let all = editor.fit.sample.all.clone();
            editor
                .fit
                .reweigh(&all, |weight| UNIT + (weight - UNIT) * 9 / 10);
        }
        // A change that costs nothing may open the way to one that pays.
        if !editor.list().rules.is_empty() {
            let count = editor.list().rules.len();
            let rule = pick(&mut editor.random, count);
            if self.stalls.is_multiple_of(2) {
                editor.relocate(rule);
            } else {
                let count = editor.list().rules[rule].conditions.len();
                let index = pick(&mut editor.random, count);
                editor.improve(Slot { rule, index });
            }
        }
        if !self.is_solved() && self.stalls.is_multiple_of(STALLS_TO_GROW) {
            self.grow();
        }
    }

    fn grow(&mut self) {
        let standing = Standing::of(&self.editor, self.editor.drawn_wrong() + 1);
        if standing < self.best.0 {
            self.best = (standing, self.editor.list().clone());
        }
        self.allowance += 1 + self.allowance / 100;
        if self.editor.fit.wrong().count() < 256 {
            self.editor.passes(|_| true, UNIT);
        }
    }
}
