//! Cutting a stream where its games start, so that threads can share them and a bad one spoils no
//! other.
//!
//! A *frame* holds one game, or only text between games. A *chunk* is the whole frames of one read.
//! What is left over starts the next chunk.
//!
//! ```text
//! │◄──────────────── read so far ────────────────►│
//! │ frame │  frame  │ frame │ unfinished          │
//! │◄──────── chunk ────────►│      │◄─ lookahead ►│ no token that ends in here is trusted
//! ```

use std::io::{self, Read};
use std::ops::Range;

use super::boundary::GameSoFar;
use super::tokenizer::{Extent, Tokens};

/// The longest game that is read. A limit keeps memory flat on a file that is no PGN.
pub const MAX_GAME_BYTES: usize = 16 << 20;
/// What is read at a time.
const READ_BYTES: usize = 2 << 20;
/// A token is known only with so much text after it: a tag may go on in the next lines.
const LOOKAHEAD_BYTES: usize = 64 << 10;
/// Within so much text, any game of the allowed length is seen to end.
const DECISIVE_BYTES: usize = MAX_GAME_BYTES + 2 * LOOKAHEAD_BYTES;

/// Some games' bytes, and where each is.
pub struct Chunk {
    pub bytes: Vec<u8>,
    pub frames: Vec<Range<usize>>,
}

/// Why there is no next chunk, though the stream has not ended.
#[derive(Debug)]
pub enum ChunkError {
    /// The very next game is longer than [`MAX_GAME_BYTES`].
    GameTooLong,
    Io(io::Error),
}

/// Reads a stream, one chunk at a time.
pub struct ChunkReader<R> {
    reader: R,
    /// What was read, and is in no frame yet.
    unfinished: Vec<u8>,
    /// `Whole` once the stream has ended.
    extent: Extent,
}

impl<R: Read> ChunkReader<R> {
    /// Reads nothing yet.
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            unfinished: Vec::new(),
            extent: Extent::Partial,
        }
    }

    /// The next chunk, which has at least one frame; none at the end.
    pub fn next_chunk(&mut self) -> Result<Option<Chunk>, ChunkError> {
        let mut bytes = std::mem::take(&mut self.unfinished);

        loop {
            self.read_more(&mut bytes).map_err(ChunkError::Io)?;
            if bytes.is_empty() {
                return Ok(None);
            }

            let frames = whole_frames(&bytes, self.extent);
            if let Some(last) = frames.last() {
                self.unfinished = bytes.split_off(last.end);
                return Ok(Some(Chunk { bytes, frames }));
            }

            let more_may_help = self.extent == Extent::Partial && bytes.len() <= DECISIVE_BYTES;
            if !more_may_help {
                return Err(ChunkError::GameTooLong);
            }
        }
    }

    fn read_more(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        if self.extent == Extent::Whole {
            return Ok(());
        }

        let mut portion = self.reader.by_ref().take(READ_BYTES as u64);
        if portion.read_to_end(bytes)? < READ_BYTES {
            self.extent = Extent::Whole;
        }
        Ok(())
    }
}

/// The frames that `text` starts with, up to one that is too long or not yet whole.
fn whole_frames(text: &[u8], extent: Extent) -> Vec<Range<usize>> {
    let mut frames = Vec::new();
    let mut start = 0;

    while let Some(length) = first_frame_length(&text[start..], extent) {
        let end = start + length;
        if text[start..end].trim_ascii().len() > MAX_GAME_BYTES {
            break;
        }
        frames.push(start..end);
        start = end;
    }
    frames
}

/// The length of the first frame, unless more must be read to know it.
fn first_frame_length(text: &[u8], extent: Extent) -> Option<usize> {
    let trusted_length = match extent {
        Extent::Whole => text.len(),
        Extent::Partial => text.len().saturating_sub(LOOKAHEAD_BYTES),
    };

    // A comment that is still open after the longest game has lost its end, whatever follows.
    let tokens = if text.len() > DECISIVE_BYTES {
        Tokens::new(text, Extent::Whole)
    } else {
        Tokens::new(text, extent)
    };

    let mut game = GameSoFar::default();
    for token in tokens {
        if token.end() > trusted_length {
            return None;
        }
        if let Some(end) = game.add(&token) {
            return Some(end);
        }
    }

    let is_last_frame = extent == Extent::Whole && !text.is_empty();
    is_last_frame.then_some(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(text: &str) -> Result<Vec<String>, ChunkError> {
        let mut reader = ChunkReader::new(text.as_bytes());
        let mut frames = Vec::new();
        while let Some(chunk) = reader.next_chunk()? {
            for frame in chunk.frames {
                let frame = String::from_utf8_lossy(&chunk.bytes[frame]);
                frames.push(frame.trim().to_owned());
            }
        }
        Ok(frames)
    }

    /// Checks that these frames, joined by `space`, are found again.
    fn check(expected: &[&str], space: &str) {
        assert_eq!(frames(&expected.join(space)).unwrap(), expected);
    }

    #[test]
    fn a_result_ends_a_game_unless_it_is_in_a_variation() {
        check(&["1. e4 (1. d4 1-0) e5 *", "1. c4 0-1"], " ");
    }

    #[test]
    fn a_blank_line_alone_ends_nothing() {
        check(
            &["[Event \"A\"]\n\n[Site \"B\"]\n\n1. e4\n\ne5\n\n2. d4"],
            "",
        );
    }

    #[test]
    fn a_tag_or_a_first_move_ends_a_game_with_no_result() {
        check(&["1. e4", "1. d4", "[Event \"A\"]\n1. c4"], "\n\n");
    }

    #[test]
    fn a_game_of_tags_alone_ends_at_the_gap_before_a_repeat() {
        check(&["[White \"A\"]", "[Event \"B\"]\n[White \"C\"]"], "\n\n");
    }

    #[test]
    fn a_game_that_straddles_two_reads_is_whole() {
        let long = format!("1. d4 {{{}}} d5 *", "x".repeat(READ_BYTES));
        check(&["1. e4 *", &long, "1. c4 *"], "\n");
    }

    #[test]
    fn a_game_past_the_limit_is_refused() {
        let text = format!("1. d4 {{{}}} *", "x".repeat(MAX_GAME_BYTES));
        assert!(matches!(frames(&text), Err(ChunkError::GameTooLong)));
    }
}
