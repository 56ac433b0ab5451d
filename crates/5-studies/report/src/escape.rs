//! Keeping text as text, whatever markup it happens to look like.

/// What means something in GitHub's Markdown wherever it stands.
const MARKDOWN_PUNCTUATION: &str = "\\`*_[]|#~$";

/// What can mark a list's item, a rule or an underlined heading at the start of a line.
const LINE_MARKERS: &str = ".)-+=";

/// For HTML and SVG, within elements and quoted attributes alike.
pub fn xml(text: &str) -> String {
    let mut escaped = String::new();

    for letter in text.chars() {
        match letter {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' => escaped += "&#39;",
            // XML forbids most control characters, even as references.
            _ if letter.is_control() && letter != '\n' => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// For Markdown, on one line, in a paragraph or a table.
pub fn markdown(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let mut escaped = String::new();

    for (index, &letter) in letters.iter().enumerate() {
        let before = &letters[..index];
        let next = letters.get(index + 1).copied();

        match letter {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            // An underscore within a word is no emphasis, and column names read better bare.
            '_' if is_within_word(before, next) => escaped.push(letter),
            _ if MARKDOWN_PUNCTUATION.contains(letter) || marks_line(before, letter, next) => {
                escaped.push('\\');
                escaped.push(letter);
            }
            _ if letter.is_control() => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}

fn is_within_word(before: &[char], next: Option<char>) -> bool {
    let previous = before.last().copied();
    previous.is_some_and(char::is_alphanumeric) && next.is_some_and(char::is_alphanumeric)
}

/// Whether `letter` would be read as the marker in `1. `, `- ` or `===`.
fn marks_line(before: &[char], letter: char, next: Option<char>) -> bool {
    LINE_MARKERS.contains(letter)
        && before.iter().all(char::is_ascii_digit)
        && next.is_none_or(|next| next == ' ' || next == letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_open_a_tag_or_close_an_attribute() {
        assert_eq!(xml("<a b=\"'&\">"), "&lt;a b=&quot;&#39;&amp;&quot;&gt;");
        assert_eq!(markdown("<b>&"), "&lt;b&gt;&amp;");
    }

    #[test]
    fn only_xml_keeps_line_breaks() {
        assert_eq!(xml("a\nb\0c"), "a\nb c");
        assert_eq!(markdown("a\nb\0c"), "a b c");
    }

    #[test]
    fn an_underscore_is_bare_only_within_a_word() {
        assert_eq!(markdown("white_wins _a_"), r"white_wins \_a\_");
    }

    #[test]
    fn a_numbered_move_starts_no_list() {
        assert_eq!(markdown("1. Kd2 Ke7 2. Ke3"), r"1\. Kd2 Ke7 2. Ke3");
        assert_eq!(markdown("- a"), r"\- a");
        assert_eq!(markdown("1.5"), "1.5");
        assert_eq!(markdown("-3"), "-3");
    }
}
