//! The lines of a counts file that start with `#`.

use std::collections::BTreeSet;
use std::sync::Arc;

use endlab_table::{Result, Source};

use super::error::{CountsError, line_at};
use super::fields::{COMMA, DELIMITERS, is_delimiter, is_wrapping, record_of, trimmed};
use super::format::FORMAT;
use super::numbers::{checked_sum, whole_number};

/// What the notes say. Those of joined files add up.
#[derive(Default)]
pub struct Notes {
    /// The games that reached the ending, if a note gives them.
    pub games: Option<u64>,
    sources: BTreeSet<String>,
}

impl Notes {
    /// Reads the notes, wherever they are in a file.
    pub fn read(source: &Arc<Source>) -> Result<Self> {
        let mut notes = Self::default();
        let mut offset = 0;

        for line in source.text.split_inclusive('\n') {
            if is_note(line) {
                let outcome = notes.add(&unquoted(line));
                outcome.map_err(|cause| line_at(source, offset).blame(cause))?;
            }
            offset += line.len();
        }
        Ok(notes)
    }

    /// Where the games are from, if any note says so.
    pub fn source(&self) -> Option<String> {
        if self.sources.is_empty() {
            return None;
        }
        let sources: Vec<_> = self.sources.iter().map(String::as_str).collect();
        Some(sources.join("; "))
    }

    /// Takes a note such as `# games: 165`. One that it does not know is a remark.
    fn add(&mut self, note: &str) -> Result<(), CountsError> {
        let Some((name, value)) = note.split_once(':') else {
            return Ok(());
        };
        let name = name.trim_matches(|character| is_padding(character) || character == '#');
        let value = value.trim_matches(is_padding).to_owned();

        match name.to_lowercase().as_str() {
            "format" if value != FORMAT => return Err(CountsError::OtherFormat { found: value }),
            "games" => {
                let Ok(games) = whole_number(&value, COMMA) else {
                    return Err(CountsError::NotGames { value });
                };
                self.games = Some(checked_sum(self.games.unwrap_or(0), games)?);
            }
            "source" if !value.is_empty() => {
                self.sources.insert(value);
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether a line, or its first filled field, is a note.
pub fn is_note(text: &str) -> bool {
    text.trim_start_matches(is_padding).starts_with('#')
}

/// What a spreadsheet puts around a note: empty fields, and quotes.
fn is_padding(character: char) -> bool {
    is_wrapping(character) || is_delimiter(character)
}

/// A note as it was before a spreadsheet cut it into fields at its commas, and quoted those.
fn unquoted(line: &str) -> String {
    if !line.starts_with('"') {
        return line.to_owned();
    }

    let record = record_of(line, delimiter_of_quoted(line));
    let filled = record.iter().filter(|field| !trimmed(field).is_empty());
    filled.collect::<Vec<_>>().join(",")
}

/// The delimiter follows the last quote, or else stands between two quotes.
fn delimiter_of_quoted(line: &str) -> u8 {
    let after_last_quote = line.trim_end().rsplit('"').next().unwrap_or_default();
    if let Some(delimiter) = after_last_quote.bytes().next() {
        return delimiter;
    }

    let is_between_quotes = |&byte: &u8| line.contains(&format!("\"{}\"", char::from(byte)));
    let delimiter = DELIMITERS.into_iter().find(is_between_quotes);
    delimiter.unwrap_or(COMMA)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_that_a_spreadsheet_cut_is_joined_again() {
        for line in [r##""# source: A";" May""##, r##""# source: A, May";;"##] {
            assert_eq!(unquoted(line), "# source: A, May");
        }
    }
}
