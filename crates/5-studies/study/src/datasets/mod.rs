//! The datasets of a study: before their pass, while the other sections of the pipeline ask for
//! tallies of them, and after it.

mod all;
mod engines;
mod games;
mod one;
mod results;
mod selection;

pub use all::Datasets;
pub use engines::NamedEngine;
pub use games::Games;
pub use one::{AskedTally, DatasetId, Rows, StudyDataset};
pub use results::Results;
pub use selection::select;
