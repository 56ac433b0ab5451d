//! Errors, as users see them.

use std::io::{IsTerminal, Write};

use endlab_table::{Error, Place};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report,
};

/// A longer line is cut down to the part around the fault.
const LONGEST_LINE: usize = 160;

pub fn print(error: &Error) {
    // Rendered before standard error is locked: a thread that runs out of memory needs that lock to say so.
    let text = render(error);
    _ = std::io::stderr().write_all(text.as_bytes());
}

/// The lines that tell of an error.
pub fn render(error: &Error) -> String {
    let mut diagnostic = MietteDiagnostic::new(shorten(&error.to_string(), 1000));
    diagnostic.help = error.advice();
    let report = match error.place().map(excerpt) {
        Some((source, span)) => Report::new(diagnostic.with_label(LabeledSpan::at(span, "here")))
            .with_source_code(source),
        None => Report::new(diagnostic),
    };

    let in_colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let theme = if in_colour {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let mut text = String::new();
    // Unwrapped, so that a message can be searched for.
    if GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .with_context_lines(1)
        .render_report(&mut text, &*report)
        .is_err()
    {
        text = error.to_string();
    }
    format!("{}\n", text.trim_end())
}

fn shorten(message: &str, letters: usize) -> String {
    match message.char_indices().nth(letters) {
        Some((cut, _)) => format!("{}…", &message[..cut]),
        None => message.to_owned(),
    }
}

/// The first line of a place, at its own line number, and the place within that.
fn excerpt(place: &Place) -> (NamedSource<String>, std::ops::Range<usize>) {
    let text = &place.source.text;
    let start = text.floor_char_boundary(place.span.start);
    let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let line_end = text[start..]
        .find('\n')
        .map_or(text.len(), |length| start + length);
    let from = text.ceil_char_boundary(line_start.max(start.saturating_sub(LONGEST_LINE / 2)));
    let from = if line_end - line_start > LONGEST_LINE {
        from
    } else {
        line_start
    };
    let to = text.floor_char_boundary(line_end.min(from + LONGEST_LINE));
    // miette shows the marked line whole only with a line of context, so the one above comes along.
    let above = text[..line_start]
        .lines()
        .next_back()
        .map_or(String::new(), |line| shorten(line, LONGEST_LINE) + "\n");
    let before = "\n".repeat(place.line().saturating_sub(2))
        + &above
        + if from > line_start { "…" } else { "" };
    let span = before.len() + start - from
        ..before.len() + text.floor_char_boundary(place.span.end.clamp(start, to)) - from;
    (
        NamedSource::new(
            &place.source.name,
            format!(
                "{before}{}{}",
                &text[from..to],
                if to < line_end { "…" } else { "" }
            ),
        ),
        span,
    )
}
