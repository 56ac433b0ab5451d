//! Who wins.

use std::fmt;

/// The result of a position under best play.
///
/// A game whose rows do not say who is to move also has the last two. A batch holds an outcome as
/// its code, which is `outcome as u8`.
///
/// ```
/// use endlab_table::Outcome;
///
/// assert_eq!(Outcome::from_name("white_wins"), Some(Outcome::WhiteWins));
/// ```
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
        match self {
            Self::WhiteWins => "white_wins",
            Self::Draw => "draw",
            Self::BlackWins => "black_wins",
            Self::FirstWins => "first_wins",
            Self::SecondWins => "second_wins",
        }
    }

    /// The outcome with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.name() == name)
    }

    /// The name in prose.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::WhiteWins => "White wins",
            Self::Draw => "Draw",
            Self::BlackWins => "Black wins",
            Self::FirstWins => "First player wins",
            Self::SecondWins => "Second player wins",
        }
    }

    /// The names of some outcomes, with "or" between them.
    pub fn any_of(outcomes: &[Self]) -> String {
        let names: Vec<_> = outcomes.iter().map(|outcome| outcome.name()).collect();
        names.join(" or ")
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_lists_each_outcome_at_its_code() {
        assert_eq!(Outcome::ALL.map(|outcome| outcome as u8), [0, 1, 2, 3, 4]);
    }

    #[test]
    fn an_outcome_is_found_by_its_exact_name() {
        for outcome in Outcome::ALL {
            assert_eq!(Outcome::from_name(outcome.name()), Some(outcome));
        }
        assert_eq!(Outcome::from_name("Draw"), None);
    }
}
