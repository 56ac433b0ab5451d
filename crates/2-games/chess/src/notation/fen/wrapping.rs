//! What people and programs put around a FEN: a PGN tag, quotes, an address or an engine's command.

use super::address;
use super::error::FenError;

const QUOTES: [char; 7] = ['"', '\'', '“', '”', '‘', '’', '`'];
/// What word processors make of a hyphen.
const DASHES: [char; 3] = ['–', '—', '−'];
const BYTE_ORDER_MARK: char = '\u{feff}';
const NEW_GAME: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// The text from the board on, with plain spaces and dashes.
pub fn unwrap(text: &str) -> Result<String, FenError> {
    let trimmed =
        text.trim_matches(|letter: char| letter.is_whitespace() || letter == BYTE_ORDER_MARK);
    let untagged = value_of_fen_tag(trimmed).unwrap_or(trimmed);

    let mut bare = without_quotes(untagged)?;
    if address::is_address(&bare) {
        bare = address::position_in(&bare)?;
    }
    bare = without_command(&bare).replace(DASHES, "-");

    if has_underscores_for_spaces(&bare) {
        bare = bare.replace('_', " ");
    }
    Ok(bare)
}

/// The value of `[FEN "…"]`, with its quotes.
fn value_of_fen_tag(text: &str) -> Option<&str> {
    let tag = text.strip_prefix('[')?.strip_suffix(']')?;
    Some(after_word(tag, "FEN")?.trim())
}

fn without_quotes(text: &str) -> Result<String, FenError> {
    if !text.starts_with(QUOTES) {
        return Ok(without_lone_quote(text).to_owned());
    }

    let opened = text.trim_start_matches(QUOTES).trim_start();
    let (position, rest) = opened.split_at(closing_quote(opened).unwrap_or(opened.len()));
    let rest = rest.trim_start_matches(QUOTES);

    // A number after the closing quote would be taken for the clock.
    let next_word = rest.trim_start_matches(' ');
    if next_word.starts_with(|letter: char| letter.is_ascii_digit()) {
        let text = rest.trim().to_owned();
        return Err(FenError::NumberAfterQuote { text });
    }
    Ok(format!("{position}{rest}"))
}

/// A quote at the end may close an operand. If it is the only one, its partner was lost in copying.
fn without_lone_quote(text: &str) -> &str {
    if text.matches(QUOTES).count() == 1 {
        text.trim_end_matches(QUOTES)
    } else {
        text
    }
}

/// The offset of the quote that closes a position, in the text after the one that opens it.
fn closing_quote(text: &str) -> Option<usize> {
    let first = text.find(QUOTES)?;

    // A quote after a space opens an operand, so the position goes on to the last quote of all.
    if text[..first].ends_with(' ') {
        text.rfind(QUOTES)
    } else {
        Some(first)
    }
}

/// Takes away the words with which an engine is given a position, in UCI or in XBoard's protocol.
fn without_command(text: &str) -> String {
    let text = after_word(text, "position").unwrap_or(text);

    if let Some(rest) = after_word(text, "startpos") {
        return format!("{NEW_GAME} {rest}");
    }
    let fen = after_word(text, "fen").or_else(|| after_word(text, "setboard"));
    fen.unwrap_or(text).to_owned()
}

/// Whether a FEN is written with `_` for its spaces. Only the first two words tell. Further on, an
/// underscore belongs to an opcode or an operand.
fn has_underscores_for_spaces(text: &str) -> bool {
    let mut first_words = text.split_whitespace().take(2);
    first_words.any(|word| word.contains('_'))
}

/// What follows a first word, which may have a colon, and any letter case.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.split_at_checked(word.len())?;
    if !first.eq_ignore_ascii_case(word) || rest.starts_with(char::is_alphanumeric) {
        return None;
    }
    Some(rest.trim_start_matches(':').trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_wrapping_comes_off() {
        for text in [
            "\u{feff} BOARD w - -\r\n",
            "[FEN \"BOARD w - -\"]",
            "“BOARD w – –”",
            "BOARD w - -'",
            "BOARD_w_-_-",
            "position fen BOARD w - -",
            "setboard BOARD w - -",
            "FEN: BOARD w - -",
        ] {
            assert_eq!(unwrap(text).unwrap(), "BOARD w - -", "{text}");
        }
    }

    #[test]
    fn an_operand_keeps_its_quotes_and_underscores() {
        let line = "BOARD w - - id \"a_b\";";

        assert_eq!(unwrap(line).unwrap(), line);
        assert_eq!(unwrap(&format!("'{line}'")).unwrap(), line);
    }

    #[test]
    fn a_number_outside_the_quotes_is_not_the_clock() {
        assert!(matches!(
            unwrap("'BOARD w - -' 40"),
            Err(FenError::NumberAfterQuote { .. })
        ));
    }
}
