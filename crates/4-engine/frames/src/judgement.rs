//! One verdict against the truth.

use endlab_table::{Outcome, Scalar};

/// How a rule's verdict compares with the truth.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Judgement {
    /// The rule fires, or names an outcome, and is right.
    Found,
    /// The rule fires, or names an outcome, and is wrong.
    Wrong,
    /// The rule does not fire, and the outcome is one that it predicts.
    Missed,
    /// The rule does not fire, and should not.
    Rejected,
    /// The rule is NULL: it has no opinion.
    Abstained,
}

impl Judgement {
    /// The judgement's name in a map.
    pub fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Wrong => "wrong",
            Self::Missed => "missed",
            Self::Rejected => "rejected",
            Self::Abstained => "abstained",
        }
    }

    /// `predicts` is empty for a rule that names outcomes.
    pub fn of(verdict: &Scalar, outcome: Outcome, predicts: &[Outcome]) -> Self {
        let is_predicted = predicts.contains(&outcome);

        match verdict {
            Scalar::Null => Self::Abstained,
            Scalar::Bool(true) if is_predicted => Self::Found,
            Scalar::Bool(false) if is_predicted => Self::Missed,
            Scalar::Bool(false) => Self::Rejected,
            _ if verdict.as_outcome() == Some(outcome) => Self::Found,
            _ => Self::Wrong,
        }
    }
}
