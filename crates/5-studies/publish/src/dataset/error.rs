//! Why some rows cannot be written as a dataset.

use std::path::PathBuf;

use endlab_table::{Cause, Fault, with_commas};

/// A dataset that is refused, or cannot be finished.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum DatasetError {
    #[error("there is no column or feature `{name}`")]
    #[diagnostic(help("{near}"))]
    NoSuchPartitionKey { name: String, near: String },

    #[error("`{name}` cannot be a partition key")]
    #[diagnostic(help(
        "use each key once, and make it a whole number or one of a few texts: \
         CASE WHEN … THEN 'white' ELSE 'black' END"
    ))]
    UnfitPartitionKey { name: String },

    #[error("every column is a partition key, which leaves none for the files")]
    OnlyPartitionKeys,

    #[error("write I/N, such as 2/8, with I from 1 to N, and N at most {limit}")]
    UnreadablePart { limit: usize },

    #[error("these parts of {dataset} are missing or unfinished: {}", parts.join(", "))]
    PartsMissing { dataset: String, parts: Vec<String> },

    #[error(
        "{dataset} needs about {} MB, and {} has {} MB free",
        in_millions(*needed),
        folder.display(),
        in_millions(*free)
    )]
    NoRoom {
        dataset: String,
        folder: PathBuf,
        needed: u64,
        free: u64,
    },
}

impl Cause for DatasetError {
    fn fault(&self) -> Fault {
        match self {
            Self::PartsMissing { .. } | Self::NoRoom { .. } => Fault::Failure,
            _ => Fault::BadInput,
        }
    }
}

/// Bytes as megabytes, or rows as millions, rounded up.
pub fn in_millions(count: u64) -> String {
    with_commas(count.div_ceil(1_000_000))
}
