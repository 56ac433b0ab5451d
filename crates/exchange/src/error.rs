//! What can go wrong with a user's file of rows.

use endlab_table::{Cause, Fault};

/// A file cannot be read, or rows cannot be written.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum ExchangeError {
    #[error("{file} holds no position")]
    Empty { file: String },

    #[error("{file} is a spreadsheet's own format")]
    #[diagnostic(help("save it as CSV"))]
    Spreadsheet { file: String },

    #[error("{file} is not a list of FENs, CSV, Parquet or PGN")]
    #[diagnostic(help("text must be UTF-8, or UTF-16 with a byte-order mark"))]
    OtherFormat { file: String },

    #[error("{file} has no column `{wanted}`; {found}")]
    NoFenColumn {
        file: String,
        wanted: String,
        found: String,
    },

    #[error("{file} has more than one column named `{wanted}`")]
    SeveralFenColumns { file: String, wanted: String },

    #[error("the column `{column}` of {file} holds {found}, not text")]
    FenIsNoText {
        file: String,
        column: String,
        found: String,
    },

    #[error("row {row} of {file} is longer than the limit of {} MiB", limit >> 20)]
    #[diagnostic(help("perhaps a quotation mark in it is never closed"))]
    RowTooLong {
        file: String,
        row: u64,
        limit: usize,
    },

    #[error("the column `{column}` is not UTF-8 in row {row}, which {format} needs")]
    #[diagnostic(help("save the file as UTF-8, or write CSV, which keeps the bytes"))]
    NotUtf8 {
        column: String,
        row: u64,
        format: &'static str,
    },

    #[error("cannot write the column `{column}` as text: {reason}")]
    #[diagnostic(help("write Parquet, which keeps every type"))]
    NoTextForColumn { column: String, reason: String },

    #[error("cannot write {destination}: {reason}")]
    Unwritable { destination: String, reason: String },
}

impl Cause for ExchangeError {
    fn fault(&self) -> Fault {
        match self {
            Self::Unwritable { .. } => Fault::Failure,
            _ => Fault::BadInput,
        }
    }
}
