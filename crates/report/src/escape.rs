//! Keeping text as text.

/// For HTML and SVG, within elements and quoted attributes alike.
pub fn xml(text: &str) -> String {
    let escape = |letter: char| match letter {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '"' => "&quot;".to_owned(),
        '\'' => "&#39;".to_owned(),
        _ if letter.is_control() && letter != '\n' => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

/// For Markdown, on one line, in a paragraph or a table's cell.
pub fn markdown(text: &str) -> String {
    let letters: Vec<_> = text.chars().collect();
    let mut escaped = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_in_word = at > 0
            && letters[at - 1].is_alphanumeric()
            && letters
                .get(at + 1)
                .is_some_and(|next| next.is_alphanumeric());
        let starts_list = ".)-+=".contains(letter)
            && letters[..at].iter().all(char::is_ascii_digit)
            && letters
                .get(at + 1)
                .is_none_or(|&next| next == ' ' || next == letter);
        match letter {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '_' if is_in_word => escaped.push(letter),
            _ if "\\`*_[]|#~$".contains(letter) || starts_list => escaped.extend(['\\', letter]),
            _ if letter.is_control() => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}
