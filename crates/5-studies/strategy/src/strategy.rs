//! A way of playing, as the user wrote it.

use endlab_query::Feature;
use endlab_table::{OUTCOME, Outcome, Side, Text};
use serde::{Deserialize, Serialize};

/// Steps in order. In a position, the first that some legal move fits decides.
#[derive(Clone, Default)]
pub struct Strategy {
    /// The steps.
    pub steps: Vec<Step>,
    /// The side that plays by the steps.
    pub side: Side,
    /// What the steps are to achieve.
    pub goal: Goal,
    /// A condition on the positions to start from, besides the selection's own.
    pub filter: Option<Text>,
    /// Features that only this strategy uses. One replaces a selection's feature of the same name.
    pub features: Vec<Feature>,
}

/// One kind of move to look for.
#[derive(Clone)]
pub struct Step {
    /// What people call the step.
    pub name: Text,
    /// A condition on a row of moves.
    pub sql: Text,
    /// An expression that narrows the moves that fit: only those with its least value are left.
    pub prefer: Option<Text>,
}

/// What a strategy is for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// To win, so play must end.
    #[default]
    Win,
    /// Not to lose, so play may go on for ever.
    Hold,
}

impl Strategy {
    /// The outcomes in which the goal is within reach.
    pub(crate) fn outcomes(&self) -> Vec<Outcome> {
        let win = self.side.win();
        match self.goal {
            Goal::Win => vec![win],
            Goal::Hold => vec![win, Outcome::Draw],
        }
    }

    /// The SQL for a position in which the goal is within reach.
    pub(crate) fn is_in_reach(&self) -> String {
        let names = self
            .outcomes()
            .into_iter()
            .map(|outcome| format!("'{outcome}'"));
        format!("{OUTCOME} IN ({})", Vec::from_iter(names).join(", "))
    }

    /// The task in words, such as "White to win".
    pub fn task(&self) -> &'static str {
        match (self.side, self.goal) {
            (Side::White, Goal::Win) => "White to win",
            (Side::White, Goal::Hold) => "White to hold",
            (Side::Black, Goal::Win) => "Black to win",
            (Side::Black, Goal::Hold) => "Black to hold",
        }
    }
}
