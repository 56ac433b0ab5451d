//! From the tokens of one frame to a [`WrittenGame`].
//!
//! Comments and variations are passed over. Each word of the main line is a move, a mark of
//! judgement, or unknown. An unknown word that names a square is a flaw at once; any other is left
//! to [`Doubts`]. Reading goes on past a flaw, since a later move may show that the game is of
//! another variant.

use shakmaty::Role;

use super::doubts::Doubts;
use super::meaning::{Meaning, has_square, is_part_of_move};
use super::notation::Notation;
use super::tags::Tag;
use super::token::{Dots, MoveNumber, Token, TokenKind};
use super::tokenizer::{Extent, Tokens};
use super::written::{Flaw, WrittenGame, WrittenMove};
use crate::skipped::Reason;

/// Room for most games' moves and tags.
const USUAL_PLIES: usize = 160;
const USUAL_TAGS: usize = 16;
/// Annotators mark a new move so. It is also the knight's letter.
const NOVELTY: &[u8] = b"N";

/// Reads a frame. It may turn out to hold no game: see [`WrittenGame::is_game`].
pub fn read_game(frame: &[u8]) -> WrittenGame<'_> {
    let mut reader = GameReader {
        frame,
        ..GameReader::default()
    };
    reader.game.moves = Vec::with_capacity(USUAL_PLIES);
    reader.game.tags = Vec::with_capacity(USUAL_TAGS);

    for token in Tokens::new(frame, Extent::Whole) {
        reader.add(&token);
    }
    reader.finish()
}

#[derive(Default)]
struct GameReader<'a> {
    frame: &'a [u8],
    game: WrittenGame<'a>,
    doubts: Doubts<'a>,

    open_variations: usize,
    /// The flaw, should the outermost open variation never end.
    unclosed_variation: Option<Flaw<'a>>,

    /// The number that waits for its move.
    number: Option<MoveNumber>,
    lone_piece: Option<LonePiece<'a>>,
    /// Whether this game has had a move written like `♔ c3`.
    has_spaced_pieces: bool,
}

/// A figurine or a piece's letter that waits for the rest of its move, as in `♔ c3`.
#[derive(Clone, Copy)]
struct LonePiece<'a> {
    text: &'a [u8],
    start: usize,
    /// The digit of `♖ 8h7`, which looks like a move's number. Empty if there is none.
    rank: &'a [u8],
}

impl<'a> GameReader<'a> {
    #[inline(always)]
    fn add(&mut self, token: &Token<'a>) {
        match token.kind {
            TokenKind::Tag(tag) => self.add_tag(tag, token),
            TokenKind::UnclosedComment => self.add_flaw(Reason::Unclosed, token.text),
            TokenKind::VariationStart => self.start_variation(token),
            TokenKind::VariationEnd => self.end_variation(token),

            // The other kinds matter only in the main line.
            _ if self.open_variations > 0 => {}
            TokenKind::Comment => self.game.comments.push((self.game.moves.len(), token.text)),
            TokenKind::Result => {}
            TokenKind::StrayBrace => self.add_doubt(Reason::Unclosed, token.text),
            TokenKind::Aside => self.add_doubt(Reason::UnreadableMove, token.text),
            TokenKind::Ellipsis => self.add_ellipsis(token),
            TokenKind::Number(number) => self.add_number(number, token),
            TokenKind::Word => self.add_word(token),
        }
    }

    fn add_tag(&mut self, tag: Tag<'a>, token: &Token<'a>) {
        self.game.tags.push(tag);
        if tag.is_named("FEN") {
            self.game.fen = Some(tag);
        } else if tag.is_named("Variant") {
            self.game.variants.push(tag);
        }

        if self.game.moves.is_empty() {
            self.forget_debris();
            return;
        }

        // The moves before this tag may be the game's own or debris, so none can be trusted.
        let mut flaw = self.flaw_here(Reason::BrokenTag, token.text);
        flaw.moves_before = 0;
        self.game.add_flaw(flaw);
    }

    /// Whatever stood among the tags was no part of the moves.
    fn forget_debris(&mut self) {
        let is_unreadable = |flaw: &mut Flaw| flaw.reason == Reason::UnreadableMove;
        self.game.flaw.take_if(is_unreadable);
        self.game.has_several_flaws = false;

        self.doubts = Doubts::default();
        self.open_variations = 0;
        self.unclosed_variation = None;
        self.number = None;
        self.lone_piece = None;
    }

    fn start_variation(&mut self, token: &Token<'a>) {
        if self.open_variations == 0 {
            self.unclosed_variation = Some(self.flaw_here(Reason::Unclosed, token.text));
        }
        self.open_variations += 1;
    }

    fn end_variation(&mut self, token: &Token<'a>) {
        if self.open_variations == 0 {
            self.add_flaw(Reason::Unclosed, token.text);
            return;
        }

        self.open_variations -= 1;
        if self.open_variations == 0 {
            self.unclosed_variation = None;
        }
    }

