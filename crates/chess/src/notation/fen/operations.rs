//! What follows the fields of a FEN: the operations of EPD, a list of moves, a comment, or further columns.
//!
//! An operation is an opcode, any operands, and a semicolon. A list of moves is read as one, with the opcode `moves`.

use endlab_table::{Error, Result};
use shakmaty::uci::UciMove;

use super::check_variant;
use super::fields::{check_not_check_counts, parse_counter};

const OPENING_QUOTES: [char; 2] = ['"', '“'];
const CLOSING_QUOTES: [char; 2] = ['"', '”'];

/// All in the operations that bears on the position.
#[derive(Default)]
pub struct Operations<'a> {
    /// The operand of each `hmvc`.
    pub clocks: Vec<u32>,
    /// The operand of each `fmvn`.
    pub move_numbers: Vec<u32>,
    pub moves: Vec<&'a str>,
    pub columns_follow: bool,
}

/// One operation, as it is written.
struct Operation<'a> {
    /// The opcode and its operands. Quoted ones keep their quotes, so no text is taken for an opcode or a count.
    words: Vec<&'a str>,
    has_semicolon: bool,
}

impl<'a> Operations<'a> {
    /// Reads all that follows the fields.
    pub fn read(mut text: &'a str, after_four_fields: bool) -> Result<Self> {
        let mut operations = Self::default();
        let mut is_first = true;

        loop {
            let start = text.trim_start();
            if start.is_empty() || start.starts_with('#') || start.starts_with("//") {
                return Ok(operations);
            }
            if begins_column(text) {
                operations.columns_follow = start.contains(char::is_alphanumeric);
                return Ok(operations);
            }

            let operation = Operation::take(&mut text)?;
            // After a semicolon anything may be a remark. Before one, a stray word may be a misspelt field.
            if is_first {
                operation.check_opcode(after_four_fields)?;
            }
            operations.add(&operation.words)?;
            is_first = false;
        }
    }

    fn add(&mut self, words: &[&'a str]) -> Result<()> {
        let [opcode, operands @ ..] = words else {
            return Ok(());
        };

        match opcode.to_ascii_lowercase().as_str() {
            "hmvc" => self
                .clocks
                .push(parse_counter("half-move clock", &operands.join(" "))?),
            "fmvn" => self
                .move_numbers
                .push(parse_counter("move number", &operands.join(" "))?),
            "moves" => self
                .moves
                .extend(operands.iter().map(|step| step.trim_end_matches(','))),
            "variant" => check_variant(operands.join(" ").trim_matches('"'))?,
            _ => check_no_opcode_among(operands)?,
        }
        Ok(())
    }
}

impl<'a> Operation<'a> {
    /// Takes the words up to a semicolon, a comment or another column.
    fn take(text: &mut &'a str) -> Result<Self> {
        let mut words = Vec::new();

        loop {
            let start = text.trim_start();
            if let Some(rest) = start.strip_prefix(';') {
                *text = rest;
                return Ok(Self {
                    words,
                    has_semicolon: true,
                });
            }

            // An opcode's first operand may follow a tab, or begin with `#` as the score of a mate does.
            let may_end =
                words.len() > 1 || words.first().is_some_and(|opcode| !is_known_opcode(opcode));
            let is_comment = start.starts_with('#') && !start.contains(';');
            if start.is_empty() || may_end && (is_comment || starts_with_tab(text)) {
                return Ok(Self {
                    words,
                    has_semicolon: false,
                });
            }

            let (word, rest) = start.split_at(word_length(start)?);
            words.push(word);
            *text = rest;
        }
    }

    fn check_opcode(&self, after_four_fields: bool) -> Result<()> {
        let Some(&opcode) = self.words.first() else {
            return Ok(());
        };
        check_not_check_counts(opcode)?;

        if is_known_opcode(opcode) {
            return Ok(());
        }
        if opcode.parse::<UciMove>().is_ok() {
            let error = Error::bad_input(format!("the move `{opcode}` follows the position"));
            return Err(error.help("to have moves played, write `moves` before them"));
        }
        if !after_four_fields {
            return Err(Error::bad_input(format!(
                "`{opcode}` is neither castling rights nor an en passant square"
            )));
        }
        if !self.has_semicolon || !opcode.starts_with(|first: char| first.is_ascii_alphabetic()) {
            let error =
                Error::bad_input(format!("`{}` is no field of a FEN", self.words.join(" ")));
            return Err(error.help(
                "end an opcode with `;`, and put `#` before a comment or a tab before a column",
            ));
        }
        Ok(())
    }
}

/// The opcodes of the EPD standard, and those that are read here besides.
pub fn is_known_opcode(word: &str) -> bool {
    const NAMES: &str = "acd acn acs am bm ce dm draw_accept draw_claim draw_offer draw_reject eco fmvn hmvc id \
                         moves nic noop pm pv rc resign sm tcgs tcri tcsi variant";

    let is_numbered = matches!(word.as_bytes(), [b'c' | b'v', b'0'..=b'9']);
    let is_named = |name: &str| name == word || name.len() > 3 && name.eq_ignore_ascii_case(word);
    is_numbered || NAMES.split(' ').any(is_named)
}

/// With a semicolon left out, the clock or the moves would pass for operands of the opcode before.
fn check_no_opcode_among(operands: &[&str]) -> Result<()> {
    let is_operation = |pair: &&[&str]| match pair[0] {
        "hmvc" | "fmvn" => pair[1].parse::<u64>().is_ok(),
        "moves" => pair[1].parse::<UciMove>().is_ok(),
        _ => false,
    };

    match operands.windows(2).find(is_operation) {
        Some(pair) => Err(Error::bad_input(format!(
            "`{}` stands among the operands of another opcode",
            pair.join(" ")
        ))
        .help("put `;` before it, or quotes around it if it is text")),
        None => Ok(()),
    }
}

/// Whether the next word is in another column. A tab before an opcode only lines things up.
fn begins_column(text: &str) -> bool {
    let start = text.trim_start();
    let word = start.split([' ', '\t', ';']).next().unwrap_or_default();

    start.starts_with([',', '|']) || starts_with_tab(text) && !is_known_opcode(word)
}

fn starts_with_tab(text: &str) -> bool {
    text.chars()
        .take_while(|letter| letter.is_whitespace())
        .any(|letter| letter == '\t')
}

/// The length of the first word. One in quotes runs to the closing quote, past spaces and semicolons.
fn word_length(text: &str) -> Result<usize> {
    let mut in_quotes = false;
    let mut letters = text.char_indices();

    while let Some((offset, letter)) = letters.next() {
        match letter {
            '\\' if in_quotes => _ = letters.next(),
            _ if in_quotes => in_quotes = !CLOSING_QUOTES.contains(&letter),
            _ if letter == ';' || letter.is_whitespace() => return Ok(offset),
            _ => in_quotes = OPENING_QUOTES.contains(&letter),
        }
    }

    if in_quotes {
        return Err(Error::bad_input(format!(
            "the quote in `{text}` is not closed"
        )));
    }
    Ok(text.len())
}
