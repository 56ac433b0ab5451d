//! The lines of a counts file that start with `#`.

use std::collections::BTreeSet;
use std::sync::Arc;

use endlab_table::{Error, Result, Source};

use super::cells::{DELIMITERS, is_delimiter, record_of, trimmed, whole_number};
use super::{FORMAT, checked_sum, line_at};

/// What the notes say. Those of joined files add up.
#[derive(Default)]
pub struct Notes {
    /// The games that reached the ending, if a note gives them.
    pub games: Option<u64>,
    pub sources: BTreeSet<String>,
}

impl Notes {
    /// Reads the notes, wherever they are in a file.
    pub fn read(source: &Arc<Source>) -> Result<Self> {
        let mut notes = Self::default();
        let mut offset = 0;

        for line in source.text.split_inclusive('\n') {
            if is_note(line) {
                notes
                    .add(&unquoted(line))
                    .map_err(|error| error.at(line_at(source, offset)))?;
            }
            offset += line.len();
        }
        Ok(notes)
    }

    fn add(&mut self, note: &str) -> Result<()> {
        let Some((name, value)) = note.split_once(':') else {
            return Ok(());
        };
        let name = name.trim_matches(|character| is_padding(character) || character == '#');
        let value = value.trim_matches(is_padding);

        match name.to_lowercase().as_str() {
            "format" if value != FORMAT => {
                let message = format!(
                    "these counts have format {value}, and this endlab reads format {FORMAT}"
                );
                return Err(Error::bad_input(message));
            }
            "games" => {
                let not_games =
                    |_| Error::bad_input(format!("\"{value}\" is not a number of games"));
                let games = whole_number(value, DELIMITERS[0]).map_err(not_games)?;
                self.games = Some(checked_sum(self.games.unwrap_or(0), games)?);
            }
            "source" if !value.is_empty() => {
                self.sources.insert(value.to_owned());
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether a line, or its first filled cell, is a note.
pub fn is_note(text: &str) -> bool {
    text.trim_start_matches(is_padding).starts_with('#')
}

/// What a spreadsheet puts around a note: empty cells, and quotes.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || is_delimiter(character) || matches!(character, '"' | '\u{feff}')
}

/// A note as it was before a spreadsheet cut it into cells at its commas, and quoted those.
fn unquoted(line: &str) -> String {
    let Some((_, after_quote)) = line
        .trim_end()
        .rsplit_once('"')
        .filter(|_| line.starts_with('"'))
    else {
        return line.to_owned();
    };

    let between_cells = |&delimiter: &u8| line.contains(&format!("\"{}\"", char::from(delimiter)));
    let delimiter = after_quote
        .bytes()
        .next()
        .or(DELIMITERS.into_iter().find(between_cells));
    let record = record_of(line, delimiter.unwrap_or(DELIMITERS[0]));
    record
        .iter()
        .filter(|cell| !trimmed(cell).is_empty())
        .collect::<Vec<_>>()
        .join(",")
}
