//! Why a name stands for no table.

use endlab_table::Cause;

/// A name that is refused.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum CatalogError {
    #[error("a table's name is at most {limit} bytes")]
    TableNameTooLong { limit: usize },

    #[error("there is no table `{name}`")]
    #[diagnostic(help(
        "tables are named like KPvK, king-race:9x10 or shared-king:files=3,gap=3,spare=2"
    ))]
    NoSuchTable { name: String },

    #[error("this is more than the limit of {limit} tables")]
    TooManyTables { limit: usize },

    #[error("this range cannot be read")]
    #[diagnostic(help("write it as {{4..16}}"))]
    UnreadableRange,
}

impl Cause for CatalogError {}
