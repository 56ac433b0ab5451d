//! What a list is made of, from the smallest part up:
//!
//! ```text
//! term       a small whole number that follows from a row     dist(wk, wp)
//! form       a sum of up to three terms, each with a sign     dist(wk, wp) - dist(bk, wp)
//! condition  a form, compared with a constant                 dist(wk, wp) - dist(bk, wp) <= 0
//! rules      conditions that give a class, and lists of them
//! ```
//!
//! Two figures say how hard a list is to learn. Its *size* counts rules and conditions. Its
//! *obscurity* says how far a player would have to reach for its forms.

pub mod class;
pub mod condition;
pub mod form;
pub mod rules;
pub mod term;
