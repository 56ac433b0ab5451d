//! Which changes to try, and which lists to keep.
//!
//! There are two strategies. `exact` holds the errors at none and presses down the size, and
//! `approximate` holds the number of rules and presses down the errors. A `line` of search follows
//! one of them, and `standing` says which of two lists is better.

pub mod approximate;
pub mod exact;
pub mod line;
pub mod standing;
