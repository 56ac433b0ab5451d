//! `endlab columns`.

use clap::Args;
use endlab::{Columns, Result};

use crate::flags::SelectionFlags;
use crate::grid::Grid;
use crate::session::Session;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    rows: SelectionFlags,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let selection = self.rows.read(&session.lab)?.selection;

        let listing = session.lab.columns(&selection)?;
        session.answer(&listing, || text(&listing))
    }
}

fn text(listing: &Columns) -> String {
    let mut columns = Grid::new(4, ["column", "type", "exported", "meaning"]);
    for column in &listing.columns {
        let exported = if column.by_default {
            "always"
        } else {
            "on request"
        };
        columns.push([&column.name, column.sql_type, exported, &column.meaning]);
    }

    let mut functions = Grid::new(2, ["function", "meaning"]);
    for function in &listing.functions {
        functions.push([&function.call, function.meaning]);
    }

    format!("{columns}\n\n{functions}")
}
