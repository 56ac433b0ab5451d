//! The rule language: SQL expressions that mean what they mean in DuckDB, evaluated on Arrow
//! columns.
//!
//! ```text
//! text ─ syntax ─► tree ─ checking ─► graph ─ evaluation ─► arrays, tallies and partitions
//! ```
//!
//! - `syntax` reads a text, once, and writes it on one line as DuckDB takes it.
//! - `checking` finds the names and types. It turns each NULL into a second, true-or-false value,
//!   so no kernel knows of NULL.
//! - `graph` knows each value's bounds, which pick the narrowest lanes and rule out overflow before
//!   any row is read.
//! - `evaluation` works the graph out on batches.
//!
//! A [`Scope`] leads through all four.
//!
//! ```
//! use endlab_rules::{Outputs, Sampling, Scope, WantedTally};
//! use endlab_table::{Column, Kind, Role, Scalar, arrays};
//!
//! let square = Kind::Int(0, 63);
//! let king = Column::new("wk", square.clone(), Role::Square('K'), "White's king");
//! let mut scope = Scope::new(&[king], &[]);
//! let on_first_rank = scope.condition(&"wk // 8 = 0".into())?;
//!
//! let grouping = scope.grouping(None, &[&on_first_rank]);
//! let program = scope.program(Outputs {
//!     tallies: vec![WantedTally { grouping, examples: 0 }],
//!     ..Outputs::default()
//! });
//!
//! let batch = arrays::batch(64, [("wk", arrays::of_ints(&square, (0..64).map(Some)))]);
//! let evaluation = program.evaluate(&batch, Sampling { batch: 0, scan_rows: 64 });
//!
//! assert_eq!(evaluation.tallies[0].cells[&vec![Scalar::Bool(true)]].rows, 8);
//! # Ok::<(), endlab_table::Error>(())
//! ```

mod after;
mod arms;
mod characters;
mod checking;
mod compose;
mod error;
mod evaluation;
mod graph;
mod inline;
mod limits;
mod macros;
mod names;
mod scope;
mod size;
mod syntax;
#[cfg(test)]
mod testing;
mod translate;

pub use arms::NumberedArms;
pub use characters::{cure_for, name_of as name_of_character};
pub use checking::expression::Expression;
pub use checking::functions::{BUILT_IN, BuiltIn};
pub use compose::{Arm, ColumnValue};
pub use error::RuleError;
pub use evaluation::grouping::Grouping;
pub use evaluation::partition::Partition;
pub use evaluation::program::{Evaluation, Outputs, Program, WantedTally};
pub use evaluation::sampler::Sampling;
pub use evaluation::tally::{Cell, Example, Tally};
pub use limits::{MAX_BYTES, MAX_NESTING, MAX_TOKENS};
pub use macros::macros;
pub use names::check_name;
pub use scope::Scope;
pub use size::RuleSize;
pub use syntax::list::split_list;
pub use syntax::parse::{Parsed, parse};
pub use syntax::spelling::Spelling;
pub use translate::{Language, decision_list};
