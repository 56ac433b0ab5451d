//! What follows the fields of a FEN: operations of EPD, moves, a comment, or further columns.
//!
//! An operation is an opcode, any operands, and a semicolon: `bm e4 Kd2;`. A list of moves is read
//! as one, with the opcode `moves`.

use shakmaty::uci::UciMove;

use super::error::{Counter, FenError};
use super::fields::Extent;
use super::{counter, opcode, variant};

const OPENING_QUOTES: [char; 2] = ['"', '“'];
const CLOSING_QUOTES: [char; 2] = ['"', '”'];

/// All in the operations that bears on the position.
#[derive(Default)]
pub struct Operations<'a> {
    /// The operand of each `hmvc`.
    pub clocks: Vec<u32>,
    /// The operand of each `fmvn`.
    pub move_numbers: Vec<u32>,
    /// The operands of every `moves`.
    pub moves: Vec<&'a str>,
    /// Whether the line goes on with other columns that hold something.
    pub columns_follow: bool,
    /// The words of each operation.
    all: Vec<Vec<&'a str>>,
}

impl<'a> Operations<'a> {
    /// Reads all that follows some fields.
    pub fn read(mut text: &'a str, fields: Extent) -> Result<Self, FenError> {
        let mut operations = Self::default();
        let mut is_first = true;

        while !is_blank_or_comment(text) {
            if begins_column(text) {
                operations.columns_follow = text.contains(char::is_alphanumeric);
                break;
            }

            let operation = Operation::take(&mut text)?;
            // After a semicolon anything may be a remark. Before one, a stray word may be a
            // misspelt field.
            if is_first {
                operation.refuse_stray_words(fields)?;
                is_first = false;
            }
            operations.add(&operation)?;
            operations.all.push(operation.words);
        }
        Ok(operations)
    }

    /// Each opcode with its operands, which have a space between them and no quotes around them.
    pub fn written(&self) -> Vec<(String, String)> {
        let unquoted = |word: &&str| {
            let inside = word
                .strip_prefix(OPENING_QUOTES)
                .and_then(|it| it.strip_suffix(CLOSING_QUOTES));
            inside.map_or_else(
                || word.to_string(),
                |text| text.replace("\\\"", "\"").replace("\\\\", "\\"),
            )
        };

        let operations = self.all.iter().filter_map(|words| words.split_first());
        let named = operations.filter(|(opcode, _)| opcode.starts_with(char::is_alphabetic));
        named
            .map(|(opcode, operands)| {
                let operands: Vec<_> = operands.iter().map(unquoted).collect();
                (opcode.to_string(), operands.join(" "))
            })
            .collect()
    }

    fn add(&mut self, operation: &Operation<'a>) -> Result<(), FenError> {
        let Some((opcode, operands)) = operation.words.split_first() else {
            return Ok(());
        };

        match opcode.to_ascii_lowercase().as_str() {
            "hmvc" => {
                let clock = counter::parse(Counter::HalfMoveClock, &operands.join(" "))?;
                self.clocks.push(clock);
            }
            "fmvn" => {
                let number = counter::parse(Counter::MoveNumber, &operands.join(" "))?;
                self.move_numbers.push(number);
            }
            "moves" => {
                let moves = operands.iter().map(|word| word.trim_end_matches(','));
                self.moves.extend(moves);
            }
            "variant" => variant::require_chess(operands.join(" ").trim_matches('"'))?,
            _ => refuse_opcodes_among(operands)?,
        }
        Ok(())
    }
}

/// One operation, as it is written.
#[derive(Default)]
struct Operation<'a> {
    /// The opcode and its operands. Quoted ones keep their quotes, so no text is taken for an
    /// opcode or a count.
    words: Vec<&'a str>,
    has_semicolon: bool,
}

impl<'a> Operation<'a> {
    /// Takes the words up to a semicolon, a comment or another column off the front of a text.
    fn take(text: &mut &'a str) -> Result<Self, FenError> {
        let mut operation = Self::default();

        loop {
            let trimmed = text.trim_start();
            if let Some(rest) = trimmed.strip_prefix(';') {
                *text = rest;
                operation.has_semicolon = true;
                return Ok(operation);
            }
            if operation.ends_before(text) {
                return Ok(operation);
            }

            let (word, rest) = trimmed.split_at(word_length(trimmed)?);
            operation.words.push(word);
            *text = rest;
        }
    }

    /// Whether the operation ends before `text`, though no semicolon says so.
    fn ends_before(&self, text: &str) -> bool {
        let trimmed = text.trim_start();
        if trimmed.is_empty() {
            return true;
        }

        // An opcode's first operand may follow a tab, or begin with `#` as the score of a mate
        // does.
        let awaits_word = match self.words[..] {
            [] => true,
            [first] => opcode::is_known(first),
            _ => false,
        };
        let is_comment = trimmed.starts_with('#') && !trimmed.contains(';');
        !awaits_word && (is_comment || starts_with_tab(text))
    }

