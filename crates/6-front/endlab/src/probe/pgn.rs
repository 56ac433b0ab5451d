//! Best play from a position, as PGN.

use endlab_table::{Analysis, Diagram, Outcome, numbered_line};

use crate::chess_text::PgnGame;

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
    let game = PgnGame {
        event: "Best play",
        player: "endlab",
        result: match analysis.assessment.outcome50 {
            Outcome::WhiteWins => "1-0",
            Outcome::BlackWins => "0-1",
            _ => "1/2-1/2",
        },
        start: diagram,
        moves: &best_line(diagram, analysis),
        comment: "",
    };
    game.to_string()
}
