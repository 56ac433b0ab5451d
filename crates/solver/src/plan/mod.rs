//! From a demand to its answer: which slices of which tables are solved, and in what order.
//!
//! - A [`demand`] names some slices of one table.
//! - The [`planner`] follows their captures and pawn moves, and lists a [`job`] for each table that
//!   they reach. It stops at the slices that the archive holds.
//! - The [`solver`] does the jobs, and frees each table when no job needs it any more. It leaves
//!   the order within a table to [`pawn_slices`], and hands [`promotions`] on early to save memory.
//! - [`hooks`] are how the caller lends an archive and watches the work.

pub mod demand;
pub mod hooks;
pub mod job;
pub mod pawn_slices;
pub mod planner;
pub mod promotions;
pub mod solver;
