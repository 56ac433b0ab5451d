//! The rule language: SQL expressions that mean what they mean in DuckDB, evaluated on Arrow columns.
//!
//! ```text
//! text ─ syntax ─► sqlparser's tree ─ lower ─► graph ─ program ─► steps on registers ─► columns and tallies
//! ```
//!
//! Lowering checks types and turns each NULL into a second, true-or-false value, so no kernel knows of NULL. The
//! graph knows each value's range, which picks the narrowest lanes and rules out overflow before any row is read.

mod calls;
mod characters;
mod compose;
mod dialect;
mod graph;
mod grouping;
mod inline;
mod kernels;
mod lower;
mod machine;
mod macros;
mod names;
mod operators;
mod outline;
mod program;
mod scope;
mod spelling;
mod syntax;
mod tally;
mod translate;
mod tree;
mod typed;

pub use characters::{cure_for, name_of as name_of_character};
pub use grouping::Grouping;
pub use inline::rules_in;
pub use macros::{BUILT_IN, macros};
pub use names::check_name;
pub use outline::{Outline, split_list};
pub use program::{Evaluation, Outputs, Program, Sampling};
pub use scope::{Expression, Scope};
pub use spelling::Spelling;
pub use syntax::{MAX_BYTES, MAX_NESTING, MAX_TOKENS};
pub use tally::{Cell, Example, Tally};
pub use translate::Language;
