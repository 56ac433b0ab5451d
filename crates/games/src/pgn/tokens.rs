//! Cutting PGN into tags, comments, move numbers and words.

use memchr::{memchr2, memchr3_iter};

use super::characters::{is_space, leading, line_length, space_length};
use super::notation::is_result;
use super::tags::Tag;

const ELLIPSIS: &[u8] = "…".as_bytes();
/// With no dot, a longer number is a year, or a move in the numeric notation.
const MAX_BARE_DIGITS: usize = 3;

/// A piece of PGN.
pub struct Token<'a> {
    pub kind: Kind<'a>,
    pub text: &'a [u8],
    /// Where it starts.
    pub start: usize,
    /// The space before it.
    space: &'a [u8],
}

/// What a token is.
#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Tag(Tag<'a>),
    /// A comment, or anything else that cannot be a move.
    Comment,
    /// A comment with a second `{` in it, or a lone `}`. A lost brace looks so.
    OddComment,
    /// A comment with no end, up to the next tag.
    UnclosedComment,
    /// Text in square brackets that is no tag.
    Aside,
    VariationStart,
    VariationEnd,
    Number(MoveNumber),
    /// An ellipsis with no number before it.
    Ellipsis,
    Result,
    Word,
}

/// A move's number, as written.
#[derive(Clone, Copy)]
pub struct MoveNumber {
    pub value: u32,
    pub dots: Dots,
}

/// What follows a move's number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dots {
    None,
    One,
    /// The move is Black's.
    Several,
}

impl Token<'_> {
    /// Where it ends.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether only space is before it on its line.
    pub fn starts_line(&self) -> bool {
        self.start == self.space.len()
            || self.space.iter().any(|byte| matches!(byte, b'\n' | b'\r'))
    }

    /// Whether a blank line is before it.
    pub fn follows_blank_line(&self) -> bool {
        let count = |line_break| {
            self.space
                .iter()
                .filter(|&&byte| byte == line_break)
                .count()
        };
        count(b'\n') > 1 || count(b'\r') > 1
    }
}

/// The tokens of a text.
pub struct Tokens<'a> {
    text: &'a [u8],
    at: usize,
    /// Whether a comment that the text does not close may yet be closed by more.
    may_go_on: bool,
}

impl<'a> Tokens<'a> {
    /// The tokens of a whole text.
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            at: 0,
            may_go_on: false,
        }
    }

    /// The tokens of a text that goes on. Those near its end may be cut short.
    pub fn of_start(text: &'a [u8]) -> Self {
        Self {
            text,
            at: 0,
            may_go_on: true,
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        let start = self.at + space_length(&self.text[self.at..]);
        let rest = &self.text[start..];
        let mut token = Token {
            kind: Kind::Word,
            text: rest,
            start,
            space: &self.text[self.at..start],
        };

        let found = match *rest.first()? {
            b'{' => comment(rest, self.may_go_on),
            b'}' => Found::new(Kind::OddComment, 1),
            b';' => Found::new(Kind::Comment, line_length(rest)),
            b'%' if token.starts_line() => Found::new(Kind::Comment, line_length(rest)),
            b'$' => Found::new(Kind::Comment, 1 + digits_length(&rest[1..])),
            b',' => Found::new(Kind::Comment, 1),
            b'(' => Found::new(Kind::VariationStart, 1),
            b')' => Found::new(Kind::VariationEnd, 1),
            b'[' => Tag::at_bracket(rest).map_or_else(|| aside(rest), Found::tag),
            b'0'..=b'9' => number(rest).unwrap_or_else(|| word_or_result(rest)),
            b'A'..=b'Z' if token.starts_line() => {
                Tag::without_bracket(rest).map_or_else(|| word(rest), Found::tag)
            }
            b'A'..=b'Z' | b'a'..=b'z' => word(rest),
            _ => ellipsis(rest).unwrap_or_else(|| word_or_result(rest)),
        };

        token.kind = found.kind;
        token.text = &rest[..found.length];
        self.at = token.end();
        Some(token)
    }
}

/// The token that some text starts with.
struct Found<'a> {
    kind: Kind<'a>,
    length: usize,
}

impl<'a> Found<'a> {
    fn new(kind: Kind<'a>, length: usize) -> Self {
        Self { kind, length }
    }

    fn tag(tag: Tag<'a>) -> Self {
        Self::new(Kind::Tag(tag), tag.length)
    }
}

/// A comment that runs over a tag into another `{`, or into no `}`, has lost its end. It stops before that tag.
fn comment(text: &[u8], may_go_on: bool) -> Found<'_> {
    let starts_tag_line = |at: usize| {
        let starts_line =
            matches!(text[at - 1], b'\n' | b'\r') || text[..at].ends_with("\u{feff}".as_bytes());
        starts_line && Tag::at_bracket(&text[at..]).is_some()
    };
    let mut first_tag = None;
    let mut kind = Kind::Comment;

    for at in memchr3_iter(b'{', b'}', b'[', text).skip(1) {
        match text[at] {
            b'}' => return Found::new(kind, at + 1),
            b'{' => kind = Kind::OddComment,
            _ => first_tag = first_tag.or_else(|| starts_tag_line(at).then_some(at)),
        }
        if let (Kind::OddComment, Some(tag)) = (kind, first_tag) {
            return Found::new(Kind::UnclosedComment, tag);
        }
    }
    Found::new(
        Kind::UnclosedComment,
        first_tag.filter(|_| !may_go_on).unwrap_or(text.len()),
    )
}

