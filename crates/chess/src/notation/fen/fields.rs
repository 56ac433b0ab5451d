//! The six fields of a FEN, of which only the board and the side to move must be there.

use endlab_table::{Error, Result};
use shakmaty::{Bitboard, Board, Color, File, Piece, Rank, Setup, Square, attacks};

use super::operations::is_known_opcode;
use super::{Ignored, board_offset, other_variant};

const EXAMPLE: &str = "a FEN looks like this: 4k3/8/8/8/8/8/4P3/4K3 w";

/// What the fields say.
pub struct Fields {
    /// All but the counters.
    pub setup: Setup,
    pub clock: Option<u32>,
    pub move_number: Option<u32>,
    /// Whether the four fields of EPD are all there, so that the next word is no slip in one of them.
    pub has_four: bool,
    pub ignored: Vec<Ignored>,
}

/// The text that is still to be read.
struct Cursor<'a> {
    rest: &'a str,
    /// A tab begins another column, unless the fields themselves have tabs between them.
    passes_tabs: bool,
}

impl<'a> Cursor<'a> {
    /// Takes the next field, if `read` makes something of it.
    fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let is_gap = |letter: char| letter.is_whitespace() && (letter != '\t' || self.passes_tabs);
        let text = self.rest.trim_start_matches(is_gap);
        let end = text.find(|letter: char| letter.is_whitespace() || ";,|#".contains(letter));
        let (field, rest) = text.split_at(end.unwrap_or(text.len()));

        let value = Some(field)
            .filter(|field| !field.is_empty())
            .and_then(read)?;
        self.rest = rest;
        Some(value)
    }

    /// Takes a counter. `-` stands for one that is not known.
    fn take_counter(&mut self, name: &str) -> Result<Option<u32>> {
        let is_counter = |field: &&str| {
            field.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first))
        };

        match self.take(|field| Some(field).filter(is_counter)) {
            None | Some("-") => Ok(None),
            Some(field) => parse_counter(name, field).map(Some),
        }
    }
}

impl Fields {
    /// The fields at the start of a text, and the rest of it.
    pub fn read(text: &str) -> Result<(Self, &str)> {
        let mut cursor = Cursor {
            rest: text,
            passes_tabs: false,
        };
        let board = parse_board(cursor.take(Some).unwrap_or_default(), text)?;

        cursor.passes_tabs = cursor.rest.trim_start_matches(' ').starts_with('\t');
        let turn = match cursor.take(Some) {
            Some("w" | "W") => Color::White,
            Some("b" | "B") => Color::Black,
            Some(pocket) if pocket.starts_with('[') => return Err(has_pockets()),
            _ => {
                return Err(Error::bad_input("the position has no side to move")
                    .help("write w or b after the board"));
            }
        };

        let rights = cursor.take(|field| is_castling_field(field).then_some(field));
        let en_passant = cursor.take(|field| match field {
            "-" => Some(None),
            _ => field.to_ascii_lowercase().parse::<Square>().ok().map(Some),
        });
        let clock = cursor.take_counter("half-move clock")?;
        let move_number = cursor.take_counter("move number")?;

        let mut fields = Self {
            setup: Setup {
                board,
                turn,
                ..Setup::empty()
            },
            clock,
            move_number,
            has_four: rights.is_some() && en_passant.is_some(),
            ignored: Vec::new(),
        };
        fields.grant_castling(rights.unwrap_or_default());
        if let Some(square) = en_passant.flatten() {
            fields.grant_en_passant(square)?;
        }
        Ok((fields, cursor.rest))
    }

    fn grant_castling(&mut self, rights: &str) {
        let letters = rights.chars().filter(|&letter| letter != '-');
        let rooks: Vec<_> = letters
            .map(|letter| castling_rook(&self.setup.board, letter))
            .collect();

        if rooks.contains(&None) {
            self.ignored.push(Ignored::CastlingRight);
        }
        self.setup.castling_rights = rooks.into_iter().flatten().collect();
    }

    fn grant_en_passant(&mut self, square: Square) -> Result<()> {
        let Setup { board, turn, .. } = &self.setup;
        let on_file = |rank| Square::from_coords(square.file(), turn.relative_rank(rank));
        let passed = on_file(Rank::Sixth);

        let follows_double_step = square == passed
            && board.piece_at(on_file(Rank::Fifth)) == Some(turn.other().pawn())
            && !board.occupied().contains(passed)
            && !board.occupied().contains(on_file(Rank::Seventh));
        if follows_double_step {
            self.setup.ep_square = Some(square);
            return Ok(());
        }

        // With a pawn that could take on this file, the result may hang on what was meant.
        let takers = attacks::pawn_attacks(turn.other(), passed) & board.by_piece(turn.pawn());
        if takers.any() {
            let message = format!(
                "the en passant square {square} is not one that a pawn has just passed over"
            );
            return Err(Error::bad_input(message)
                .help("write the square behind the pawn that made a double step, or -"));
        }
        self.ignored.push(Ignored::EnPassantSquare);
        Ok(())
    }
}

