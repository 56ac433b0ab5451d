use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::Source;

/// The result of anything that can go wrong for a user.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an error is. It decides the exit status.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Fault {
    /// The user asked for something that cannot be.
    BadInput,
    /// Anything else: the disk, or a figure that is not as expected.
    Failure,
}

/// A stretch of a user's text.
#[derive(Clone, Debug)]
pub struct Place {
    /// The whole text.
    pub source: Arc<Source>,
    /// The bytes meant.
    pub span: Range<usize>,
}

impl Place {
    /// The line where it starts, from 1.
    pub fn line(&self) -> usize {
        self.source
            .text
            .bytes()
            .take(self.span.start)
            .filter(|&byte| byte == b'\n')
            .count()
            + 1
    }
}

/// An error that names its cause, and where it can, its place and its cure.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Whose fault it is.
    pub fault: Fault,
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where it is.
    pub place: Option<Place>,
}

impl Error {
    /// The user asked for something that cannot be.
    pub fn bad_input(message: impl Display) -> Self {
        Self {
            fault: Fault::BadInput,
            message: message.to_string(),
            help: None,
            place: None,
        }
    }

    /// Something else went wrong.
    pub fn failure(message: impl Display) -> Self {
        Self {
            fault: Fault::Failure,
            ..Self::bad_input(message)
        }
    }

    /// For `map_err`: a file could not be dealt with. `action` is a verb, such as "write".
    pub fn io<'a, E: Display>(action: &'a str, path: &'a Path) -> impl FnOnce(E) -> Self + 'a {
        move |cause| Self::failure(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// For `map_err`: a file that the user named could not be read.
    pub fn unreadable<E: Display>(path: &Path) -> impl FnOnce(E) -> Self + '_ {
        move |cause| Self::bad_input(format!("cannot read {}: {cause}", path.display()))
    }

    /// Adds what to do about it.
    pub fn help(self, help: impl Display) -> Self {
        Self {
            help: Some(help.to_string()),
            ..self
        }
    }

    /// Adds where it is, unless that is known already.
    pub fn at(self, place: Place) -> Self {
        Self {
            place: self.place.or(Some(place)),
            ..self
        }
    }
}

/// A hint that lists the names closest to a wrong one.
pub fn near_names<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 6;
    let wrong: String = wrong.chars().take(64).collect();
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_by_cached_key(|name| strsim::damerau_levenshtein(&wrong, name));
    match names.len() {
        0 => "there are none to choose from".to_owned(),
        count => format!("near names: {}", names[..count.min(SHOWN)].join(", ")),
    }
}
