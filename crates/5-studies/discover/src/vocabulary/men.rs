//! The men of a table, and the squares that they may head for, as SQL and in words.

use endlab_table::{Column, Role, Side};

use crate::list::term::{Definition, FAMILIAR, Nature, Obscurity, UNUSUAL};
use crate::vocabulary::race::Leg;

const DISTANCE: &str = "A distance is counted in king moves, as on an empty board.";
const MANHATTAN: &str = "The Manhattan distance is the file distance plus the rank distance.";

/// Sees every position with one pawn on files a to d.
#[derive(Clone)]
pub struct Mirror {
    /// The SQL that is true where the board must be mirrored.
    pub is_needed: String,
    sentence: String,
}

impl Mirror {
    /// The mirror that goes by White's pawn, or else by Black's. There is none if the table has
    /// twins, whose order a mirror would change.
    pub fn of(columns: &[Column]) -> Option<Self> {
        let men = Man::all(columns, None);
        if men.iter().any(|man| man.name.ends_with(char::is_numeric)) {
            return None;
        }
        let pawn = men.iter().find(|man| man.piece == Piece::Pawn)?;

        Some(Self {
            is_needed: format!("{} > 4", pawn.spot.file),
            sentence: format!(
                "Files, left, right and colours are as seen with {} on files a to d. If it is on \
                 files e to h, mirror the board first.",
                pawn.spot.words
            ),
        })
    }
}

/// A place on the board, which may differ from row to row.
#[derive(Clone)]
pub struct Spot {
    pub words: String,
    /// The SQL of the spot's file and rank, from 1.
    pub file: String,
    pub rank: String,
    /// The SQL of the spot's square. A game that has only coordinates has none.
    pub square: Option<String>,
}

/// The SQL of how many files and ranks lie between two spots.
pub struct Gaps {
    pub files: String,
    pub ranks: String,
}

impl Spot {
    /// A square of a chessboard, which needs no words.
    pub fn at(file: &str, rank: &str) -> Self {
        Self {
            words: String::new(),
            file: file.to_owned(),
            rank: rank.to_owned(),
            square: Some(format!("square({file}, {rank})")),
        }
    }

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

    /// The distance to another spot, in king moves.
    pub fn distance(&self, other: &Self, obscurity: Obscurity) -> Definition {
        let Gaps { files, ranks } = self.gaps(other);
        let sql = match (&self.square, &other.square) {
            (Some(a), Some(b)) => format!("dist({a}, {b})"),
            _ => format!("greatest({files}, {ranks})"),
        };
        Definition::number(sql, self.words_between(other, "distance"), obscurity)
            .defined_by(DISTANCE)
    }

    /// The distance to another spot, in steps along files and ranks.
    pub fn manhattan(&self, other: &Self) -> Definition {
        let Gaps { files, ranks } = self.gaps(other);
        let sql = match (&self.square, &other.square) {
            (Some(a), Some(b)) => format!("manhattan({a}, {b})"),
            _ => format!("({files} + {ranks})"),
        };
        let words = self.words_between(other, "Manhattan distance");
        Definition::number(sql, words, UNUSUAL).defined_by(MANHATTAN)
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

/// Each piece, with its FEN letter and its name.
const PIECES: [(Piece, char, &str); 6] = [
    (Piece::King, 'k', "king"),
    (Piece::Queen, 'q', "queen"),
    (Piece::Rook, 'r', "rook"),
    (Piece::Bishop, 'b', "bishop"),
    (Piece::Knight, 'n', "knight"),
    (Piece::Pawn, 'p', "pawn"),
];

/// How far up a pawn's file a square is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ahead {
    One,
    Two,
    Three,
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
    pub piece_name: &'static str,
    /// The man's FEN letter.
    pub letter: char,
    pub side: Side,
    /// Such as `wp2`.
    pub name: String,
    pub spot: Spot,
    mirror: Option<Mirror>,
}

impl Man {
    /// The men that some columns place, in the columns' order.
    pub fn all(columns: &[Column], mirror: Option<&Mirror>) -> Vec<Self> {
        let placed_by = |column| Self::placed_by(column, columns, mirror);
        columns.iter().filter_map(placed_by).collect()
    }

