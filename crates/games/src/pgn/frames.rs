//! Cutting a stream where its games start, so that threads can share them and a bad one spoils no other.
//!
//! A frame holds one game, or only text between games.

use std::io::{self, Read};
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::tags::Tag;
use super::tokens::{Dots, Kind, MoveNumber, Token, Tokens};

/// What is read at a time.
const CHUNK_BYTES: usize = 2 << 20;
const MAX_GAME_BYTES: usize = 16 << 20;
/// A token is known only with so much text after it: a tag may go on in the next lines.
const LOOKAHEAD_BYTES: usize = 64 << 10;
/// Within so much text, any game of the allowed length is seen to end.
const DECISIVE_BYTES: usize = MAX_GAME_BYTES + 2 * LOOKAHEAD_BYTES;

/// The tags that no game has twice. Some programs repeat others, such as `Annotator`.
const SINGLE_TAGS: [&str; 10] = [
    "Event", "Site", "Date", "Round", "White", "Black", "Result", "SetUp", "FEN", "Variant",
];

/// The frames of a stream.
pub struct Frames<R> {
    reader: R,
    /// What was read, and is in no frame yet.
    rest: Vec<u8>,
    is_at_end: bool,
}

/// Some games' bytes, and where each is.
#[derive(Default)]
pub struct Chunk {
    pub bytes: Vec<u8>,
    pub frames: Vec<Range<usize>>,
}

impl<R: Read> Frames<R> {
    /// The frames of a text.
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            rest: Vec::new(),
            is_at_end: false,
        }
    }

    /// The next frames; none at the end. If the very next game is too long, the error is `FileTooLarge`.
    pub fn next_chunk(&mut self) -> io::Result<Chunk> {
        let mut chunk = Chunk {
            bytes: std::mem::take(&mut self.rest),
            frames: Vec::new(),
        };

        loop {
            if !self.is_at_end {
                let read = self
                    .reader
                    .by_ref()
                    .take(CHUNK_BYTES as u64)
                    .read_to_end(&mut chunk.bytes)?;
                self.is_at_end = read < CHUNK_BYTES;
            }
            chunk.frames = frames_of(&chunk.bytes, self.is_at_end);

            if let Some(last) = chunk.frames.last() {
                self.rest = chunk.bytes.split_off(last.end);
                return Ok(chunk);
            }
            if chunk.bytes.is_empty() {
                return Ok(chunk);
            }
            if self.is_at_end || chunk.bytes.len() > DECISIVE_BYTES {
                let message = format!("is longer than the limit of {} MiB", MAX_GAME_BYTES >> 20);
                return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
            }
        }
    }
}

/// The frames that `text` starts with, up to one that is too long or not yet whole.
fn frames_of(text: &[u8], is_at_end: bool) -> Vec<Range<usize>> {
    let mut frames = Vec::new();
    let mut start = 0;

    while let Some(length) = first_frame(&text[start..], is_at_end) {
        let frame = start..start + length;
        if text[frame.clone()].trim_ascii().len() > MAX_GAME_BYTES {
            break;
        }
        start = frame.end;
        frames.push(frame);
    }
    frames
}

/// The length of the first frame, unless more must be read to know it.
fn first_frame(text: &[u8], is_at_end: bool) -> Option<usize> {
    let tokens = if is_at_end || text.len() > DECISIVE_BYTES {
        Tokens::new(text)
    } else {
        Tokens::of_start(text)
    };
    let known = if is_at_end {
        text.len()
    } else {
        text.len().saturating_sub(LOOKAHEAD_BYTES)
    };
    let mut game = GameSoFar::default();

    for token in tokens {
        if token.end() > known {
            return None;
        }
        if let Some(end) = game.add(&token) {
            return Some(end);
        }
    }
    (is_at_end && !text.is_empty()).then_some(text.len())
}

/// What tells where a game ends. Real files have blank lines anywhere, so one alone never does.
#[derive(Default)]
struct GameSoFar<'a> {
    tag_names: FxHashSet<&'a [u8]>,
    previous: Option<Kind<'a>>,
    previous_text: &'a [u8],
    /// The last tag that something parts from the tags before it. A game of tags alone ends there.
    tag_after_gap: Option<usize>,
    /// Whether the tags are over. Words that a broken tag leaves among them do not make it so.
    has_movetext: bool,
    has_number: bool,
    open_variations: usize,
}

impl<'a> GameSoFar<'a> {
    /// Takes the next token, and gives the frame's end if the token shows it.
    #[inline(always)]
    fn add(&mut self, token: &Token<'a>) -> Option<usize> {
        let end = match token.kind {
            Kind::Tag(tag) => self.add_tag(&tag, token),
            Kind::Number(number) => self.add_number(number, token),
            Kind::Result => {
                let is_game_over =
                    self.has_movetext || self.has_number || self.starts_movetext(token);
                (is_game_over && self.open_variations == 0).then(|| token.end())
            }
            Kind::Word => {
                self.has_movetext = self.has_movetext || token.follows_blank_line();
                None
            }
            Kind::VariationStart => {
                self.open_variations += 1;
                None
            }
            Kind::VariationEnd => {
                self.open_variations = self.open_variations.saturating_sub(1);
                None
            }
            _ => None,
        };

        self.previous = Some(token.kind);
        self.previous_text = token.text;
        end
    }

    fn add_tag(&mut self, tag: &Tag<'a>, token: &Token<'a>) -> Option<usize> {
        let follows_untagged_text = self.tag_names.is_empty() && self.previous.is_some();
        if self.has_movetext || follows_untagged_text {
            return Some(token.start);
        }

        let follows_gap =
            token.follows_blank_line() || !matches!(self.previous, Some(Kind::Tag(_)));
        if follows_gap && self.previous.is_some() {
            self.tag_after_gap = Some(token.start);
        }
        self.has_number = false;
        self.open_variations = 0;

        let is_new = self.tag_names.insert(tag.name);
        let is_doubled_line = !follows_gap && token.text == self.previous_text;
        if is_new || is_doubled_line {
            return None;
        }
        let is_single = SINGLE_TAGS.iter().any(|name| tag.is_named(name));
        if is_single || follows_gap {
            self.tag_after_gap.or(Some(token.start))
        } else {
            None
        }
    }

    #[inline]
    fn add_number(&mut self, number: MoveNumber, token: &Token<'a>) -> Option<usize> {
        if number.value == 1 && number.dots == Dots::One && self.starts_untagged_game(token) {
            return Some(token.start);
        }
        self.has_number |= number.dots != Dots::None;
        self.has_movetext = self.has_movetext || self.starts_movetext(token);
        None
    }

    /// Whether a number or a result is no leftover of a broken tag.
    fn starts_movetext(&self, token: &Token<'a>) -> bool {
        let follows_broken_tag = matches!(self.previous, Some(Kind::Tag(tag)) if !tag.is_closed());
        token.follows_blank_line() || token.starts_line() && !follows_broken_tag
    }

    /// Whether a `1.` is the first move of another game.
    fn starts_untagged_game(&self, token: &Token<'a>) -> bool {
        if !self.has_number {
            let follows_title = self.tag_names.is_empty() && self.previous.is_some();
            return follows_title && token.starts_line();
        }
        // A variation may start anew at move 1. Only after a result has it rather lost its end.
        let is_outside_variations =
            self.open_variations == 0 || matches!(self.previous, Some(Kind::Result));
        self.has_movetext && is_outside_variations && token.follows_blank_line()
    }
}
