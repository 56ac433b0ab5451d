//! What a search is asked for.

use endlab_rules::Expression;
use endlab_rules::decision_list::Verdict;
use endlab_table::Outcome;

use crate::list::class::Class;

/// The most rules in a list.
pub const MAX_RULES: usize = 200;
/// The most exceptions of a repair, unless the goal says.
const DEFAULT_EXCEPTIONS: usize = 6;
/// The most rules of any other recogniser, unless the goal says.
const DEFAULT_RECOGNISER_RULES: usize = 64;
/// The most rules of a card, unless the goal says.
const DEFAULT_CARD_RULES: usize = 4;

/// What to search for.
///
/// | `predicts` | `max_rules` | `repairs` | The list |
/// |---|---|---|---|
/// | empty | none | none | The smallest that names every row's outcome with no error |
/// | empty | some | none | The most accurate of so many rules |
/// | some | any | none | A recogniser: it never fires wrongly, and fires as often as it can |
/// | some | any | some | Exceptions that stop a rule from firing wrongly |
#[derive(Clone, Default)]
pub struct Goal {
    /// The outcomes of a recogniser, which is never wrong and may stay silent. Empty for a list
    /// that names every row's outcome.
    pub predicts: Vec<Outcome>,
    /// The most rules. With neither this nor `predicts`, the list is to be exact.
    pub max_rules: Option<usize>,
    /// The condition to find exceptions to. The rows must be those where it holds.
    pub repairs: Option<Expression>,
    /// Whether the list is to be a card: short rules, in a vocabulary of ideas. A card is not exact.
    pub teaches: bool,
    /// Whether a card's rows weigh more the closer they are to another result. A user's own do not.
    pub weighs_closeness: bool,
}

/// The rows that a list must not get wrong.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum MustBeRight {
    EveryRow,
    /// The rows where a recogniser should stay silent. A list that has them right is *sound*.
    SilentRows,
    NoRow,
}

impl Goal {
    /// Whether the list may stay silent, and must never be wrong.
    pub fn is_recogniser(&self) -> bool {
        !self.predicts.is_empty()
    }

    /// Whether the list is to name the outcome of every row, with no error.
    pub fn is_exact(&self) -> bool {
        !self.is_recogniser() && self.max_rules.is_none() && !self.teaches
    }

    pub fn is_repair(&self) -> bool {
        self.repairs.is_some()
    }

    pub fn most_rules(&self) -> usize {
        match self.max_rules {
            Some(most) => most,
            None if self.teaches => DEFAULT_CARD_RULES,
            None if !self.is_recogniser() => MAX_RULES,
            None if self.is_repair() => DEFAULT_EXCEPTIONS,
            None => DEFAULT_RECOGNISER_RULES,
        }
    }

    pub fn must_be_right(&self) -> MustBeRight {
        if self.is_exact() {
            MustBeRight::EveryRow
        } else if self.is_recogniser() {
            MustBeRight::SilentRows
        } else {
            MustBeRight::NoRow
        }
    }

    /// What the list should call a row with this outcome.
    pub fn class_of(&self, outcome: Outcome) -> Class {
        if !self.is_recogniser() {
            Class::of_outcome(outcome)
        } else if self.predicts.contains(&outcome) {
            Class::FIRES
        } else {
            Class::SILENT
        }
    }

    /// What a class means.
    pub fn verdict(&self, class: Class) -> Verdict {
        if !self.is_recogniser() {
            Verdict::Outcome(Outcome::ALL[class.index()])
        } else if class == Class::FIRES {
            Verdict::Fires
        } else {
            Verdict::Silent
        }
    }

    /// The class of the rows that no rule decides; none if it is to be the sample's commonest.
    pub fn otherwise(&self) -> Option<Class> {
        if !self.is_recogniser() {
            None
        } else if self.is_repair() {
            Some(Class::FIRES)
        } else {
            Some(Class::SILENT)
        }
    }

    /// Whether a rule may give this class. A repair's rules are exceptions, so they can only
    /// silence.
    pub fn allows_rule_for(&self, class: Class) -> bool {
        !self.is_repair() || class == Class::SILENT
    }
}
