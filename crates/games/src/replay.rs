//! Playing a game through, and keeping the positions of the wanted endings.

use std::ops::ControlFlow::{self, Break, Continue};

use endlab_chess::{MAX_MEN, Material, canonical_row};
use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use shakmaty::fen::{Epd, Fen};
use shakmaty::san::San;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position, PositionError};
use xxhash_rust::xxh3::xxh3_128;

use crate::movetext::tidy;
use crate::pack;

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

/// Why a game is skipped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Reason {
    /// Its tag or its moves are of another game than chess or Chess960.
    Variant,
    /// Its `FEN` tag is no legal position.
    BadFen,
    /// A word of its main line looks like a move, and is none.
    UnreadableMove,
    /// A move is illegal, or could be one of several.
    IllegalMove,
    /// A comment or a variation has lost one of its ends.
    Unclosed,
}

impl Reason {
    /// The reason, in words.
    pub fn in_words(self) -> &'static str {
        [
            "another variant",
            "a bad FEN",
            "an unreadable move",
            "an illegal or ambiguous move",
            "an unclosed comment or variation",
        ][self as usize]
    }
}

/// A game that could be played.
#[derive(Default)]
pub struct Played {
    /// The same for games of the same start and moves.
    pub identity: u128,
    pub from_fen: bool,
    pub has_null_move: bool,
    /// Each occurrence: the wanted ending, and the canonical row.
    pub rows: Vec<(usize, u64)>,
    /// Occurrences with a right to castle or to take en passant, which no row has.
    pub with_rights: u64,
}

/// The games of a frame: one, unless more follow a result on its line.
pub fn replay(mut frame: &[u8], wanted: &[Material]) -> Vec<Result<Played, Reason>> {
    let mut games = Vec::new();
    while !frame.is_empty() {
        let game = tidy(&mut frame);
        if game.is_game {
            let played = Reader::new(&game.pgn[..]).read_game(&mut Replay { wanted }).ok().flatten();
            // A variant's moves are often unreadable too, and then the variant is the better reason.
            games.push(match (played.unwrap_or(Err(Reason::BadFen)), game.fault) {
                (Err(Reason::Variant), _) => Err(Reason::Variant),
                (played, fault) => fault.map_or(played, Err),
            });
        }
    }
    games
}

struct Replay<'a> {
    wanted: &'a [Material],
}

struct Play {
    position: Chess,
    record: Vec<u8>,
    played: Played,
}

impl Replay<'_> {
    fn visit(&self, Play { position, played, .. }: &mut Play) {
        if position.board().occupied().count() > MAX_MEN {
            return;
        }
        for (index, material) in self.wanted.iter().enumerate() {
            match canonical_row(position, material) {
                Some(_) if position.castles().any() || position.ep_square(EnPassantMode::Legal).is_some() => {
                    played.with_rights += 1
                }
                Some(key) => played.rows.push((index, pack(&key))),
                None => {}
            }
        }
    }
}

fn start_of(fen: &[u8]) -> Result<Chess, Reason> {
    let setup = Fen::from_ascii(fen).map_err(|_| Reason::BadFen)?.into_setup();
    if setup.pockets.is_some() || setup.remaining_checks.is_some() {
        return Err(Reason::Variant);
    }
    let position = setup.position(CastlingMode::Chess960);
    position
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material)
        .map_err(|_| Reason::BadFen)
}

/// People leave the `x` out, and put it in.
fn move_of(san: San, position: &Chess) -> Option<Move> {
    san.to_move(position).ok().or_else(|| match san {
        San::Normal { role, file, rank, capture, to, promotion } => {
            San::Normal { role, file, rank, capture: !capture, to, promotion }.to_move(position).ok()
        }
        _ => None,
    })
}

impl Visitor for Replay<'_> {
    type Tags = Option<Result<Chess, Reason>>;
    type Movetext = Play;
    type Output = Result<Played, Reason>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output, Self::Tags> {
        Continue(None)
    }

    fn tag(&mut self, start: &mut Self::Tags, name: &[u8], value: RawTag<'_>) -> ControlFlow<Self::Output> {
        let value = value.as_bytes().trim_ascii();
        if name.trim_ascii().eq_ignore_ascii_case(b"FEN") {
            *start = (!value.is_empty()).then(|| start_of(value));
            return Continue(());
        }
        let variant: Vec<_> =
            value.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase).collect();
        if PLAYED.iter().any(|played| played.as_bytes() == variant) {
            Continue(())
        } else {
            Break(Err(Reason::Variant))
        }
    }

    fn begin_movetext(&mut self, start: Self::Tags) -> ControlFlow<Self::Output, Play> {
        let position = match start.transpose() {
            Ok(position) => position.unwrap_or_default(),
            Err(reason) => return Break(Err(reason)),
        };
        let from_fen = position != Chess::default();
        let record = if from_fen {
            Epd::from_position(&position, EnPassantMode::Legal).to_string().into_bytes()
        } else {
            Vec::new()
        };
        let mut play = Play { position, record, played: Played { from_fen, ..Played::default() } };
        self.visit(&mut play);
        Continue(play)
    }

    fn san(&mut self, play: &mut Play, SanPlus { san, .. }: SanPlus) -> ControlFlow<Self::Output> {
        play.played.has_null_move |= san == San::Null;
        match san {
            San::Put { .. } => return Break(Err(Reason::Variant)),
            _ if play.played.has_null_move => san.append_ascii_to(&mut play.record),
            _ => {
                let Some(step) = move_of(san, &play.position) else { return Break(Err(Reason::IllegalMove)) };
                play.record.extend([
                    step.from().map_or(0, u8::from),
                    step.to().into(),
                    step.promotion().map_or(0, u8::from),
                ]);
                play.position.play_unchecked(step);
                self.visit(play);
            }
        }
        Continue(())
    }

    fn end_game(&mut self, play: Play) -> Self::Output {
        Ok(Played { identity: xxh3_128(&play.record), ..play.played })
    }
}
