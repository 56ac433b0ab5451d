//! The changes that a search makes to its list.

use fastrand::Rng;

use crate::fit::{Fit, Side, Slot, Stakes, total};
use crate::goal::Goal;
use crate::list::{Class, Condition, List, MAX_CONDITIONS, RULE_SIZE, Rule};
use crate::positions::Positions;
use crate::random::{one_of, pick};
use crate::separate::{Prices, Separator};
use crate::term::Checked;

/// One line of search.
#[derive(Clone)]
pub struct Editor<'a> {
    pub goal: &'a Goal,
    pub positions: &'a Positions<'a>,
    pub terms: &'a [Checked],
    pub fit: Fit,
    pub prices: Prices,
    pub random: Rng,
    /// Counted, never timed, so that a search ends in the same place on any machine. A unit is about a nanosecond.
    pub work: u64,
}

/// A part of a list that can be taken out.
#[derive(Clone, Copy)]
pub enum Part {
    Rule(usize),
    Condition(Slot),
}

impl Editor<'_> {
    pub fn list(&self) -> &List {
        self.fit.list()
    }

    pub fn edit<R>(&mut self, change: impl FnOnce(&mut List) -> R) -> R {
        self.work += self.fit.pass_work();
        self.fit.edit(change)
    }

    pub fn condition(&self, slot: Slot) -> Option<Condition> {
        self.list().rules[slot.rule]
            .conditions
            .get(slot.index)
            .copied()
    }

    fn separate(
        &mut self,
        stakes: &Stakes,
        pivot: Option<(usize, bool)>,
        current: Option<Condition>,
    ) -> Option<(Condition, i64)> {
        let Self {
            fit,
            terms,
            prices,
            random,
            work,
            ..
        } = self;
        Separator {
            sample: &fit.sample,
            terms,
            prices: *prices,
            random,
            work,
        }
        .best(stakes, pivot, current.map(|current| current.form))
    }

    /// A condition for a slot, and what it gains there, prices included.
    pub fn propose(
        &mut self,
        slot: Slot,
        pivot: Option<(usize, bool)>,
    ) -> Option<(Condition, i64)> {
        let (stakes, current) = (self.fit.stakes(slot), self.condition(slot));
        self.work += 10 * self.fit.sample.all.0.len() as u64;
        if current.is_none() && stakes.want_false.wrong.is_empty() {
            return None;
        }
        let (condition, gain) = self
            .separate(&stakes, pivot, current)
            .filter(|&(condition, _)| Some(condition) != current)?;
        Some((
            condition,
            gain + current.map_or(0, |current| self.prices.of(current.form, self.terms)),
        ))
    }

    pub fn put(&mut self, slot: Slot, condition: Condition) {
        self.edit(|list| {
            let conditions = &mut list.rules[slot.rule].conditions;
            conditions.splice(
                slot.index..conditions.len().min(slot.index + 1),
                [condition],
            );
        });
    }

    /// A rule's slots, with one for a new condition if it has room.
    pub fn slots(&self, rule: usize) -> Vec<Slot> {
        (0..MAX_CONDITIONS.min(self.list().rules[rule].conditions.len() + 1))
            .map(|index| Slot { rule, index })
            .collect()
    }

    /// Changes a slot's condition, if that pays or costs nothing, and gives the gain.
    pub fn improve(&mut self, slot: Slot) -> i64 {
        let Some((condition, gain @ 0..)) = self.propose(slot, None) else {
            return 0;
        };
        self.put(slot, condition);
        gain
    }

    pub fn remove(&mut self, part: Part) {
        self.edit(|list| match part {
            Part::Rule(rule) => _ = list.rules.remove(rule),
            Part::Condition(slot) => _ = list.rules[slot.rule].conditions.remove(slot.index),
        });
    }

    /// Each part, the weight that would be lost without it, and its size. A rule's only condition is no part.
    pub fn parts(&mut self) -> Vec<(Part, i64, usize)> {
        self.work += 4 * self.fit.pass_work() + 8 * self.fit.sample.rows.len() as u64;
        let mut parts = Vec::new();
        for (rule, own) in self.list().rules.iter().enumerate() {
            parts.push((
                Part::Rule(rule),
                self.fit.rule_worth(rule),
                own.size(self.terms),
            ));
            for (index, condition) in own
                .conditions
                .iter()
                .enumerate()
                .filter(|_| own.conditions.len() > 1)
            {
                let slot = Slot { rule, index };
                parts.push((
                    Part::Condition(slot),
                    self.fit.condition_worth(slot),
                    condition.form.conditions(self.terms),
                ));
            }
        }
        parts
    }

    /// Takes out whatever does not earn its price.
    pub fn prune(&mut self) {
        let price = self.prices.condition;
        let margin = |&(_, worth, size): &(Part, i64, usize)| worth - price * size as i64;
        while let Some((part, ..)) = self
            .parts()
            .into_iter()
            .min_by_key(margin)
            .filter(|part| margin(part) <= 0)
        {
            self.remove(part);
        }
    }

    /// One of the best places for a rule that is not in the list, and what it gains there.
    pub fn best_place(&mut self, rule: &Rule) -> (usize, i64) {
        self.work += 2 * self.fit.pass_work() + 2 * self.fit.sample.rows.len() as u64;
        let gains = self.fit.gains_by_place(rule);
        let best = gains.iter().copied().max().unwrap_or(0);
        let places: Vec<_> = (0..gains.len())
            .filter(|&place| gains[place] == best)
            .collect();
        (one_of(&mut self.random, &places).unwrap_or(0), best)
    }

    /// Moves a rule to where it does most good.
    pub fn relocate(&mut self, rule: usize) {
        let rule = self.edit(|list| list.rules.remove(rule));
        let (place, _) = self.best_place(&rule);
        self.edit(|list| list.rules.insert(place, rule));
    }

    /// A new rule that puts a wrong row right, its best place, and what it gains there, prices included.
    pub fn sprout(&mut self, seed: usize) -> Option<(Rule, usize, i64)> {
        let class: Class = Some(self.fit.sample.rows[seed].class)
            .filter(|&class| self.goal.allows_rule_for(class))?;
        let decider = self.fit.decider(seed);
        let place = if self.random.u8(..4) == 0 {
            pick(&mut self.random, decider + 1)
        } else {
            decider
        };
        let [mut helped, mut harmed] =
            self.fit
                .helped_and_harmed(self.fit.reaching(place), class, place);
        let (mut conditions, mut best, mut cost) =
            (Vec::new(), None, self.prices.condition * RULE_SIZE as i64);
        let greed = self.random.i64(1..=6);
        while conditions.len() < MAX_CONDITIONS && !harmed.is_empty() {
            // By true weights the best first condition would be one that never holds, so the two sides are levelled.
            let (mut right, wrong) = (self.fit.weighted(&helped), self.fit.weighted(&harmed));
            let scale = (total(&wrong) * greed / 3 / total(&right).max(1)).max(1);
            right.iter_mut().for_each(|(_, weight)| *weight *= scale);
            let stakes = Stakes {
                want_true: Side {
                    right,
                    wrong: Vec::new(),
                },
                want_false: Side {
                    right: Vec::new(),
                    wrong,
                },
            };
            let Some((condition, _)) = self.separate(
                &stakes,
                Some((seed, true)).filter(|_| helped.has(seed)),
                None,
            ) else {
                break;
            };
            let truths = condition.truths(&self.fit.sample.columns);
            (helped, harmed) = (helped.and(&truths), harmed.and(&truths));
            conditions.push(condition);
            cost += self.prices.of(condition.form, self.terms);
            best = best.max(Some((
                self.fit.weigh(&helped) - self.fit.weigh(&harmed) - cost,
                -cost,
                conditions.len(),
            )));
        }
        let (_, saved, length) = best?;
        let rule = Rule {
            conditions: conditions[..length].to_vec(),
            class,
        };
        let (place, gain) = self.best_place(&rule);
        Some((rule, place, gain + saved))
    }

    /// Checks the list on every row of the classes that matter, and adds counterexamples to the sample.
    pub fn passes(&mut self, matters: impl Fn(Class) -> bool + Sync, weight: i64) -> bool {
        let found = self
            .positions
            .check(self.fit.list(), matters, &mut self.random);
        self.work += found.work;
        let passes = found.rows.is_empty();
        if !passes {
            self.work += 8 * self.fit.pass_work() + 10 * self.fit.sample.rows.len() as u64;
            self.fit.add_rows(found.rows, weight);
        }
        passes
    }

    /// The weight of the wrong rows among those drawn at random, as it was at the start.
    pub fn drawn_wrong(&self) -> i64 {
        self.fit
            .wrong()
            .and(&crate::bits::Bits::full(self.fit.sample.drawn))
            .count() as i64
            * crate::fit::UNIT
    }
}
