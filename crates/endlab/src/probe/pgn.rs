//! Best play from a position, as PGN.

use endlab_table::{Analysis, Diagram, Notation, Outcome, numbered_line};

/// The longest line that the standard allows.
const WIDTH: usize = 79;
const CLOCK_RAN_OUT: &str = "{Drawn by the fifty-move rule.}";

pub fn best_line(diagram: &Diagram, analysis: &Analysis) -> String {
    // A FEN ends in its move number.
    let last_field = diagram.text.rsplit(' ').next().unwrap_or_default();
    let first_number = last_field.parse().unwrap_or(1);
    let moves = numbered_line(&analysis.line, diagram.white_to_move, first_number);

    if analysis.assessment.is_drawn_by_clock() {
        return format!("{moves} {CLOCK_RAN_OUT}");
    }
    moves
}

pub fn game(diagram: &Diagram, analysis: &Analysis) -> String {
    let result = match analysis.assessment.outcome50 {
        Outcome::WhiteWins => "1-0",
        Outcome::BlackWins => "0-1",
        _ => "1/2-1/2",
    };
    let start_tag = match diagram.notation {
        Notation::Fen => "FEN",
        Notation::Own => "Position",
    };

    let tags = [
        ("Event", "Best play"),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", "-"),
        ("White", "endlab"),
        ("Black", "endlab"),
        ("Result", result),
        ("SetUp", "1"),
        (start_tag, &diagram.text),
    ];
    let tags = tags
        .map(|(name, value)| format!("[{name} \"{value}\"]\n"))
        .concat();

    let moves = best_line(diagram, analysis);
    format!(
        "{tags}\n{}",
        wrapped(moves.split_whitespace().chain([result]))
    )
}

fn wrapped<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut lines: Vec<String> = Vec::new();

    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + " ".len() + word.len() <= WIDTH => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_filled_to_the_limit() {
        let text = wrapped(std::iter::repeat_n("Ke2", 21));

        let lengths: Vec<_> = text.lines().map(str::len).collect();
        assert_eq!(lengths, [WIDTH, 3]);
    }
}
