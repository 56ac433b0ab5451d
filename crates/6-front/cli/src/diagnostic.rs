//! Errors, as users see them.

use std::io::{IsTerminal, Write, stderr};

use endlab::{Error, Excerpt, Wording, advice, message_of};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report,
};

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
    let message = format!("{prefix}{}", message_of(error));
    let mut diagnostic = MietteDiagnostic::new(&message);
    diagnostic.help = advice(error, Wording::Flags);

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
