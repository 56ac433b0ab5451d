//! One verdict against the truth.

use endlab_table::{Outcome, Scalar};

/// How a rule's verdict compares with the truth.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Judgement {
    /// It fires, or names an outcome, and is right.
    Found,
    /// It fires, or names an outcome, and is wrong.
    Wrong,
    /// It does not fire, and the outcome is one that it predicts.
    Missed,
    /// It does not fire, and should not.
    Rejected,
    /// It is NULL.
    Abstained,
}

impl Judgement {
    /// Its name in a map.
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
