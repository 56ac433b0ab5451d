//! Questions about some rows: their batches, counts, scores, discovered rules and dataset.
//!
//! ```text
//! Selection ─ checked ─► Query ─ one pass ─► batches ─┬─► Reader
//!                          ▲                          ├─► tallies ─► counts, scores
//!                   tallies are asked                 ├─► Finder
//!                                                     └─► Dataset
//! ```
//!
//! A [`Selection`] says which rows, as the user wrote it. A [`Query`] is the selection once its
//! expressions are checked. Whatever is asked of it is a tally, and all its tallies are counted in
//! one pass, which may also write the [`Dataset`].

mod budget;
mod catalog;
mod counts;
mod dataset;
mod discovery;
mod domain;
mod error;
mod find;
mod label;
mod map;
mod men;
mod model;
mod name_ranges;
mod own_rows;
mod pass;
mod projection;
mod query;
mod reader;
mod rows;
mod scoring;
mod selection;
mod tallies;

pub use budget::Budget;
pub use catalog::{Catalog, Context, Probed};
pub use counts::{Counts, count, counting_pass};
pub use dataset::{Dataset, Part, Writer, Written};
pub use discovery::{Discovery, Search, discover};
pub use domain::{Domain, HOW_TO_READ_A_LIST};
pub use error::QueryError;
pub use find::{Amount, Finder, Finding, FoundRows, Listed, Order, Retention};
pub use label::{Destination, LabelRequest, Labelled, label};
pub use map::{ManMap, MapRequest, MappedSquare, PlacedMan, Shown, map};
pub use men::{Coordinates, ManColumns, men_in};
pub use model::Model;
pub use pass::{Evaluated, Pass};
pub use query::Query;
pub use reader::Reader;
pub use rows::{Supplier, Foreseen, Relation, occurrences_of_tables, variant_of};
pub use scoring::{
    AskedList, AskedRule, Audit, Breakdown, Counterexample, GroupKey, GroupScore, Intervals, Rule,
    RuleOfList, RuleScore, Scoring, Weighted, WrongPosition, parse_outcomes,
    simplest_and_most_varied,
};
pub use selection::{Feature, KeyOverride, Lookup, Selection};
pub use tallies::{Asked, Counted, has_more_groups_than};
