//! The file of every position in which a rule is wrong.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use endlab_query::{Audit, WrongPosition};
use endlab_table::{Error, Result};

use crate::files::write_new_file;

/// An EPD line has these of a FEN's fields, and no counters.
const EPD_FIELDS: usize = 4;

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
                    audit.each_error(|wrong| {
                        writeln!(out, "{}", epd_line(&wrong)).map_err(refused())
                    })?;
                }
            }
            out.flush().map_err(refused())
        })
    }
}

fn epd_line(wrong: &WrongPosition) -> String {
    let fields: Vec<_> = wrong.diagram.text.split(' ').take(EPD_FIELDS).collect();
    let position = fields.join(" ");

    let rule = epd_operand(wrong.rule);

    let WrongPosition {
        outcome, verdict, ..
    } = wrong;
    format!(r#"{position} id "{rule}"; c0 "{outcome}"; c1 "rule says {verdict}";"#)
}

/// EPD has no escapes, so a text must lose whatever would end its operand.
pub(crate) fn epd_operand(text: &str) -> String {
    let would_end = |letter: char| letter.is_control() || letter == '"' || letter == ';';
    text.replace(would_end, " ")
}
