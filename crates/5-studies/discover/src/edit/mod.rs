//! The changes that a search can make to its list. Which to try is left to `strategy`.
//!
//! `fit` knows which rows of the sample the list gets right, and what hangs on each of its parts.
//! The `editor` holds a fit, and replaces, adds, moves and removes those parts. `new_rule` grows a
//! whole rule for it, and `simplify` gives the best list its last touches.

pub mod editor;
pub mod fit;
pub mod new_rule;
pub mod simplify;
