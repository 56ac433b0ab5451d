//! What a question will take, and solving for it one table at a time.

use endlab_publish::Export;
use endlab_query::{Pass, Selection};
use endlab_report::{Document, Sheet, Span};
use endlab_table::{Plan, Result, budget_in_words, size_in_words, time_in_words};
use serde::Serialize;

use crate::answer::Answer;
use crate::lab::Lab;
use crate::solve_log::{SolvedTable, times_sheet};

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

impl Answer for Plan {
    fn document(&self) -> Result<Document> {
        if self.tables.is_empty() {
            return Ok(Document::of_line("Nothing needs solving beforehand."));
        }

        let steps = self.tables.iter().map(|step| {
            [
                Span::text(&step.table),
                Span::text(step.metric),
                Span::count(step.slices as u64),
                Span::Figure(budget_in_words(step.memory)),
                Span::Figure(size_in_words(step.disk)),
                Span::Figure(time_in_words(step.cpu_seconds)),
            ]
        });
        let header = ["table", "for", "slices", "memory", "disk", "on one core"];

        let mut page = Document::default();
        page.sheet(Sheet::of_spans(header, steps));
        page.paragraph(format!(
            "In all: about {} on one core, a --memory of at least {}, and about {} of disk at a \
             time.",
            time_in_words(self.cpu_seconds),
            budget_in_words(self.memory),
            size_in_words(self.disk),
        ));
        Ok(page)
    }
}

impl Answer for SolvedStep {
    fn document(&self) -> Result<Document> {
        let mut page = Document::default();
        match self.solved.as_slice() {
            [] => page.paragraph(format!(
                "{} is not in the plan, or is solved already; --plan lists the steps.",
                self.step
            )),
            solved => page.sheet(times_sheet(solved)),
        }
        Ok(page)
    }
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
    /// The tables that the question needs and the cache lacks.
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
