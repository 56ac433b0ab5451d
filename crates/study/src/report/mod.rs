//! Writing a study's report: one module for each part of its page.

mod assemble;
mod claims;
mod data;
mod figures;
mod found;
mod games;
mod graphics;
mod rules;
mod score_sheet;
mod score_sql;
mod strategies;
mod summaries;

pub use assemble::{Findings, Report, sample_paths};
