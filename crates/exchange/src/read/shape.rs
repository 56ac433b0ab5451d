//! What a text holds, going by its first lines.

use endlab_chess::board_offset;

use super::{FEN, is_named};
use crate::error::ExchangeError;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// It stands in for the separator of a list, which has one column.
const NO_SEPARATOR: u8 = 0;
/// What a message quotes of a line.
const QUOTED_LETTERS: usize = 200;

/// The kind of a text.
#[derive(PartialEq, Eq, Debug)]
pub enum Shape {
    Games,
    Cells(Dialect),
}

/// How a text is cut into cells.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Dialect {
    /// A list has none: each line is a position.
    pub separator: Option<u8>,
    /// If it has a header, the records above that.
    pub titles: Option<usize>,
}

impl Dialect {
    const LIST: Self = Self {
        separator: None,
        titles: None,
    };

    /// Empty lines are no records.
    pub fn reader<R: std::io::Read>(self, text: R) -> csv::Reader<R> {
        csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.separator.unwrap_or(NO_SEPARATOR))
            .quoting(self.separator.is_some())
            .from_reader(text)
    }
}

/// Whether a cell is what people write above a list of positions.
pub fn is_heading(cell: &str) -> bool {
    let name = cell.trim_matches([' ', '"']).to_ascii_lowercase();
    [FEN, "epd", "position"].contains(&name.as_str())
}

impl Shape {
    /// `head` is the first bytes of the text.
    pub fn of(name: &str, head: &[u8], fen_column: Option<&str>) -> Result<Self, ExchangeError> {
        let file = name.to_owned();
        let text = String::from_utf8_lossy(head);
        let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']);
        let lines: Vec<_> = lines.map(str::trim).filter(|it| !it.is_empty()).collect();

        let Some(first_line) = lines.first() else {
            return Err(ExchangeError::Empty { file });
        };
        if is_tag(first_line) {
            return Ok(Self::Games);
        }
        if let Some(dialect) = find_header(head, fen_column) {
            return Ok(Self::Cells(dialect));
        }

        let has_board = lines.iter().any(|line| board_offset(line).is_some());
        let has_moves = !has_board && lines.iter().any(|line| line.starts_with("1."));
        let is_named_pgn = !has_board && name.to_lowercase().contains(".pgn");
        if has_moves || is_named_pgn || lines.iter().any(|line| is_tag(line)) {
            return Ok(Self::Games);
        }
        if !has_board && head.contains(&0) {
            return Err(ExchangeError::OtherFormat { file });
        }

        match line_with_columns(&lines).or(fen_column.map(|_| *first_line)) {
            None => Ok(Self::Cells(Dialect::LIST)),
            Some(line) => Err(ExchangeError::NoFenColumn {
                file,
                wanted: fen_column.unwrap_or(FEN).to_owned(),
                found: format!("it has the line `{line:.QUOTED_LETTERS$}`"),
            }),
        }
    }
}

/// Such as `[Event "Club"]`.
fn is_tag(line: &str) -> bool {
    let Some((name, value)) = line.strip_prefix('[').and_then(|it| it.split_once(' ')) else {
        return false;
    };
    name.chars().all(char::is_alphanumeric) && value.starts_with('"')
}

/// The first record that names the column of positions, by the separator that gives it most cells.
fn find_header(head: &[u8], fen_column: Option<&str>) -> Option<Dialect> {
    let is_wanted = |cell: &str, cells: usize| match fen_column {
        Some(name) => is_named(cell, name),
        None => is_named(cell, FEN) || cells == 1 && is_heading(cell),
    };

    let mut best = None;
    let mut most_cells = 0;
    for separator in SEPARATORS.map(Some) {
        let mut reader = Dialect {
            separator,
            ..Dialect::LIST
        }
        .reader(head);

        for (titles, record) in reader.byte_records().flatten().enumerate() {
            let cells: Vec<_> = record.iter().map(String::from_utf8_lossy).collect();
            if cells.iter().any(|cell| board_offset(cell).is_some()) {
                break;
            }
            if cells.len() > most_cells && cells.iter().any(|it| is_wanted(it, cells.len())) {
                most_cells = cells.len();
                best = Some(Dialect {
                    separator: separator.filter(|_| cells.len() > 1),
                    titles: Some(titles),
                });
            }
        }
    }
    best
}

/// A line which shows that the text has columns: a header above the positions, or else a first
/// position that has a column before it.
fn line_with_columns<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let has = |text: &str, separator: u8| text.contains(char::from(separator));
    let lines: Vec<_> = lines
        .iter()
        .copied()
        .filter(|it| !it.starts_with('#'))
        .collect();

    let above = lines
        .iter()
        .take_while(|it| board_offset(it).is_none())
        .count();
    let first_position = lines.get(above).copied();
    let is_header = |line: &&str| {
        let is_shared = |separator| first_position.is_none_or(|it| has(it, separator));
        SEPARATORS
            .into_iter()
            .any(|separator| has(line, separator) && is_shared(separator))
    };
    let has_column_first = |line: &&str| {
        let before_board = &line[..board_offset(line).unwrap_or(0)];
        SEPARATORS
            .into_iter()
            .any(|separator| has(before_board, separator))
    };

    let header = lines[..above].iter().copied().rfind(is_header);
    header.or(first_position.filter(has_column_first))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "k7/8/8/8/8/8/8/K7 w - -";

    fn shape(text: &str) -> Result<Shape, ExchangeError> {
        Shape::of("file", text.replace('@', BOARD).as_bytes(), None)
    }

    fn cells(separator: Option<u8>, titles: Option<usize>) -> Shape {
        Shape::Cells(Dialect { separator, titles })
    }

    #[test]
    fn a_header_is_found_under_a_title_whatever_its_separator() {
        let saved = "\u{feff}Mine, of 2026;;\r\n;;\r\n\r\n\"id, old\";\"FEN\";note\r\n1;@;";

        assert_eq!(shape(saved).unwrap(), cells(Some(b';'), Some(2)));
        assert_eq!(
            shape("Fen\ttag\n@\t[A \"b\"]").unwrap(),
            cells(Some(b'\t'), Some(0))
        );
    }

    #[test]
    fn a_list_may_have_a_heading_and_opcodes() {
        assert_eq!(shape("Position\n@").unwrap(), cells(None, Some(0)));
        assert_eq!(shape("# a, b\n@ c0 \"a, b\";").unwrap(), cells(None, None));
    }

    #[test]
    fn games_are_known_by_a_tag_or_a_first_move() {
        for text in ["[FEN \"@\"]\n*", "My games\n[Event \"A\"]", "1. e4 e5"] {
            assert_eq!(shape(text).unwrap(), Shape::Games, "{text}");
        }
    }

    #[test]
    fn columns_with_no_fen_among_their_names_are_refused_with_the_line() {
        let error = shape("id,board\n1,@").unwrap_err().to_string();
        assert_eq!(
            error,
            "file has no column `fen`; it has the line `id,board`"
        );

        assert!(matches!(
            shape("1;@"),
            Err(ExchangeError::NoFenColumn { .. })
        ));
    }
}
