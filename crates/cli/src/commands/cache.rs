//! `endlab cache`.

use clap::{Args, ValueEnum};
use endlab::{CacheContents, CacheListing, Result, size_in_words};

use crate::grid::Grid;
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
        session.answer(&listing, || text(&listing))
    }
}

fn text(listing: &CacheListing) -> String {
    let bytes = size_in_words(listing.bytes);
    let folder = &listing.folder;
    let CacheContents::Entries(tables) = &listing.contents else {
        return format!("removed {bytes} from {folder}");
    };

    let total = format!(
        "{bytes} in {folder}; the limit is {}",
        size_in_words(listing.limit)
    );
    if tables.is_empty() {
        return total;
    }

    let mut grid = Grid::new(2, ["table", "holds", "size"]);
    for cached in tables {
        grid.push([&cached.table, &cached.metric, &size_in_words(cached.bytes)]);
    }
    format!("{grid}\n\n{total}")
}
