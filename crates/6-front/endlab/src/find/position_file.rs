//! Found positions, in the forms that chess programs read.

use std::path::Path;

use endlab_chess::{AnyEnding, Situation, parse_fen};
use endlab_table::{Kind, Result, TABLE, arrays, numbered_line};

use super::answer::FoundPosition;
use crate::chess_text::{EpdLine, PgnGame};

/// A form with some text for each position.
#[derive(Clone, Copy)]
pub enum PositionFormat {
    /// A line of a test suite.
    Epd,
    /// A game that starts there.
    Pgn,
}

impl PositionFormat {
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "epd" => Some(Self::Epd),
            "pgn" => Some(Self::Pgn),
            _ => None,
        }
    }
}

/// Writes the positions of one file.
pub struct PositionWriter {
    format: PositionFormat,
    chess: AnyEnding,
    written: u64,
}

impl PositionWriter {
    pub fn new(format: PositionFormat, chess: AnyEnding) -> Self {
        Self {
            format,
            chess,
            written: 0,
        }
    }

    /// The text of the next positions.
    pub fn text_of(&mut self, positions: &[FoundPosition]) -> Result<String> {
        let numbered = (self.written + 1..).zip(positions);
        self.written += positions.len() as u64;

        Ok(match self.format {
            PositionFormat::Pgn => positions.iter().map(game).collect(),
            PositionFormat::Epd => numbered
                .zip(self.holding_moves(positions)?)
                .map(|((number, position), best)| epd_line(position, number, &best))
                .collect(),
        })
    }

    fn holding_moves(&self, positions: &[FoundPosition]) -> Result<Vec<String>> {
        let situation = |it: &FoundPosition| parse_fen(&it.position).map(Situation::from);
        let situations: Vec<_> = positions.iter().map(situation).collect::<Result<_>>()?;

        let moves = self
            .chess
            .arrays(&Vec::from_iter(&situations), &["holding_moves"])?;
        let text = |row| arrays::scalar(&moves[0], &Kind::Text, row).to_string();
        Ok((0..positions.len()).map(text).collect())
    }
}

/// A runner scores an engine by `bm`, so that has every move which holds, whatever the row's own.
fn epd_line(position: &FoundPosition, number: u64, holding_moves: &str) -> String {
    let text = |column| position.text(column).unwrap_or_default();

    let line = EpdLine::new(&position.diagram)
        .moves("bm", holding_moves)
        .moves("sm", text("move"))
        .text("id", &format!("{}.{number}", text(TABLE)))
        .text("c0", text("outcome"))
        .text("c1", &position.remarks().join(", "));
    format!("{line}\n")
}

/// The answer comes after the move, so that a reader can think first.
fn game(position: &FoundPosition) -> String {
    let text = |column| position.text(column).unwrap_or_default();
    let played = Vec::from_iter(position.text("move").map(str::to_owned));

    let mut remarks = vec![text("outcome").to_owned()];
    remarks.extend(position.remarks());
    let game = PgnGame {
        event: text(TABLE),
        player: "?",
        result: "*",
        start: &position.diagram,
        moves: &numbered_line(&played, position.diagram.white_to_move, 1),
        comment: &remarks.join(", "),
    };
    format!("{game}\n\n")
}
