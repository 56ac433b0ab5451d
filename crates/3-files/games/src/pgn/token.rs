//! The pieces that PGN is cut into.

use super::characters::is_line_break;
use super::tags::Tag;

/// A piece of PGN.
pub struct Token<'a> {
    pub kind: TokenKind<'a>,
    pub text: &'a [u8],
    /// The offset of the token's first byte.
    pub start: usize,
    /// All that lies between the previous token and this one.
    pub space_before: &'a [u8],
}

/// What a token is.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum TokenKind<'a> {
    /// `[White "Réti"]`
    Tag(Tag<'a>),
    /// `{good}` or `; good`, and all else that cannot be a move: `$1`, `[%clk 0:01:00]`, a comma.
    Comment,
    /// `{good Kd4 {fine}` or a lone `}`. A brace may be lost, and moves swallowed with it.
    StrayBrace,
    /// A `{` with no `}`, up to the next tag.
    UnclosedComment,
    /// Text in square brackets that is no tag, such as `[White's idea]`.
    Aside,
    /// `(`
    VariationStart,
    /// `)`
    VariationEnd,
    /// `12.`, `12...` or `12`
    Number(MoveNumber),
    /// `...` with no number straight before it.
    Ellipsis,
    /// `1-0`, `½-½`, `*`
    Result,
    /// Anything else: most often a move.
    Word,
}

/// A move's number, as written.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct MoveNumber {
    pub value: u32,
    pub dots: Dots,
}

/// What follows a move's number.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Dots {
    None,
    One,
    /// The move is Black's.
    Several,
}

impl MoveNumber {
    /// Whether the digits are surely a move's number. Bare digits may be part of a remark.
    #[inline]
    pub fn is_dotted(self) -> bool {
        self.dots != Dots::None
    }
}

impl Token<'_> {
    /// The offset just past the token's last byte.
    #[inline]
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether only space is before the token on its line.
    #[inline]
    pub fn starts_line(&self) -> bool {
        let is_first_token = self.start == self.space_before.len();
        is_first_token || self.space_before.iter().copied().any(is_line_break)
    }

    /// Whether a blank line is before it.
    #[inline]
    pub fn follows_blank_line(&self) -> bool {
        // The two bytes are counted apart, since `\r\n` is one line break.
        let count = |wanted: u8| {
            let bytes = self.space_before.iter();
            bytes.filter(|&&byte| byte == wanted).count()
        };
        count(b'\n') > 1 || count(b'\r') > 1
    }
}
