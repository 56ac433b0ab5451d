//! The two players of a board game.

use serde::{Deserialize, Serialize};

use crate::Outcome;

/// One of the two players.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Side {
    #[default]
    White,
    Black,
}

impl Side {
    /// White, and then Black.
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    /// Whether the side is White.
    pub fn is_white(self) -> bool {
        self == Self::White
    }

    /// The opponent.
    pub fn other(self) -> Self {
        self.choose(Self::Black, Self::White)
    }

    /// "White" or "Black".
    pub fn name(self) -> &'static str {
        self.choose("White", "Black")
    }

    /// The FEN letter of the side's king.
    pub fn king_letter(self) -> char {
        self.choose('K', 'k')
    }

    /// The FEN letter of the side's pawns.
    pub fn pawn_letter(self) -> char {
        self.choose('P', 'p')
    }

    /// The change of rank when one of the side's men steps forward.
    pub fn forward(self) -> i32 {
        self.choose(1, -1)
    }

    /// The outcome in which the side wins.
    pub fn win(self) -> Outcome {
        Outcome::win_for(self.is_white())
    }

    fn choose<T>(self, for_white: T, for_black: T) -> T {
        match self {
            Self::White => for_white,
            Self::Black => for_black,
        }
    }
}
