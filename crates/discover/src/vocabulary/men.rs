//! The men of a table, and the squares that they may head for, as SQL and in words.

use endlab_table::{Column, Role};

use crate::list::term::{Definition, FAMILIAR, Obscurity, TruthWords, UNUSUAL};

/// A place on the board, which may differ from row to row.
#[derive(Clone)]
pub struct Spot {
    pub words: String,
    /// The SQL of its file and its rank, from 1.
    pub file: String,
    pub rank: String,
    /// The SQL of its square. A game that has only coordinates has none.
    pub square: Option<String>,
}

/// The SQL of how many files and ranks lie between two spots.
pub struct Gaps {
    pub files: String,
    pub ranks: String,
}

impl Spot {
    pub fn gaps(&self, other: &Self) -> Gaps {
        Gaps {
            files: format!("abs({} - {})", self.file, other.file),
            ranks: format!("abs({} - {})", self.rank, other.rank),
        }
    }

    /// "the `measure` from this to the other".
    pub fn words_between(&self, other: &Self, measure: &str) -> String {
        format!("the {measure} from {} to {}", self.words, other.words)
    }

    /// In king moves.
    pub fn distance(&self, other: &Self, obscurity: Obscurity) -> Definition {
        let Gaps { files, ranks } = self.gaps(other);
        let sql = match (&self.square, &other.square) {
            (Some(a), Some(b)) => format!("dist({a}, {b})"),
            _ => format!("greatest({files}, {ranks})"),
        };
        Definition::number(sql, self.words_between(other, "distance"), obscurity)
    }

    /// In steps along files and ranks.
    pub fn manhattan(&self, other: &Self) -> Definition {
        let Gaps { files, ranks } = self.gaps(other);
        let sql = match (&self.square, &other.square) {
            (Some(a), Some(b)) => format!("manhattan({a}, {b})"),
            _ => format!("({files} + {ranks})"),
        };
        let words = self.words_between(other, "Manhattan distance");
        Definition::number(sql, words, UNUSUAL)
    }

    /// Whether its square is dark, in a game that has squares.
    pub fn is_dark(&self) -> Option<Definition> {
        let condition = format!("is_dark({})", self.square.as_ref()?);
        let words = TruthWords {
            yes: format!("the square of {} is dark", self.words),
            no: format!("the square of {} is light", self.words),
        };
        Some(Definition::truth(&condition, words, FAMILIAR))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    King,
    Queen,
    Rook,
    Bishop,
    Knight,
    Pawn,
}

impl Piece {
    fn from_letter(letter: char) -> Option<Self> {
        match letter.to_ascii_lowercase() {
            'k' => Some(Self::King),
            'q' => Some(Self::Queen),
            'r' => Some(Self::Rook),
            'b' => Some(Self::Bishop),
            'n' => Some(Self::Knight),
            'p' => Some(Self::Pawn),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::King => "king",
            Self::Queen => "queen",
            Self::Rook => "rook",
            Self::Bishop => "bishop",
            Self::Knight => "knight",
            Self::Pawn => "pawn",
        }
    }
}

/// How far up a pawn's file a square is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ahead {
    One,
    Two,
    Promotion,
}

/// Which file a square is on, beside a pawn's, as White sees the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aside {
    Left,
    Straight,
    Right,
}

pub struct Man {
    pub piece: Piece,
    pub is_white: bool,
    pub spot: Spot,
}

impl Man {
    /// The men that some columns place, in the columns' order.
    pub fn all(columns: &[Column]) -> Vec<Self> {
        let placed_by = |column| Self::placed_by(column, columns);
        columns.iter().filter_map(placed_by).collect()
    }

    fn placed_by(column: &Column, columns: &[Column]) -> Option<Self> {
        let name = &column.name;
        let (Role::Square(letter) | Role::File(letter)) = column.role else {
            return None;
        };
        let piece = Piece::from_letter(letter)?;
        let is_white = letter.is_ascii_uppercase();

        // Twins have numbers, as in `wp2`.
        let number = name.trim_start_matches(|letter: char| !letter.is_ascii_digit());
        let owner = if is_white { "White" } else { "Black" };
        let words = format!("{owner}'s {} {number}", piece.name());
        let words = words.trim_end().to_owned();

        let spot = if column.role == Role::Square(letter) {
            Spot {
                words,
                file: format!("file_of({name})"),
                rank: format!("rank_of({name})"),
                square: Some(name.clone()),
            }
        } else {
            let rank = columns
                .iter()
                .find(|other| other.role == Role::Rank(letter))?;
            Spot {
                words,
                file: name.clone(),
                rank: rank.name.clone(),
                square: None,
            }
        };
        Some(Self {
            piece,
            is_white,
            spot,
        })
    }

    pub fn is_one_of(&self, pieces: &[Piece]) -> bool {
        pieces.contains(&self.piece)
    }

    /// A square ahead of a pawn or, if that is off the board, the nearest one on it.
    pub fn square_ahead(&self, ahead: Ahead, aside: Aside) -> Spot {
        let pawn = &self.spot;
        let forward = if self.is_white { '+' } else { '-' };

        let rank = match ahead {
            Ahead::One => format!("({} {forward} 1)", pawn.rank),
            Ahead::Two if self.is_white => format!("least({} + 2, 8)", pawn.rank),
            Ahead::Two => format!("greatest({} - 2, 1)", pawn.rank),
            Ahead::Promotion if self.is_white => "8".to_owned(),
            Ahead::Promotion => "1".to_owned(),
        };
        let file = match aside {
            Aside::Left => format!("greatest({} - 1, 1)", pawn.file),
            Aside::Straight => pawn.file.clone(),
            Aside::Right => format!("least({} + 1, 8)", pawn.file),
        };
        let square = match (ahead, aside, &pawn.square) {
            (Ahead::One, Aside::Straight, Some(square)) => format!("{square} {forward} 8"),
            _ => format!("square({file}, {rank})"),
        };

        let beside = match aside {
            Aside::Left => "the square left of ",
            Aside::Straight => "",
            Aside::Right => "the square right of ",
        };
        let before = match ahead {
            Ahead::One => "the square ahead of",
            Ahead::Two => "the square two ahead of",
            Ahead::Promotion => "the promotion square of",
        };
        Spot {
            words: format!("{beside}{before} {}", pawn.words),
            file,
            rank,
            square: Some(square),
        }
    }
}
