//! What people and programs put around a FEN.

use endlab_table::{Error, Result};

use super::address;

const QUOTES: [char; 7] = ['"', '\'', '“', '”', '‘', '’', '`'];
const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// The text from the board on, with plain spaces and dashes.
pub fn unwrap(text: &str) -> Result<String> {
    let mut text = text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    if let Some(tag) = text.strip_prefix('[').and_then(|tag| tag.strip_suffix(']'))
        && let Some(value) = after_word(tag, "FEN")
    {
        text = value.trim();
    }

    let unquoted = unquote(text)?;
    let bare = if address::is_address(&unquoted) {
        address::position_in(&unquoted)?
    } else {
        unquoted
    };
    let bare = without_command(&bare).replace(['–', '—', '−'], "-");

    // Further on, an underscore belongs to an opcode or an operand.
    let is_joined = bare
        .split_whitespace()
        .take(2)
        .any(|field| field.contains('_'));
    Ok(if is_joined {
        bare.replace('_', " ")
    } else {
        bare
    })
}

/// Where the first thing that looks like a board begins, if there is one.
pub fn board_offset(text: &str) -> Option<usize> {
    let mut offset = 0;

    for piece in
        text.split_inclusive(|letter: char| !letter.is_ascii_alphanumeric() && letter != '/')
    {
        if piece.matches('/').count() >= 7 {
            return Some(offset);
        }
        offset += piece.len();
    }
    None
}

fn unquote(text: &str) -> Result<String> {
    let Some(inside) = text.strip_prefix(QUOTES) else {
        // A quote at the end may close an operand. If it is the only one, its partner was lost in copying.
        let has_one_quote = text.matches(QUOTES).count() == 1;
        return Ok(if has_one_quote {
            text.trim_end_matches(QUOTES)
        } else {
            text
        }
        .to_owned());
    };
    let inside = inside.trim_start_matches(QUOTES).trim_start();

    // An operand's opening quote follows a space. If the first quote is such a one, the last closes the position.
    let end = match inside.find(QUOTES) {
        Some(first) if inside[..first].ends_with(' ') => inside.rfind(QUOTES),
        first => first,
    };
    let (position, rest) = inside.split_at(end.unwrap_or(inside.len()));
    let rest = rest.trim_start_matches(QUOTES);

    // A number after the closing quote would be taken for the clock.
    if rest
        .trim_start_matches(' ')
        .starts_with(|letter: char| letter.is_ascii_digit())
    {
        return Err(Error::bad_input(format!(
            "`{}` follows the closing quote",
            rest.trim()
        )));
    }
    Ok(format!("{position}{rest}"))
}

/// Takes away the words with which an engine is given a position.
fn without_command(text: &str) -> String {
    let text = after_word(text, "position").unwrap_or(text);

    match after_word(text, "startpos") {
        Some(rest) => format!("{START} {rest}"),
        None => after_word(text, "fen")
            .or_else(|| after_word(text, "setboard"))
            .unwrap_or(text)
            .to_owned(),
    }
}

/// What follows a first word, which may have a colon, and any letter case.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.split_at_checked(word.len())?;
    let is_word = first.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphanumeric);

    is_word.then(|| rest.trim_start_matches(':').trim_start())
}