    /// Reads an ellipsis. After a number, as in `1. {a comment} ... e5`, the dots give the move to
    /// Black. Elsewhere they may stand for moves that are left out.
    fn add_ellipsis(&mut self, token: &Token<'a>) {
        match &mut self.number {
            Some(number) => number.dots = Dots::Several,
            None => self.add_doubt(Reason::UnreadableMove, token.text),
        }
    }

    #[inline]
    fn add_number(&mut self, number: MoveNumber, token: &Token<'a>) {
        if let Some(piece) = &mut self.lone_piece {
            let next_byte = self.frame.get(token.end());
            let is_rank = !number.is_dotted() && next_byte.is_some_and(u8::is_ascii_lowercase);
            if is_rank {
                piece.rank = token.text;
                return;
            }
            self.give_up_lone_piece();
        }

        self.number = Some(number);
    }

    #[inline]
    fn add_word(&mut self, token: &Token<'a>) {
        if let Some(piece) = self.lone_piece {
            let joined = [piece.text, piece.rank, token.text].concat();
            if let Meaning::Move(notation) = Meaning::of(&joined) {
                self.add_spaced_move(notation, piece, token);
                return;
            }
            self.give_up_lone_piece();
        }

        match Meaning::of(token.text) {
            Meaning::Move(notation) => self.add_move(notation, token.text),
            Meaning::Piece(role) => self.add_piece(role, token),
            // A figurine that an editor could not save becomes a question mark: `1. ? e3`.
            Meaning::Annotation if self.number.is_some() && token.text == b"?" => {
                self.add_unknown_word(token.text);
            }
            Meaning::Annotation => {}
            Meaning::Dash => match &mut self.number {
                // Books write `1. — e5` where Black starts.
                Some(number) if self.game.moves.is_empty() => number.dots = Dots::Several,
                _ => self.add_unknown_word(token.text),
            },
            Meaning::Unknown => self.add_unknown_word(token.text),
        }
    }

    #[inline]
    fn add_move(&mut self, notation: Notation, text: &'a [u8]) {
        let opens_text = self.game.moves.is_empty()
            && self.doubts.unknown_word().is_none()
            && !notation.is_null();
        self.game.looks_like_moves |= opens_text || self.has_dotted_number();

        let number = self.number.take();
        if let Some(flaw) = self.doubts.settle(number) {
            self.game.add_flaw(flaw);
        }

        self.game.moves.push(WrittenMove {
            notation,
            text,
            number: number.map(|number| number.value),
        });
    }

    /// A piece on its own ends the last move, as in `d8 ♖`, or else starts the next.
    fn add_piece(&mut self, role: Role, token: &Token<'a>) {
        if self.number.is_none()
            && let Some(last) = self.game.moves.last_mut()
            && let Some(promotion) = last.notation.promoting_to(role)
        {
            last.notation = promotion;
            return;
        }

        self.lone_piece = Some(LonePiece {
            text: token.text,
            start: token.start,
            rank: &[],
        });
    }

    /// Takes `♔ c3` as one move.
    fn add_spaced_move(&mut self, notation: Notation, piece: LonePiece<'a>, rest: &Token<'a>) {
        let text = &self.frame[piece.start..rest.end()];

        // `Bb5 N a6` has a pawn's move or a knight's. Only the game's habit can say which.
        if self.may_be_novelty(piece) && !self.has_spaced_pieces {
            self.add_flaw(Reason::UnreadableMove, text);
        }

        self.lone_piece = None;
        self.has_spaced_pieces = true;
        self.add_move(notation, text);
    }

    /// The rest of the lone piece's move has not come.
    fn give_up_lone_piece(&mut self) {
        if let Some(piece) = self.lone_piece.take()
            && !self.may_be_novelty(piece)
        {
            self.add_unknown_word(piece.text);
        }
    }

    /// The mark of a novelty follows a move, and never a number.
    fn may_be_novelty(&self, piece: LonePiece) -> bool {
        piece.text == NOVELTY && self.number.is_none()
    }

    fn add_unknown_word(&mut self, word: &'a [u8]) {
        let flaw = self.flaw_here(Reason::UnreadableMove, word);

        self.game.has_several_flaws |=
            self.game.flaw.is_some() && word.iter().any(u8::is_ascii_digit);

        // Correspondence players write `1. 5254` for `1. e4`.
        let is_numeric_move =
            self.has_dotted_number() && word.len() > 1 && word.iter().all(u8::is_ascii_digit);
        if has_square(word) || is_numeric_move {
            self.game.looks_like_moves |= self.has_dotted_number();
            self.game.add_flaw(flaw);
        }

        // The word stands where the numbered move should, so the number vouches for no later one.
        let number = self.number.take();
        self.doubts.add_unknown_word(flaw, number);
    }

    fn add_doubt(&mut self, reason: Reason, text: &'a [u8]) {
        self.doubts.add(self.flaw_here(reason, text));
    }

