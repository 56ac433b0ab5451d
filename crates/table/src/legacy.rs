//! Errors made of strings, for the crates that have no enum yet.
#![allow(missing_docs)]

use std::fmt::Display;

use crate::{Cause, Error, Fault, Text};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("{message}")]
struct Worded {
    fault: Fault,
    message: String,
    #[help]
    help: Option<String>,
}

impl Cause for Worded {
    fn fault(&self) -> Fault {
        self.fault
    }
}

impl Error {
    pub fn bad_input(message: impl Display) -> Self {
        Worded {
            fault: Fault::BadInput,
            message: message.to_string(),
            help: None,
        }
        .into()
    }

    pub fn failure(message: impl Display) -> Self {
        Worded {
            fault: Fault::Failure,
            message: message.to_string(),
            help: None,
        }
        .into()
    }

    pub fn help(self, help: impl Display) -> Self {
        self.reworded(self.to_string(), Some(help.to_string()))
    }

    pub fn reworded(&self, message: String, help: Option<String>) -> Self {
        let error = Self::from(Worded {
            fault: self.fault(),
            message,
            help,
        });
        self.place().cloned().into_iter().fold(error, Self::at)
    }
}

impl Text {
    pub fn error(&self, message: impl Display) -> Error {
        Error::bad_input(message).at(self.place())
    }
}
