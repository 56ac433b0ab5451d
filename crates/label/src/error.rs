//! Why some files cannot be labelled.

use endlab_chess::MAX_MEN;
use endlab_table::Cause;

/// A request that is refused.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum LabelError {
    #[error("there is no column `{name}`")]
    #[diagnostic(help("{near}"))]
    NoSuchColumn { name: String, near: String },

    #[error("the tables have from 2 to {MAX_MEN} men, not {men}")]
    UnfitMaxMen { men: usize },
}

impl Cause for LabelError {}
