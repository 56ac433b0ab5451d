//! Counts by position as CSV, format 1: they can be published where the games cannot.
//!
//! ```text
//! # format: 1
//! # games: 165
//! # source: …
//! fen,occurrences
//! 8/8/8/8/8/2k5/1P6/K7 b - -,2
//! ```
//!
//! People join such files and save them from spreadsheets, so notes and headers may come again, in any dialect of CSV.

mod cells;
mod notes;
mod rows;

use std::sync::Arc;

use endlab_chess::{Material, fen_of_row};
use endlab_table::{Error, Place, Result, Source};

use self::notes::Notes;
use crate::Occurrences;
use crate::occurrences::unpack;

const FORMAT: &str = "1";
const HEADER: [&str; 2] = ["fen", "occurrences"];

impl Occurrences {
    /// The text of a file of counts. `command` is recorded in it.
    pub fn to_csv(&self, material: &Material, command: &str) -> Result<String> {
        let note = |name: &str, value: &str| {
            format!("# {name}: {}\n", value.replace(char::is_control, " "))
        };
        let mut text = note("format", FORMAT) + &note("games", &self.games.to_string());
        text.extend(self.source.iter().map(|source| note("source", source)));
        text += &note("command", command);

        let mut rows: Vec<_> = self.counts.iter().collect();
        rows.sort_unstable();

        let mut writer = csv::Writer::from_writer(text.into_bytes());
        writer.write_record(HEADER).map_err(Error::failure)?;
        for (&row, count) in rows {
            let fen = fen_of_row(material, &unpack(row, material.men().len() + 1).collect());
            writer
                .write_record([fen, count.to_string()])
                .map_err(Error::failure)?;
        }
        String::from_utf8(writer.into_inner().map_err(Error::failure)?).map_err(Error::failure)
    }

    /// Reads a file of counts. Its positions may be of either colour, and need not be canonical.
    pub fn from_csv(source: Source, material: &Material) -> Result<Self> {
        let source = Arc::new(source);
        let notes = Notes::read(&source)?;
        let counts = rows::read(&source, material)?;

        // Games that never reach the ending give such a file, and it says so.
        if counts.is_empty() && notes.games != Some(0) {
            let error = Error::bad_input(format!("{} has no rows of counts", source.name));
            let last_line = line_at(&source, source.text.trim_end().len());
            return Err(error
                .help("a row is a FEN and a count, as endlab games writes them")
                .at(last_line));
        }

        let origin = (!notes.sources.is_empty())
            .then(|| notes.sources.into_iter().collect::<Vec<_>>().join("; "));
        Ok(Self {
            counts,
            games: notes.games.unwrap_or(0),
            by_game: Vec::new(),
            source: origin,
        })
    }
}

/// The line that holds a byte, or ends just before it.
fn line_at(source: &Arc<Source>, offset: usize) -> Place {
    let (before, after) = source.text.as_bytes().split_at(offset);
    let start = memchr::memrchr(b'\n', before).map_or(0, |line_break| line_break + 1);
    let end = offset + memchr::memchr(b'\n', after).unwrap_or(after.len());
    Place {
        source: source.clone(),
        span: start..end,
    }
}

/// A sum of counts, within the limit.
fn checked_sum(sum: u64, more: u64) -> Result<u64> {
    sum.checked_add(more)
        .filter(|&sum| sum <= Occurrences::MAX_TOTAL)
        .ok_or_else(too_large)
}

fn too_large() -> Error {
    Error::bad_input(format!(
        "the counts add up to more than the limit of {}",
        Occurrences::MAX_TOTAL
    ))
}
