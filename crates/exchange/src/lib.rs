//! Users' own files of rows, in and out.
//!
//! [`Source::open`] tells what a file holds, and reads lists of positions, CSV and Parquet as Arrow
//! batches. A [`RowWriter`] writes any batches as CSV, Parquet or JSON. What is read is written as
//! it was: a cell of a CSV file stays its bytes, whatever it looks like.

mod error;
mod read;
mod text_kind;
mod write;

pub use error::ExchangeError;
pub use read::{ArrowReader, BadRow, RowReader, Rows, Source, is_heading};
pub use text_kind::TextKind;
pub use write::{HeldRows, RowFormat, RowWriter, json_rows};
