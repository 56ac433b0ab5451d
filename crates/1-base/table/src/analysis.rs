//! What a probe finds out about one position, in any game.

use serde::Serialize;

use crate::Outcome;

/// Who wins a position.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
pub struct Verdict {
    /// The outcome without the fifty-move rule.
    pub outcome: Outcome,
    /// Under the fifty-move rule, from the position's own clock.
    pub outcome50: Outcome,
}

impl Verdict {
    /// What goes after the words for a win that the fifty-move rule makes a draw.
    pub const BUT_DRAWN: &str = ", but a draw under the fifty-move rule";

    /// The verdict in words, such as "White wins".
    pub fn in_words(self) -> String {
        let remark = if self.outcome == self.outcome50 {
            ""
        } else {
            Self::BUT_DRAWN
        };
        format!("{}{remark}", self.outcome.in_words())
    }
}

/// The result of a position, and how far off it is.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
pub struct Assessment {
    /// The outcome without the fifty-move rule.
    pub outcome: Outcome,
    /// Under the fifty-move rule, from the position's own clock.
    pub outcome50: Outcome,
    /// Plies to mate.
    pub dtm: Option<u32>,
    /// Plies to mate, a capture or a pawn move. There is none where `outcome50` is a draw.
    pub dtz: Option<u32>,
}

impl Assessment {
    /// Who wins, without the depths.
    pub fn verdict(self) -> Verdict {
        Verdict {
            outcome: self.outcome,
            outcome50: self.outcome50,
        }
    }

    /// Whether only the fifty-move rule keeps one side from winning.
    pub fn is_drawn_by_clock(self) -> bool {
        self.outcome50 != self.outcome
    }
}

/// A move, and the result after it.
#[derive(Clone, Debug, Serialize)]
pub struct AssessedMove {
    /// The move as players write it.
    pub san: String,
    /// The move as engines write it, if they play the game.
    pub uci: Option<String>,
    /// The result of the position that the move leads to.
    #[serde(flatten)]
    pub after: Assessment,
}

/// A position's result, its moves, and best play.
#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    /// The position's result.
    #[serde(flatten)]
    pub assessment: Assessment,
    /// The legal moves, best first under the position's fifty-move clock.
    pub moves: Vec<AssessedMove>,
    /// Best play under the position's clock: to mate, or to where the fifty-move rule ends the
    /// attempt. Empty in a plain draw.
    pub line: Vec<String>,
    /// Whether the game has a fifty-move rule, and so `dtz`.
    #[serde(skip)]
    pub has_clock: bool,
}
