//! Tests of the chess crate through its public API, in one binary so that it is linked once.

mod notation;
mod positions;
mod values;
