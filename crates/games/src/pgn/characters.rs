//! The characters of PGN. Its standard prescribes Latin-1 and most files hold UTF-8, so a sign may be spelled in either.

use memchr::memchr2;

const EXCERPT_CHARACTERS: usize = 24;
/// So many control bytes are no slip of an editor.
const BINARY_BYTES: usize = 4;
/// The end-of-file mark of DOS.
const CONTROL_Z: u8 = 0x1a;

/// The characters of a text.
pub fn characters(text: &[u8]) -> impl Iterator<Item = char> {
    text.utf8_chunks().flat_map(|chunk| {
        chunk
            .valid()
            .chars()
            .chain(chunk.invalid().iter().copied().map(char::from))
    })
}

/// The first character of a text.
pub struct Leading {
    pub character: char,
    /// Its bytes.
    pub length: usize,
}

/// The character that `text` starts with.
pub fn leading(text: &[u8]) -> Option<Leading> {
    let chunk = text[..text.len().min(4)].utf8_chunks().next()?;
    Some(match chunk.valid().chars().next() {
        Some(character) => Leading {
            character,
            length: character.len_utf8(),
        },
        None => Leading {
            character: text[0].into(),
            length: 1,
        },
    })
}

/// Whether a character only parts words: any space, and the marks of no width that web pages and joined files hold.
pub fn is_space(character: char) -> bool {
    character <= ' '
        || character.is_whitespace()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
}

/// Whether a character is a hyphen, a dash or a minus sign, in Unicode or in Windows' Latin-1.
pub fn is_dash(character: char) -> bool {
    matches!(
        character,
        '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{96}' | '\u{97}'
    )
}

/// Whether a character is a quotation mark, straight or as a word processor sets it.
pub fn is_quote(character: char) -> bool {
    matches!(
        character,
        '"' | '\'' | '‘' | '’' | '“' | '”' | '„' | '«' | '»' | '\u{93}' | '\u{94}'
    )
}

/// The bytes of space that `text` starts with.
#[inline]
pub fn space_length(text: &[u8]) -> usize {
    let mut length = 0;
    loop {
        length += match text.get(length) {
            Some(..=b' ') => 1,
            Some(0x80..) => match leading(&text[length..]) {
                Some(next) if is_space(next.character) => next.length,
                _ => return length,
            },
            _ => return length,
        };
    }
}

/// The bytes before the first line break.
pub fn line_length(text: &[u8]) -> usize {
    memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// Whether some bytes are no text. Zeros alone do not make them so, since they only pad.
pub fn is_binary(bytes: &[u8]) -> bool {
    let is_control =
        |byte: &&u8| matches!(**byte, 0x01..=0x08 | 0x0e..=0x1f) && **byte != CONTROL_Z;
    bytes.iter().filter(is_control).count() >= BINARY_BYTES
}

/// The start of a text, fit for one line of a message.
pub fn excerpt(text: &[u8]) -> String {
    let mut printable = characters(text).map(|character| {
        if character.is_control() {
            ' '
        } else {
            character
        }
    });
    let mut excerpt: String = printable.by_ref().take(EXCERPT_CHARACTERS).collect();
    if printable.next().is_some() {
        excerpt.push('…');
    }
    excerpt
}
