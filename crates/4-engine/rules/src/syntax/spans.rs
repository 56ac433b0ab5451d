//! From sqlparser's lines and columns to the bytes that errors point at.

use std::ops::Range;

use endlab_table::{Error, Text};
use sqlparser::tokenizer::{Location, Span};

/// An error that points at a span of a text.
pub fn blame(text: &Text, span: Span, cause: impl Into<Error>) -> Error {
    text.place_of(bytes(text, span)).blame(cause)
}

/// The bytes of a span: at least one character, and the whole text if the span is unknown.
pub fn bytes(text: &Text, span: Span) -> Range<usize> {
    let text = text.as_str();

    // sqlparser counts from 1, and has line 0 for what it cannot place.
    if span.start.line == 0 {
        return 0..text.len();
    }

    let start = offset(text, span.start);
    let first_character = text[start..].chars().next().map_or(0, char::len_utf8);
    start..offset(text, span.end).max(start + first_character)
}

fn offset(text: &str, location: Location) -> usize {
    let lines_before = text.split_inclusive('\n').take(location.line as usize - 1);
    let line_start: usize = lines_before.map(str::len).sum();

    let mut characters = text[line_start..].char_indices();
    match characters.nth(location.column as usize - 1) {
        Some((within_line, _)) => line_start + within_line,
        None => text.len(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_a_point_takes_one() {
        let text = Text::from("a\n'é' ≤ b");
        let point = Location::new(2, 5);

        assert_eq!(&text.as_str()[bytes(&text, Span::new(point, point))], "≤");
    }
}
