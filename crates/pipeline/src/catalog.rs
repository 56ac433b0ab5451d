//! From a table's name to the table.

use std::sync::Arc;

use endlab_chess::{ChessTable, PLAIN_KPK, PlainKpk, Tablebase, parse_material};
use endlab_king_race::{KING_RACE, KingRace};
use endlab_shared_king::{SHARED_KING, SharedKing};
use endlab_table::{Error, Monitor, Result, Table, Text};

const MAX_NAME: usize = 200;
/// The most tables that ranges in names may stand for.
const MAX_TABLES: usize = 4096;

/// What all stages share.
pub struct Context {
    /// The chess solver and its cache.
    pub tablebase: Arc<Tablebase>,
    /// Who hears of progress.
    pub monitor: Arc<dyn Monitor>,
    /// A digest of endlab's source, so that work done by another version is never taken as current.
    pub build: &'static str,
}

impl Context {
    /// The table with this name. Nothing is solved yet.
    pub fn table(&self, name: &str) -> Result<Arc<dyn Table>> {
        if name.len() > MAX_NAME {
            return Err(Error::bad_input(format!(
                "a table's name is at most {MAX_NAME} bytes"
            )));
        }
        let lower = name.trim().to_lowercase();
        let (game, options) = lower.split_once(':').unwrap_or((&lower, ""));
        match game.replace('_', "-").as_str() {
            PLAIN_KPK => Ok(Arc::new(PlainKpk::new(options)?)),
            KING_RACE => Ok(Arc::new(KingRace::new(options)?)),
            SHARED_KING => Ok(Arc::new(SharedKing::new(options)?)),
            _ if lower.starts_with(|first: char| first.is_ascii_digit()) => Ok(Arc::new(KingRace::new(&lower)?)),
            _ if game.starts_with('k') && !lower.contains(':') => {
                Ok(Arc::new(ChessTable::new(&parse_material(name)?, self.tablebase.clone())))
            }
            _ => Err(Error::bad_input(format!("there is no table `{name}`"))
                .help("tables are named like KPvK, king-race:9x10 or shared-king:files=3,gap=3,spare=2")),
        }
    }

    /// The tables that some names stand for. `{4..16}` in a name stands for each of those numbers.
    pub fn tables(&self, names: &[Text]) -> Result<Vec<Arc<dyn Table>>> {
        let mut tables: Vec<Arc<dyn Table>> = Vec::new();
        for name in names {
            for expanded in expand(name.as_str()).map_err(|error| error.at(name.place()))? {
                let table = self
                    .table(&expanded)
                    .map_err(|error| error.at(name.place()))?;
                if tables.len() == MAX_TABLES {
                    return Err(too_many().at(name.place()));
                }
                if tables.iter().all(|other| other.name() != table.name()) {
                    tables.push(table);
                }
            }
        }
        Ok(tables)
    }
}

fn too_many() -> Error {
    Error::bad_input(format!(
        "this is more than the limit of {MAX_TABLES} tables"
    ))
}

fn expand(pattern: &str) -> Result<Vec<String>> {
    let (mut names, mut rest) = (vec![String::new()], pattern);
    while let Some((before, after)) = rest.split_once('{') {
        let range = after.split_once('}').and_then(|(range, after)| {
            let (first, last) = range.split_once("..")?;
            Some((
                first.trim().parse::<u16>().ok()?..=last.trim().parse().ok()?,
                after,
            ))
            .filter(|(range, _)| !range.is_empty())
        });
        let (range, after) = range.ok_or_else(|| {
            Error::bad_input("this range cannot be read").help("write it as {4..16}")
        })?;
        if names.len() * range.len() > MAX_TABLES {
            return Err(too_many());
        }
        names = names
            .iter()
            .flat_map(|name| {
                range
                    .clone()
                    .map(move |number| format!("{name}{before}{number}"))
            })
            .collect();
        rest = after;
    }
    Ok(names.into_iter().map(|name| name + rest).collect())
}
