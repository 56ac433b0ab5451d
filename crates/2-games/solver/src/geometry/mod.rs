//! Men, squares and addresses: all that can be said of a table without touching its bits.
//!
//! - [`squares`], [`symmetry`] and [`material`] describe the board and the men.
//! - [`layout`] draws where a position's bit is, and [`address`] has the parts of that address.
//! - [`twins`] and [`orientation`] lead from a position to the one that is stored in its place.
//! - [`shape`] is one slice, and says in which of its placements men overlap. A [`group`] is the
//!   slices that are solved in step.
//! - [`king_steps`], [`pawn_moves`] and [`destination`] are the moves of the men that pick the
//!   slice, which therefore lead to another.

pub mod address;
pub mod destination;
pub mod group;
pub mod king_steps;
pub mod layout;
pub mod material;
pub mod orientation;
pub mod pawn_moves;
pub mod shape;
pub mod squares;
pub mod symmetry;
pub mod twins;
