//! `endlab solve`.

use clap::Args;
use endlab::{Count, Result, Solved, with_commas};

use crate::flags::{PlanFlags, RowFlags};
use crate::grid::Grid;
use crate::session::Session;
use crate::text::plan::times_grid;

const EXAMPLES: &str = "\
Examples:
  endlab solve KRvKP --columns dtz
  endlab solve KRPvKRP --plan
  endlab solve KPvKBP --where \"wp = sq('a2') AND bp = sq('a3')\"";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    rows: RowFlags,

    /// Depths to solve too, and to give the longest win by: dtm, dtc, dtz
    #[arg(long, value_name = "A,B")]
    columns: Vec<String>,

    #[command(flatten)]
    plan: PlanFlags,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let selection = self.rows.read(&session.lab, &self.columns)?.selection;

        if self.plan.are_given() {
            let prepared = session.lab.prepare_solve(&selection)?;
            return self.plan.run(session, &prepared);
        }

        let solved = session.lab.solve(&selection)?;
        session.answer(&solved, || text(&solved))
    }
}

fn text(Solved { counts, solved }: &Solved) -> String {
    let mut parts = vec![
        format!("{}: {} rows", counts.table, with_commas(counts.rows)),
        counts_grid(&counts.counts).to_string(),
    ];
    if !solved.is_empty() {
        parts.push(times_grid(solved).to_string());
    }
    parts.join("\n\n")
}

fn counts_grid(counts: &[Count]) -> Grid {
    // Every count has the same depths.
    let depths = counts.iter().take(1).flat_map(|count| &count.longest);
    let mut head = ["to move", "outcome", "rows"].map(str::to_owned).to_vec();
    head.extend(depths.map(|longest| format!("longest {}", longest.depth)));

    let mut grid = Grid::new(2, head);
    for count in counts {
        let turn = match count.white_to_move {
            Some(true) => "White",
            Some(false) => "Black",
            None => "either",
        };

        let mut line = vec![
            turn.to_owned(),
            count.outcome.to_string(),
            with_commas(count.rows),
        ];
        for longest in &count.longest {
            line.push(
                longest
                    .plies
                    .map(|plies| plies.to_string())
                    .unwrap_or_default(),
            );
        }
        grid.push(line);
    }
    grid
}