/// Reads the half-move clock or the move number.
pub fn parse_counter(name: &str, field: &str) -> Result<u32> {
    check_not_check_counts(field)?;
    if field.is_empty() || !field.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::bad_input(format!(
            "the {name} `{field}` is not a count"
        )));
    }
    field.parse().map_err(|_| {
        Error::bad_input(format!(
            "the {name} {field} is past the limit of {}",
            u32::MAX
        ))
    })
}

/// Refuses the field that three-check adds: `3+3` or `+0+0`.
pub fn check_not_check_counts(field: &str) -> Result<()> {
    let counts = field.trim_start_matches('+').split_once('+');

    if counts
        .is_some_and(|(white, black)| white.parse::<u8>().is_ok() && black.parse::<u8>().is_ok())
    {
        return Err(other_variant(&format!(
            "`{field}` counts checks, as in the variant three-check"
        )));
    }
    Ok(())
}

/// The rights of chess, or those of Chess960 by the rooks' files. A few opcodes are spelt with the same letters.
fn is_castling_field(field: &str) -> bool {
    field
        .chars()
        .all(|letter| "-KQkqABCDEFGHabcdefgh".contains(letter))
        && !is_known_opcode(field)
}

/// The rook that a castling letter stands for, if it and its king are on their first rank.
fn castling_rook(board: &Board, letter: char) -> Option<Square> {
    let color = Color::from_white(letter.is_ascii_uppercase());
    let first_rank = Bitboard::from_rank(color.backrank());
    let king = (board.by_piece(color.king()) & first_rank).first()?;
    let rooks = board.by_piece(color.rook()) & first_rank;

    match letter.to_ascii_lowercase() {
        'k' => rooks.last().filter(|&rook| rook > king),
        'q' => rooks.first().filter(|&rook| rook < king),
        file => (rooks & Bitboard::from_file(File::from_char(file)?)).first(),
    }
}

/// Reads the first field of `text`.
fn parse_board(field: &str, text: &str) -> Result<Board> {
    if let Some(offset @ 1..) = board_offset(text)
        && !field.contains('/')
    {
        let message = format!("`{}` stands before the board", text[..offset].trim_end());
        return Err(Error::bad_input(message).help("begin with the FEN"));
    }
    if !field.contains('/') {
        return Err(
            Error::bad_input("this is not a position: it does not begin with a board")
                .help(EXAMPLE),
        );
    }

    let ranks: Vec<_> = field.trim_end_matches('/').split('/').collect();
    let has_ninth_rank_of_men = ranks.len() == 9
        && ranks[8]
            .chars()
            .all(|letter| Piece::from_char(letter).is_some());
    if has_ninth_rank_of_men || field.ends_with(']') && !field.starts_with('[') {
        return Err(has_pockets());
    }
    if field.contains('~') {
        return Err(other_variant(
            "`~` marks a promoted man, as in the variant crazyhouse",
        ));
    }
    if ranks.len() != 8 {
        let message = format!(
            "a board has 8 ranks with / between them, but this has {}",
            ranks.len()
        );
        return Err(Error::bad_input(message).help(EXAMPLE));
    }

    let mut board = Board::empty();
    for (rank, letters) in Rank::ALL.into_iter().rev().zip(ranks) {
        fill_rank(&mut board, rank, letters)?;
    }
    Ok(board)
}

fn fill_rank(board: &mut Board, rank: Rank, letters: &str) -> Result<()> {
    let mut squares = 0;

    for letter in letters.chars() {
        if let Some(empty @ 1..) = letter.to_digit(10) {
            squares += empty;
        } else if let Some(piece) = Piece::from_char(letter) {
            board.set_piece_at(Square::from_coords(File::new(squares.min(7)), rank), piece);
            squares += 1;
        } else {
            return Err(Error::bad_input(format!(
                "`{}` on rank {rank} is not a chess man",
                letter.escape_debug()
            )));
        }
    }

    if squares != 8 {
        return Err(Error::bad_input(format!(
            "rank {rank} has {squares} squares, not 8"
        )));
    }
    Ok(())
}

fn has_pockets() -> Error {
    other_variant("the position has pockets, as in the variant crazyhouse")
}
