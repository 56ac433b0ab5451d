//! Solving a table and counting its rows.

use endlab_query::{Counts, Selection};
use endlab_table::Result;
use serde::Serialize;

use crate::lab::Lab;
use crate::solve_log::SolvedTable;

/// The counts of some rows, and the work that they took.
#[derive(Debug, Serialize)]
pub struct Solved {
    /// The counts.
    #[serde(flatten)]
    pub counts: Counts,
    /// The tables that were solved, and not read from the cache.
    pub solved: Vec<SolvedTable>,
}

impl Lab {
    /// Counts some rows by side to move and outcome. The depths among the selection's columns get
    /// their longest wins.
    ///
    /// ```
    /// let lab = endlab::Lab::default();
    /// let solved = lab.solve(&lab.select("KQvK")?.with_column("dtm"))?;
    ///
    /// // With White to move, it is mate in ten at most.
    /// assert_eq!(solved.counts.counts[0].longest[0].plies, Some(19));
    /// # Ok::<(), endlab::Error>(())
    /// ```
    pub fn solve(&self, selection: &Selection) -> Result<Solved> {
        // What earlier questions solved is no part of this answer.
        self.solve_log.take();

        let counts = endlab_query::count(selection, self.monitor())?;
        let solved = self.solve_log.take();
        Ok(Solved { counts, solved })
    }
}
