//! The positions that games reached, each with its game and the move that was played from it.

use endlab_table::CodePage;
use shakmaty::{Chess, Move};

use crate::pgn::written::WrittenGame;

/// The tags that tell a reader which game it was. One that is missing or unknown is `None`.
#[derive(Clone, Default, Debug)]
#[allow(missing_docs)]
pub struct GameTags {
    pub white: Option<String>,
    pub black: Option<String>,
    pub white_elo: Option<i32>,
    pub black_elo: Option<i32>,
    pub event: Option<String>,
    pub date: Option<String>,
    pub result: Option<String>,
}

/// A position of a game.
#[derive(Clone, Debug)]
pub struct GamePosition {
    /// How many plies of the game came before it.
    pub ply: usize,
    /// The position.
    pub position: Chess,
    /// The move that was played from it, unless it is the last.
    pub played: Option<Move>,
}

/// A game that reached some positions of few enough men.
#[derive(Clone, Debug)]
pub struct Game {
    /// Its file, or the member of an archive.
    pub file: String,
    /// Its number there, from 1.
    pub number: u64,
    /// Who played it, and where.
    pub tags: GameTags,
    /// Those positions, in order.
    pub positions: Vec<GamePosition>,
}

impl GameTags {
    pub(crate) fn of(game: &WrittenGame, code_page: CodePage) -> Self {
        let text = |name| {
            let tag = game.tags.iter().find(|tag| tag.is_named(name))?;
            Some(tag.text(code_page)).filter(|text| !text.is_empty())
        };
        let rating = |name| text(name)?.parse().ok();

        Self {
            white: text("White"),
            black: text("Black"),
            white_elo: rating("WhiteElo"),
            black_elo: rating("BlackElo"),
            event: text("Event"),
            date: text("Date").or_else(|| text("UTCDate")),
            result: text("Result"),
        }
    }
}
