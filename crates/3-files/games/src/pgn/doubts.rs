//! Whether text that was passed over has hidden a move.
//!
//! A word that is not understood may be a remark, but it may also be a move, or a move's piece in
//! another language. To drop it then would have a different game played, and often a legal one. So
//! it is a *doubt* until the moves' numbers settle it:
//!
//! ```text
//! 1. e4 e5 Diagram 2. Nf3    harmless: `2.` was due, so no move is missing
//! 1. e4 pass 2. d4           a flaw: `1...` was due
//! 1. König e3                a flaw: the next move has no number of its own to vouch for it
//! 1. e4 [good] e5 2. Nf3     harmless: brackets hold no move's piece, so they can wait for `2.`
//! 1. e4 e5 White resigns     harmless: no move follows
//! 1. e4 [e5 2. Nf3] a6 1-0   a flaw: it names a square, and no later number vouches for `a6`
//! ```

use super::meaning::has_square;
use super::token::{Dots, MoveNumber};
use super::written::Flaw;

/// A move's place in its game, in half-moves. Only differences between plies mean anything.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Ply(u64);

impl Ply {
    fn of(number: MoveNumber) -> Self {
        let is_blacks = number.dots == Dots::Several;
        Self(2 * u64::from(number.value) + u64::from(is_blacks))
    }

    fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// What is not yet settled. Each doubt is kept as the flaw that it would be.
#[derive(Default)]
pub struct Doubts<'a> {
    /// The next move's ply, by the last number and the moves since.
    due_ply: Option<Ply>,
    /// The first doubt of any sort since the last numbered move.
    first: Option<Flaw<'a>>,
    /// The first doubt since the last numbered move that names a square.
    first_with_square: Option<Flaw<'a>>,
    /// The first unknown word since the last move.
    unknown_word: Option<Flaw<'a>>,
}

impl<'a> Doubts<'a> {
    /// Notes something that may hide whole moves.
    pub fn add(&mut self, doubt: Flaw<'a>) {
        self.first.get_or_insert(doubt);
        if has_square(doubt.text) {
            self.first_with_square.get_or_insert(doubt);
        }
    }

    /// Notes a word that may also be part of the next move, and the number that stood before it.
    pub fn add_unknown_word(&mut self, doubt: Flaw<'a>, number: Option<MoveNumber>) {
        if let Some(number) = number
            && number.is_dotted()
        {
            self.due_ply.get_or_insert(Ply::of(number));
        }

        self.unknown_word.get_or_insert(doubt);
        self.add(doubt);
    }

    /// The first unknown word since the last move.
    pub fn unknown_word(&self) -> Option<Flaw<'a>> {
        self.unknown_word
    }

    /// At the end of a game of so many moves, the doubt that may hide some before the last.
    pub fn unsettled(&self, moves: usize) -> Option<Flaw<'a>> {
        self.first_with_square
            .filter(|doubt| doubt.moves_before < moves)
    }

    /// Takes a move, with its number if it has one, and steps to the next ply. Gives the doubt that
    /// the move shows to be a flaw.
    #[inline]
    pub fn settle(&mut self, number: Option<MoveNumber>) -> Option<Flaw<'a>> {
        let due_ply = self.due_ply;
        let written_ply = number.map(Ply::of);
        self.due_ply = written_ply.or(due_ply).map(Ply::next);

        // Nearly always, nothing is in doubt.
        let first = self.first?;

        // With no number to vouch for the move, an unknown word is a flaw now. Other doubts wait.
        let unknown_word = self.unknown_word.take();
        let Some(written_ply) = written_ply else {
            return unknown_word;
        };

        self.first = None;
        self.first_with_square = None;

        // What precedes the first number is a preface, and no ply is due after it.
        let is_out_of_step = due_ply.is_some_and(|due_ply| due_ply != written_ply);
        is_out_of_step.then_some(first)
    }
}
