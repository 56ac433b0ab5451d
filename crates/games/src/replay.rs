//! Playing a game through, and keeping the positions of the wanted endings.

use endlab_chess::{MAX_MEN, Material, canonical_row};
use shakmaty::fen::{Epd, Fen};
use shakmaty::{CastlingMode, Chess, Color, EnPassantMode, Move, Position, PositionError};
use xxhash_rust::xxh3::xxh3_128;

use crate::pgn::{Fault, Tag, WrittenGame, WrittenMove, excerpt, is_binary};
use crate::skipped::Skip;
use crate::{NumberedMove, Reason, pack};

/// The names of chess and of Chess960 in a `Variant` tag, by their letters and digits.
const PLAYED: [&str; 11] = [
    "",
    "standard",
    "chess",
    "normal",
    "classical",
    "fromposition",
    "chess960",
    "960",
    "fischerandom",
    "fischerrandom",
    "fischerrandomchess",
];

/// A game that could be played.
#[derive(Default)]
pub struct Played {
    /// The same for games of the same start and moves.
    pub identity: u128,
    pub from_fen: bool,
    pub has_null_move: bool,
    pub occurrences: Vec<Occurrence>,
    /// Occurrences with a right to castle or to take en passant, which no row has.
    pub with_rights: u64,
}

/// A position of a wanted ending.
pub struct Occurrence {
    /// The ending's place among the wanted ones.
    pub ending: usize,
    /// The canonical row's packed key.
    pub row: u64,
}

/// Plays the game of a frame, if it holds one.
pub fn replay(frame: &[u8], wanted: &[Material]) -> Option<Result<Played, Skip>> {
    let game = WrittenGame::read(frame);

    // Random bytes spell a tag or a move now and then, but hardly both.
    if (!game.has_tags || game.moves.is_empty()) && is_binary(frame) {
        return Some(Err(Reason::Binary.into()));
    }
    game.is_game().then(|| play(&game, wanted))
}

fn play(game: &WrittenGame, wanted: &[Material]) -> Result<Played, Skip> {
    game.variants.iter().try_for_each(check_variant)?;
    let mut board = Board::new(start_of(game)?, wanted);

    // A variant's moves are often illegal or unreadable too, and then the variant is the better reason.
    let has_drop = game.moves.iter().any(|written| written.notation.is_drop());
    let outcome = board.play_all(game);
    match outcome {
        Err(skip) if has_drop => Err(Skip {
            reason: Reason::Variant,
            ..skip
        }),
        Ok(()) if has_drop => Err(Reason::Variant.into()),
        _ => outcome.map(|()| board.finish()),
    }
}

fn check_variant(tag: &Tag) -> Result<(), Reason> {
    let name: String = tag
        .value()
        .to_lowercase()
        .chars()
        .filter(|letter| letter.is_alphanumeric())
        .collect();
    if !PLAYED.contains(&name.as_str()) {
        return Err(Reason::Variant);
    }
    if name.is_empty() && !tag.is_closed() {
        return Err(Reason::BrokenTag);
    }
    Ok(())
}

fn start_of(game: &WrittenGame) -> Result<Chess, Reason> {
    let Some(tag) = &game.fen else {
        return Ok(Chess::default());
    };
    let fen = tag.value();
    if fen.is_empty() && tag.is_closed() {
        return Ok(Chess::default());
    }

    let setup = Fen::from_ascii(fen.as_bytes())
        .map_err(|_| Reason::BadFen)?
        .into_setup();
    if setup.pockets.is_some() || setup.remaining_checks.is_some() {
        return Err(Reason::Variant);
    }
    setup
        .position(CastlingMode::Chess960)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material)
        .map_err(|_| Reason::BadFen)
}

/// A game in play.
struct Board<'a> {
    wanted: &'a [Material],
    position: Chess,
    /// The next move's number, counted on from the last that the file gives.
    number: u32,
    /// The start and the moves, however they were spelled.
    record: Vec<u8>,
    played: Played,
}

impl<'a> Board<'a> {
    fn new(position: Chess, wanted: &'a [Material]) -> Self {
        let from_fen = position != Chess::default();
        let mut record = Vec::new();
        if from_fen {
            Epd::from_position(&position, EnPassantMode::Legal).append_ascii_to(&mut record);
        }

        let played = Played {
            from_fen,
            ..Played::default()
        };
        let mut board = Self {
            wanted,
            number: position.fullmoves().get(),
            position,
            record,
            played,
        };
        board.visit();
        board
    }

    fn play_all(&mut self, game: &WrittenGame) -> Result<(), Skip> {
        let Some(fault) = &game.fault else {
            return self.play_moves(&game.moves);
        };
        let before = &game.moves[..fault.plies];

        match (fault.reason, before) {
            (Reason::UnreadableMove, _) => {
                self.play_moves(before)?;
                Err(self.skip_at(fault.reason, fault.text, fault.number))
            }
            (_, [earlier @ .., last]) => {
                self.play_moves(earlier)?;
                Err(self.skip_after(fault, last))
            }
            (reason, []) => Err(reason.into()),
        }
    }

    fn play_moves(&mut self, moves: &[WrittenMove]) -> Result<(), Skip> {
        self.record.reserve(3 * moves.len());

        for written in moves {
            self.played.has_null_move |= written.notation.is_null();
            if self.played.has_null_move {
                written.notation.append_to(&mut self.record);
                continue;
            }

            let Some(step) = written.notation.to_move(&self.position) else {
                return Err(self.skip_at(Reason::IllegalMove, written.text, written.number));
            };
            let ends_pair = self.position.turn() == Color::Black;
            self.number = written
                .number
                .unwrap_or(self.number)
                .saturating_add(ends_pair.into());
            self.play_move(step);
        }
        Ok(())
    }

    fn play_move(&mut self, step: Move) {
        let from = step.from().map_or(0, u8::from);
        self.record
            .extend([from, step.to().into(), step.promotion().map_or(0, u8::from)]);
        self.position.play_unchecked(step);
        self.visit();
    }

    fn visit(&mut self) {
        let position = &self.position;
        if position.board().occupied().count() > MAX_MEN {
            return;
        }

        let has_rights =
            position.castles().any() || position.ep_square(EnPassantMode::Legal).is_some();
        for (ending, material) in self.wanted.iter().enumerate() {
            match canonical_row(position, material) {
                Some(_) if has_rights => self.played.with_rights += 1,
                Some(key) => self.played.occurrences.push(Occurrence {
                    ending,
                    row: pack(&key),
                }),
                None => {}
            }
        }
    }

    /// A skip that names the move whose turn it is.
    fn skip_at(&self, reason: Reason, text: &[u8], number: Option<u32>) -> Skip {
        let number = number.unwrap_or(self.number);
        Skip {
            reason,
            at: Some(NumberedMove {
                text: excerpt(text),
                number,
                side: self.position.turn(),
            }),
        }
    }

    /// A skip that names the last move before a fault. Past a null move, the board does not know that move's number.
    fn skip_after(&self, fault: &Fault, last: &WrittenMove) -> Skip {
        if self.played.has_null_move {
            return fault.reason.into();
        }
        self.skip_at(fault.reason, last.text, last.number)
    }

    fn finish(self) -> Played {
        Played {
            identity: xxh3_128(&self.record),
            ..self.played
        }
    }
}
