//! Characters that cannot be seen, or that look like others. Word processors and web pages put them
//! into SQL.

/// A character's name, if it is a common stray, and its code.
pub fn name_of(character: char) -> String {
    let name = match character {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
        '\u{200b}' | '\u{2060}' => "a zero-width space",
        '\u{200c}' | '\u{200d}' => "a zero-width joiner",
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' => "a mark of writing direction",
        '\u{feff}' => "a byte-order mark",
        '\u{ad}' => "a soft hyphen",
        '\u{b}' => "a vertical tab",
        '\u{85}' | '\u{2028}' | '\u{2029}' => "a Unicode line break",
        '−' => "the Unicode minus sign `−`",
        '\u{2010}'..='\u{2015}' => &format!("the dash `{character}`"),
        '\u{2018}'..='\u{201f}' => &format!("the curly quote `{character}`"),
        _ if character.is_whitespace() => "a Unicode space",
        _ if character.is_control() => "a control character",
        _ if character.is_alphabetic() => &format!("the non-ASCII letter `{character}`"),
        _ => &format!("`{character}`"),
    };

    format!("{name} (U+{:04X})", u32::from(character))
}

/// The first character of a text that is not plain, visible ASCII or a space.
pub fn stray_in(text: &str) -> Option<char> {
    text.chars()
        .find(|&character| !character.is_ascii_graphic() && character != ' ')
}

/// What to write in place of a stray character.
pub fn cure_for(character: char) -> &'static str {
    match character {
        '−' | '\u{2010}'..='\u{2015}' => "write a plain `-`",
        '\u{2018}'..='\u{201f}' | '´' | '′' => "write text in straight single quotes: 'draw'",
        '≤' => "write `<=`",
        '≥' => "write `>=`",
        '≠' => "write `<>`",
        '×' | '·' | '∗' => "write `*`",
        '÷' => "write `//`",
        '\0' => "save the file as UTF-8",
        _ if character.is_whitespace() => "write a plain space",
        _ => "remove it, or type it again in plain ASCII",
    }
}

/// To follow a quoted text in a message: the stray character that it holds, if any.
pub fn note_on(text: &str) -> String {
    match stray_in(text) {
        Some(stray) => format!(": it holds {}", name_of(stray)),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_text_with_a_stray_gets_a_note() {
        assert_eq!(note_on("white wins"), "");
        assert_eq!(
            note_on("draw\u{a0}"),
            ": it holds a no-break space (U+00A0)"
        );
    }
}
