//! The questions that a search answers.

use endlab_rules::Expression;
use endlab_table::Outcome;

use crate::list::Class;

/// The most rules in a list.
pub const MAX_RULES: usize = 200;
/// The most exceptions of a repair, and rules of a recogniser, unless the goal says.
const USUAL_EXCEPTIONS: usize = 6;
const USUAL_RULES: usize = 64;

pub const CLASSES: usize = Outcome::ALL.len();
/// The two classes of a recogniser.
pub const SILENT: Class = 0;
pub const FIRES: Class = 1;

/// What to search for.
#[derive(Clone, Default)]
pub struct Goal {
    /// The outcomes of a recogniser, which is never wrong and may stay silent. Empty for a list that names every
    /// row's outcome.
    pub predicts: Vec<Outcome>,
    /// The most rules. With neither this nor `predicts`, the list is to be exact.
    pub max_rules: Option<usize>,
    /// The condition to find exceptions to. The rows must be those where it holds.
    pub repairs: Option<Expression>,
}

impl Goal {
    /// Whether the list may stay silent, and must never be wrong.
    pub fn is_recogniser(&self) -> bool {
        !self.predicts.is_empty()
    }

    /// Whether the list is to name the outcome of every row, with no error.
    pub fn is_exact(&self) -> bool {
        !self.is_recogniser() && self.max_rules.is_none()
    }

    pub(crate) fn most_rules(&self) -> usize {
        let usual = if self.repairs.is_some() {
            USUAL_EXCEPTIONS
        } else {
            USUAL_RULES
        };
        self.max_rules.unwrap_or(if self.is_recogniser() {
            usual
        } else {
            MAX_RULES
        })
    }

    pub(crate) fn class_of(&self, outcome: Outcome) -> Class {
        if self.is_recogniser() {
            self.predicts.contains(&outcome).into()
        } else {
            outcome as Class
        }
    }

    /// Whether no row of a class may be wrong.
    pub(crate) fn is_strict_about(&self, class: Class) -> bool {
        self.is_exact() || self.is_recogniser() && class == SILENT
    }

    /// The class of the rows that no rule decides, unless the search may choose it.
    pub(crate) fn otherwise(&self) -> Option<Class> {
        self.is_recogniser().then_some(if self.repairs.is_some() {
            FIRES
        } else {
            SILENT
        })
    }

    pub(crate) fn allows_rule_for(&self, class: Class) -> bool {
        self.repairs.is_none() || class == SILENT
    }
}
