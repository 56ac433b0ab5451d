//! All that endlab can do, for any front end.
//!
//! A [`Lab`] has one method for each question. Most take a [`Selection`], which says which rows are
//! meant, and each gives a struct whose fields are those of the command's JSON. For people, an
//! [`Answer`] also gives one document, as text or as HTML.
//!
//! ```
//! use endlab::{Lab, Outcome, RecordBatchReader, Rule};
//!
//! let lab = Lab::default();
//!
//! // King and pawn against king, with the pawn about to promote.
//! let rows = lab
//!     .select("KPvK")?
//!     .with_filter("rank_of(wp) = 7 AND white_to_move")
//!     .with_feature("gap", "dist(bk, wp)");
//!
//! // They come as Arrow batches, as often as they are wanted.
//! let reader = rows.read()?;
//! assert!(reader.schema().column_with_name("gap").is_some());
//!
//! let mut row_count = 0;
//! for batch in reader {
//!     row_count += batch?.num_rows() as u64;
//! }
//!
//! // If Black's king is three steps away, the pawn wins.
//! let rule = Rule::new("gap >= 3").predicting(Outcome::WhiteWins);
//! let scored = lab.score(&rows, &rule.into())?;
//!
//! let score = scored.rules[0].score.unwrap();
//! assert_eq!(score.rows, row_count);
//! assert_eq!(score.precision, Some(100.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Like every crate of the workspace, this one is internal: it may change in any release.

mod advice;
mod answer;
mod bundled;
mod cache;
mod checksum;
mod chess_text;
mod columns;
mod diagram;
mod discover;
mod discover_strategy;
mod error;
mod error_file;
mod excerpt;
mod exercises;
mod files;
mod find;
mod folder;
mod games;
mod lab;
mod label;
mod map;
mod memory;
mod probe;
mod prove;
mod rediscover;
mod rows;
mod run;
mod score;
mod score_document;
mod solve;
mod syzygy;
mod template;
mod wording;

pub use arrow_array::RecordBatchReader;
pub use endlab_chess::{Ignored, MAX_MEN, MAX_PAWNS, MAX_SYZYGY_MEN, Means, ProofBudget};
pub use endlab_discover::{
    DEFAULT_BUDGET, DEFAULT_CARD_BUDGET, DEFAULT_STRATEGY_BUDGET, MAX_BUDGET, MAX_RULES, Search,
    StrategySearch,
};
pub use endlab_exchange::{HeldRows, RowFormat};
pub use endlab_own_rows::{Input, RowOptions};
pub use endlab_publish::{EntryKind, Export, Extent, Part, macros};
pub use endlab_query::{
    Amount, Destination, Feature, Finding, LabelRequest, Labelled, MapRequest, Model, Order, Pass,
    Rule, Scoring, Selection, Shown, counting_pass,
};
pub use endlab_slice_store::Cache;
pub use endlab_strategy::{Goal, Reason, Step, Strategy};
pub use endlab_study::NamedEngine;
pub use endlab_table::{
    Cause, Error, Fault, Monitor, Outcome, Result, Side, Text, Verdict, Work, budget_in_words,
    count_in_words, size_in_words, with_commas,
};
pub use endlab_uci::{EngineOption, EngineRequest};

pub use crate::advice::advice;
pub use crate::answer::Answer;
pub use crate::cache::cache_from_environment;
pub use crate::diagram::PlainDiagram;
pub use crate::excerpt::{Excerpt, message_of};
pub use crate::files::{read_rule, save_new_file};
pub use crate::find::{Counting, Found, FoundPosition};
pub use crate::lab::Lab;
pub use crate::map::{Mapped, check_picture_file};
pub use crate::memory::Memory;
pub use crate::probe::{ListedLine, PositionList, Probe, ProbedOutcome};
pub use crate::rediscover::RefoundRule;
pub use crate::rows::{RowRequest, Selected};
pub use crate::score::{MAX_EXAMPLES, ScoreRequest};
pub use crate::wording::Wording;