    fn placed_by(column: &Column, columns: &[Column], mirror: Option<&Mirror>) -> Option<Self> {
        let name = &column.name;
        let (Role::Square(letter) | Role::File(letter)) = column.role else {
            return None;
        };
        let is_named = |&(_, own, _): &(_, char, _)| own.eq_ignore_ascii_case(&letter);
        let (piece, _, piece_name) = PIECES.into_iter().find(is_named)?;
        let side = Side::ALL[usize::from(letter.is_ascii_lowercase())];

        // Twins have numbers, as in `wp2`.
        let number = name.trim_start_matches(|letter: char| !letter.is_ascii_digit());
        let words = format!("{}'s {piece_name} {number}", side.name());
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
            piece_name,
            letter,
            side,
            name: name.clone(),
            spot,
            mirror: mirror.cloned(),
        })
    }

    /// Calls the man "the pawn", if it is the only pawn.
    pub fn briefly_named(mut self, columns: &[Column]) -> Self {
        let men = Self::all(columns, None);
        if men.iter().filter(|man| man.piece == self.piece).count() == 1 {
            self.spot.words = format!("the {}", self.piece_name);
        }
        self
    }

    /// The man as its owner calls it, such as "the rook" or "a bishop".
    pub fn kind_in_words(&self) -> String {
        let has_twin = self.name.ends_with(char::is_numeric);
        format!("{} {}", if has_twin { "a" } else { "the" }, self.piece_name)
    }

    /// The SQL of something that a mirror changes.
    fn unless_mirrored(&self, plain: &str, mirrored: &str) -> String {
        match &self.mirror {
            Some(Mirror { is_needed, .. }) => {
                format!("CASE WHEN {is_needed} THEN {mirrored} ELSE {plain} END")
            }
            None => plain.to_owned(),
        }
    }

    /// A term that tells left from right, with a word on the mirror if there is one.
    pub fn one_sided(&self, term: Definition) -> Definition {
        match &self.mirror {
            Some(mirror) => term.defined_by(&mirror.sentence),
            None => term,
        }
    }

    pub fn file(&self) -> Definition {
        let Spot { file, words, .. } = &self.spot;
        let sql = self.unless_mirrored(file, &format!("9 - {file}"));

        self.one_sided(Definition {
            nature: Nature::File,
            ..Definition::number(sql, format!("the file of {words}"), FAMILIAR)
        })
    }

    /// Whether a spot of this man's is dark, in a game that has squares.
    pub fn is_dark(&self, spot: &Spot) -> Option<Definition> {
        let is_dark = format!("is_dark({})", spot.square.as_ref()?);
        let condition = self.unless_mirrored(&is_dark, &format!("NOT {is_dark}"));
        let [yes, no] = ["dark", "light"].map(|it| format!("the square of {} is {it}", spot.words));
        Some(self.one_sided(Definition::truth(&condition, yes, no, FAMILIAR)))
    }

    /// The man's distance from a goal, which for a king is its part in a race there.
    pub fn distance(&self, goal: &Spot, obscurity: Obscurity) -> Definition {
        let leg = Leg {
            side: self.side,
            goal: goal.words.clone(),
        };
        Definition {
            leg: (self.piece == Piece::King).then_some(leg),
            ..self.spot.distance(goal, obscurity)
        }
    }

    pub fn is_one_of(&self, pieces: &[Piece]) -> bool {
        pieces.contains(&self.piece)
    }

    /// A square ahead of a pawn or, if that is off the board, the nearest one on it.
    pub fn square_ahead(&self, ahead: Ahead, aside: Aside) -> Spot {
        let pawn = &self.spot;
        let forward = if self.side.is_white() { '+' } else { '-' };
        let within_board = |ranks| match self.side {
            Side::White => format!("least({} + {ranks}, 8)", pawn.rank),
            Side::Black => format!("greatest({} - {ranks}, 1)", pawn.rank),
        };

        let rank = match ahead {
            Ahead::One => format!("({} {forward} 1)", pawn.rank),
            Ahead::Two => within_board(2),
            Ahead::Three => within_board(3),
            Ahead::Promotion if self.side.is_white() => "8".to_owned(),
            Ahead::Promotion => "1".to_owned(),
        };
        let left = format!("greatest({} - 1, 1)", pawn.file);
        let right = format!("least({} + 1, 8)", pawn.file);
        let file = match aside {
            Aside::Left => self.unless_mirrored(&left, &right),
            Aside::Straight => pawn.file.clone(),
            Aside::Right => self.unless_mirrored(&right, &left),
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
            Ahead::One => "the square in front of",
            Ahead::Two => "the square two ahead of",
            Ahead::Three => "the square three ahead of",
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
