//! What every solved table offers: described columns, batches of rows, and the moves from a row.
//!
//! Every later stage works through [`Table`], and so knows no game.

pub mod arrays;
mod column;
mod error;
mod monitor;
mod outcome;
mod position;
pub mod retrograde;
mod scalar;
mod scan;
mod text;

pub use arrow_array::{ArrayRef, RecordBatch};
pub use arrow_buffer::BooleanBuffer;
pub use column::{Column, Function, FunctionBody, Kind, Role};
pub use error::{Error, Fault, Place, Result, near_names};
pub use monitor::{Monitor, Spent, Work};
pub use outcome::Outcome;
pub use position::{Diagram, Key, Man, Move, numbered_line, square_name};
pub use scalar::{Scalar, with_commas};
pub use scan::{Count, Prefilter, Request, Scan, Summary};
pub use text::{Source, Text, open_input, read_text};

/// A game that is solved exactly, with one row for each position.
pub trait Table: Send + Sync {
    /// The one word that names it, in its usual spelling.
    fn name(&self) -> String;

    /// Every column that it can give. Those for which [`Column::is_key`] holds make a row's [`Key`].
    fn columns(&self) -> &[Column];

    /// The functions that it adds to the rule language.
    fn functions(&self) -> &'static [Function] {
        &[]
    }

    /// Fixes the batches that hold the requested rows. Nothing is solved yet.
    fn scan(&self, request: &Request) -> Result<Box<dyn Scan + '_>>;

    /// The counts of the whole table, if it has a faster way to them than a scan.
    fn summary(&self, _depths: &[String]) -> Result<Option<Summary>> {
        Ok(None)
    }

    /// The row that a position, written as the game's players would, stands for.
    fn parse_position(&self, text: &str) -> Result<Key>;

    /// A picture of a row.
    fn diagram(&self, key: &Key) -> Diagram;

    /// The legal moves from a row.
    fn moves(&self, key: &Key) -> Result<Vec<Move>>;

    /// Best play from a row to the end of the game; empty in a draw.
    fn best_line(&self, key: &Key) -> Result<Vec<String>>;

    /// The column with this name.
    fn column(&self, name: &str) -> Option<&Column> {
        self.columns().iter().find(|column| column.name == name)
    }
}
