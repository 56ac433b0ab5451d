//! Games that cannot be played: why, and where.

use std::fmt::{self, Display};

use endlab_table::with_commas;
use shakmaty::Color;

const NAMED_PER_REASON: usize = 3;

/// Why a game is skipped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Reason {
    /// Its tag or its moves are of another game than chess or Chess960.
    Variant,
    /// Its `FEN` tag is no legal position.
    BadFen,
    /// A word of its main line may be a move, and cannot be read as one.
    UnreadableMove,
    /// A move is illegal, or could be one of several.
    IllegalMove,
    /// A comment or a variation has lost one of its ends.
    Unclosed,
    /// Its tags cannot be told from its moves, or do not say which game it is.
    BrokenTag,
    /// Where a game should be, there is no text.
    Binary,
}

impl Reason {
    /// The reason, in words.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Variant => "another variant",
            Self::BadFen => "a bad FEN",
            Self::UnreadableMove => "an unreadable move",
            Self::IllegalMove => "an illegal or ambiguous move",
            Self::Unclosed => "an unclosed comment or variation",
            Self::BrokenTag => "a broken tag",
            Self::Binary => "binary data",
        }
    }
}

/// A move and its number. It prints as `12... Rd7`.
#[derive(Clone)]
pub struct NumberedMove {
    /// The move as the file has it.
    pub text: String,
    /// Its number.
    pub number: u32,
    /// Whose turn it was.
    pub side: Color,
}

impl Display for NumberedMove {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}{} {}",
            self.number,
            self.side.fold_wb(".", "..."),
            self.text
        )
    }
}

/// Why one game cannot be played.
#[derive(Clone)]
pub(crate) struct Skip {
    pub reason: Reason,
    pub at: Option<NumberedMove>,
}

impl From<Reason> for Skip {
    fn from(reason: Reason) -> Self {
        Self { reason, at: None }
    }
}

/// One skipped game.
pub struct SkippedGame {
    /// Its file.
    pub file: String,
    /// Its number in the file, from 1.
    pub game: u64,
    /// The move at fault, or the last one before an unclosed comment or variation.
    pub at: Option<NumberedMove>,
}

/// The games that were skipped for one reason.
#[derive(Default)]
pub struct Skipped {
    /// How many.
    pub games: u64,
    /// The first few.
    pub first: Vec<SkippedGame>,
}

impl Skipped {
    pub(crate) fn add(&mut self, file: &str, game: u64, at: Option<NumberedMove>) {
        self.games += 1;
        if self.first.len() < NAMED_PER_REASON {
            self.first.push(SkippedGame {
                file: file.to_owned(),
                game,
                at,
            });
        }
    }

    /// One line that counts them, and names the first few.
    pub fn in_words(&self, reason: Reason) -> String {
        let relation = if reason == Reason::Unclosed {
            "after"
        } else {
            "at"
        };
        let name = |SkippedGame { file, game, at }: &SkippedGame| match at {
            Some(at) => format!("{file} game {game} {relation} {at}"),
            None => format!("{file} game {game}"),
        };

        let mut names: Vec<_> = self.first.iter().map(name).collect();
        if self.games > names.len() as u64 {
            names.push("…".to_owned());
        }
        format!(
            "skipped {} for {}: {}",
            with_commas(self.games),
            reason.in_words(),
            names.join(", ")
        )
    }
}
