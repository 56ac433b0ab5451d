//! A list on a sample: which rows it gets right, and what hangs on each of its parts.

use rustc_hash::FxHashMap;

use crate::bits::Bits;
use crate::list::{Class, Condition, List, Rule};
use crate::sample::{Row, Sample};

/// The weight that a row starts with.
pub const UNIT: i64 = 64;
const MAX_WEIGHT: i64 = 1 << 36;

/// A row of the sample, and its weight.
pub type Weighted = (usize, i64);

/// The rows that a condition matters to, by whether they want it true, and then by whether they have their way.
#[derive(Default)]
pub struct Stakes {
    pub want_true: Side,
    pub want_false: Side,
}

#[derive(Default)]
pub struct Side {
    pub right: Vec<Weighted>,
    pub wrong: Vec<Weighted>,
}

pub fn total(rows: &[Weighted]) -> i64 {
    rows.iter().map(|&(_, weight)| weight).sum()
}

/// A condition's place: its rule, and its index there. The index past the last is the place for a new one.
#[derive(Clone, Copy)]
pub struct Slot {
    pub rule: usize,
    pub index: usize,
}

#[derive(Clone)]
pub struct Fit {
    pub sample: Sample,
    pub weights: Vec<i64>,
    list: List,
    truths: FxHashMap<Condition, Bits>,
    /// For each rule, where its conditions all hold.
    fires: Vec<Bits>,
    /// For each rule and for the end, the rows that no earlier rule decides.
    reach: Vec<Bits>,
    /// For each rule and for the end, the rows that the list would get right if it began there.
    right: Vec<Bits>,
}

impl Fit {
    pub fn new(sample: Sample, otherwise: Class) -> Self {
        let (list, (truths, fires, reach, right)) = (
            List {
                rules: Vec::new(),
                otherwise,
            },
            Default::default(),
        );
        let mut fit = Self {
            weights: vec![UNIT; sample.rows.len()],
            sample,
            list,
            truths,
            fires,
            reach,
            right,
        };
        fit.edit(|_| ());
        fit
    }

    pub fn list(&self) -> &List {
        &self.list
    }

    pub fn add_rows(&mut self, rows: Vec<Row>, weight: i64) {
        self.sample.add(rows);
        self.weights.resize(self.sample.rows.len(), weight);
        self.truths.clear();
        self.edit(|_| ());
    }

    pub fn edit<R>(&mut self, change: impl FnOnce(&mut List) -> R) -> R {
        let result = change(&mut self.list);
        if self.truths.len() > 64 + 2 * self.list.conditions().count() {
            let used: rustc_hash::FxHashSet<_> = self.list.conditions().collect();
            self.truths.retain(|condition, _| used.contains(condition));
        }
        for &condition in self.list.conditions() {
            self.truths
                .entry(condition)
                .or_insert_with(|| condition.truths(&self.sample.columns));
        }
        self.fires = self
            .list
            .rules
            .iter()
            .map(|rule| self.meeting(&self.sample.all, rule, usize::MAX))
            .collect();
        self.reach = vec![self.sample.all.clone()];
        for (rule, fires) in self.fires.iter().enumerate() {
            self.reach.push(self.reach[rule].without(fires));
        }
        self.right = vec![self.of_class(self.list.otherwise).clone()];
        for (later, (rule, fires)) in self.list.rules.iter().zip(&self.fires).rev().enumerate() {
            self.right
                .push(fires.select(self.of_class(rule.class), &self.right[later]));
        }
        self.right.reverse();
        result
    }

    pub fn of_class(&self, class: Class) -> &Bits {
        &self.sample.of_class[usize::from(class)]
    }

    pub fn wrong(&self) -> Bits {
        self.sample.all.without(&self.right[0])
    }

    /// The rule that decides a row; past the last if none does.
    pub fn decider(&self, row: usize) -> usize {
        self.fires
            .iter()
            .position(|fires| fires.has(row))
            .unwrap_or(self.fires.len())
    }

    pub fn reaching(&self, rule: usize) -> &Bits {
        &self.reach[rule]
    }

