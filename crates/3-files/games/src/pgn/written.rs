//! A game as its file has it, before a board says whether its moves are legal.

use super::notation::Notation;
use super::tags::Tag;
use crate::skipped::Reason;

/// One game's main line, and its tags.
#[derive(Default)]
pub struct WrittenGame<'a> {
    pub tags: Vec<Tag<'a>>,
    pub fen: Option<Tag<'a>>,
    /// Every `Variant` tag.
    pub variants: Vec<Tag<'a>>,
    pub moves: Vec<WrittenMove<'a>>,
    /// The main line's comments, each with the number of moves before it.
    pub comments: Vec<(usize, &'a [u8])>,
    /// The earliest reason why the moves cannot be trusted.
    pub flaw: Option<Flaw<'a>>,
    pub has_several_flaws: bool,
    /// Whether a move opens the text, or one has a dotted number. Prose does neither.
    pub looks_like_moves: bool,
}

/// A move of the main line.
pub struct WrittenMove<'a> {
    pub notation: Notation,
    pub text: &'a [u8],
    /// The number that is written before it.
    pub number: Option<u32>,
}

/// Something in a game's text that cannot be read.
#[derive(Clone, Copy)]
pub struct Flaw<'a> {
    pub reason: Reason,
    pub text: &'a [u8],
    /// The number that is written before it.
    pub number: Option<u32>,
    /// How many of the game's moves come before the flaw.
    pub moves_before: usize,
}

impl<'a> WrittenGame<'a> {
    /// A title or a remark between games is no game, though it may name one square.
    pub fn is_game(&self) -> bool {
        // A rule of dashes under a title reads as null moves.
        let real_moves = self.moves.iter().filter(|step| !step.notation.is_null());
        !self.tags.is_empty() || self.looks_like_moves || real_moves.count() > 1
    }

    /// Keeps a flaw, unless one is known that comes no later.
    pub fn add_flaw(&mut self, flaw: Flaw<'a>) {
        self.has_several_flaws |= self
            .flaw
            .is_some_and(|known| !std::ptr::eq(known.text, flaw.text));
        let is_earliest = self
            .flaw
            .is_none_or(|known| flaw.moves_before < known.moves_before);
        if is_earliest {
            self.flaw = Some(flaw);
        }
    }
}
