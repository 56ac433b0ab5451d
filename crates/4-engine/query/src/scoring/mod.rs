//! Measuring rules against the truth.
//!
//! A [`Rule`] is what the user wrote. It becomes an [`AskedRule`] when its tallies are asked of a
//! query, and a [`RuleScore`] when they are counted. An [`Audit`] does both for several rules.

mod asked_rule;
mod audit;
mod breakdown;
mod counterexample;
mod rule;
mod rule_score;
mod weighted;
mod wrong_rows;

pub use asked_rule::AskedRule;
pub use audit::{Audit, Scoring};
pub use breakdown::{Breakdown, GroupKey, GroupScore};
pub use counterexample::{Counterexample, simplest_and_most_varied};
pub use rule::{Rule, as_condition, parse_outcome, parse_outcomes};
pub use rule_score::RuleScore;
pub use weighted::{Intervals, Weighted};
pub use wrong_rows::WrongPosition;
