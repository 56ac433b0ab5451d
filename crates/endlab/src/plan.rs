//! What a question will take, and solving for it one table at a time.

use endlab_publish::Export;
use endlab_query::{Pass, Selection};
use endlab_table::{Plan, Result};
use serde::Serialize;

use crate::lab::Lab;
use crate::solve_log::SolvedTable;

/// A question that is checked, and for which nothing is solved yet.
pub struct Prepared<'a> {
    lab: &'a Lab,
    pass: Pass,
}

/// What one step of a plan came to.
#[derive(Debug, Serialize)]
pub struct SolvedStep {
    /// The step's name.
    pub step: String,
    /// The tables that were solved: none if it was done before, and more than one if the cache
    /// lacked what it needs.
    pub solved: Vec<SolvedTable>,
}

impl Lab {
    /// The question of [`Lab::solve`].
    ///
    /// ```
    /// let lab = endlab::Lab::default();
    /// let plan = lab.prepare_solve(&lab.select("KRBvKRN")?)?.plan();
    ///
    /// assert_eq!(plan.tables.last().unwrap().step, "KRBvKRN.outcome");
    /// # Ok::<(), endlab::Error>(())
    /// ```
    pub fn prepare_solve(&self, selection: &Selection) -> Result<Prepared<'_>> {
        let pass = endlab_query::counting_pass(selection)?;
        Ok(Prepared { lab: self, pass })
    }

    /// The question of [`Lab::export`].
    pub fn prepare_export(&self, selection: &Selection, export: &Export) -> Result<Prepared<'_>> {
        let pass = export.pass(selection)?;
        Ok(Prepared { lab: self, pass })
    }
}

impl Prepared<'_> {
    /// The tables that it needs and the cache lacks.
    pub fn plan(&self) -> Plan {
        self.pass.plan()
    }

    /// Solves one step of the plan into the cache. Processes that share the cache can each take
    /// one.
    pub fn solve_step(&self, step: &str) -> Result<SolvedStep> {
        self.lab.solve_log.take();
        self.pass.solve_step(step)?;

        Ok(SolvedStep {
            step: step.to_owned(),
            solved: self.lab.solve_log.take(),
        })
    }
}
