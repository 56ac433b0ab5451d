//! Errors, as users see them.

use std::io::{IsTerminal, Write, stderr};
use std::ops::Range;

use endlab::{Error, Place};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report,
};

use crate::advice;

/// The most letters of a message, which may quote a user's text.
const LONGEST_MESSAGE: usize = 1000;
/// A longer line of a source is cut down to the part around the fault.
const LONGEST_LINE: usize = 160;

pub fn print(error: &Error) {
    print_after("", error);
}

/// Prints an error whose message follows a few words on where it arose.
pub fn print_after(prefix: &str, error: &Error) {
    // Rendered before standard error is locked: a thread that runs out of memory needs that lock.
    let text = render(prefix, error);
    _ = stderr().write_all(text.as_bytes());
}

/// The lines that tell of an error.
pub fn render(prefix: &str, error: &Error) -> String {
    let message = format!("{prefix}{error}");
    let mut diagnostic = MietteDiagnostic::new(shorten(&message, LONGEST_MESSAGE));
    diagnostic.help = advice::help(error);

    let report = match error.place() {
        Some(place) => {
            let Excerpt { text, span } = Excerpt::around(place);
            Report::new(diagnostic.with_label(LabeledSpan::at(span, "here")))
                .with_source_code(NamedSource::new(&place.source.name, text))
        }
        None => Report::new(diagnostic),
    };

    let mut text = String::new();
    match handler().render_report(&mut text, &*report) {
        Ok(()) => format!("{}\n", text.trim_end()),
        Err(_) => format!("{message}\n"),
    }
}

/// A place as plain text: its name and line, that line, and a mark below the fault.
pub fn excerpt(place: &Place) -> String {
    let Excerpt { text, span } = Excerpt::around(place);
    let line = line_around(&text, span.start);

    let indent = " ".repeat(text[line.start..span.start].chars().count());
    let mark = "^".repeat(text[span].chars().count().max(1));
    let name = &place.source.name;
    format!(
        "in {name}, line {}:\n    {}\n    {indent}{mark}",
        place.line(),
        &text[line]
    )
}

fn handler() -> GraphicalReportHandler {
    let in_colour = stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let theme = if in_colour {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };

    // Unwrapped, so that a message can be searched for.
    GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .with_context_lines(1)
}

fn shorten(text: &str, letters: usize) -> String {
    match text.char_indices().nth(letters) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// A stand-in for a source that may be huge. It has only the line where a place starts and the one
/// above, and empty lines before those so that they keep their numbers.
struct Excerpt {
    text: String,
    /// The place, within `text`.
    span: Range<usize>,
}

impl Excerpt {
    fn around(place: &Place) -> Self {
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
    use endlab::Text;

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
