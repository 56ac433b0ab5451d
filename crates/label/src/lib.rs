//! The answers for the positions in users' own files and games.
//!
//! ```text
//! rows  ─┐                    ┌─ the same rows, with their answers
//!        ├─► Chunk ─ Labeller ┤
//! games ─┘                    └─ their counts by some columns
//! ```
//!
//! [`label`] has the whole course of a `request`, and `heading` checks that its files are alike.
//! A `chunk` is some of the user's rows with their positions, and `game_rows` makes one of games.
//! `names` says which columns there are, `values` makes them, with `own_columns` for the user's,
//! and `labeller` filters the rows and gives their answers.

mod chunk;
mod error;
mod game_rows;
mod groups;
mod job;
mod labeller;
mod names;
mod own_columns;
mod request;
mod summary;
mod values;

pub use error::LabelError;
pub use job::label;
pub use request::{Destination, Input, LabelRequest, NamedSql, USUAL_MAX_MEN};
pub use summary::Labelled;
