//! What to tell the author of a pipeline that is not TOML, or not of the format.

use std::sync::Arc;

use endlab_rules::{cure_for, name_of_character};
use endlab_table::{Error, Place, Source};

/// The parser's complaint, at its place and in the words of the manual.
pub fn malformed(source: &Arc<Source>, error: &toml::de::Error) -> Error {
    let span = error.span().unwrap_or(0..0);
    let place = |span| Place {
        source: source.clone(),
        span,
    };

    let is_syntax = source.text.parse::<toml::Table>().is_err();
    if let Some(found) = look_alike_near(&source.text, span.start).filter(|_| is_syntax) {
        let message = format!(
            "{} stands here, which TOML does not allow",
            name_of_character(found.letter)
        );
        let span = found.at..found.at + found.letter.len_utf8();
        return Error::bad_input(message)
            .help(cure_for(found.letter))
            .at(place(span));
    }

    let message = error
        .message()
        .trim()
        .replace("unknown field", "unknown key")
        .replace("missing field", "missing key");
    let error = match message.split_once(", expected one of ") {
        Some((message, keys)) => {
            Error::bad_input(message).help(format!("the keys here are {keys}"))
        }
        None => Error::bad_input(message),
    };
    error.at(place(span))
}

/// A character that word processors and web pages put in place of a plain one.
struct LookAlike {
    letter: char,
    /// Its offset in the text.
    at: usize,
}

/// The first look-alike outside quotes and comments, on the line of an error. The parser may point at its neighbour.
fn look_alike_near(text: &str, offset: usize) -> Option<LookAlike> {
    let offset = text.floor_char_boundary(offset);
    let line_start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    let line = text[line_start..].lines().next()?;

    let mut open_quote = None;
    for (column, letter) in line.char_indices() {
        match (letter, open_quote) {
            ('#', None) => break,
            ('"' | '\'', None) => open_quote = Some(letter),
            (_, Some(quote)) if letter == quote => open_quote = None,
            (_, Some(_)) => {}
            (_, None) if letter.is_ascii() && letter != '\0' => {}
            (_, None) => {
                return Some(LookAlike {
                    letter,
                    at: line_start + column,
                });
            }
        }
    }
    None
}
