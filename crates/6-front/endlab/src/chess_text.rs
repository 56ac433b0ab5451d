//! EPD and PGN, as endlab writes them.

use std::fmt::{self, Display};

use endlab_table::{Diagram, Notation};

/// An EPD line has these of a FEN's fields, and its clock as an operation.
const EPD_FIELDS: usize = 4;
/// The longest line that PGN's standard allows.
const PGN_WIDTH: usize = 79;

/// A position and its operations. An operation with nothing to say is left out.
pub struct EpdLine(String);

impl EpdLine {
    pub fn new(position: &Diagram) -> Self {
        let mut fields = position.text.split(' ');
        let board = Vec::from_iter(fields.by_ref().take(EPD_FIELDS)).join(" ");

        match fields.next() {
            None | Some("0") => Self(board),
            Some(clock) => Self(format!("{board} hmvc {clock};")),
        }
    }

    /// Adds some moves, which have spaces between them.
    pub fn moves(mut self, opcode: &str, moves: &str) -> Self {
        if !moves.is_empty() {
            self.0 += &format!(" {opcode} {moves};");
        }
        self
    }

    /// Adds a text. EPD has no escapes, so it loses whatever would end its operand.
    pub fn text(mut self, opcode: &str, text: &str) -> Self {
        let would_end = |letter: char| letter.is_control() || letter == '"' || letter == ';';
        if !text.is_empty() {
            self.0 += &format!(r#" {opcode} "{}";"#, text.replace(would_end, " "));
        }
        self
    }
}

impl Display for EpdLine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// A game from a set position.
pub struct PgnGame<'a> {
    pub event: &'a str,
    /// The name of both players.
    pub player: &'a str,
    pub result: &'a str,
    pub start: &'a Diagram,
    /// The moves, with their numbers.
    pub moves: &'a str,
    /// What is said after the last move; it may be empty.
    pub comment: &'a str,
}

impl Display for PgnGame<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let start_tag = match self.start.notation {
            Notation::Fen => "FEN",
            Notation::Own => "Position",
        };
        let tags = [
            ("Event", self.event),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", "-"),
            ("White", self.player),
            ("Black", self.player),
            ("Result", self.result),
            ("SetUp", "1"),
            (start_tag, &self.start.text),
        ];
        for (name, value) in tags {
            writeln!(out, "[{name} \"{value}\"]")?;
        }

        // A comment has no escapes, and a line that starts with `%` or `[` is no part of one.
        let comment = match self.comment {
            "" => String::new(),
            text => format!("{{{}}}", text.replace(['}', '%', '['], " ")),
        };
        let parts = [self.moves, &comment, self.result];
        write!(
            out,
            "\n{}",
            wrapped(parts.into_iter().flat_map(str::split_whitespace))
        )
    }
}

fn wrapped<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut lines: Vec<String> = Vec::new();

    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + " ".len() + word.len() <= PGN_WIDTH => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_filled_to_the_limit() {
        let text = wrapped(std::iter::repeat_n("Ke2", 21));

        let lengths: Vec<_> = text.lines().map(str::len).collect();
        assert_eq!(lengths, [PGN_WIDTH, 3]);
    }
}
