//! Boards and positions in writing. A position is `king-race:9x10 e1 d10 w`: White's king, Black's, and the mover.

use std::ops::RangeInclusive;

use endlab_table::{Error, Result, square_name};

use crate::KING_RACE;
use crate::board::{Board, Position, Square};

const SIDES: RangeInclusive<i32> = 3..=64;
const EXAMPLE: &str =
    "write White's king, Black's king and the side to move: king-race:9x10 e1 d10 w";

/// The table that a position names, if it names a king race, and the rest of it.
pub fn split_position(text: &str) -> (Option<&str>, &str) {
    let text =
        text.trim_matches(|letter: char| letter.is_whitespace() || "\"'\u{feff}".contains(letter));
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let is_name = first
        .to_lowercase()
        .replace('_', "-")
        .starts_with(KING_RACE)
        || sides(first).is_some();
    if is_name {
        (Some(first), rest)
    } else {
        (None, text)
    }
}

fn sides(size: &str) -> Option<[i32; 2]> {
    let (files, ranks) = size.split_once(['x', 'X', '×'])?;
    let side = |side: &str| {
        let digits = Some(side.trim())
            .filter(|side| !side.is_empty() && side.bytes().all(|byte| byte.is_ascii_digit()));
        digits.map(|digits| digits.parse().unwrap_or(i32::MAX))
    };
    Some([side(files)?, side(ranks)?])
}

/// After the side to move, a FEN of the race has at most two dashes and two counters, and none of them matters.
fn check_rest_of_fen(fields: &[&str]) -> Result<()> {
    let is_idle =
        |index: usize, field: &str| index < 4 && (field == "-" || field.parse::<u32>().is_ok());

    match fields
        .iter()
        .enumerate()
        .find(|&(index, field)| !is_idle(index, field))
    {
        Some((_, field)) => Err(Error::bad_input(format!(
            "`{field}` is no part of a position of the king race"
        ))
        .help(EXAMPLE)),
        None => Ok(()),
    }
}

impl Board {
    pub fn parse(size: &str) -> Result<Self> {
        let unreadable = || {
            Error::bad_input(format!("`{size}` is not the size of a board"))
                .help("write files x ranks: king-race:9x10")
        };
        match sides(size).ok_or_else(unreadable)? {
            [files, ranks] if SIDES.contains(&files) && SIDES.contains(&ranks) => {
                Ok(Self { files, ranks })
            }
            _ => Err(Error::bad_input(format!(
                "a board of {size} is past the limit: each side is from {} to {}",
                SIDES.start(),
                SIDES.end()
            ))),
        }
    }

    pub fn name(self) -> String {
        format!("{KING_RACE}:{}x{}", self.files, self.ranks)
    }

    pub fn write(
        self,
        Position {
            white,
            black,
            white_to_move,
        }: Position,
    ) -> String {
        let turn = if white_to_move { 'w' } else { 'b' };
        format!(
            "{} {} {} {turn}",
            self.name(),
            square_name(white.0, white.1),
            square_name(black.0, black.1)
        )
    }

    /// The kings may also be given as the board of a FEN.
    pub fn read(self, text: &str) -> Result<Position> {
        let (name, rest) = split_position(text);
        if let Some(other) = name
            .map(|name| Self::parse(name.rsplit(':').next().unwrap_or(name)))
            .transpose()?
            .filter(|&other| other != self)
        {
            return Err(Error::bad_input(format!(
                "the position belongs to {}, not {}",
                other.name(),
                self.name()
            )));
        }

        let fields: Vec<_> = rest
            .split([' ', '\t', ',', '_'])
            .filter(|field| !field.is_empty())
            .collect();
        let ([white, black], turn) = match fields[..] {
            [board, turn, ref rest @ ..] if board.contains('/') => {
                check_rest_of_fen(rest)?;
                (self.read_ranks(board)?, turn)
            }
            [white, black, turn] => ([self.read_square(white)?, self.read_square(black)?], turn),
            _ => {
                return Err(
                    Error::bad_input("this is not a position of the king race").help(EXAMPLE)
                );
            }
        };

        let position = Position {
            white,
            black,
            white_to_move: turn.eq_ignore_ascii_case("w"),
        };
        let cause = match position {
            _ if !position.white_to_move && !turn.eq_ignore_ascii_case("b") => {
                "the side to move is w or b"
            }
            _ if position.kings_touch() => "the kings touch",
            _ if position.kings_face() => "the kings face each other on a file or a rank",
            _ if self.is_over(position) => "the game is over: a king is on its goal rank",
            _ => return Ok(position),
        };
        Err(Error::bad_input(cause))
    }

    fn read_square(self, name: &str) -> Result<Square> {
        let mut squares =
            (1..=self.files).flat_map(|file| (1..=self.ranks).map(move |rank| (file, rank)));
        let found = squares.find(|&(file, rank)| {
            square_name(file, rank).eq_ignore_ascii_case(
                name.strip_prefix('K')
                    .filter(|rest| rest.starts_with(char::is_lowercase))
                    .unwrap_or(name),
            )
        });
        found.ok_or_else(|| {
            Error::bad_input(format!("`{name}` is not a square of {}", self.name())).help(EXAMPLE)
        })
    }

    fn read_ranks(self, board: &str) -> Result<[Square; 2]> {
        let (mut kings, mut is_whole) = (
            [Vec::new(), Vec::new()],
            board.split('/').count() == self.ranks as usize,
        );
        for (rank, letters) in (1..=self.ranks).rev().zip(board.split('/')) {
            let mut file = 0;
            for part in letters.split_inclusive(['K', 'k']) {
                let empty = part.trim_end_matches(['K', 'k']);
                file += if empty.is_empty() {
                    0
                } else {
                    empty.parse::<u8>().map_or(*SIDES.end() + 1, i32::from)
                };
                if empty.len() < part.len() {
                    file += 1;
                    kings[usize::from(part.ends_with('k'))].push((file, rank));
                }
            }
            is_whole &= file == self.files;
        }
        match (is_whole, &kings[0][..], &kings[1][..]) {
            (true, &[white], &[black]) => Ok([white, black]),
            _ => Err(Error::bad_input(format!(
                "this is not a board of {} with one king a side",
                self.name()
            ))
            .help(EXAMPLE)),
        }
    }
}
