//! Positions in writing.

use endlab_solver::{Material, Square};
use endlab_table::{Diagram, Error, Key, Man, Result};
use percent_encoding::percent_decode_str;
use shakmaty::fen::Fen;
use shakmaty::{
    Bitboard, Board, CastlingMode, Chess, Color, EnPassantMode, Piece, Position, PositionError, PositionErrorKinds,
    Setup,
};

use crate::name::check_men;

/// Longer than any FEN with a page of EPD opcodes after it.
const MAX_BYTES: usize = 64 << 10;

/// Reads a FEN or an EPD line: in quotes or not, with `_` for spaces, or as the address of a Lichess board.
pub fn parse_fen(text: &str) -> Result<Chess> {
    if text.len() > MAX_BYTES {
        return Err(Error::bad_input(format!("the position is longer than the limit of {} KiB", MAX_BYTES >> 10)));
    }
    let bare = unwrap(text);
    let mut fields =
        bare.split(|letter: char| letter.is_whitespace() || letter == ';').filter(|field| !field.is_empty()).peekable();
    let mut setup = Setup { board: parse_board(fields.next().unwrap_or_default())?, ..Setup::empty() };
    setup.turn = match fields.next() {
        Some("w" | "W") => Color::White,
        Some("b" | "B") => Color::Black,
        _ => return Err(Error::bad_input("the position has no side to move").help("write w or b after the board")),
    };
    let is_rights =
        |field: &&str| field.len() <= 4 && field.chars().all(|letter| "-KQkqABCDEFGHabcdefgh".contains(letter));
    if let Some(rights) = fields.next_if(is_rights).filter(|&rights| rights != "-") {
        let fen = format!("{} w {rights}", setup.board).parse::<Fen>();
        setup.castling_rights = fen.map_or(Bitboard::EMPTY, |fen| fen.as_setup().castling_rights);
    }
    let as_square = |field: &str| field.to_ascii_lowercase().parse::<shakmaty::Square>().ok();
    setup.ep_square = fields.next_if(|field| *field == "-" || as_square(field).is_some()).and_then(as_square);
    read_counters(&fields.collect::<Vec<_>>(), &mut setup)?;
    check_men(setup.board.occupied().count(), "the position")?;
    let position = validate(setup)?;
    if position.castles().any() {
        return Err(
            Error::bad_input("the position has castling rights, which no table covers").help("write - for them")
        );
    }
    Ok(position)
}

fn unwrap(text: &str) -> String {
    let is_wrapping = |letter: char| letter.is_whitespace() || "\"'“”‘’`\u{feff}".contains(letter);
    let mut text = text.trim_matches(is_wrapping);
    text = text
        .strip_prefix("[FEN")
        .and_then(|tag| tag.strip_suffix(']'))
        .map_or(text, |fen| fen.trim_matches(is_wrapping));
    let in_address = ["fen=", "/analysis/standard/", "/analysis/fromPosition/", "/analysis/", "/editor/"];
    match in_address.iter().find_map(|marker| text.split_once(marker).filter(|(before, _)| !before.contains(' '))) {
        Some((_, rest)) => {
            let fen = rest.split(['?', '&', '#']).next().unwrap_or_default();
            percent_decode_str(fen).decode_utf8_lossy().replace(['_', '+'], " ")
        }
        None => text.replace('_', " ").replace(['–', '—'], "-"),
    }
}

fn parse_board(field: &str) -> Result<Board> {
    let ranks: Vec<_> = field.trim_end_matches('/').split('/').collect();
    if ranks.len() != 8 {
        let help = "a FEN looks like this: 4k3/8/8/8/8/8/4P3/4K3 w";
        return Err(Error::bad_input(format!("a board has 8 ranks with / between them, but this has {}", ranks.len()))
            .help(help));
    }
    let mut board = Board::empty();
    for (rank, letters) in (0..8).rev().zip(ranks) {
        let mut file = 0;
        for letter in letters.chars() {
            match (letter.to_digit(10), Piece::from_char(letter)) {
                (Some(empty @ 1..), _) => file += empty,
                (_, Some(piece)) => {
                    board.set_piece_at(shakmaty::Square::new(8 * rank + file.min(7)), piece);
                    file += 1;
                }
                _ => return Err(Error::bad_input(format!("`{letter}` on rank {} is not a chess man", rank + 1))),
            }
        }
        if file != 8 {
            return Err(Error::bad_input(format!("rank {} has {file} squares, not 8", rank + 1)));
        }
    }
    Ok(board)
}

