//! Where a tag ends, though its value may hold bare quotes and brackets, run over lines or have lost an end.

use memchr::{memchr_iter, memchr3_iter};

use super::characters::{characters, is_quote, is_space, leading, line_length, space_length};

/// How many lines past its first a value may run.
const MAX_MORE_LINES: usize = 16;

/// A tag, such as `[White "Réti"]`.
#[derive(Clone, Copy)]
pub struct Tag<'a> {
    pub name: &'a [u8],
    /// The value, with its quotes and the closing bracket.
    written_value: &'a [u8],
    /// The bytes of the whole tag.
    pub length: usize,
}

impl<'a> Tag<'a> {
    /// The tag that `text` starts with, at a `[`.
    pub fn at_bracket(text: &'a [u8]) -> Option<Self> {
        let head = Head::of(text, 1 + space_length(&text[1..]))?;
        (head.is_quoted || decides_play(head.name)).then(|| head.into_tag(text))
    }

    /// The tag that the line `text` is, if it has only lost its opening bracket.
    pub fn without_bracket(text: &'a [u8]) -> Option<Self> {
        let head = Head::of(text, 0).filter(|head| head.is_quoted)?;
        let line = &text[..line_length(text)];
        let is_tag = head.value_start < line.len() && (decides_play(head.name) || ends_value(line));
        is_tag.then(|| head.into_tag(text))
    }

    /// Whether it has this name, in any letter case.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name.as_bytes())
    }

    /// Whether it has its closing bracket.
    pub fn is_closed(&self) -> bool {
        self.written_value.ends_with(b"]")
    }

    /// The words of the value, with one space between them.
    pub fn value(&self) -> String {
        let written: String = characters(self.written_value).collect();
        let is_wrapping =
            |character| is_space(character) || is_quote(character) || character == ']';
        let words = written
            .trim_matches(is_wrapping)
            .split(is_space)
            .filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join(" ")
    }
}

/// Missing one of these tags would have the wrong game played, so they count however they are quoted.
fn decides_play(name: &[u8]) -> bool {
    name.eq_ignore_ascii_case(b"FEN") || name.eq_ignore_ascii_case(b"Variant")
}

/// A tag up to its value.
struct Head<'a> {
    name: &'a [u8],
    name_end: usize,
    value_start: usize,
    is_quoted: bool,
}

impl<'a> Head<'a> {
    fn of(text: &'a [u8], name_start: usize) -> Option<Self> {
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
        let name_end = name_start + text[name_start..].iter().take_while(is_in_name).count();
        if name_end == name_start {
            return None;
        }

        let mut value_start = name_end + space_length(&text[name_end..]);
        if let Some(b':' | b'=') = text.get(value_start) {
            value_start += 1 + space_length(&text[value_start + 1..]);
        }
        let is_quoted = match text.get(value_start) {
            Some(b'"') => true,
            // As in `[White's idea]`.
            _ if value_start == name_end => false,
            _ => leading(&text[value_start..]).is_some_and(|next| is_quote(next.character)),
        };
        Some(Self {
            name: &text[name_start..name_end],
            name_end,
            value_start,
            is_quoted,
        })
    }

    fn into_tag(self, text: &'a [u8]) -> Tag<'a> {
        let length = self.value_start + value_length(&text[self.value_start..]);
        Tag {
            name: self.name,
            written_value: &text[self.value_start..length],
            length,
        }
    }
}

/// The length of the value that `text` starts with, through its closing bracket.
fn value_length(text: &[u8]) -> usize {
    let line = own_line(text).trim_ascii_end();
    if ends_value(line) {
        return line.len();
    }

    // Moves or a comment may follow the tag on its line.
    let mut ends = memchr_iter(b']', line)
        .map(|at| at + 1)
        .filter(|&end| !continues_value(&line[end..]));
    if let Some(end) = ends.clone().find(|&end| ends_value(&line[..end])) {
        return end;
    }

    // A bracket at the line's end closes the tag, unless the value itself has opened one.
    let is_closed = line.ends_with(b"]") && !line.contains(&b'[');
    let end_on_later_line = if is_closed {
        None
    } else {
        end_on_later_line(text)
    };
    end_on_later_line
        .or_else(|| ends.next())
        .unwrap_or(line.len())
}

/// `text` up to its first line break, or to another tag before that.
fn own_line(text: &[u8]) -> &[u8] {
    let starts_tag = |at: usize| {
        let follows_bracket = text[..at].trim_ascii_end().ends_with(b"]");
        Head::of(&text[at..], 1)
            .is_some_and(|head| head.is_quoted || follows_bracket && decides_play(head.name))
    };
    let end = memchr3_iter(b'\n', b'\r', b'[', text).find(|&at| text[at] != b'[' || starts_tag(at));
    &text[..end.unwrap_or(text.len())]
}

/// Whether `text` ends in a quote and a bracket.
fn ends_value(text: &[u8]) -> bool {
    let inside = text.trim_ascii_end().strip_suffix(b"]");
    inside.is_some_and(|inside| inside.trim_ascii_end().ends_with(b"\""))
}

/// Whether what follows a bracket is more of the value: moves hold neither a quote nor a lone closing bracket.
fn continues_value(after: &[u8]) -> bool {
    matches!(
        after.iter().find(|byte| b"\"]{;[".contains(byte)),
        Some(b'"' | b']')
    )
}

/// The end of a value that runs over several lines, unless a tag or a comment comes first.
fn end_on_later_line(text: &[u8]) -> Option<usize> {
    let mut end = own_line(text).len();
    for _ in 0..MAX_MORE_LINES {
        end += space_length(&text[end..]);
        let line = own_line(&text[end..]);
        if line.is_empty() || line.contains(&b'{') || is_unopened_deciding_tag(line) {
            return None;
        }

        let mut ends = memchr_iter(b']', line).map(|at| end + at + 1);
        if ends_value(&text[..end + line.len()]) {
            return ends.next_back();
        }
        if let Some(end) = ends.find(|&end| ends_value(&text[..end])) {
            return Some(end);
        }
        end += line.len();
    }
    None
}

/// Whether a line is a `FEN` or `Variant` tag that has lost its opening bracket.
fn is_unopened_deciding_tag(line: &[u8]) -> bool {
    Head::of(line, 0).is_some_and(|head| {
        head.is_quoted && head.value_start > head.name_end && decides_play(head.name)
    })
}
