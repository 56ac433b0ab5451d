//! What the solver finds, how it is kept, and how it is read.
//!
//! A position has a result and one number, its *mark*, whose meaning [`metric`] gives. [`planes`]
//! holds both as bitmaps. A solved slice is kept as a [`record`]: its [`summary`], and each block
//! in the few bytes of [`codec`]. [`table`] reads any blocks of a table back, [`lookup`] the value at
//! each [`location`] of many, and [`census`] counts them.

pub mod census;
pub mod codec;
pub mod location;
pub mod lookup;
pub mod metric;
pub mod planes;
pub mod record;
pub mod summary;
pub mod table;
