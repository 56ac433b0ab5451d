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
mod term;
mod text;
mod vocabulary;

pub use goal::Goal;
pub use positions::Batches;
pub use search::{DEFAULT_BUDGET, Found, MAX_RULES, search};
pub use vocabulary::{Vocabulary, objection};

pub(crate) fn tune(name: &str, default: i64) -> i64 {
    static ALL: std::sync::OnceLock<rustc_hash::FxHashMap<String, i64>> = std::sync::OnceLock::new();
    ALL.get_or_init(|| std::env::vars().filter_map(|(k, v)| Some((k, v.parse().ok()?))).collect())
        .get(name)
        .copied()
        .unwrap_or(default)
}
