//! `endlab init`.

use std::path::PathBuf;

use clap::Args;
use endlab::Result;

use crate::session::Session;

const EXAMPLES: &str = "\
Example:
  endlab init KRvKN > rook-knight.toml && endlab run rook-knight.toml";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The table, such as KRvKN
    table: String,

    /// Write this new file, instead of printing
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let template = session.lab.template(&self.table)?;
        let Some(path) = &self.output else {
            return session.answer(&template, || template.pipeline.trim_end());
        };

        template.save(path)?;
        let path = path.display();
        session.answer(&template, || {
            format!("wrote {path}; next: endlab run {path}")
        })
    }
}
