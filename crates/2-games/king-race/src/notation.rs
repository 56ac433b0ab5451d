//! Boards, positions and moves in writing.
//!
//! ```text
//! king-race:9x10   e1             d10            w
//! the table        White's king   Black's king   the side to move
//! ```
//!
//! The table may be shortened to `9x10`, or left out where it is known. The kings may also be given
//! as the board of a FEN.

use endlab_table::Side;

use crate::board::{Board, MAX_LENGTH, MIN_LENGTH};
use crate::error::RaceError;
use crate::position::{Position, Square};

/// How the table's name starts.
pub const KING_RACE: &str = "king-race";

/// What may stand around a pasted position, besides spaces: quotes, and a byte-order mark.
const WRAPPING: [char; 3] = ['"', '\'', '\u{feff}'];
const FIELD_SEPARATORS: [char; 4] = [' ', '\t', ',', '_'];
const KING_LETTERS: [char; 2] = ['K', 'k'];
/// After the side to move, a FEN has castling rights, an en passant square and two counters.
const LATER_FEN_FIELDS: usize = 4;

/// The name of a board's table.
pub fn table_name(board: Board) -> String {
    format!("{KING_RACE}:{}x{}", board.files, board.ranks)
}

/// A position in writing, with its table.
pub fn write_position(board: Board, position: Position) -> String {
    let table = table_name(board);
    let white = position.white.name();
    let black = position.black.name();
    let turn = if position.turn.is_white() { 'w' } else { 'b' };

    format!("{table} {white} {black} {turn}")
}

/// The move that has led to a position. One that ends the race is marked as a mate is.
pub fn write_move(board: Board, after: Position) -> String {
    let square = after.king(after.turn.other());
    let mark = if board.is_over(after) { "#" } else { "" };

    format!("K{}{mark}", square.name())
}

/// Reads the size of a board, such as `9x10`.
pub fn parse_size(size: &str) -> Result<Board, RaceError> {
    let size = size.to_owned();
    let Some(board) = board_of_any_size(&size) else {
        return Err(RaceError::NotASize { size });
    };

    let lengths = MIN_LENGTH..=MAX_LENGTH;
    if !lengths.contains(&board.files) || !lengths.contains(&board.ranks) {
        return Err(RaceError::SizePastLimit { size });
    }
    Ok(board)
}

fn board_of_any_size(size: &str) -> Option<Board> {
    let (files, ranks) = size.split_once(['x', 'X', '×'])?;
    Some(Board {
        files: parse_length(files)?,
        ranks: parse_length(ranks)?,
    })
}

fn parse_length(text: &str) -> Option<i32> {
    let digits = text.trim();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }

    // A number that overflows is still a length, to be refused as past the limit.
    Some(digits.parse().unwrap_or(i32::MAX))
}

/// A position's text, split after the name of its table.
pub struct PositionText<'a> {
    /// The size in the table's name, if the text names a king race.
    pub size: Option<&'a str>,
    fields: &'a str,
}

impl<'a> PositionText<'a> {
    pub fn split(text: &'a str) -> Self {
        let text =
            text.trim_matches(|letter: char| letter.is_whitespace() || WRAPPING.contains(&letter));
        let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));

        let names_game = first
            .to_lowercase()
            .replace('_', "-")
            .starts_with(KING_RACE);
        if names_game || board_of_any_size(first).is_some() {
            Self {
                size: first.rsplit(':').next(),
                fields: rest,
            }
        } else {
            Self {
                size: None,
                fields: text,
            }
        }
    }
}

/// Reads a position that is a row of a board's table.
pub fn parse_position(board: Board, text: &str) -> Result<Position, RaceError> {
    let text = PositionText::split(text);

    if let Some(size) = text.size {
        let named = parse_size(size)?;
        if named != board {
            return Err(RaceError::OtherTable {
                named: table_name(named),
                table: table_name(board),
            });
        }
    }

    let position = parse_fields(board, text.fields)?;
    if position.kings_touch() {
        return Err(RaceError::KingsTouch);
    }
    if position.kings_face() {
        return Err(RaceError::KingsFace);
    }
    if board.is_over(position) {
        return Err(RaceError::GameOver);
    }
    Ok(position)
}

fn parse_fields(board: Board, text: &str) -> Result<Position, RaceError> {
    let fields: Vec<_> = text
        .split(FIELD_SEPARATORS)
        .filter(|field| !field.is_empty())
        .collect();

    match fields[..] {
        [ranks, turn, ref later @ ..] if ranks.contains('/') => {
            check_later_fen_fields(later)?;
            parse_fen(board, ranks, turn)
        }
        [white, black, turn] => Ok(Position {
            white: parse_square(board, white)?,
            black: parse_square(board, black)?,
            turn: parse_side(turn)?,
        }),
        _ => Err(RaceError::NotAPosition),
    }
}

