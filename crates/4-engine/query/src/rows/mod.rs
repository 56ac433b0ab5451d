//! The rows of a selection before its filter: the tables' own, and the columns joined to them.
//!
//! A [`Relation`] says which columns there are and where each comes from, and a [`Stream`] makes
//! its batches. `engine`, `lookup` and `occurrences` are kinds of [`Supplier`].

mod assemble;
mod by_keys;
mod engine;
mod final_columns;
mod lookup;
mod merge;
mod move_details;
mod moves;
mod occurrences;
mod relation;
mod sample;
mod stream;
mod supplier;

pub use assemble::{assemble, scope_of};
pub use engine::{ENGINE_COLUMNS, JudgedEngine, Opinion};
pub use final_columns::FinalColumns;
pub use merge::merge_columns;
pub use occurrences::{OCCURRENCES, RowKeys, occurrences_of_tables};
pub use relation::{Relation, WEIGHT, names_in, variant_of};
pub use sample::{Sample, move_in};
pub use stream::{Prefilter, Stream};
pub use supplier::{Foreseen, Supplier};
