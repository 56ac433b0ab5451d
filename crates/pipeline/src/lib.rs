//! Runs the stages: solve → batches → features → rules → Parquet → summaries → report.
//!
//! A [`Selection`] is some rows of some tables. Everything that is asked of them is a tally, and all tallies are
//! counted in the one pass that also writes the [`Dataset`].

mod audit;
mod breakdown;
mod catalog;
mod dataset;
mod descriptions;
mod discovery;
mod domain;
mod examples;
mod export;
mod lookup;
mod moves;
mod occurrences;
mod publish;
mod remove;
mod rule;
mod selection;
mod source;
mod study;
mod summary;

pub use audit::{Audit, AuditRequest, AuditedRule};
pub use breakdown::{Breakdown, Group};
pub use catalog::Context;
pub use dataset::Dataset;
pub use descriptions::macros;
pub use discovery::{Discovery, Question};
pub use domain::Domain;
pub use endlab_discover::{DEFAULT_BUDGET, MAX_BUDGET, MAX_RULES};
pub use examples::Counterexample;
pub use export::{Export, Exported, Share};
pub use occurrences::{Reached, Weighted, credited_to};
pub use remove::{EntryKind, Removed, remove};
pub use rule::{MatrixCell, RuleResult, parse_outcomes};
pub use selection::{Narrowing, Selection};
pub use study::{Pipeline, Refound, Run, Study};
pub use summary::{Solved, summarise};
