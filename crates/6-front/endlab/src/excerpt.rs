//! How much of a user's text an error shows.

use std::ops::Range;

use endlab_table::{Error, Place};

/// The most letters of a message, which may quote a user's text.
const LONGEST_MESSAGE: usize = 1000;
/// A longer line of a source is cut down to the part around the fault.
const LONGEST_LINE: usize = 160;

/// An error's message, cut short if it is very long.
pub fn message_of(error: &Error) -> String {
    shorten(&error.to_string(), LONGEST_MESSAGE)
}

/// The first letters of a text, and an ellipsis if there are more.
pub fn shorten(text: &str, letters: usize) -> String {
    match text.char_indices().nth(letters) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// A stand-in for a source that may be huge. It has only the line where a place starts and the one
/// above, and empty lines before those so that they keep their numbers.
pub struct Excerpt {
    /// The lines that are kept.
    pub text: String,
    /// The place, within `text`.
    pub span: Range<usize>,
}

impl Excerpt {
    /// The part of its source that shows a place.
    pub fn around(place: &Place) -> Self {
        let source = &place.source.text;
        let start = source.floor_char_boundary(place.span.start);
        let line = line_around(source, start);
        let shown = part_to_show(source, &line, start);
        let end = source.floor_char_boundary(place.span.end.clamp(start, shown.end));

        // miette shows the marked line whole only with a line of context.
        let mut text = "\n".repeat(place.line().saturating_sub(2));
        if let Some(above) = source[..line.start].lines().next_back() {
            text += &shorten(above, LONGEST_LINE);
            text.push('\n');
        }

        if shown.start > line.start {
            text.push('…');
        }
        text += &source[shown.start..start];
        let span = text.len()..text.len() + (end - start);
        text += &source[start..shown.end];
        if shown.end < line.end {
            text.push('…');
        }

        Self { text, span }
    }

    /// The line with the place, indented, and a mark below the fault.
    pub fn marked_line(&self) -> String {
        let Self { text, span } = self;
        let line = line_around(text, span.start);

        let indent = " ".repeat(text[line.start..span.start].chars().count());
        let mark = "^".repeat(text[span.clone()].chars().count().max(1));
        format!("    {}\n    {indent}{mark}", &text[line])
    }
}

fn line_around(source: &str, offset: usize) -> Range<usize> {
    let start = source[..offset]
        .rfind('\n')
        .map_or(0, |newline| newline + 1);
    let end = source[offset..]
        .find('\n')
        .map_or(source.len(), |length| offset + length);
    start..end
}

fn part_to_show(source: &str, line: &Range<usize>, offset: usize) -> Range<usize> {
    if line.len() <= LONGEST_LINE {
        return line.clone();
    }

    let start = source.ceil_char_boundary(line.start.max(offset.saturating_sub(LONGEST_LINE / 2)));
    let end = source.floor_char_boundary(line.end.min(start + LONGEST_LINE));
    start..end
}

#[cfg(test)]
mod tests {
    use endlab_table::Text;

    use super::*;

    #[test]
    fn a_long_line_is_cut_around_the_fault_and_keeps_its_number() {
        let padding = "é".repeat(500);
        let source = format!("one\ntwo\nthree\n{padding}fault{padding}\nfive");
        let start = source.find("fault").unwrap();

        let place = Text::new("file", source).place_of(start..start + "fault".len());
        let Excerpt { text, span } = Excerpt::around(&place);

        let lines: Vec<_> = text.lines().collect();
        assert_eq!(&text[span], "fault");
        assert_eq!(lines[..3], ["", "", "three"]);
        assert!(lines[3].starts_with('…') && lines[3].ends_with('…'));
    }
}
