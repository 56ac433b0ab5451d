//! The pipeline file. Every value keeps its place in the text, so that an error can point at it.

mod definitions;
mod edit;
mod file;
mod found;
mod kept;
mod malformed;
pub mod spec;
pub mod story;
mod strategies;
mod text_or;

pub use definitions::{Definitions, FileRule};
pub use edit::Edit;
pub use file::{Bundle, Pipeline};
pub use found::{WrittenStrategy, pipeline_of_strategy};
