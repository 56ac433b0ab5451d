//! The cells of a counts file, and the numbers in them.

use csv::{Reader, ReaderBuilder, StringRecord};
use endlab_table::{Error, Result};

use super::too_large;

/// What may part cells. The first is what endlab writes.
pub const DELIMITERS: [u8; 4] = *b",;\t|";
/// What may part a number's thousands.
const GROUPING: [char; 9] = [
    ',', '.', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_',
];
const SLASHES_IN_FEN: usize = 7;

/// A reader for which every line is a record of any length, but for notes.
pub fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .comment(Some(b'#'));
    builder.from_reader(text.as_bytes())
}

/// The cells of one line.
pub fn record_of(line: &str, delimiter: u8) -> StringRecord {
    reader(line, delimiter)
        .into_records()
        .flatten()
        .next()
        .unwrap_or_default()
}

/// Whether a character may part cells.
pub fn is_delimiter(character: char) -> bool {
    u8::try_from(character).is_ok_and(|byte| DELIMITERS.contains(&byte))
}

/// A cell without the space around it, the quotes that such space hides from CSV, and a joined file's byte-order mark.
pub fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|character: char| {
        character.is_whitespace() || matches!(character, '"' | '\u{feff}')
    })
}

/// Whether a text is meant to hold a position, even a broken one. A date or a web address has fewer slashes.
pub fn has_position(text: &str) -> bool {
    let slashes = text.matches('/').count();
    slashes >= SLASHES_IN_FEN || slashes > SLASHES_IN_FEN / 2 && !text.contains("://")
}

/// The delimiter that gives a row's position a cell of its own.
pub fn delimiter_of(row: &str) -> Option<u8> {
    DELIMITERS.into_iter().find(|&delimiter| {
        let record = record_of(row, delimiter);
        record.len() > 1
            && record
                .iter()
                .any(|cell| has_position(cell) && !holds_other_cells(cell))
    })
}

/// Whether a position's cell runs into its neighbours. A semicolon may also end an EPD.
pub fn holds_other_cells(cell: &str) -> bool {
    trimmed(cell).trim_end_matches(';').contains(is_delimiter)
}

/// Whether a cell is meant as a number.
pub fn is_number(cell: &str) -> bool {
    let is_in_number =
        |character: char| character.is_ascii_digit() || GROUPING.contains(&character);
    let unsigned = cell.trim_start_matches(['+', '-']);
    unsigned.starts_with(|first: char| first.is_ascii_digit()) && unsigned.chars().all(is_in_number)
}

/// A whole number, as a spreadsheet may show it: `1234`, `1,234`, `1 234` or `1234.00`.
pub fn whole_number(cell: &str, delimiter: u8) -> Result<u64> {
    let not_a_count = || {
        Error::bad_input(format!("\"{cell}\" is not a count"))
            .help("write a whole number, such as 12")
    };
    let number = without_zero_fraction(cell.strip_prefix('+').unwrap_or(cell));
    if !is_number(number) || number.starts_with(['+', '-']) {
        return Err(not_a_count());
    }

    let marks: Vec<_> = number
        .chars()
        .filter(|character| !character.is_ascii_digit())
        .collect();
    if let Some(&mark) = marks.first() {
        let mut groups = number.split(mark);
        let starts_well = groups
            .next()
            .is_some_and(|first| first.len() <= 3 && !first.starts_with('0'));
        if !starts_well
            || !groups.all(|group| group.len() == 3)
            || marks.iter().any(|&other| other != mark)
        {
            return Err(not_a_count());
        }
    }

    // Where commas part the cells, they are no decimal signs.
    if marks == ['.'] || marks == [','] && delimiter != b',' {
        let error = Error::bad_input(format!(
            "\"{cell}\" may have a thousands separator or a decimal sign"
        ));
        return Err(error.help("write counts with digits only"));
    }
    number
        .replace(GROUPING, "")
        .parse()
        .map_err(|_| too_large())
}

/// Three zeros may be thousands, so they stay.
fn without_zero_fraction(number: &str) -> &str {
    match number.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => number,
    }
}
