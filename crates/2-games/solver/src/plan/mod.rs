//! From a demand to its answer: which slices of which tables are solved, and in what order.
//!
//! - A [`demand`] names some slices of one table.
//! - The [`planner`] follows their captures and pawn moves, and lists a [`job`] for each table that
//!   they reach. It stops at the slices that the store holds.
//! - [`cost`] says what a job takes, and a [`forecast`] what a whole plan does.
//! - The [`solver`] does the jobs, and lets go of each table when no job needs it any more. It
//!   leaves the work on one table to [`work`], and hands [`promotions`] on early to save room.
//! - An [`observer`] hears how it goes.

pub mod cost;
pub mod demand;
pub mod forecast;
pub mod job;
pub mod observer;
pub mod planner;
pub mod promotions;
pub mod solver;
pub mod work;
