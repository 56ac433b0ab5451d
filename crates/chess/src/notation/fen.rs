//! Positions in writing.
//!
//! ```text
//! position fen 4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 bm e4; moves e2e4 ⇥ 1500
//! └─ wrapping ┘└──────────── fields ─────────┘ └── operations ─┘   column
//! ```
//!
//! Each part is read or refused. What cannot bear on the result is passed over, and named in [`Reading::ignored`].

mod address;
mod fields;
mod operations;
mod wrapping;

use endlab_solver::{Material, Square};
use endlab_table::{Diagram, Error, Key, Man, Result};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{
    CastlingMode, Chess, Color, EnPassantMode, Piece, Position, PositionError, PositionErrorKinds,
    Setup,
};

use self::fields::Fields;
use self::operations::Operations;
pub use self::wrapping::board_offset;
use crate::notation::name::check_men;

/// Longer than any FEN with a page of EPD opcodes after it.
const MAX_BYTES: usize = 64 << 10;

/// A position, and what else its text held.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The position, after any moves.
    pub position: Chess,
    /// What was passed over.
    pub ignored: Vec<Ignored>,
}

/// A part of a position's text that has no bearing on the result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Ignored {
    /// A castling right whose king or rook is not there.
    CastlingRight,
    /// An en passant square that follows no double step, and that no pawn is near.
    EnPassantSquare,
    /// Whatever follows a tab, a comma or a bar.
    Columns,
}

impl Ignored {
    /// What it is, in words.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::CastlingRight => "a castling right with no king or rook for it",
            Self::EnPassantSquare => "an en passant square that follows no double step",
            Self::Columns => "the columns after the position",
        }
    }
}

/// Reads a FEN or an EPD line, with any `moves` after it: in quotes or not, with `_` for spaces, as a UCI command, or
/// as the address of a board.
pub fn parse_fen(text: &str) -> Result<Chess> {
    read_position(text).map(|reading| reading.position)
}

/// As [`parse_fen`], for a caller that can tell its user what was passed over.
pub fn read_position(text: &str) -> Result<Reading> {
    if text.len() > MAX_BYTES {
        return Err(Error::bad_input(format!(
            "the position is longer than the limit of {} KiB",
            MAX_BYTES >> 10
        )));
    }

    let bare = wrapping::unwrap(text)?;
    let (fields, rest) = Fields::read(&bare)?;
    let operations = Operations::read(rest, fields.has_four)?;

    let mut ignored = fields.ignored;
    if operations.columns_follow {
        ignored.push(Ignored::Columns);
    }

    let mut setup = fields.setup;
    setup.halfmoves = agreed("half-move clock", fields.clock, &operations.clocks)?.unwrap_or(0);
    let move_number = agreed("move number", fields.move_number, &operations.move_numbers)?;
    // Some programs count moves from 0.
    setup.fullmoves = move_number
        .and_then(|number| number.try_into().ok())
        .unwrap_or(setup.fullmoves);

    // Moves may lead from a position that no table covers to one that some table does.
    if operations.moves.is_empty() {
        check_men(setup.board.occupied().count(), "the position")?;
    }
    let position = play(validate(setup)?, &operations.moves)?;
    check_men(
        position.board().occupied().count(),
        "the position after the moves",
    )?;

    if position.castles().any() {
        let error = Error::bad_input("the position has castling rights, which no table covers");
        return Err(error.help("write - for them"));
    }
    Ok(Reading { position, ignored })
}

/// The one value of a counter that a field and opcodes may each give.
fn agreed(counter: &str, in_field: Option<u32>, in_opcodes: &[u32]) -> Result<Option<u32>> {
    let mut values = in_field.iter().chain(in_opcodes);
    let Some(&first) = values.next() else {
        return Ok(None);
    };

    match values.find(|&&other| other != first) {
        Some(other) => Err(Error::bad_input(format!(
            "the {counter} is given as both {first} and {other}"
        ))),
        None => Ok(Some(first)),
    }
}

/// Plays moves that are written as engines write them, or as players do.
fn play(mut position: Chess, moves: &[&str]) -> Result<Chess> {
    for (number, written) in (1..).zip(moves) {
        let refusal = |cause| {
            Error::bad_input(format!(
                "move {number} of the list, `{written}`, is {cause}"
            ))
        };

        let step = if let Ok(uci) = written.to_ascii_lowercase().parse::<UciMove>() {
            uci.to_move(&position).map_err(|_| refusal("illegal"))?
        } else if let Ok(SanPlus { san, .. }) = written.parse() {
            san.to_move(&position)
                .map_err(|_| refusal("illegal or ambiguous"))?
        } else {
            return Err(refusal("unreadable")
                .help("write moves such as e2e4 or Kd7, with spaces between them"));
        };
        position.play_unchecked(step);
    }
    Ok(position)
}

