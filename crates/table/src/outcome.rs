use std::fmt;

/// The result of a position under best play.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// White wins.
    WhiteWins,
    /// Neither side can force a win.
    Draw,
    /// Black wins.
    BlackWins,
    /// Whoever moves first wins.
    FirstWins,
    /// Whoever moves second wins.
    SecondWins,
}

impl Outcome {
    /// Every outcome, by its code in a batch.
    pub const ALL: [Self; 5] = [
        Self::WhiteWins,
        Self::Draw,
        Self::BlackWins,
        Self::FirstWins,
        Self::SecondWins,
    ];
    /// The outcomes of a game whose rows say who is to move.
    pub const WITH_TURN: &[Self] = &[Self::WhiteWins, Self::Draw, Self::BlackWins];

    /// A win for White, or else for Black.
    pub fn win_for(white: bool) -> Self {
        if white {
            Self::WhiteWins
        } else {
            Self::BlackWins
        }
    }

    /// The name in files and rules.
    pub fn name(self) -> &'static str {
        [
            "white_wins",
            "draw",
            "black_wins",
            "first_wins",
            "second_wins",
        ][self as usize]
    }

    /// The outcome with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.name() == name)
    }

    /// The name in prose.
    pub fn in_words(self) -> &'static str {
        [
            "White wins",
            "Draw",
            "Black wins",
            "First player wins",
            "Second player wins",
        ][self as usize]
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
