//! The two players, and what each can move to.

/// A player. Left likes greater values, and Right lesser ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn opponent(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// The sign of the values that this side likes.
    pub fn sign(self) -> i32 {
        match self {
            Self::Left => 1,
            Self::Right => -1,
        }
    }
}

/// The two lists of `{left | right}`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Options<T> {
    pub left: Vec<T>,
    pub right: Vec<T>,
}

impl<T> Options<T> {
    /// The options of a game in which nobody can move.
    pub fn none() -> Self {
        Self {
            left: Vec::new(),
            right: Vec::new(),
        }
    }

    /// The options as one side sees them: its own, and its opponent's.
    pub fn seen_by(side: Side, own: Vec<T>, opponents: Vec<T>) -> Self {
        let mut options = Self::none();
        *options.of_mut(side) = own;
        *options.of_mut(side.opponent()) = opponents;
        options
    }

    pub fn of(&self, side: Side) -> &[T] {
        match side {
            Side::Left => &self.left,
            Side::Right => &self.right,
        }
    }

    pub fn of_mut(&mut self, side: Side) -> &mut Vec<T> {
        match side {
            Side::Left => &mut self.left,
            Side::Right => &mut self.right,
        }
    }
}
