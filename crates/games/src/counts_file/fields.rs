//! Cutting the lines of a counts file into fields, in whichever dialect of CSV they are.

use csv::{Reader, ReaderBuilder, StringRecord};

/// The delimiter that endlab writes.
pub const COMMA: u8 = b',';
/// What may part fields, the likeliest first.
pub const DELIMITERS: [u8; 4] = [COMMA, b';', b'\t', b'|'];
const SLASHES_IN_FEN: usize = 7;

/// A reader for which every line is a record of any length, but for notes.
pub fn csv_reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .comment(Some(b'#'))
        .from_reader(text.as_bytes())
}

/// The fields of one line.
pub fn record_of(line: &str, delimiter: u8) -> StringRecord {
    let mut records = csv_reader(line, delimiter).into_records();
    records.find_map(Result::ok).unwrap_or_default()
}

/// Whether a character may part fields.
pub fn is_delimiter(character: char) -> bool {
    u8::try_from(character).is_ok_and(|byte| DELIMITERS.contains(&byte))
}

/// Whether a character may be left around a field: space, the quotes that such space hides from
/// CSV, or a joined file's byte-order mark.
pub fn is_wrapping(character: char) -> bool {
    character.is_whitespace() || matches!(character, '"' | '\u{feff}')
}

/// A field without its wrapping.
pub fn trimmed(field: &str) -> &str {
    field.trim_matches(is_wrapping)
}

/// Whether a text is meant to hold a position, even a broken one.
pub fn has_position(text: &str) -> bool {
    let slashes = text.matches('/').count();

    // A FEN that has lost a few ranks still has more slashes than a date.
    let is_web_address = text.contains("://");
    slashes >= SLASHES_IN_FEN || (slashes > SLASHES_IN_FEN / 2 && !is_web_address)
}

/// Whether a position's field runs into its neighbours. A semicolon may also end an EPD.
pub fn holds_other_fields(field: &str) -> bool {
    trimmed(field).trim_end_matches(';').contains(is_delimiter)
}

/// The delimiter that gives a row's position a field of its own.
pub fn delimiter_of(row: &str) -> Option<u8> {
    let is_position_alone = |field: &str| has_position(field) && !holds_other_fields(field);

    DELIMITERS.into_iter().find(|&delimiter| {
        let record = record_of(row, delimiter);
        record.len() > 1 && record.iter().any(is_position_alone)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delimiter_is_the_one_beside_the_position() {
        assert_eq!(delimiter_of("8/8/8/8/8/8/8/8 w;1,234"), Some(b';'));
        assert_eq!(delimiter_of("8/8/8/8/8/8/8/8 w"), None);
    }

    #[test]
    fn a_date_or_an_address_is_no_position_but_a_short_fen_is() {
        assert!(!has_position("1/5/2026"));
        assert!(!has_position("https://example.org/a/b/c"));
        assert!(has_position("8/8/8/8/8 w"));
    }
}
