//! `endlab columns`.

use clap::Args;
use endlab::Result;

use crate::flags::RowFlags;
use crate::session::Session;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    rows: RowFlags,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let selection = self.rows.read(&session.lab, &[])?.selection;
        session.show(&session.lab.columns(&selection)?)
    }
}
