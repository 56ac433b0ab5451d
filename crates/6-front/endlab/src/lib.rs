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
mod discover;
mod error;
mod error_file;
mod excerpt;
mod files;
mod find;
mod folder;
mod games;
mod lab;
mod label;
mod map;
mod memory;
mod plan;
mod probe;
mod prove;
mod rediscover;
mod rows;
mod run;
mod score;
mod score_document;
mod solve;
mod solve_log;
mod syzygy;
mod template;
mod wording;

pub use arrow_array::RecordBatchReader;
pub use endlab_chess::{Ignored, MAX_MEN};
pub use endlab_discover::{DEFAULT_BUDGET, Discovery, MAX_BUDGET, MAX_RULES, RuleOfList, Search};
pub use endlab_exchange::{HeldRows, RowFormat};
pub use endlab_frames::{MatrixCell, Score};
pub use endlab_own_rows::{Input, RowOptions, USUAL_MAX_MEN};
pub use endlab_publish::{EntryKind, Export, Exported, Extent, Part, Removed};
pub use endlab_query::{
    Amount, Breakdown, Counterexample, Counts, Destination, Feature, Finding, LabelRequest,
    Labelled, MapRequest, Model, Order, Reader, Rule, RuleScore, Scoring, Selection, Shown,
    Weighted,
};
pub use endlab_slice_store::Cache;
pub use endlab_store::{Contradiction, Findings};
pub use endlab_strategy::{Failure, Goal, Played, Reason, Step, Strategy};
pub use endlab_study::Run;
pub use endlab_table::{
    Analysis, AssessedMove, Assessment, Cause, Count, Diagram, Error, Fault, Monitor, Outcome,
    Place, Plan, PlanStep, Result, Scalar, Side, Text, Verdict, Work, budget_in_words,
    size_in_words, with_commas,
};

pub use crate::advice::advice;
pub use crate::answer::Answer;
pub use crate::cache::{CacheContents, CacheListing, CachedTable, cache_from_environment};
pub use crate::columns::{ColumnSummary, Columns, FunctionSummary};
pub use crate::error::LabError;
pub use crate::error_file::{ErrorFile, ErrorFormat};
pub use crate::excerpt::{Excerpt, message_of};
pub use crate::files::read_rule;
pub use crate::find::{Counting, Found, FoundInFile, FoundPosition};
pub use crate::folder::{Removal, Verified};
pub use crate::games::GamesCounted;
pub use crate::lab::{Lab, Macros};
pub use crate::map::{Ink, Mapped, PictureFile};
pub use crate::memory::Memory;
pub use crate::plan::{Prepared, SolvedStep};
pub use crate::probe::{ListedLine, PositionList, Probe, ProbedOutcome};
pub use crate::prove::{Proved, ProvedStep};
pub use crate::rediscover::{Rediscovered, Rediscovery, RefoundRule};
pub use crate::rows::{RowRequest, Selected};
pub use crate::run::{RunRequest, Runs};
pub use crate::score::{MAX_EXAMPLES, ScoreRequest, Scored};
pub use crate::solve::Solved;
pub use crate::solve_log::SolvedTable;
pub use crate::syzygy::{ComparedTable, SyzygyComparison};
pub use crate::template::Template;
pub use crate::wording::Wording;
