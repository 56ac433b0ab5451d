//! Where one game ends and the next starts.
//!
//! Real files have blank lines anywhere, so one alone ends nothing. A game ends:
//!
//! | Where | Example, with `│` at the end |
//! |---|---|
//! | after a result, outside variations | `2. e3 1-0│` |
//! | before a tag that follows moves or a title | `2. e3 │[Event "B"]` |
//! | before a tag that it has already | `[Event "A"] │[Event "B"]` |
//! | before another `1.` that follows a blank line | `2. e3 ⏎⏎│1. d4` |
//!
//! A repeated tag ends a game only if it is one of [`SINGLE_TAGS`] or follows a gap, and is not the
//! previous tag doubled. The cut then goes back to the last gap, if there is one.
//!
//! The difficulty is that a broken tag leaves *debris* among the tags: `[Round "1"] 1-0` has a
//! result, yet its game has not begun.

use rustc_hash::FxHashSet;

use super::tags::Tag;
use super::token::{Dots, MoveNumber, Token, TokenKind};

/// The tags that no game has twice. Some programs repeat others, such as `Annotator`.
const SINGLE_TAGS: [&str; 10] = [
    "Event", "Site", "Date", "Round", "White", "Black", "Result", "SetUp", "FEN", "Variant",
];

/// What must be remembered of a frame's tokens to see its end.
#[derive(Default)]
pub struct GameSoFar<'a> {
    previous_kind: Option<TokenKind<'a>>,
    previous_text: &'a [u8],

    tag_names: FxHashSet<&'a [u8]>,
    /// The start of the last tag that a blank line or other text parts from the tags before it.
    tag_after_gap: Option<usize>,

    /// Whether the tags are surely over. Debris does not make it so.
    is_past_tags: bool,
    /// Whether a number with a dot has come since the last tag.
    has_move_number: bool,
    open_variations: usize,
}

impl<'a> GameSoFar<'a> {
    /// Takes the next token. If that shows where the frame ends, gives the offset.
    #[inline(always)]
    pub fn add(&mut self, token: &Token<'a>) -> Option<usize> {
        let mut end = None;
        match token.kind {
            TokenKind::Tag(tag) => end = self.add_tag(&tag, token),
            TokenKind::Number(number) => end = self.add_number(number, token),
            TokenKind::Result if self.is_final_result(token) => end = Some(token.end()),
            TokenKind::Word => self.is_past_tags = self.is_past_tags || token.follows_blank_line(),
            TokenKind::VariationStart => self.open_variations += 1,
            TokenKind::VariationEnd if self.open_variations > 0 => self.open_variations -= 1,
            _ => {}
        }

        self.previous_kind = Some(token.kind);
        self.previous_text = token.text;
        end
    }

    fn add_tag(&mut self, tag: &Tag<'a>, token: &Token<'a>) -> Option<usize> {
        if self.is_past_tags || self.has_text_but_no_tag() {
            return Some(token.start);
        }

        // Whatever stood since the previous tag was debris.
        self.has_move_number = false;
        self.open_variations = 0;

        let follows_tag = matches!(self.previous_kind, Some(TokenKind::Tag(_)));
        let follows_gap = token.follows_blank_line() || !follows_tag;
        if follows_gap && self.previous_kind.is_some() {
            self.tag_after_gap = Some(token.start);
        }

        let is_new = self.tag_names.insert(tag.name);
        let is_doubled_line = !follows_gap && token.text == self.previous_text;
        if is_new || is_doubled_line {
            return None;
        }

        let is_single = SINGLE_TAGS.iter().any(|name| tag.is_named(name));
        if !is_single && !follows_gap {
            return None;
        }

        // The repeat belongs to the next game, and so do the tags that adjoin it.
        Some(self.tag_after_gap.unwrap_or(token.start))
    }

    #[inline]
    fn add_number(&mut self, number: MoveNumber, token: &Token<'a>) -> Option<usize> {
        let is_first_move = number.value == 1 && number.dots == Dots::One;
        if is_first_move && self.starts_untagged_game(token) {
            return Some(token.start);
        }

        self.has_move_number |= number.is_dotted();
        self.is_past_tags = self.is_past_tags || self.stands_clear_of_tags(token);
        None
    }

    /// Whether a result is the game's own, and neither debris nor a variation's.
    fn is_final_result(&self, token: &Token<'a>) -> bool {
        let has_begun =
            self.is_past_tags || self.has_move_number || self.stands_clear_of_tags(token);
        has_begun && self.open_variations == 0
    }

    /// Whether a `1.` is the first move of another game.
    fn starts_untagged_game(&self, token: &Token<'a>) -> bool {
        if !self.has_move_number {
            // It is this game's own first move, unless only a title has come before it.
            return self.has_text_but_no_tag() && token.starts_line();
        }

        // A variation may start anew at move 1. Only after a result has it rather lost its end.
        let follows_result = matches!(self.previous_kind, Some(TokenKind::Result));
        let is_outside_variations = self.open_variations == 0 || follows_result;
        self.is_past_tags && is_outside_variations && token.follows_blank_line()
    }

    /// Whether a number or a result is placed so that it cannot be debris.
    fn stands_clear_of_tags(&self, token: &Token<'a>) -> bool {
        let follows_broken_tag =
            matches!(self.previous_kind, Some(TokenKind::Tag(tag)) if !tag.is_closed());
        token.follows_blank_line() || (token.starts_line() && !follows_broken_tag)
    }

    fn has_text_but_no_tag(&self) -> bool {
        self.previous_kind.is_some() && self.tag_names.is_empty()
    }
}
