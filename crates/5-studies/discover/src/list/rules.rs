//! Rules, and ordered lists of them.

use std::collections::BTreeSet;

use crate::list::class::Class;
use crate::list::condition::{Condition, TermColumn};
use crate::list::term::{Obscurity, TermId, Terms};
use crate::row_set::RowSet;

/// The most conditions in one rule.
pub const MAX_CONDITIONS: usize = 6;
/// A rule adds to a list's size as much as this many conditions, besides its own.
pub const RULE_SIZE: usize = 2;

/// A rule's place in its list. The place past the last rule is that of the "otherwise".
pub type RuleIndex = usize;

/// A condition's place in a list. The index past a rule's last is the slot for a new condition.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Slot {
    pub rule: RuleIndex,
    pub index: usize,
}

/// Something that can be taken out of a list.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Part {
    Rule(RuleIndex),
    Condition(Slot),
}

/// Gives a class to the rows where its conditions all hold, in which it is said to *match*.
#[derive(Clone, PartialEq, Debug)]
pub struct Rule {
    pub conditions: Vec<Condition>,
    pub class: Class,
}

impl Rule {
    /// The members of `rows` that the rule matches.
    pub fn matches_among(&self, rows: &RowSet, columns: &[TermColumn]) -> RowSet {
        let mut rows = rows.clone();
        for condition in &self.conditions {
            rows.keep(&condition.holds_in(columns));
        }
        rows
    }

    /// How many conditions the rule has, counting those within its features.
    pub fn condition_count(&self, terms: &Terms) -> usize {
        let conditions = self.conditions.iter();
        conditions.map(|condition| condition.form.size(terms)).sum()
    }

    pub fn size(&self, terms: &Terms) -> usize {
        RULE_SIZE + self.condition_count(terms)
    }
}

/// The first rule that matches a row decides it.
#[derive(Clone, PartialEq, Debug)]
pub struct List {
    pub rules: Vec<Rule>,
    /// The class of the rows that no rule matches.
    pub otherwise: Class,
}

impl List {
    /// The list that gives every row one class.
    pub fn always(class: Class) -> Self {
        Self {
            rules: Vec::new(),
            otherwise: class,
        }
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.rules.iter().flat_map(|rule| &rule.conditions)
    }

    /// The terms that the list uses.
    pub fn terms(&self) -> BTreeSet<TermId> {
        self.conditions()
            .flat_map(|condition| condition.form.terms())
            .map(|signed| signed.term())
            .collect()
    }

    pub fn size(&self, terms: &Terms) -> usize {
        self.rules.iter().map(|rule| rule.size(terms)).sum()
    }

    pub fn obscurity(&self, terms: &Terms) -> Obscurity {
        self.conditions()
            .map(|condition| condition.form.obscurity(terms))
            .sum()
    }

    /// A rule's slots, with one for a new condition if it has room.
    pub fn slots(&self, rule: RuleIndex) -> Vec<Slot> {
        let count = MAX_CONDITIONS.min(self.rules[rule].conditions.len() + 1);
        (0..count).map(|index| Slot { rule, index }).collect()
    }

    /// The condition in a slot, unless it is the slot for a new one.
    pub fn condition(&self, slot: Slot) -> Option<Condition> {
        self.rules[slot.rule].conditions.get(slot.index).copied()
    }

    pub fn put(&mut self, slot: Slot, condition: Condition) {
        let conditions = &mut self.rules[slot.rule].conditions;
        match conditions.get_mut(slot.index) {
            Some(present) => *present = condition,
            None => conditions.push(condition),
        }
    }

    pub fn remove(&mut self, part: Part) {
        match part {
            Part::Rule(rule) => _ = self.rules.remove(rule),
            Part::Condition(slot) => _ = self.rules[slot.rule].conditions.remove(slot.index),
        }
    }
}
