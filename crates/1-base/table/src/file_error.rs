//! The errors of reading and writing files.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::{Cause, Error, Fault};

/// What can go wrong with any file.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum FileError {
    /// The system refused what endlab set out to do. `action` is a verb, such as "write".
    #[error("cannot {action} {}: {reason}", path.display())]
    Refused {
        action: String,
        path: PathBuf,
        reason: String,
    },

    /// A file that the user named.
    #[error("cannot read {}: {reason}", path.display())]
    Unreadable { path: PathBuf, reason: String },
}

impl Cause for FileError {
    fn fault(&self) -> Fault {
        match self {
            Self::Refused { .. } => Fault::Failure,
            Self::Unreadable { .. } => Fault::BadInput,
        }
    }
}

impl Error {
    /// For `map_err`: a [`FileError::Refused`].
    pub fn io<'a, E: Display>(action: &'a str, path: &'a Path) -> impl FnOnce(E) -> Self + 'a {
        move |reason| {
            Self::from(FileError::Refused {
                action: action.to_owned(),
                path: path.to_owned(),
                reason: reason.to_string(),
            })
        }
    }

    /// For `map_err`: a [`FileError::Unreadable`].
    pub fn unreadable<E: Display>(path: &Path) -> impl FnOnce(E) -> Self + '_ {
        move |reason| {
            Self::from(FileError::Unreadable {
                path: path.to_owned(),
                reason: reason.to_string(),
            })
        }
    }
}
