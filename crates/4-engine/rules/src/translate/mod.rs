//! A list of rules as a source file in C or Rust. No other module knows either language.
//!
//! The caller describes its list in the types of [`decision_list`], and gets a file of these parts:
//!
//! ```text
//! fn least(a, b) …          `helpers`   the functions of the rule language that the file calls
//! fn feature_far(wk, bk) …  `nodes`     each feature, and a repaired rule: a line for each node
//! enum Outcome …            `source`    which also puts the parts together
//! // what the list is about
//! pub fn endgame_rule(…) …              an `if` for each rule
//! ```
//!
//! `language` has the words and punctuation in which C and Rust differ.

pub mod decision_list;
mod helpers;
mod language;
mod nodes;
mod source;

pub use language::Language;
