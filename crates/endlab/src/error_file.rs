//! The file of every position in which a rule is wrong.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use endlab_query::{Audit, WrongPosition};
use endlab_table::{Error, Result};

use crate::chess_text::EpdLine;
use crate::files::write_new_file;

/// A file that is yet to be written.
pub struct ErrorFile {
    /// Where. Nothing may be there.
    pub path: PathBuf,
    /// In what form.
    pub format: ErrorFormat,
}

/// A form for a list of positions.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ErrorFormat {
    /// A line for each, which chess programs read.
    Epd,
    /// A row for each, with the table's columns.
    Parquet,
}

impl ErrorFile {
    /// The file at a path, if its ending names a format.
    pub fn at(path: &Path) -> Option<Self> {
        let format = match path.extension()?.to_ascii_lowercase().to_str()? {
            "epd" => ErrorFormat::Epd,
            "parquet" => ErrorFormat::Parquet,
            _ => return None,
        };
        Some(Self {
            path: path.to_owned(),
            format,
        })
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
