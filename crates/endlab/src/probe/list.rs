//! A file with a position on each line.

use std::path::Path;

use endlab_chess::board_offset;
use endlab_exchange::is_heading;
use endlab_table::{Error, Result, Source, StrayBytes, read_text};
use serde::{Serialize, Serializer};

use crate::error::LabError;

const MAX_BYTES: usize = 64 << 20;
const COLUMN_SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// The positions that are looked at to tell whether a file has columns.
const SAMPLED_LINES: usize = 10;

/// The lines of a file that should each hold a position.
pub struct PositionList {
    /// What messages call the file.
    pub name: String,
    lines: Vec<Line>,
}

/// A line, without the space around it.
pub(super) struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
}

/// What became of one line.
#[derive(Debug, Serialize)]
#[serde(bound = "T: Serialize")]
pub struct ListedLine<T> {
    /// From 1.
    pub line_number: usize,
    /// Its answer, or why it has none.
    #[serde(flatten, serialize_with = "answer_or_error")]
    pub probe: Result<T>,
}

fn answer_or_error<S: Serializer>(
    probe: &Result<impl Serialize, Error>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match probe {
        Ok(probe) => probe.serialize(serializer),
        Err(error) => serializer.collect_map([("error", error.to_string())]),
    }
}

impl PositionList {
    /// Reads a file, or standard input for `-`. Blank lines, comments and a heading are left out.
    pub fn read(path: &Path) -> Result<Self> {
        Self::of(read_text(path, MAX_BYTES, StrayBytes::Replace)?)
    }

    pub(super) fn of(Source { name, text }: Source) -> Result<Self> {
        let mut lines = Vec::new();
        for (number, text) in (1..).zip(text.lines()) {
            if has_content(text) {
                let text = text.trim_matches(is_space).to_owned();
                lines.push(Line { number, text });
            }
        }

        // A table is refused whole, which spares the user an error for each of its rows.
        if has_columns(&lines) {
            return Err(LabError::ListHasColumns { file: name }.into());
        }
        Ok(Self { name, lines })
    }

    pub(super) fn lines(&self) -> &[Line] {
        &self.lines
    }
}

/// Files that were joined have byte-order marks within them, and old ones end in Ctrl-Z.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}' || letter == '\u{1a}'
}

fn has_content(line: &str) -> bool {
    // A spreadsheet saves an empty row as its separators.
    let is_filler =
        |letter: char| is_space(letter) || letter == '"' || COLUMN_SEPARATORS.contains(&letter);
    let content = line.trim_matches(is_filler);

    !content.is_empty() && !content.starts_with('#') && !is_heading(content)
}

/// Whether a header names several columns, or else the first positions all have another column
/// before them.
fn has_columns(lines: &[Line]) -> bool {
    let mut above_positions = lines
        .iter()
        .take_while(|line| board_offset(&line.text).is_none());
    if above_positions.any(|line| line.text.split(COLUMN_SEPARATORS).any(is_heading)) {
        return true;
    }

    let before_boards: Vec<_> = lines
        .iter()
        .filter_map(|line| Some(&line.text[..board_offset(&line.text)?]))
        .take(SAMPLED_LINES)
        .collect();
    !before_boards.is_empty()
        && before_boards
            .iter()
            .all(|before| before.contains(COLUMN_SEPARATORS))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEN: &str = "7k/8/6K1/8/8/8/8/R7 w - - 0 1";

    fn list(text: String) -> Result<PositionList> {
        PositionList::of(Source {
            name: "list".to_owned(),
            text,
        })
    }

    #[test]
    fn lines_keep_their_numbers_and_a_bad_one_gets_its_error() {
        let list = list(format!("FEN\n# mine\n;;\n{FEN}\nnonsense")).unwrap();

        let lab = crate::Lab::default();
        let mut lines = Vec::new();
        let keep = |some| {
            lines.extend(some);
            Ok(())
        };
        lab.probe_list(&list, keep).unwrap();
        let json = serde_json::to_value(lines).unwrap();

        assert_eq!(json[0]["line_number"], 4);
        assert_eq!(json[0]["dtm"], 1);
        assert_eq!(json[1]["line_number"], 5);
        assert!(json[1]["error"].is_string());
    }

    #[test]
    fn a_table_is_refused_with_or_without_its_header() {
        for text in [format!("fen,note\n{FEN},mate"), format!("1;{FEN}\n2;{FEN}")] {
            let error = list(text).err().unwrap();
            assert!(matches!(
                error.cause(),
                Some(LabError::ListHasColumns { .. })
            ));
        }
    }
}
