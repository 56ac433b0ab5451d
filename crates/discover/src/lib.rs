//! The search for short lists of rules.
//!
//! A list gives the class of the first rule whose conditions all hold. The search changes one condition at a time:
//! with the rest of the list fixed, a condition matters only to a few rows, each of which wants it true or wants it
//! false. A row that stays wrong gains weight until some change pays.
//!
//! ```text
//! vocabulary ─► sample ─► fit ─► separate (screen) ─► edit ─► exact or approximate ─► search ─► text and code
//!                 ▲                                                   │
//!                 └─────────── counterexamples ◄─ positions ◄─────────┘
//! ```

mod approximate;
mod bits;
mod code;
mod edit;
mod exact;
mod fit;
mod goal;
mod list;
mod positions;
mod random;
mod sample;
mod screen;
mod search;
mod separate;
mod simplify;
mod term;
mod text;
mod vocabulary;

pub use goal::{Goal, MAX_RULES};
pub use positions::Batches;
pub use search::{DEFAULT_BUDGET, Found, MAX_BUDGET, search};
pub use vocabulary::{Vocabulary, objection};
