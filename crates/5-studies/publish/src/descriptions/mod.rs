//! The files that describe a whole output folder. All follow from its manifest.

mod card;
mod datapackage;
mod duckdb;
mod folder;
mod index;

pub use duckdb::{identifier, macros};
pub use folder::descriptions;
