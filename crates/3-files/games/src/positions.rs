//! The positions that games reached, each with its game and the move that was played from it.

use endlab_exchange::CodePage;
use shakmaty::{Chess, Move};

use crate::pgn::tags::Tag;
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
    /// Every tag, with its name in lower case.
    pub all: Vec<(String, String)>,
}

/// A position of a game.
#[derive(Clone, Debug)]
pub struct GamePosition {
    /// How many plies of the game came before the position.
    pub ply: usize,
    /// The position.
    pub position: Chess,
    /// The move that was played from it, unless it is the last.
    pub played: Option<Move>,
    /// The whole seconds that the mover had left after that move, from its `%clk`.
    pub seconds: Option<i32>,
}

/// A game that reached some positions of few enough men.
#[derive(Clone, Debug)]
pub struct Game {
    /// The game's file, or the member of an archive.
    pub file: String,
    /// The game's number in its file, from 1.
    pub number: u64,
    /// Who played the game, and where.
    pub tags: GameTags,
    /// The game's wanted positions, in order.
    pub positions: Vec<GamePosition>,
}

impl GameTags {
    pub(crate) fn of(game: &WrittenGame, code_page: CodePage) -> Self {
        let name_of = |tag: &Tag| String::from_utf8_lossy(tag.name).to_lowercase();
        let all: Vec<_> = game
            .tags
            .iter()
            .map(|tag| (name_of(tag), tag.text(code_page)))
            .collect();

        let text = |name| {
            let (_, text) = all.iter().find(|(found, _)| found == name)?;
            (!text.is_empty()).then(|| text.clone())
        };
        let rating = |name| text(name)?.parse().ok();

        Self {
            white: text("white"),
            black: text("black"),
            white_elo: rating("whiteelo"),
            black_elo: rating("blackelo"),
            event: text("event"),
            date: text("date").or_else(|| text("utcdate")),
            result: text("result"),
            all,
        }
    }
}

/// Gives each of a game's last positions the clock in the comments after its move.
pub(crate) fn add_clocks(positions: &mut [GamePosition], game: &WrittenGame) {
    let first_ply = positions.first().map_or(0, |first| first.ply);

    for &(moves_before, comment) in &game.comments {
        let position = moves_before
            .checked_sub(first_ply + 1)
            .and_then(|place| positions.get_mut(place));
        if let Some(position) = position.filter(|it| it.played.is_some()) {
            position.seconds = position.seconds.or_else(|| seconds_in(comment));
        }
    }
}

/// The whole seconds of `[%clk 1:02:03.4]`.
fn seconds_in(comment: &[u8]) -> Option<i32> {
    let comment = String::from_utf8_lossy(comment);
    let (_, time) = comment.split_once("[%clk")?;
    let time = time.split([']', '.']).next()?.trim();

    let add = |sum: i32, part: &str| {
        sum.checked_mul(60)?
            .checked_add(part.parse::<u16>().ok()?.into())
    };
    time.split(':').try_fold(0, add)
}