fn parse_side(field: &str) -> Result<Side, RaceError> {
    match field {
        "w" | "W" => Ok(Side::White),
        "b" | "B" => Ok(Side::Black),
        _ => Err(RaceError::NotASide),
    }
}

/// Reads `e1`, `E1` or `Ke1`.
fn parse_square(board: Board, name: &str) -> Result<Square, RaceError> {
    // In `K1` the letter is the file, not the king.
    let bare = match name.strip_prefix('K') {
        Some(rest) if rest.starts_with(char::is_lowercase) => rest,
        _ => name,
    };

    let square = board
        .squares()
        .find(|square| square.name().eq_ignore_ascii_case(bare));
    square.ok_or_else(|| RaceError::NotASquare {
        name: name.to_owned(),
        table: table_name(board),
    })
}

/// Checks the fields of a FEN after the side to move. In the race they can only be dashes and
/// counters, and none matters.
fn check_later_fen_fields(fields: &[&str]) -> Result<(), RaceError> {
    for (index, &field) in fields.iter().enumerate() {
        let is_idle = field == "-" || field.parse::<u32>().is_ok();
        if !is_idle || index >= LATER_FEN_FIELDS {
            let field = field.to_owned();
            return Err(RaceError::StrayField { field });
        }
    }
    Ok(())
}

fn parse_fen(board: Board, ranks: &str, turn: &str) -> Result<Position, RaceError> {
    let kings = FenKings::find(board, ranks).unwrap_or_default();

    let (&[white], &[black]) = (&kings.white[..], &kings.black[..]) else {
        return Err(RaceError::NotABoard {
            table: table_name(board),
        });
    };
    Ok(Position {
        white,
        black,
        turn: parse_side(turn)?,
    })
}

/// The kings on the board of a FEN, however many there are.
#[derive(Default)]
struct FenKings {
    white: Vec<Square>,
    black: Vec<Square>,
}

impl FenKings {
    /// `None` unless the FEN has the board's size, and only kings on it.
    fn find(board: Board, ranks: &str) -> Option<Self> {
        if ranks.split('/').count() != board.ranks as usize {
            return None;
        }

        let mut kings = Self::default();
        for (rank, letters) in (1..=board.ranks).rev().zip(ranks.split('/')) {
            if kings.add_rank(rank, letters)? != board.files {
                return None;
            }
        }
        Some(kings)
    }

    /// Adds the kings of one rank, and gives its length.
    fn add_rank(&mut self, rank: i32, letters: &str) -> Option<i32> {
        let mut file = 0;

        // A run is a count of empty squares, which may have two digits, and then perhaps a king.
        for run in letters.split_inclusive(KING_LETTERS) {
            let empty_squares = run.trim_end_matches(KING_LETTERS);
            if !empty_squares.is_empty() {
                file += i32::from(empty_squares.parse::<u8>().ok()?);
            }

            let kings = match run.chars().next_back() {
                Some('K') => &mut self.white,
                Some('k') => &mut self.black,
                _ => continue,
            };
            file += 1;
            kings.push(Square { file, rank });
        }
        Some(file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDE: Board = Board {
        files: 12,
        ranks: 4,
    };

    #[test]
    fn a_position_has_many_spellings() {
        for text in [
            "king-race:12x4 k1 b4 b",
            "'King_Race:12×4 Kk1,Kb4,B'",
            "12x4 K1 B4 b",
            "1k10/12/12/10K1 b - - 0 1",
        ] {
            let position = parse_position(WIDE, text).unwrap();
            assert_eq!(write_position(WIDE, position), "king-race:12x4 k1 b4 b");
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (text, cause) in [
            (
                "8x8 a1 c3 w",
                "belongs to king-race:8x8, not king-race:12x4",
            ),
            ("99999999999x8 a1 c3 w", "past the limit"),
            ("m1 c3 w", "`m1` is not a square"),
            ("1k10/12/11/10K1 b", "not a board"),
            ("1k10/12/12/10K1 b KQ", "`KQ` is not part"),
            ("a1 c3 x", "w or b"),
            ("a1 b2 w", "touch"),
            ("a1 a3 w", "face"),
            ("a4 c3 b", "over"),
        ] {
            let message = parse_position(WIDE, text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
