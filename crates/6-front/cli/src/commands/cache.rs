//! `endlab cache`.

use clap::{Args, ValueEnum};
use endlab::Result;

use crate::session::Session;

#[derive(Clone, Copy, ValueEnum)]
enum Action {
    /// List the cached tables
    List,
    /// Remove them all
    Clear,
}

#[derive(Args)]
pub struct Arguments {
    #[arg(value_enum, default_value_t = Action::List)]
    action: Action,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let listing = match self.action {
            Action::List => session.lab.list_cache()?,
            Action::Clear => session.lab.clear_cache()?,
        };
        session.show(&listing)
    }
}
