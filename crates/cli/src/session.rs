//! What every command has, and how it prints on standard output.

use std::fmt::Display;
use std::io::{self, Write};

use endlab::{Lab, Result};
use serde::Serialize;

use crate::error::CliError;

pub struct Session {
    pub lab: Lab,
    pub json: bool,
}

impl Session {
    /// Prints an answer as JSON if that was asked for, or else as its text.
    pub fn answer<T: Display>(
        &self,
        answer: &impl Serialize,
        text: impl FnOnce() -> T,
    ) -> Result<()> {
        self.json_only(answer)?;
        if !self.json {
            print(text())?;
        }
        Ok(())
    }

    /// Prints a line, unless JSON was asked for. It is for the steps of long work.
    pub fn text_only(&self, line: impl Display) -> Result<()> {
        if self.json { Ok(()) } else { print(line) }
    }

    /// Prints an answer if JSON was asked for. It is for the end of such work.
    pub fn json_only(&self, answer: &impl Serialize) -> Result<()> {
        if !self.json {
            return Ok(());
        }
        print(serde_json::to_string_pretty(answer).expect("an answer's keys are texts"))
    }
}

fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Ok(()) => Ok(()),
        // When the reader has gone, as `head` does, there is nothing left to do.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => Err(CliError::StandardOutput(error).into()),
    }
}
