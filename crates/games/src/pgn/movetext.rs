//! One game's main line, and the tags that bear on its play.
//!
//! A word that is not understood may be a move, or a move's piece. It is passed over only if no move follows, or if the
//! next move has a number which proves that none is missing.

use shakmaty::Role;

use super::notation::{Meaning, Notation, has_square, is_part_of_move};
use super::tags::Tag;
use super::tokens::{Dots, Kind, MoveNumber, Token, Tokens};
use crate::Reason;

/// Room for most games' moves.
const USUAL_PLIES: usize = 160;
/// Annotators mark a new move so. It is also the knight's letter.
const NOVELTY: &[u8] = b"N";

/// A game as it is written.
#[derive(Default)]
pub struct WrittenGame<'a> {
    pub has_tags: bool,
    pub fen: Option<Tag<'a>>,
    pub variants: Vec<Tag<'a>>,
    pub moves: Vec<WrittenMove<'a>>,
    /// The first reason why the moves cannot be trusted.
    pub fault: Option<Fault<'a>>,
    /// Whether a move, readable or not, opens the text or has a number.
    has_leading_move: bool,
}

/// A move of the main line.
pub struct WrittenMove<'a> {
    pub notation: Notation,
    pub text: &'a [u8],
    /// The number that is written before it.
    pub number: Option<u32>,
}

/// Something in the main line that cannot be read.
#[derive(Clone, Copy)]
pub struct Fault<'a> {
    pub reason: Reason,
    pub text: &'a [u8],
    /// The number that is written before it.
    pub number: Option<u32>,
    /// The moves before it.
    pub plies: usize,
}

impl<'a> WrittenGame<'a> {
    /// Reads a frame.
    pub fn read(frame: &'a [u8]) -> Self {
        let game = Self {
            moves: Vec::with_capacity(USUAL_PLIES),
            ..Self::default()
        };
        let mut reader = GameReader {
            frame,
            game,
            ..GameReader::default()
        };
        for token in Tokens::new(frame) {
            reader.add(&token);
        }
        reader.finish()
    }

    /// A title or a remark between games is no game, though it may name a square.
    pub fn is_game(&self) -> bool {
        let mut real_moves = self
            .moves
            .iter()
            .filter(|written| !written.notation.is_null());
        self.has_tags || self.has_leading_move || real_moves.nth(1).is_some()
    }
}

/// A piece that waits for the rest of its move.
struct LonePiece<'a> {
    text: &'a [u8],
    start: usize,
    /// The digit of `♖ 8h7`, which looks like a move's number. Empty if there is none.
    rank: &'a [u8],
}

#[derive(Default)]
struct GameReader<'a> {
    frame: &'a [u8],
    game: WrittenGame<'a>,

    open_variations: usize,
    /// The fault, should the outermost open variation never end.
    unclosed_variation: Option<Fault<'a>>,

    /// The number that waits for its move.
    number: Option<MoveNumber>,
    /// The next move's ply, by the last number and the moves since.
    next_ply: Option<u64>,
    /// The first word since the last move that was not understood.
    unknown_word: Option<Fault<'a>>,
    /// The first thing since the last numbered move that may hide moves.
    doubt: Option<Fault<'a>>,

    lone_piece: Option<LonePiece<'a>>,
    has_spaced_pieces: bool,
}

impl MoveNumber {
    fn ply(self) -> u64 {
        2 * u64::from(self.value) + u64::from(self.dots == Dots::Several)
    }
}

