//! The rows of a search.
//!
//! There may be hundreds of millions, far too many to try each change on. So the search learns from
//! a `sample` of some thousands, and turns to `all_rows` only to draw that sample and to `check` a
//! list that passes on it.
//!
//! ```text
//!            drawn at random
//! all_rows ──────────────────► sample ──► a list that passes on the sample
//!     │                          ▲                        │
//!     └────────► check ──────────┘ counterexamples        │
//!                  ▲──────────────────────────────────────┘
//! ```

pub mod all_rows;
pub mod check;
pub mod sample;
pub mod weight;