    fn add_flaw(&mut self, reason: Reason, text: &'a [u8]) {
        self.game.add_flaw(self.flaw_here(reason, text));
    }

    fn flaw_here(&self, reason: Reason, text: &'a [u8]) -> Flaw<'a> {
        Flaw {
            reason,
            text,
            number: self.number.map(|number| number.value),
            moves_before: self.game.moves.len(),
        }
    }

    fn has_dotted_number(&self) -> bool {
        self.number.is_some_and(MoveNumber::is_dotted)
    }

    fn finish(mut self) -> WrittenGame<'a> {
        // Words after the last move hide none, unless they are a move that is cut off: `♔`, `Kd`.
        if let Some(piece) = self.lone_piece
            && piece.text != NOVELTY
        {
            self.add_flaw(Reason::UnreadableMove, piece.text);
        }
        if let Some(word) = self.doubts.unknown_word()
            && is_part_of_move(word.text)
        {
            self.game.add_flaw(word);
        }

        if let Some(doubt) = self.doubts.unsettled(self.game.moves.len()) {
            self.game.add_flaw(doubt);
        }

        // Nothing past a null move is played, so it need not be readable.
        if let Some(flaw) = self.game.flaw
            && flaw.reason == Reason::UnreadableMove
        {
            let earlier = &self.game.moves[..flaw.moves_before];
            if earlier.iter().any(|written| written.notation.is_null()) {
                self.game.flaw = None;
            }
        }

        if let Some(flaw) = self.unclosed_variation {
            self.game.add_flaw(flaw);
        }
        self.game
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The main line in the usual spelling, or else the text of the flaw.
    fn main_line(text: &str) -> Result<String, &str> {
        let game = read_game(text.as_bytes());
        if let Some(flaw) = game.flaw {
            return Err(str::from_utf8(flaw.text).unwrap());
        }

        let mut line = Vec::new();
        for written in &game.moves {
            written.notation.append_to(&mut line);
            line.push(b' ');
        }
        Ok(str::from_utf8(&line).unwrap().trim_end().to_owned())
    }

    #[test]
    fn remarks_that_hide_no_move_are_passed_over() {
        for text in [
            "1. e4 {good} (1. d4 (1. c4) what?) 1... e5 $1 2. Nf3 1-0",
            "1. e4 e5 Diagram 2. Nf3",
            "1. e4 [good] e5 2. Nf3",
            "1. e4 e5 N 2. Nf3 Black resigns",
            "[Event \"A\"] board two (1. round [Site \"B\"] 1. e4 e5 2. Nf3",
        ] {
            assert_eq!(main_line(text).unwrap(), "e4 e5 Nf3", "{text}");
        }
    }

    #[test]
    fn a_word_that_may_be_a_move_is_a_flaw() {
        assert_eq!(main_line("1. e4 pass 2. d4"), Err("pass"));
        assert_eq!(main_line("1. e4 [e5] 2. d4"), Err("[e5]"));
        assert_eq!(main_line("1. König e3"), Err("König"));
        assert_eq!(main_line("1. e4 Sf6"), Err("Sf6"));
        assert_eq!(main_line("1. e4 e5 2. Kd"), Err("Kd"));
    }

    #[test]
    fn moves_cannot_vanish_before_a_last_move_that_has_no_number() {
        let lost_brace = "1. e4 e5 2. Nf3 {good Nc6 3. Bb5 {fine} a6 1-0";
        assert_eq!(main_line(lost_brace), Err("{good Nc6 3. Bb5 {fine}"));
        assert_eq!(main_line("1. e4 [e5 2. Nf3] a6"), Err("[e5 2. Nf3]"));

        assert_eq!(main_line("1. e4 [good] e5").unwrap(), "e4 e5");
        assert_eq!(main_line("1. e4 e5 [or c5]").unwrap(), "e4 e5");
    }

    #[test]
    fn a_piece_joins_the_move_that_it_stands_apart_from() {
        let line = main_line("1. ♔ c3 ♜ 8h7 2. d8 ♕");
        assert_eq!(line.unwrap(), "Kc3 R8h7 d8=Q");
    }

    #[test]
    fn a_lone_n_is_a_knight_only_where_pieces_stand_apart() {
        assert_eq!(main_line("3. Bb5 N a6"), Err("N a6"));
        assert_eq!(main_line("3. B b5 N a6").unwrap(), "Bb5 Na6");
    }

    #[test]
    fn a_variation_needs_both_its_ends() {
        assert_eq!(main_line("1. e4 (1. d4 e5"), Err("("));
        assert_eq!(main_line("1. e4 1. d4) e5"), Err(")"));
    }

    #[test]
    fn what_follows_a_null_move_need_not_be_readable() {
        assert_eq!(main_line("1. e4 -- 2. Sf3").unwrap(), "e4 --");
    }

    #[test]
    fn a_title_is_no_game_though_it_names_a_square() {
        assert!(!read_game(b"Games with e4").is_game());
        assert!(read_game(b"e4").is_game());
    }
}
