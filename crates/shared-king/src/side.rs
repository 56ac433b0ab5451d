//! The two players.

use std::ops::{Index, IndexMut};

use endlab_table::Outcome;

/// One of the two players. In a canonical form, White is Left.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Side {
    White,
    Black,
}

impl Side {
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    pub fn other(self) -> Self {
        self.choose(Self::Black, Self::White)
    }

    pub fn name(self) -> &'static str {
        self.choose("White", "Black")
    }

    /// The FEN letter of its king.
    pub fn king_letter(self) -> char {
        self.choose('K', 'k')
    }

    /// The FEN letter of its pawns.
    pub fn pawn_letter(self) -> char {
        self.choose('P', 'p')
    }

    /// The change of rank when one of its pawns advances.
    pub fn forward(self) -> i32 {
        self.choose(1, -1)
    }

    /// The outcome in which it wins, whoever starts.
    pub fn win(self) -> Outcome {
        self.choose(Outcome::WhiteWins, Outcome::BlackWins)
    }

    fn choose<T>(self, for_white: T, for_black: T) -> T {
        match self {
            Self::White => for_white,
            Self::Black => for_black,
        }
    }
}

/// One value for each side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct BySide<T>([T; 2]);

impl<T> BySide<T> {
    /// Works out White's value, and then Black's.
    pub fn from_fn(value_for: impl FnMut(Side) -> T) -> Self {
        Self(Side::ALL.map(value_for))
    }
}

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}
