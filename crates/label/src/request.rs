//! What a caller asks for: which answers, for which rows, and where they go.

use std::io::Write;
use std::path::PathBuf;

use endlab_exchange::{ArrowReader, HeldRows, RowFormat};
use endlab_table::Text;

/// With six, one row may take hours to solve for.
pub const USUAL_MAX_MEN: usize = 5;

/// What to say of each row.
#[derive(Clone)]
pub struct LabelRequest {
    /// The columns to give besides the usual ones. Each text may be a list with commas.
    pub columns: Vec<Text>,
    /// The condition that the rows meet.
    pub filter: Option<Text>,
    /// Named expressions, which become columns.
    pub features: Vec<NamedSql>,
    /// Instead of the rows, their counts by these expressions, with commas between.
    pub by: Option<Text>,
    /// The column of positions, unless it is `fen`.
    pub fen_column: Option<String>,
    /// A row with more men gets no answers.
    pub max_men: usize,
}

impl Default for LabelRequest {
    fn default() -> Self {
        Self {
            columns: Vec::new(),
            filter: None,
            features: Vec::new(),
            by: None,
            fen_column: None,
            max_men: USUAL_MAX_MEN,
        }
    }
}

/// A feature.
#[derive(Clone)]
pub struct NamedSql {
    /// Its name.
    pub name: Text,
    /// Its expression.
    pub sql: Text,
}

/// Where the rows come from.
pub enum Input {
    /// Files of one kind, with the same columns. `-` is standard input.
    Files(Vec<PathBuf>),
    /// A program.
    Batches(ArrowReader),
}

/// Where the rows go.
pub enum Destination<'a> {
    /// To a file or a pipe.
    Written {
        /// Gets the bytes.
        out: &'a mut (dyn Write + Send),
        /// What messages call it.
        name: String,
        /// In what form.
        format: RowFormat,
    },
    /// To memory.
    Held(&'a mut HeldRows),
}
