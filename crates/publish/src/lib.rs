//! What changes an output folder, apart from the making of a study's report.
//!
//! A folder's manifest says what it holds. Its cards, its first page, `endlab.sql` and
//! `datapackage.json` follow from the manifest, so every change goes through [`publish`], which
//! writes them anew in the same step.

mod change;
mod descriptions;
mod export;
mod remove;

pub use change::{check_descriptions, publish};
pub use descriptions::{identifier, macros};
pub use export::{Export, Exported, Extent};
pub use remove::{EntryKind, RemoveError, Removed, remove};