impl<'a> GameReader<'a> {
    #[inline(always)]
    fn add(&mut self, token: &Token<'a>) {
        match token.kind {
            Kind::Tag(tag) => self.add_tag(tag, token),
            Kind::UnclosedComment => self.fail(self.fault_here(Reason::Unclosed, token.text)),
            Kind::VariationStart => {
                self.unclosed_variation
                    .get_or_insert(self.fault_here(Reason::Unclosed, token.text));
                self.open_variations += 1;
            }
            Kind::VariationEnd => self.end_variation(token),

            _ if self.open_variations > 0 => {}
            Kind::Comment | Kind::Result => {}
            Kind::OddComment => self.add_doubt(Reason::Unclosed, token.text),
            Kind::Aside => self.add_doubt(Reason::UnreadableMove, token.text),
            Kind::Ellipsis => match &mut self.number {
                Some(number) => number.dots = Dots::Several,
                None => self.add_doubt(Reason::UnreadableMove, token.text),
            },
            Kind::Number(number) => self.add_number(number, token),
            Kind::Word => self.add_word(token),
        }
    }

    #[inline]
    fn add_number(&mut self, number: MoveNumber, token: &Token<'a>) {
        let starts_word = self
            .frame
            .get(token.end())
            .is_some_and(u8::is_ascii_lowercase);
        if let Some(piece) = self
            .lone_piece
            .as_mut()
            .filter(|_| number.dots == Dots::None && starts_word)
        {
            piece.rank = token.text;
            return;
        }

        self.give_up_lone_piece();
        self.number = Some(number);
    }

    fn add_tag(&mut self, tag: Tag<'a>, token: &Token<'a>) {
        if tag.is_named("FEN") {
            self.game.fen = Some(tag);
        } else if tag.is_named("Variant") {
            self.game.variants.push(tag);
        }
        self.game.has_tags = true;

        if !self.game.moves.is_empty() {
            self.fail(Fault {
                plies: 0,
                ..self.fault_here(Reason::BrokenTag, token.text)
            });
            return;
        }

        // Whatever stood among the tags was no part of the moves.
        self.game
            .fault
            .take_if(|fault| fault.reason == Reason::UnreadableMove);
        self.open_variations = 0;
        self.unclosed_variation = None;
        self.number = None;
        self.next_ply = None;
        self.unknown_word = None;
        self.doubt = None;
        self.lone_piece = None;
    }

    fn end_variation(&mut self, token: &Token<'a>) {
        match self.open_variations {
            0 => self.fail(self.fault_here(Reason::Unclosed, token.text)),
            1 => self.unclosed_variation = None,
            _ => {}
        }
        self.open_variations = self.open_variations.saturating_sub(1);
    }

    #[inline]
    fn add_word(&mut self, token: &Token<'a>) {
        if self.lone_piece.is_some() && self.join_lone_piece(token) {
            return;
        }

        match Meaning::of(token.text) {
            Meaning::Move(notation) => self.add_move(notation, token.text),
            Meaning::Piece(role) => self.add_piece(role, token),
            // A figurine that an editor could not save becomes a question mark.
            Meaning::Annotation if self.number.is_some() && token.text == b"?" => {
                self.add_unknown(token.text)
            }
            Meaning::Annotation => {}
            Meaning::Dash => match &mut self.number {
                // Books write `1. — e5` where Black starts.
                Some(number) if self.game.moves.is_empty() => number.dots = Dots::Several,
                _ => self.add_unknown(token.text),
            },
            Meaning::Unknown => self.add_unknown(token.text),
        }
    }

    #[inline]
    fn add_move(&mut self, notation: Notation, text: &'a [u8]) {
        if self.game.moves.is_empty() && self.unknown_word.is_none() && !notation.is_null() {
            self.game.has_leading_move = true;
        }
        self.game.has_leading_move |= self.has_dotted_number();

        let number = self.number.take();
        if self.doubt.is_some() {
            self.settle_doubt(number);
        }
        self.next_ply = number
            .map(MoveNumber::ply)
            .or(self.next_ply)
            .map(|ply| ply + 1);
        self.game.moves.push(WrittenMove {
            notation,
            text,
            number: number.map(|number| number.value),
        });
    }

    /// Judges what was passed over, now that a move follows with this number.
    fn settle_doubt(&mut self, number: Option<MoveNumber>) {
        let unknown_word = self.unknown_word.take();
        let fault = match number {
            Some(number) => self
                .doubt
                .take()
                .filter(|_| self.next_ply.is_some_and(|ply| ply != number.ply())),
            None => unknown_word,
        };
        if let Some(fault) = fault {
            self.fail(fault);
        }
    }

