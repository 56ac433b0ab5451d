//! What the reader passes over, so that a front end can say so.

/// A part of a position's text that has no bearing on the result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Ignored {
    /// A castling right whose king or rook is not there.
    CastlingRight,
    /// An en passant square that follows no double step, and that no pawn is near.
    EnPassantSquare,
    /// A number in the clock's place that no game could have there, such as an engine's score.
    Clock,
    /// Whatever follows a tab, a comma or a bar.
    Columns,
}

impl Ignored {
    /// What was ignored, in words.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::CastlingRight => "a castling right with no king or rook for it",
            Self::EnPassantSquare => "an en passant square that follows no double step",
            Self::Clock => "a half-move clock that no game has, which is taken as 0",
            Self::Columns => "the columns after the position",
        }
    }
}
