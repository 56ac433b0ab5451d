use crate::Outcome;

/// The values of a row's key columns, in their order; false and true are 0 and 1.
pub type Key = Vec<i32>;

/// A man on a board.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Man {
    /// Its FEN letter: capitals are White's.
    pub letter: char,
    /// Its file, from 1.
    pub file: i32,
    /// Its rank, from 1.
    pub rank: i32,
}

/// How a game writes its positions.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Notation {
    /// As a FEN, which other programs read.
    Fen,
    /// In a way that only endlab reads.
    Own,
}

/// A position to draw.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Diagram {
    /// The board's width.
    pub files: i32,
    /// The board's height.
    pub ranks: i32,
    /// The men.
    pub men: Vec<Man>,
    /// Who is to move, if the game says.
    pub white_to_move: Option<bool>,
    /// The position in writing: a FEN, for chess.
    pub text: String,
    /// How `text` is written.
    pub notation: Notation,
    /// A page on which to analyse it.
    pub link: Option<String>,
}

/// A legal move.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Move {
    /// The move in writing: SAN, for chess.
    pub name: String,
    /// The FEN letter of the man that moves.
    pub man: char,
    /// How far it goes towards the last file.
    pub files: i32,
    /// How far it goes towards the last rank.
    pub ranks: i32,
    /// The outcome after it.
    pub outcome: Outcome,
}

/// Moves with their numbers, as in PGN. A game with no side to move just lists them.
pub fn numbered_line(moves: &[String], white_to_move: Option<bool>, first_number: u32) -> String {
    let Some(white_first) = white_to_move else {
        return moves.join(", ");
    };
    let numbered = |(ply, name): (u64, &String)| match u64::from(first_number) + ply / 2 {
        number if ply % 2 == 0 => format!("{number}. {name}"),
        number if ply == 1 && !white_first => format!("{number}... {name}"),
        _ => name.clone(),
    };
    (u64::from(!white_first)..)
        .zip(moves)
        .map(numbered)
        .collect::<Vec<_>>()
        .join(" ")
}

/// A square's name. Past the z-file come aa, ab and so on.
pub fn square_name(file: i32, rank: i32) -> String {
    let letter = |index: i32| char::from(b'a' + index as u8);
    match (file - 1) / 26 {
        0 => format!("{}{rank}", letter(file - 1)),
        round => format!("{}{}{rank}", letter(round - 1), letter((file - 1) % 26)),
    }
}