    /// Refuses words that only stand where an operation might.
    fn refuse_stray_words(&self, fields: Extent) -> Result<(), FenError> {
        let Some(&first) = self.words.first() else {
            return Ok(());
        };
        variant::refuse_check_counts(first)?;
        if opcode::is_known(first) {
            return Ok(());
        }

        let word = first.to_owned();
        if first.parse::<UciMove>().is_ok() {
            return Err(FenError::MoveWithoutOpcode { word });
        }
        if fields == Extent::Partial {
            return Err(FenError::MisspeltField { word });
        }

        // EPD lets a program make up opcodes of its own.
        let starts_with_letter = first.starts_with(|letter: char| letter.is_ascii_alphabetic());
        if starts_with_letter && self.has_semicolon {
            return Ok(());
        }
        Err(FenError::StrayWords {
            words: self.words.join(" "),
        })
    }
}

/// Refuses an opcode among operands. With a semicolon left out, the clock or the moves would pass
/// for operands of the opcode before.
fn refuse_opcodes_among(operands: &[&str]) -> Result<(), FenError> {
    for &[word, next] in operands.array_windows() {
        let is_operation = match word {
            "hmvc" | "fmvn" => next.parse::<u64>().is_ok(),
            "moves" => next.parse::<UciMove>().is_ok(),
            _ => false,
        };
        if is_operation {
            return Err(FenError::OpcodeAmongOperands {
                opcode: word.to_owned(),
                operand: next.to_owned(),
            });
        }
    }
    Ok(())
}

fn is_blank_or_comment(text: &str) -> bool {
    let trimmed = text.trim_start();
    trimmed.is_empty() || trimmed.starts_with('#') || trimmed.starts_with("//")
}

/// Whether the next word is in another column. A tab before an opcode only lines things up.
fn begins_column(text: &str) -> bool {
    let trimmed = text.trim_start();
    if trimmed.starts_with([',', '|']) {
        return true;
    }

    let word = trimmed.split([' ', '\t', ';']).next().unwrap_or_default();
    starts_with_tab(text) && !opcode::is_known(word)
}

/// Whether there is a tab in the gap before the first word.
fn starts_with_tab(text: &str) -> bool {
    text.chars()
        .take_while(|letter| letter.is_whitespace())
        .any(|letter| letter == '\t')
}

/// The length of the first word. One in quotes runs to the closing quote, past spaces and
/// semicolons.
fn word_length(text: &str) -> Result<usize, FenError> {
    let mut in_quotes = false;
    let mut is_escaped = false;

    for (offset, letter) in text.char_indices() {
        if is_escaped {
            is_escaped = false;
        } else if in_quotes {
            is_escaped = letter == '\\';
            in_quotes = !CLOSING_QUOTES.contains(&letter);
        } else if letter == ';' || letter.is_whitespace() {
            return Ok(offset);
        } else {
            in_quotes = OPENING_QUOTES.contains(&letter);
        }
    }

    // A mark within a word that nothing closes is no quote: `1'20"`.
    if in_quotes && !text.starts_with(OPENING_QUOTES) {
        let end = text.find(|letter: char| letter == ';' || letter.is_whitespace());
        return Ok(end.unwrap_or(text.len()));
    }
    if in_quotes {
        return Err(FenError::UnclosedQuote {
            text: text.to_owned(),
        });
    }
    Ok(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Operations<'_>, FenError> {
        Operations::read(text, Extent::Complete)
    }

    #[test]
    fn quoted_text_holds_no_operations() {
        let operations = read(r#" id "a \"b\"; hmvc 3"; hmvc 9; moves e2e4, Kd7"#).unwrap();

        assert_eq!(operations.clocks, [9]);
        assert_eq!(operations.moves, ["e2e4", "Kd7"]);
    }

    #[test]
    fn a_missing_semicolon_cannot_hide_the_clock() {
        assert!(matches!(
            read(" bm e4 hmvc 90;"),
            Err(FenError::OpcodeAmongOperands { .. })
        ));
    }

    #[test]
    fn an_unknown_opcode_needs_its_semicolon() {
        assert!(read(" rating 1500;").is_ok());
        assert!(matches!(
            read(" rating 1500"),
            Err(FenError::StrayWords { .. })
        ));
    }

    #[test]
    fn a_tab_begins_a_column_unless_an_opcode_follows() {
        assert!(read("\t1500").unwrap().columns_follow);
        assert_eq!(read("\thmvc\t15;").unwrap().clocks, [15]);
    }
}