/// A FEN ends in its two counters. An EPD line has opcodes there, of which `hmvc` and `fmvn` are the counters.
fn read_counters(fields: &[&str], setup: &mut Setup) -> Result<()> {
    let opcode = |name| fields.windows(2).find(|pair| pair[0] == name).map(|pair| pair[1]);
    let (halfmoves, fullmoves) = match fields {
        [first, ..] if first.starts_with(|letter: char| letter.is_ascii_digit() || letter == '-') => {
            (Some(*first), fields.get(1).copied())
        }
        // An opcode has an operand; a short word alone is a slip in one of the four fields.
        [word] if word.len() <= 4 => {
            return Err(Error::bad_input(format!("`{word}` is neither castling rights nor an en passant square")));
        }
        _ => (opcode("hmvc"), opcode("fmvn")),
    };
    if let Some(clock) = halfmoves.filter(|&clock| clock != "-") {
        setup.halfmoves =
            clock.parse().map_err(|_| Error::bad_input(format!("the half-move clock `{clock}` is not a count")))?;
    }
    setup.fullmoves = fullmoves.and_then(|number| number.parse().ok()).unwrap_or(setup.fullmoves);
    Ok(())
}

/// Positions that no game reaches are legal here, as in the tables.
fn validate(setup: Setup) -> Result<Chess> {
    let board = setup.board.clone();
    let position = setup
        .position::<Chess>(CastlingMode::Standard)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check);
    position.map_err(|error| {
        let kings = Color::ALL.map(|color| board.king_of(color));
        Error::bad_input(match (error.kinds(), kings) {
            (kinds, _) if kinds.contains(PositionErrorKinds::TOO_MANY_KINGS) => "a side has more than one king",
            (kinds, _) if kinds.intersects(PositionErrorKinds::MISSING_KING | PositionErrorKinds::EMPTY_BOARD) => {
                "a side has no king"
            }
            (kinds, _) if kinds.contains(PositionErrorKinds::PAWNS_ON_BACKRANK) => "a pawn stands on rank 1 or rank 8",
            (_, [Some(one), Some(other)]) if one.distance(other) == 1 => "the kings touch",
            (kinds, _) if kinds.contains(PositionErrorKinds::OPPOSITE_CHECK) => "the side not to move is in check",
            _ => "the position is illegal",
        })
    })
}

/// The position of a row.
pub fn position_of(material: &Material, key: &Key) -> Result<Chess> {
    let mut setup = Setup { turn: Color::from_white(key[material.men().len()] != 0), ..Setup::empty() };
    for (&piece, &square) in material.men().iter().zip(key) {
        setup.board.set_piece_at(shakmaty::Square::new(square as u32), piece);
    }
    validate(setup)
}

/// A row's FEN, of four fields.
pub fn fen_of_row(material: &Material, key: &Key) -> String {
    let (mut fen, men) = (String::new(), material.men());
    write_fen(&mut fen, men.iter().zip(key).map(|(&piece, &square)| (piece, square as Square)), key[men.len()] != 0);
    fen
}

/// Appends a FEN of four fields. An export may write a billion, so this makes no board.
pub fn write_fen(fen: &mut String, men: impl Iterator<Item = (Piece, Square)>, white_to_move: bool) {
    let (mut letters, mut occupied) = ([0u8; 64], 0u64);
    for (piece, square) in men {
        letters[usize::from(square)] = piece.char() as u8;
        occupied |= 1 << square;
    }
    let gap = |fen: &mut String, squares: usize| fen.extend((squares > 0).then(|| char::from(b'0' + squares as u8)));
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
    let link = Some(format!("https://lichess.org/analysis/standard/{}", text.replace(' ', "_")));
    Diagram {
        files: 8,
        ranks: 8,
        men: position.board().iter().map(man).collect(),
        white_to_move: Some(position.turn().is_white()),
        text,
        link,
    }
}