/// Square brackets hold a program's command, such as `[%clk 0:01:00]` or `[#]`, or a remark.
fn aside(text: &[u8]) -> Found<'_> {
    let end = text[1..]
        .iter()
        .position(|byte| b"[]\r\n".contains(byte))
        .map_or(text.len(), |at| at + 1);
    let length = if text.get(end) == Some(&b']') {
        end + 1
    } else {
        end
    };
    let is_command = memchr2(b'%', b'#', &text[..length.min(2)]).is_some();
    Found::new(
        if is_command {
            Kind::Comment
        } else {
            Kind::Aside
        },
        length,
    )
}

#[inline]
fn digits_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// Some dots, with the space before and between them.
struct DotRun {
    dots: Dots,
    length: usize,
}

#[inline]
fn dot_run(text: &[u8]) -> DotRun {
    let mut run = DotRun {
        dots: Dots::None,
        length: 0,
    };
    loop {
        let next = run.length + space_length(&text[run.length..]);
        run = match text.get(next) {
            Some(b'.') if run.dots == Dots::None => DotRun {
                dots: Dots::One,
                length: next + 1,
            },
            Some(b'.') => DotRun {
                dots: Dots::Several,
                length: next + 1,
            },
            Some(0x80..) if text[next..].starts_with(ELLIPSIS) => DotRun {
                dots: Dots::Several,
                length: next + ELLIPSIS.len(),
            },
            _ => return run,
        };
    }
}

fn ellipsis(text: &[u8]) -> Option<Found<'_>> {
    let run = dot_run(text);
    match run.dots {
        Dots::None => None,
        Dots::One => Some(Found::new(Kind::Comment, run.length)),
        Dots::Several => Some(Found::new(Kind::Ellipsis, run.length)),
    }
}

#[inline]
fn number(text: &[u8]) -> Option<Found<'_>> {
    let digits = &text[..digits_length(text)];
    let after = &text[digits.len()..];
    let run = dot_run(after);

    if run.dots == Dots::None {
        // Castling and results start with digits too.
        let ends_here =
            after.first().is_some_and(u8::is_ascii_alphabetic) || word(text).length == digits.len();
        if !ends_here || digits[0] == b'0' || digits.len() > MAX_BARE_DIGITS {
            return None;
        }
    }

    let add_digit = |value: u32, digit: &u8| {
        value
            .saturating_mul(10)
            .saturating_add(u32::from(digit - b'0'))
    };
    let number = MoveNumber {
        value: digits.iter().fold(0, add_digit),
        dots: run.dots,
    };
    Some(Found::new(Kind::Number(number), digits.len() + run.length))
}

fn word_or_result(text: &[u8]) -> Found<'_> {
    let found = word(text);
    if is_result(&text[..found.length]) {
        Found::new(Kind::Result, found.length)
    } else {
        found
    }
}

/// `text` starts with no space, and with no byte that starts another kind of token.
#[inline]
fn word(text: &[u8]) -> Found<'_> {
    let plain = text
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count();
    let is_whole = matches!(text.get(plain), None | Some(..=b' '));
    Found::new(
        Kind::Word,
        if is_whole {
            plain
        } else {
            word_length(text, plain)
        },
    )
}

/// The length of a word, of which `length` bytes are known.
fn word_length(text: &[u8], mut length: usize) -> usize {
    loop {
        let (before, rest) = text.split_at(length);
        length += match rest {
            // The dot of `e.p.` and the brackets of `e8(Q)`.
            [b'.', b'p', ..] if before.ends_with(b"e") => 2,
            [b'.', b' ', b'p', b'.', ..] if before.ends_with(b"e") => 3,
            [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..] if matches!(before, [.., b'1' | b'8']) => 3,

            []
            | [
                0..=b' ' | b'{' | b'}' | b'(' | b')' | b'[' | b';' | b'.' | b',' | b'$',
                ..,
            ] => return length,

            // A move's marks end it, though the next move may follow with no space.
            [b'!' | b'?' | b'+' | b'#', ..]
                if before.last().is_some_and(u8::is_ascii_alphanumeric) =>
            {
                return length
                    + rest
                        .iter()
                        .take_while(|byte| b"!?+#-=/".contains(byte))
                        .count();
            }
            [0..0x80, ..] => 1,
            _ => match leading(rest) {
                Some(next) if !is_space(next.character) && next.character != '…' => next.length,
                _ => return length,
            },
        };
    }
}
