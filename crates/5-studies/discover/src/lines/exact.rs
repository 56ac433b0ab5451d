//! The search for the smallest list with no error.
//!
//! The list has an *allowance* of size. That grows until a list is exact, and from then on it is
//! one less than the best list's size. Each step takes a wrong row at random and looks for a change
//! that puts it right. To add a part beyond the allowance, the search must give up the part that is
//! worth least. A step that does not lessen the wrong weight is a *stall*, after which the wrong
//! rows weigh more.

use crate::edit::editor::{AppraisedPart, Editor};
use crate::edit::new_rule::propose_rule;
use crate::goal::MustBeRight;
use crate::lines::standing::KeptList;
use crate::list::rules::{RULE_SIZE, Slot};
use crate::random::{one_of, one_time_in, shuffled};
use crate::row_set::RowIndex;
use crate::rows::weight::{ONE_ROW, Weight};
use crate::separate::prices::Prices;
use crate::separate::separator::ProposedCondition;
use crate::separate::stakes::Pivot;
use crate::work::{self, Work};

/// The allowance limits the size, so that is free. Obscurity only breaks ties.
const PRICES: Prices = Prices {
    size: 0,
    obscurity: 2,
};
/// The allowance starts this far above the size of the first list.
const FIRST_ROOM: usize = 8;
/// The most slots that are tried for one wrong row.
const SLOTS_TRIED: usize = 4;
/// One time in so many, a new rule is tried though there is no room for it.
const NEW_RULE_ODDS: u8 = 6;
/// The stalls after which rows lose a tenth of the weight that they have gained.
const STALLS_TO_FORGET: u64 = 200;
/// The stalls after which the allowance grows, while no list has been exact.
const STALLS_TO_GROW: u64 = 40;
/// With fewer wrong rows than this in the sample, it is worth fetching more.
const FEW_WRONG_ROWS: usize = 256;
/// The work to spend on beating a list is this times the square of its size.
const PATIENCE: Work = 5_000_000;

#[derive(Clone)]
pub struct Exact<'a> {
    pub editor: Editor<'a>,
    /// The best list so far. Its loss is zero only if it is right in every row.
    pub best: KeptList,
    allowance: usize,
    stalls: u64,
    /// The work done when the best list last got smaller.
    work_at_last_success: Work,
}

impl<'a> Exact<'a> {
    pub fn new(mut editor: Editor<'a>) -> Self {
        editor.prices = PRICES;
        let best = unproven(&editor);

        Self {
            allowance: best.standing.size + FIRST_ROOM,
            stalls: 0,
            work_at_last_success: editor.work,
            best,
            editor,
        }
    }

    /// Goes on from a list that is known to be exact.
    pub fn from_exact_list(editor: Editor<'a>) -> Self {
        let mut search = Self::new(editor);
        search.record_success();
        search
    }

    pub fn has_exact_list(&self) -> bool {
        self.best.standing.loss == 0
    }

    /// Searches until the work done reaches `deadline`.
    pub fn run(&mut self, deadline: Work) {
        while self.editor.work < deadline && !self.is_out_of_patience() {
            let wrong_before = self.editor.fit.wrong();
            let Some(row) = one_of(&mut self.editor.random, &wrong_before.to_vec()) else {
                self.check_on_all_rows();
                continue;
            };

            self.mend(row);
            self.trim();

            // Trimming may lose more than the change gained, and without new weights the two would
            // take turns for ever.
            let fit = &self.editor.fit;
            if fit.weigh(&fit.wrong()) >= fit.weigh(&wrong_before) {
                self.stall();
            }
        }
    }

    /// Whether the search has tried for so long to beat a small list that more work would be
    /// wasted.
    fn is_out_of_patience(&self) -> bool {
        let patience = PATIENCE * (self.best.standing.size as Work).pow(2);
        self.has_exact_list() && self.editor.work - self.work_at_last_success >= patience
    }

    /// The list is right in the whole sample, so either it is exact or the sample grows.
    fn check_on_all_rows(&mut self) {
        self.editor.prune();
        if self.editor.check(MustBeRight::EveryRow, ONE_ROW) {
            self.record_success();
        }
    }

    /// Keeps an exact list, and sets out to beat it.
    fn record_success(&mut self) {
        self.best = KeptList::of(&self.editor, 0);
        self.work_at_last_success = self.editor.work;
        self.allowance = self.best.standing.size.saturating_sub(1);
        self.trim();
    }

    /// The size that the allowance has to spare. It is negative if the list is too large.
    fn room(&self) -> i64 {
        self.allowance as i64 - self.editor.list().size(self.editor.terms) as i64
    }

    /// The part of the list that is worth least for its size.
    fn cheapest_part(&mut self) -> Option<AppraisedPart> {
        let parts = self.editor.appraise_parts().into_iter();
        parts.min_by_key(AppraisedPart::worth_per_size)
    }

    /// Cuts the list back to its allowance.
    fn trim(&mut self) {
        while self.room() < 0
            && let Some(cheapest) = self.cheapest_part()
        {
            self.editor.remove(cheapest.part);
        }
    }

