//! Writing a selection as a dataset of Parquet files.
//!
//! The batches are cut into *units* by their sizes alone. A unit's files depend on nothing else, so
//! threads, parts and restarts all give the same bytes.

mod definition;
mod error;
mod part;
mod writer;

pub use definition::Dataset;
pub use error::DatasetError;
pub use part::Part;
pub use writer::{Writer, Written};
