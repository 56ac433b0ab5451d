//! The file of every position in which a rule is wrong.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use endlab_query::{Audit, WrongPosition};
use endlab_table::{Error, Result};

use crate::chess_text::EpdLine;
use crate::error::LabError;
use crate::files::write_new_file;

/// A file that is yet to be written.
pub struct ErrorFile {
    /// The file's path, at which nothing may be yet.
    pub path: PathBuf,
    /// The file's form.
    pub format: ErrorFormat,
}

/// A form for a list of positions.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ErrorFormat {
    /// A line for each position, which chess programs read.
    Epd,
    /// A row for each position, with the table's columns.
    Parquet,
}

impl ErrorFile {
    /// Refuses a path whose ending names no format.
    pub fn at(path: &Path) -> Result<Self> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let path = path.to_owned();

        let format = match ending.to_str() {
            Some("epd") => ErrorFormat::Epd,
            Some("parquet") => ErrorFormat::Parquet,
            _ => {
                let endings = ".epd or .parquet";
                return Err(LabError::UnknownFormat { path, endings }.into());
            }
        };
        Ok(Self { path, format })
    }

    pub(crate) fn write(&self, audit: &Audit) -> Result<()> {
        let refused = || Error::io("write", &self.path);

        write_new_file(&self.path, |file| {
            let mut out = BufWriter::new(file);
            match self.format {
                ErrorFormat::Parquet => out
                    .write_all(&audit.errors_as_parquet()?)
                    .map_err(refused())?,
                ErrorFormat::Epd => {
                    let mut number = 0;
                    audit.each_error(|wrong| {
                        number += 1;
                        writeln!(out, "{}", epd_line(&wrong, number)).map_err(refused())
                    })?;
                }
            }
            out.flush().map_err(refused())
        })
    }
}

fn epd_line(wrong: &WrongPosition, number: u64) -> EpdLine {
    EpdLine::new(&wrong.diagram)
        .text("id", &format!("{}.{number}", wrong.rule))
        .text("c0", wrong.outcome.name())
        .text("c1", &format!("rule says {}", wrong.verdict))
}