    pub fn holds(&self, condition: &Condition, row: usize) -> bool {
        self.truths[condition].has(row)
    }

    /// Those of some rows that meet a rule's conditions, one of them aside.
    fn meeting(&self, rows: &Bits, rule: &Rule, aside: usize) -> Bits {
        let mut rows = rows.clone();
        let others = rule
            .conditions
            .iter()
            .enumerate()
            .filter(|&(index, _)| index != aside);
        others.for_each(|(_, condition)| rows.keep(&self.truths[condition]));
        rows
    }

    pub fn weigh(&self, rows: &Bits) -> i64 {
        let mut sum = 0;
        rows.each(|row| sum += self.weights[row]);
        sum
    }

    pub fn weighted(&self, rows: &Bits) -> Vec<Weighted> {
        let mut weighted = Vec::with_capacity(rows.count());
        rows.each(|row| weighted.push((row, self.weights[row])));
        weighted
    }

    pub fn reweigh(&mut self, rows: &Bits, new: impl Fn(i64) -> i64) {
        rows.each(|row| self.weights[row] = new(self.weights[row]).min(MAX_WEIGHT));
    }

    /// Of some rows, those that need a rule of this class ahead of the rule at `place`, and those that it would harm.
    pub fn helped_and_harmed(&self, rows: &Bits, class: Class, place: usize) -> [Bits; 2] {
        let (of_class, right) = (self.of_class(class), &self.right[place]);
        [
            rows.and(of_class).without(right),
            rows.without(of_class).and(right),
        ]
    }

    /// What is gained by a rule of this class that takes some rows ahead of the rule at `place`.
    pub fn gain(&self, rows: &Bits, class: Class, place: usize) -> i64 {
        let [helped, harmed] = self.helped_and_harmed(rows, class, place);
        self.weigh(&helped) - self.weigh(&harmed)
    }

    pub fn stakes(&self, Slot { rule: place, index }: Slot) -> Stakes {
        let (rule, fires) = (&self.list.rules[place], &self.fires[place]);
        let [helped, harmed] = self.helped_and_harmed(
            &self.meeting(&self.reach[place], rule, index),
            rule.class,
            place + 1,
        );
        let side = |right: Bits, wrong: Bits| Side {
            right: self.weighted(&right),
            wrong: self.weighted(&wrong),
        };
        Stakes {
            want_true: side(helped.and(fires), helped.without(fires)),
            want_false: side(harmed.without(fires), harmed.and(fires)),
        }
    }

    /// What would be lost without a rule.
    pub fn rule_worth(&self, place: usize) -> i64 {
        self.gain(
            &self.reach[place].and(&self.fires[place]),
            self.list.rules[place].class,
            place + 1,
        )
    }

    /// What would be lost without a condition.
    pub fn condition_worth(&self, Slot { rule: place, index }: Slot) -> i64 {
        let rule = &self.list.rules[place];
        -self.gain(
            &self.meeting(&self.reach[place + 1], rule, index),
            rule.class,
            place + 1,
        )
    }

    /// What a rule that is not in the list would gain at each place.
    pub fn gains_by_place(&self, rule: &Rule) -> Vec<i64> {
        let truths = rule
            .conditions
            .iter()
            .map(|condition| condition.truths(&self.sample.columns));
        let [helped, harmed] = self.helped_and_harmed(
            &truths.fold(self.sample.all.clone(), |all, more| all.and(&more)),
            rule.class,
            0,
        );
        let mut gains = vec![0; self.reach.len() + 1];
        for (place, reach) in self.reach.iter().enumerate().rev() {
            let decided = self
                .fires
                .get(place)
                .map_or(reach.clone(), |fires| reach.and(fires));
            gains[place] = gains[place + 1] + self.weigh(&helped.and(&decided))
                - self.weigh(&harmed.and(&decided));
        }
        gains.truncate(self.reach.len());
        gains
    }

    /// The work of one pass over the list's sets, in about nanoseconds.
    pub fn pass_work(&self) -> u64 {
        (self.sample.all.0.len() + 60) as u64
            * (2 + self.list.rules.len() + self.list.conditions().count()) as u64
    }
}
