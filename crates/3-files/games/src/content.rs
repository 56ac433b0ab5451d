//! Guessing what a file holds, so that a refusal can say why it has no games.

use infer::MatcherType;

use crate::pgn::characters::is_binary;

const JUDGED_BYTES: usize = 8 << 10;

/// What a stream seems to hold, should it hold no game.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Content {
    Empty,
    Text,
    /// A known format, by its usual extension.
    Format(&'static str),
    Binary,
}

impl Content {
    /// Judges a stream by its first bytes.
    pub fn of(head: &[u8]) -> Self {
        let head = &head[..head.len().min(JUDGED_BYTES)];
        let looks_binary = head.contains(&0) || is_binary(head);

        // Plain text may start with a binary format's signature by chance, such as `BM`.
        if let Some(format) = infer::get(head)
            && (looks_binary || format.matcher_type() == MatcherType::Text)
        {
            return Self::Format(format.extension());
        }
        if looks_binary {
            return Self::Binary;
        }

        let text = String::from_utf8_lossy(head);
        if text.trim_start_matches('\u{feff}').trim().is_empty() {
            Self::Empty
        } else {
            Self::Text
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_bytes_tell_the_content() {
        assert_eq!(Content::of(b"\xef\xbb\xbf\r\n"), Content::Empty);
        assert_eq!(Content::of(b"BM Open, round 1"), Content::Text);
        assert_eq!(Content::of(b"7z\xbc\xaf\x27\x1c\0"), Content::Format("7z"));
        assert_eq!(Content::of(b"1\0.\0e\x004\0"), Content::Binary);
    }
}