    /// Whether a gain is more than would be trimmed to make room for so much growth.
    fn pays(&mut self, gain: Weight, growth: usize) -> bool {
        if gain <= 0 {
            return false;
        }
        let excess = growth as i64 - self.room();
        if excess <= 0 {
            return true;
        }

        let cheapest = self.cheapest_part();
        cheapest.is_some_and(|cheapest| gain > cheapest.worth_per_size() * excess)
    }

    /// Looks for a change that puts a row right and pays: a condition, or else a new rule.
    fn mend(&mut self, row: RowIndex) {
        let culprits = self.culprits(row);
        let culprits = shuffled(&mut self.editor.random, culprits);
        for &(slot, wants) in culprits.iter().take(SLOTS_TRIED) {
            if self.mend_by_condition(slot, Pivot { row, wants }) {
                return;
            }
        }

        let is_time_for_rule = culprits.is_empty()
            || self.room() > RULE_SIZE as i64
            || one_time_in(&mut self.editor.random, NEW_RULE_ODDS);
        if is_time_for_rule
            && self.editor.is_below_rule_limit()
            && let Some(new) = propose_rule(&mut self.editor, row)
            && self.pays(new.gain, new.rule.size(self.editor.terms))
        {
            self.editor.insert(new);
        }
    }

    /// Says whether a condition was found that pays. One that merely costs nothing is taken too,
    /// since it may open the way to one that does.
    fn mend_by_condition(&mut self, slot: Slot, pivot: Pivot) -> bool {
        let proposal = self.editor.propose(slot, Some(pivot));
        let Some(ProposedCondition { condition, gain }) = proposal else {
            return false;
        };

        let terms = self.editor.terms;
        let present = self.editor.list().condition(slot);
        let present_size = present.map_or(0, |present| present.form.size(terms));
        let growth = condition.form.size(terms).saturating_sub(present_size);

        // A gain of less than half a row is only a change of wording.
        let pays = self.pays(gain - ONE_ROW / 2, growth);
        let is_free = gain >= 0 && growth == 0;
        if pays || is_free {
            self.editor.put(slot, condition);
        }
        pays
    }

    /// The slots where one change would put a wrong row right, each with what the row needs its
    /// condition to be.
    fn culprits(&self, row: RowIndex) -> Vec<(Slot, bool)> {
        let fit = &self.editor.fit;
        let list = fit.list();
        let class = fit.sample.rows[row].class;
        let decider = fit.decider(row);
        let mut culprits = Vec::new();

        // An earlier rule of the row's class could let it in, if it fails just one condition.
        for (place, rule) in list.rules[..decider].iter().enumerate() {
            if rule.class != class {
                continue;
            }
            let fails = |&index: &usize| !fit.holds(&rule.conditions[index], row);
            let mut failing = (0..rule.conditions.len()).filter(fails);
            if let Some(index) = failing.next()
                && failing.next().is_none()
            {
                culprits.push((Slot { rule: place, index }, true));
            }
        }

        // The rule that misjudges it could keep it out, if the rest would then get it right.
        if decider < list.rules.len() && fit.is_right_from(decider + 1, row) {
            culprits.extend(list.slots(decider).into_iter().map(|slot| (slot, false)));
        }
        culprits
    }

    fn stall(&mut self) {
        self.stalls += 1;
        self.editor.work += work::STALL;

        let fit = &mut self.editor.fit;
        fit.reweigh(&fit.wrong(), |weight| weight + ONE_ROW);
        if self.stalls.is_multiple_of(STALLS_TO_FORGET) {
            fit.reweigh_all(|weight| ONE_ROW + (weight - ONE_ROW) * 9 / 10);
        }

        self.step_sideways();
        if !self.has_exact_list() && self.stalls.is_multiple_of(STALLS_TO_GROW) {
            self.raise_allowance();
        }
    }

    /// A change that costs nothing may open the way to one that pays.
    fn step_sideways(&mut self) {
        let Some(rule) = self.editor.any_rule() else {
            return;
        };

        if self.stalls.is_multiple_of(2) {
            self.editor.relocate(rule);
        } else {
            let slot = self.editor.any_condition(rule);
            self.editor.improve(slot);
        }
    }

    fn raise_allowance(&mut self) {
        // Until one is exact, lines of search are compared by their most accurate list.
        let present = unproven(&self.editor);
        if present.standing < self.best.standing {
            self.best = present;
        }
        self.allowance += 1 + self.allowance / 100;

        // A list that has nearly learnt its sample needs harder rows as well as more room.
        if self.editor.fit.wrong().count() < FEW_WRONG_ROWS {
            self.editor.check(MustBeRight::EveryRow, ONE_ROW);
        }
    }
}

/// A list that has not passed a check, and so has some loss even if its sample shows none.
fn unproven(editor: &Editor) -> KeptList {
    KeptList::of(editor, editor.fit.error() + 1)
}
