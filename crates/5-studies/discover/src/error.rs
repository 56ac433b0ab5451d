//! Why a search can give no list.

use endlab_table::{Cause, Fault};

/// Why a search can give no list.
#[derive(Debug, PartialEq, Eq, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum SearchError {
    #[error("a search needs the same men in every row")]
    MenDiffer,

    #[error("this rule is never right, so no exception can mend it")]
    RuleNeverRight,

    #[error("the card's ideas sort the rows into more than the limit of {limit} kinds of position")]
    #[diagnostic(help("narrow the rows, or offer fewer features"))]
    TooManyKinds { limit: usize },

    #[error("endlab has no named ideas for this game")]
    #[diagnostic(help("define your own, as features that are true or false"))]
    NoIdeas,

    #[error("a strategy is searched for only in a game of two kings: chess, or the king race")]
    NoKings,

    #[error("rules are found for positions, not for moves")]
    SearchOnMoves,

    #[error("a rule to repair needs the outcomes that it predicts")]
    RepairPredictsNothing,

    #[error("this rule cannot be repaired: {objection}")]
    CannotRepair { objection: String },

    #[error("this rule fires in none of the rows")]
    RepairNeverFires,

    /// The search found no list that never fires wrongly. More rules or a larger budget may find
    /// one.
    #[error("no sound repair was found: each list that was tried fires wrongly in some row")]
    NoSoundRepair,
}

impl Cause for SearchError {
    fn fault(&self) -> Fault {
        match self {
            Self::NoSoundRepair => Fault::Failure,
            _ => Fault::BadInput,
        }
    }
}
