//! Solving a table and counting its rows.

use endlab_query::{Counts, Selection};
use endlab_report::{Document, Sheet, Span};
use endlab_table::{Count, Result, with_commas};
use serde::Serialize;

use crate::answer::Answer;
use crate::lab::Lab;
use crate::solve_log::{SolvedTable, times_sheet};

/// The counts of some rows, and the work that they took.
#[derive(Debug, Serialize)]
pub struct Solved {
    /// The counts.
    #[serde(flatten)]
    pub counts: Counts,
    /// The tables that were solved, and not read from the cache.
    pub solved: Vec<SolvedTable>,
}

impl Answer for Solved {
    fn document(&self) -> Result<Document> {
        let rows = with_commas(self.counts.rows);
        let mut page = Document::new(format!("{}: {rows} rows", self.counts.table));

        page.sheet(counts_sheet(&self.counts.counts));
        if !self.solved.is_empty() {
            page.sheet(times_sheet(&self.solved));
        }
        Ok(page)
    }
}

fn counts_sheet(counts: &[Count]) -> Sheet {
    // Every count has the same depths.
    let depths = counts.iter().take(1).flat_map(|count| &count.longest);
    let mut header = ["to move", "outcome", "rows"].map(str::to_owned).to_vec();
    header.extend(depths.map(|longest| format!("longest {}", longest.depth)));

    let rows = counts.iter().map(|count| {
        let turn = Span::text(match count.white_to_move {
            Some(true) => "White",
            Some(false) => "Black",
            None => "either",
        });
        let mut row = vec![
            turn,
            Span::text(count.outcome.name()),
            Span::count(count.rows),
        ];
        for longest in &count.longest {
            let plies = longest.plies.map(|plies| plies.to_string());
            row.push(Span::Figure(plies.unwrap_or_default()));
        }
        row
    });
    Sheet::new(header, rows)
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
