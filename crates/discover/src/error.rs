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

    #[error(
        "the ideas tell more than {limit} kinds of position apart, which is the limit for a card"
    )]
    #[diagnostic(help("narrow the rows, or offer fewer features"))]
    TooManyKinds { limit: usize },

    #[error("endlab has no named ideas for this game")]
    #[diagnostic(help("give it some, as features that are conditions"))]
    NoIdeas,

    /// More rules or a larger budget may find one.
    #[error("no sound repair was found")]
    NoSoundRepair,
}

impl Cause for SearchError {
    fn fault(&self) -> Fault {
        match self {
            Self::MenDiffer | Self::NoIdeas | Self::RuleNeverRight | Self::TooManyKinds { .. } => {
                Fault::BadInput
            }
            Self::NoSoundRepair => Fault::Failure,
        }
    }
}
