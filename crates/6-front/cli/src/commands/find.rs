//! `endlab find`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use endlab::{Amount, Counting, Finding, Order, Result};

use crate::engine_flags::EngineFlags;
use crate::flags::{RowFlags, text};
use crate::session::Session;

/// What is listed with no `--output`, unless the user says.
const USUAL_LIMIT: usize = 20;

const EXAMPLES: &str = "\
Examples:
  endlab find KPvK --canonical --where \"white_to_move AND outcome = 'draw' \
      AND outcome_after_pass = 'white_wins'\"
  endlab find KQvKR --order-by dtm --descending --limit 3
  endlab find KRvKP --where \"good_moves = 1\" --sample 50 --output exercises.pgn
  endlab find 4-men --sample 10000 --seed 1 --columns dtz --output sample.parquet
  endlab find KRPvKR --from games.pgn --either-colour --where blunder";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    rows: RowFlags,

    /// Columns to add to the position and its outcome; `endlab columns` lists them
    #[arg(long, value_name = "A,B")]
    columns: Vec<String>,

    /// Sort by this expression, with NULL last
    #[arg(long, value_name = "SQL", allow_hyphen_values = true)]
    order_by: Option<String>,

    /// Put the greatest first
    #[arg(long, requires = "order_by")]
    descending: bool,

    /// List only the first N [default: 20, or all with --output]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    /// Draw N rows of each table at random, none twice
    #[arg(long, value_name = "N", conflicts_with = "limit")]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    sample: Option<u64>,

    /// Choose the sample: one seed always draws the same rows [default: 0]
    #[arg(long, value_name = "S", requires = "sample", conflicts_with = "limit")]
    seed: Option<u64>,

    /// Count all the rows that match, however long that takes
    #[arg(long)]
    count: bool,

    /// Write to this new .epd, .csv or .parquet file, or exercises to .pgn or .html
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let lab = &session.lab;
        let selection = self
            .rows
            .read_with(lab, &self.columns, self.engine.one()?)?
            .selection;

        // A count may cost far more than the rows that were asked for.
        let names_an_amount = self.limit.is_some() || self.sample.is_some();
        let counting = match self.count {
            true => Counting::Always,
            false if names_an_amount && !session.json => Counting::IfFree,
            false => Counting::IfQuick,
        };

        let Some(path) = &self.output else {
            let found = lab.find(&selection, &self.finding(), counting)?;
            return session.answer(&found, || found.every_board());
        };
        session.show(&lab.find_to_file(&selection, &self.finding(), counting, path)?)
    }

    fn finding(&self) -> Finding {
        let descending = self.descending;
        let order = text("--order-by", &self.order_by).map(|sql| Order { sql, descending });
        let amount = match (self.sample, self.limit, &self.output) {
            (Some(size), ..) => Amount::Sample {
                size: size.try_into().unwrap_or(usize::MAX),
                seed: self.seed.unwrap_or(0),
            },
            (_, Some(limit), _) => Amount::First(limit),
            (_, _, Some(_)) => Amount::All,
            _ => Amount::First(USUAL_LIMIT),
        };
        Finding { order, amount }
    }
}
