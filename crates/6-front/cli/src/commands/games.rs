//! `endlab games`.

use std::path::PathBuf;

use clap::Args;
use endlab::Result;

use crate::session::Session;

const EXAMPLES: &str = "\
Example:
  endlab games KPvK *.pgn.zst --source \"Lichess, May 2026\" > counts.csv";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The ending, such as KPvK
    table: String,

    /// PGN files, plain, .gz, .bz2, .xz, .zst or .zip; - reads standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Where the games are from; reports quote it
    #[arg(long, value_name = "TEXT")]
    source: Option<String>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let counted = session.lab.games(&self.table, &self.files)?;
        if session.json {
            return session.json_only(&counted);
        }

        let csv = counted.into_csv(self.source.clone())?;
        session.text_only(csv.trim_end())
    }
}
