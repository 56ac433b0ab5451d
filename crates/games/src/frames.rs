//! Cutting a stream where its games start, so that threads can share them and a bad one spoils no other.
//!
//! pgn-reader ends a game at a blank line, which real files have in any place.

use std::io::{self, Read};
use std::ops::Range;

use memchr::{memchr, memchr2};

/// What is read at a time, and so also how far a comment's end is looked for.
const CHUNK_BYTES: usize = 2 << 20;
const MAX_GAME_BYTES: usize = 16 << 20;

pub struct Frames<R> {
    reader: R,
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
    pub fn new(reader: R) -> Self {
        Self { reader, rest: Vec::new(), is_at_end: false }
    }

    /// The next games; none at the end.
    pub fn next_chunk(&mut self) -> io::Result<Chunk> {
        let mut chunk = Chunk { bytes: std::mem::take(&mut self.rest), frames: Vec::new() };
        let mut start = 0;
        while chunk.frames.is_empty() && !self.is_at_end {
            if chunk.bytes.len() > MAX_GAME_BYTES {
                return Err(io::Error::other(format!(
                    "a game is longer than the limit of {} MiB",
                    MAX_GAME_BYTES >> 20
                )));
            }
            self.is_at_end = self.reader.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut chunk.bytes)? < CHUNK_BYTES;
            while let Some(length) = first_frame(&chunk.bytes[start..], self.is_at_end) {
                chunk.frames.push(start..start + length);
                start += length;
            }
        }
        self.rest = chunk.bytes.split_off(start);
        Ok(chunk)
    }
}

pub fn line_length(text: &[u8]) -> usize {
    memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// The name of the tag that `text` starts with, and the tag's length.
pub fn tag_at(text: &[u8]) -> Option<(&[u8], usize)> {
    let inside = text.strip_prefix(b"[")?;
    let line = &inside[..line_length(&inside[..inside.len().min(4096)])];
    let name = line.trim_ascii_start();
    let (name, value) = name.split_at(name.iter().position(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')?);
    let value = value.trim_ascii_start().strip_prefix(b"\"").filter(|_| !name.is_empty())?;
    let closes = |&at: &usize| value[at] == b']' && value[..at].trim_ascii_end().ends_with(b"\"");
    Some((name, 1 + line.len() - (0..value.len()).find(closes).map_or(0, |at| value.len() - at - 1)))
}

/// The length of the comment that `text` starts with. One that runs over a tag into another `{`, or into no `}`, has
/// lost its end, and stops before that tag.
fn comment_length(text: &[u8], is_at_end: bool) -> Option<usize> {
    let end = memchr(b'}', &text[..text.len().min(CHUNK_BYTES)]);
    if end.is_none() && !is_at_end && text.len() < CHUNK_BYTES {
        return None;
    }
    let inside = &text[..end.unwrap_or(text.len())];
    let is_broken = end.is_none() || memchr(b'{', &inside[1..]).is_some();
    let starts_tag_line = |&at: &usize| b"\r\n\xbf".contains(&inside[at - 1]) && tag_at(&text[at..]).is_some();
    let next_tag = is_broken.then(|| memchr::memchr_iter(b'[', inside).find(starts_tag_line)).flatten();
    next_tag.or(end.map(|end| end + 1)).or(is_at_end.then_some(text.len()))
}

/// The length of the first game, unless more must be read to know it.
fn first_frame(text: &[u8], is_at_end: bool) -> Option<usize> {
    let (mut at, mut has_moves, mut has_event) = (0, false, false);
    while at < text.len() {
        let (rest, starts_line) = (&text[at..], || at == 0 || b"\r\n".contains(&text[at - 1]));
        at += match rest[0] {
            b'{' => {
                let length = comment_length(rest, is_at_end)?;
                has_moves |= rest[length - 1] != b'}';
                length
            }
            b';' => line_length(rest),
            b'%' if starts_line() => line_length(rest),
            b'[' => match tag_at(rest) {
                Some((name, _)) if has_moves || has_event && name == b"Event" => return Some(at),
                Some((name, length)) => {
                    has_event |= name == b"Event";
                    length
                }
                None => 1,
            },
            b'1' if has_moves && starts_line() && starts_untagged_game(&text[..at], rest) => return Some(at),
            byte => {
                has_moves |= byte.is_ascii_alphanumeric() || byte == b'*';
                1
            }
        };
    }
    (is_at_end && !text.is_empty()).then_some(text.len())
}

/// Move 1, after a blank line or a result.
fn starts_untagged_game(before: &[u8], rest: &[u8]) -> bool {
    let is_first_move =
        rest.strip_prefix(b"1.").and_then(|rest| rest.trim_ascii_start().first()).is_some_and(|&next| next != b'.');
    let last_words = before.trim_ascii_end();
    let follows_blank_line = before[last_words.len()..].iter().filter(|&&byte| byte == b'\n').count() > 1;
    is_first_move
        && (follows_blank_line || ["1-0", "0-1", "1/2", "*"].iter().any(|end| last_words.ends_with(end.as_bytes())))
}
