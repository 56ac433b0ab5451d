//! The last stage: working the graph out on batches.
//!
//! ```text
//!                                                 ┌─ array_builder ─► arrays
//! graph ─ routine ─► steps ─ machine ─► registers ┼─ counter ───────► tallies
//!                                                 └─ partition ─────► ranges of rows
//! ```
//!
//! A batch is cut into runs of 4,096 rows. The machine takes all steps on one run, with a loop
//! from `kernels` for each, and the three on the right read its registers while they are still in
//! cache. `program` drives it all.

mod array_builder;
mod counter;
pub mod grouping;
mod kernels;
mod machine;
mod number;
pub mod partition;
pub mod program;
mod recent_texts;
mod routine;
pub mod sampler;
pub mod tally;