    fn add_piece(&mut self, role: Role, token: &Token<'a>) {
        let last_move = self.game.moves.last_mut().filter(|_| self.number.is_none());
        let is_promotion = last_move.is_some_and(|last| last.notation.promote(role));
        if !is_promotion {
            self.lone_piece = Some(LonePiece {
                text: token.text,
                start: token.start,
                rank: &[],
            });
        }
    }

    /// Reads `♔ c3` as one move, and says whether the word was the rest of one.
    fn join_lone_piece(&mut self, token: &Token<'a>) -> bool {
        let Some(piece) = &self.lone_piece else {
            return false;
        };
        let Meaning::Move(notation) = Meaning::of(&[piece.text, piece.rank, token.text].concat())
        else {
            self.give_up_lone_piece();
            return false;
        };

        let text = &self.frame[piece.start..token.end()];
        let may_be_novelty =
            piece.text == NOVELTY && self.number.is_none() && !self.has_spaced_pieces;
        if may_be_novelty {
            self.fail(self.fault_here(Reason::UnreadableMove, text));
        }
        self.lone_piece = None;
        self.has_spaced_pieces = true;
        self.add_move(notation, text);
        true
    }

    #[inline]
    fn give_up_lone_piece(&mut self) {
        if let Some(piece) = self.lone_piece.take()
            && (piece.text != NOVELTY || self.number.is_some())
        {
            self.add_unknown(piece.text);
        }
    }

    fn add_unknown(&mut self, word: &'a [u8]) {
        let fault = self.fault_here(Reason::UnreadableMove, word);
        let is_numeric_move =
            self.has_dotted_number() && word.len() > 1 && word.iter().all(u8::is_ascii_digit);
        if has_square(word) || is_numeric_move {
            self.game.has_leading_move |= self.has_dotted_number();
            self.fail(fault);
        }

        // The word stands where the numbered move should, so the number vouches for no later one.
        if let Some(number) = self
            .number
            .take()
            .filter(|number| number.dots != Dots::None)
        {
            self.next_ply.get_or_insert(number.ply());
        }
        self.unknown_word.get_or_insert(fault);
        self.doubt.get_or_insert(fault);
    }

    fn add_doubt(&mut self, reason: Reason, text: &'a [u8]) {
        self.doubt.get_or_insert(self.fault_here(reason, text));
    }

    fn has_dotted_number(&self) -> bool {
        self.number.is_some_and(|number| number.dots != Dots::None)
    }

    fn fault_here(&self, reason: Reason, text: &'a [u8]) -> Fault<'a> {
        Fault {
            reason,
            text,
            number: self.number.map(|number| number.value),
            plies: self.game.moves.len(),
        }
    }

    fn fail(&mut self, fault: Fault<'a>) {
        if self
            .game
            .fault
            .is_none_or(|first| fault.plies < first.plies)
        {
            self.game.fault = Some(fault);
        }
    }

    fn finish(mut self) -> WrittenGame<'a> {
        if let Some(piece) = self.lone_piece.take().filter(|piece| piece.text != NOVELTY) {
            self.fail(self.fault_here(Reason::UnreadableMove, piece.text));
        }
        if let Some(last_word) = self.unknown_word.filter(|word| is_part_of_move(word.text)) {
            self.fail(last_word);
        }

        // Nothing past a null move is played, so it need not be readable.
        let moves = &self.game.moves;
        let follows_null_move = |fault: &Fault| {
            moves[..fault.plies]
                .iter()
                .any(|written| written.notation.is_null())
        };
        self.game
            .fault
            .take_if(|fault| fault.reason == Reason::UnreadableMove && follows_null_move(fault));

        if let Some(unclosed) = self.unclosed_variation {
            self.fail(unclosed);
        }
        self.game
    }
}
