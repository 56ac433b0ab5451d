//! One rule of a card while it is searched for, and what its verdicts are worth.

use super::effort::{Definitions, Effort};
use super::kinds::{Ideas, Kind, Value};
use crate::goal::Goal;
use crate::list::class::Class;
use crate::list::condition::{Condition, Test};
use crate::list::form::{Form, SignedTerm};
use crate::list::rules::Rule;

pub const IDEAS_PER_RULE: usize = 3;

/// What a verdict on a row is worth.
#[derive(Clone, Copy)]
pub struct Stakes {
    /// What it costs to fire wrongly, for a recogniser.
    penalty: Option<Value>,
}

impl Stakes {
    pub fn new(goal: &Goal, penalty: Value) -> Self {
        let penalty = goal.is_recogniser().then_some(penalty);
        Self { penalty }
    }

    /// One wrong firing outweighs nearly any gain among rows of this weight. It is capped, so that no
    /// sum overflows.
    pub fn strict(goal: &Goal, rows: Value) -> Self {
        Self::new(goal, rows.min(Value::MAX / 4 / rows))
    }

    pub fn value(self, kind: &Kind, verdict: Class) -> Value {
        let right = kind.rows[verdict.index()];
        match self.penalty {
            None => right,
            Some(_) if verdict == Class::SILENT => 0,
            Some(penalty) => right - penalty * kind.rows[Class::SILENT.index()],
        }
    }
}

/// An idea, or its opposite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Literal {
    pub idea: usize,
    pub holds: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DraftRule {
    /// The ideas that the rule names, and those of them that must hold.
    pub named: Ideas,
    holding: Ideas,
    pub class: Class,
}

impl DraftRule {
    /// A rule that names no idea yet.
    pub fn giving(class: Class) -> Self {
        Self {
            named: 0,
            holding: 0,
            class,
        }
    }

    pub fn matches(&self, kind: &Kind) -> bool {
        kind.ideas & self.named == self.holding
    }

    pub fn literals(self) -> impl Iterator<Item = Literal> {
        let rests = std::iter::successors(Some(self.named), |it| Some(it & it.wrapping_sub(1)));
        let ideas = rests
            .take_while(|&it| it != 0)
            .map(|it| it.trailing_zeros() as usize);
        ideas.map(move |idea| Literal {
            idea,
            holds: self.holding >> idea & 1 == 1,
        })
    }

    pub fn with(mut self, Literal { idea, holds }: Literal) -> Self {
        self.named |= 1 << idea;
        self.holding |= Ideas::from(holds) << idea;
        self
    }

    pub fn without(mut self, Literal { idea, .. }: Literal) -> Self {
        self.named &= !(1 << idea);
        self.holding &= self.named;
        self
    }

    pub fn definitions(self, effort: &Effort) -> Definitions {
        let each = self
            .literals()
            .map(|it| effort.definitions_of(it.idea, it.holds));
        each.fold(0, |all, more| all | more)
    }

    /// What the rule adds to the price of a card that has some definitions already.
    pub fn price(self, effort: &Effort, known: Definitions) -> Value {
        let of_ideas: Value = self.literals().map(|it| effort.of_idea(it.idea)).sum();
        of_ideas + effort.of_definitions(known | self.definitions(effort))
            - effort.of_definitions(known)
    }

    pub fn into_rule(self) -> Rule {
        let condition = |Literal { idea, holds }| Condition {
            form: Form([SignedTerm::plus(idea), SignedTerm::ZERO, SignedTerm::ZERO]),
            test: Test::Equal,
            bound: holds.into(),
        };
        Rule {
            conditions: self.literals().map(condition).collect(),
            class: self.class,
        }
    }
}
