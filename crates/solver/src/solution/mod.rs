//! What the solver finds, and how it is read.
//!
//! A position has a result and one number, its *mark*, whose meaning [`metric`] gives. [`planes`]
//! stores both as bitmaps, [`table`] gathers the slices of one material, and [`census`] counts
//! them.

pub mod census;
pub mod metric;
pub mod planes;
pub mod table;
