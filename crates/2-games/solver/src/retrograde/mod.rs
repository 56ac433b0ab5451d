//! Solving slices, given all that their captures and pawn moves lead to.
//!
//! [`stages`] has the whole course for the slices that are [`in_step`]:
//!
//! 1. [`set_up`] gathers what is known from other slices and tables, and sorts it into the sets of
//!    [`camp`]. [`exits`] finds the best pawn move, with [`en_passant`] for a double step, and
//!    [`captures`] puts the smaller tables' values where men overlap.
//! 2. [`dead_ends`] finds the mates and stalemates.
//! 3. [`attack`] runs the plies, once for each side, with the kernels of [`attack_steps`].
//!    [`delay`] says at which ply each known result joins in. [`pace`] and [`foresight`] spare
//!    them work.
//! 4. What neither side has won is a draw. [`finish`] puts the values together, and encodes them.
//!
//! Only six bitmaps span the slices. All else that waits, the [`depths`] above all, is in a
//! [`log`].
//!
//! Other slices are found in [`successors`] and read through a [`link`]. A table that is cut by
//! king pairs must be rearranged by [`unfold`] before a pawn slice can read it.

pub mod attack;
pub mod attack_steps;
pub mod camp;
pub mod captures;
pub mod dead_ends;
pub mod delay;
pub mod depths;
pub mod en_passant;
pub mod exits;
pub mod finish;
pub mod foresight;
pub mod in_step;
pub mod link;
pub mod log;
pub mod offer;
pub mod pace;
pub mod set_up;
pub mod stages;
pub mod successors;
pub mod unfold;
