//! What can go wrong in the store.

use std::io;
use std::path::{Path, PathBuf};

/// Records cannot be kept, or had again.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// A pack was damaged, and has been given up. Its slices can be solved again.
    #[error("the solved slices in {} are damaged ({reason})", path.display())]
    Damaged {
        /// The pack.
        path: PathBuf,
        /// What is wrong with the file.
        reason: String,
    },

    /// The budget is too small for a table.
    #[error("{table} needs {needed} bytes of memory, and {allowed} are allowed")]
    NoMemory {
        /// The table's name.
        table: String,
        /// The least budget that would do.
        needed: u64,
        /// The budget.
        allowed: u64,
    },

    /// The disk is too small for a plan.
    #[error("{needed} bytes are needed in {}, which has room for {room}", folder.display())]
    NoDisk {
        /// Where the files would go.
        folder: PathBuf,
        /// An estimate.
        needed: u64,
        /// What is free there, or could be evicted.
        room: u64,
    },

    /// The disk failed, or is full.
    #[error("cannot {action} {}: {cause}", path.display())]
    Disk {
        /// What was tried, such as `remove`.
        action: &'static str,
        /// The file or the folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl StoreError {
    pub(crate) fn disk(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Disk {
            action,
            path: path.to_owned(),
            cause,
        }
    }
}