/// Refuses a variant's name, unless its endings are those of chess.
fn check_variant(name: &str) -> Result<()> {
    const AS_CHESS: [&str; 7] = [
        "",
        "standard",
        "chess",
        "normal",
        "fromposition",
        "chess960",
        "fischerandom",
    ];

    if AS_CHESS.contains(&letters_and_digits(name).as_str()) {
        return Ok(());
    }
    Err(other_variant(&format!(
        "the position is of the variant `{name}`"
    )))
}

fn other_variant(sign: &str) -> Error {
    Error::bad_input(format!("{sign}, and the tables are for ordinary chess"))
}

/// A name without its letter case and punctuation.
fn letters_and_digits(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Positions that no game reaches are legal here, as in the tables.
fn validate(setup: Setup) -> Result<Chess> {
    let board = setup.board.clone();
    let position = setup
        .position::<Chess>(CastlingMode::Chess960)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check);
    position.map_err(|error| {
        let kings = Color::ALL.map(|color| board.king_of(color));
        Error::bad_input(match (error.kinds(), kings) {
            (kinds, _) if kinds.contains(PositionErrorKinds::TOO_MANY_KINGS) => {
                "a side has more than one king"
            }
            (kinds, _)
                if kinds.intersects(
                    PositionErrorKinds::MISSING_KING | PositionErrorKinds::EMPTY_BOARD,
                ) =>
            {
                "a side has no king"
            }
            (kinds, _) if kinds.contains(PositionErrorKinds::PAWNS_ON_BACKRANK) => {
                "a pawn stands on rank 1 or rank 8"
            }
            (_, [Some(one), Some(other)]) if one.distance(other) == 1 => "the kings touch",
            (kinds, _) if kinds.contains(PositionErrorKinds::OPPOSITE_CHECK) => {
                "the side not to move is in check"
            }
            _ => "the position is illegal",
        })
    })
}

/// The position of a row.
pub fn position_of(material: &Material, key: &Key) -> Result<Chess> {
    let mut setup = Setup {
        turn: Color::from_white(key[material.men().len()] != 0),
        ..Setup::empty()
    };
    for (&piece, &square) in material.men().iter().zip(key) {
        setup
            .board
            .set_piece_at(shakmaty::Square::new(square as u32), piece);
    }
    validate(setup)
}

/// A row's FEN, of four fields.
pub fn fen_of_row(material: &Material, key: &Key) -> String {
    let (mut fen, men) = (String::new(), material.men());
    write_fen(
        &mut fen,
        men.iter()
            .zip(key)
            .map(|(&piece, &square)| (piece, square as Square)),
        key[men.len()] != 0,
    );
    fen
}

/// Appends a FEN of four fields. An export may write a billion, so this makes no board.
pub fn write_fen(
    fen: &mut String,
    men: impl Iterator<Item = (Piece, Square)>,
    white_to_move: bool,
) {
    let (mut letters, mut occupied) = ([0u8; 64], 0u64);
    for (piece, square) in men {
        letters[usize::from(square)] = piece.char() as u8;
        occupied |= 1 << square;
    }
    let gap = |fen: &mut String, squares: usize| {
        fen.extend((squares > 0).then(|| char::from(b'0' + squares as u8)))
    };
    for rank in (0..8).rev() {
        let mut next_file = 0;
        for file in endlab_solver::ones(occupied >> (8 * rank) & 255) {
            gap(fen, file - next_file);
            fen.push(letters[8 * rank + file].into());
            next_file = file + 1;
        }
        gap(fen, 8 - next_file);
        fen.push(if rank > 0 { '/' } else { ' ' });
    }
    fen.push_str(if white_to_move { "w - -" } else { "b - -" });
}

/// A picture of a position, with its FEN and a link to Lichess.
pub fn diagram_of(position: &Chess) -> Diagram {
    let man = |(square, piece): (shakmaty::Square, Piece)| Man {
        letter: piece.char(),
        file: i32::from(square.file()) + 1,
        rank: i32::from(square.rank()) + 1,
    };
    let text = Fen::from_position(position, EnPassantMode::Legal).to_string();
    let link = Some(format!(
        "https://lichess.org/analysis/standard/{}",
        text.replace(' ', "_")
    ));
    Diagram {
        notation: endlab_table::Notation::Fen,
        files: 8,
        ranks: 8,
        men: position.board().iter().map(man).collect(),
        white_to_move: Some(position.turn().is_white()),
        text,
        link,
    }
}
