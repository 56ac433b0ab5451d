//! The terms that a search may use.
//!
//! No game is known here. `men` finds the men by the roles of a table's columns, `geometry` defines
//! the distances that a player would count between them, and `ideas` what a coach would name.
//! `admission` checks each definition, and each feature of the user's, and makes it a term.

pub mod admission;
mod geometry;
mod ideas;
pub mod men;
pub mod pawn_ideas;
pub mod phrases;
pub mod race;
pub mod zone;
