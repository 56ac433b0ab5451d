//! A study: one pipeline file, from its text to its datasets and its report.
//!
//! ```text
//! Pipeline ─► Datasets ─ claims, rules, maps, charts and explorers ask for tallies
//!                │
//!                └─ one pass writes each dataset, and counts ─► Results ─► Checks
//!                                                                  └─────► the report
//! ```
//!
//! | Module | Its job |
//! |---|---|
//! | `pipeline` | reads the file |
//! | `datasets` | turns its `[[dataset]]`s into queries |
//! | `measures` | asks for what its other sections need, and works that out from the results |
//! | `expectations` | compares what was worked out with what the file expects |
//! | `report` | writes the page and the summaries |
//! | `study` | takes those steps in order, and changes the output folder |

mod datasets;
mod error;
mod expectations;
mod measures;
mod pipeline;
mod rediscovery;
mod report;
mod study;

pub use datasets::{Games, NamedEngine};
pub use error::StudyError;
pub use pipeline::{Bundle, Definitions, Edit, FileRule, Pipeline, pipeline_of_strategy};
pub use rediscovery::{Refound, Searched};
pub use study::{Run, Study};
