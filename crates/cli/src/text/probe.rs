//! The truth about a position.

use endlab::{AssessedMove, Assessment, Outcome, Probe, Verdict};

use super::board::board_beside;
use crate::grid::Grid;

/// The board, the moves by their results, and the best line.
pub fn in_full(probe: &Probe) -> String {
    let analysis = &probe.analysis;
    let mut parts = vec![board_beside(&probe.diagram, &result(analysis.assessment))];

    for moves in analysis
        .moves
        .chunk_by(|a, b| a.after.outcome == b.after.outcome)
    {
        parts.push(moves_of_one_outcome(probe, moves));
    }
    if analysis.moves.is_empty() {
        parts.push("There is no legal move.".to_owned());
    }
    if !analysis.line.is_empty() {
        parts.push(format!("Best line\n{}", probe.best_line()));
    }
    parts.join("\n\n")
}

pub(crate) fn on_one_line(probe: &Probe) -> String {
    let analysis = &probe.analysis;
    let line = format!("{}: {}", probe.position, result(analysis.assessment));

    // A draw has no best line.
    let first_move = analysis.moves.first().map(|first| &first.san);
    match analysis.line.first().or(first_move) {
        Some(best) => format!("{line}; best is {best}"),
        None => line,
    }
}

fn result(assessment: Assessment) -> String {
    let mut words = assessment.outcome.in_words().to_owned();

    if let Some(dtm) = assessment.dtm {
        words += &format!(", dtm {dtm}");
    }
    if let Some(dtz) = assessment.dtz {
        words += &format!(", dtz {dtz}");
    }
    if assessment.is_drawn_by_clock() {
        words += Verdict::BUT_DRAWN;
    }
    words
}

fn moves_of_one_outcome(probe: &Probe, moves: &[AssessedMove]) -> String {
    let outcome = moves[0].after.outcome;
    if outcome == Outcome::Draw {
        let names: Vec<_> = moves.iter().map(|each| each.san.as_str()).collect();
        return format!("Drawing moves\n{}", names.join(" "));
    }

    let movers_win = Outcome::win_for(probe.diagram.white_to_move == Some(true));
    let title = if outcome == movers_win {
        "Winning moves"
    } else {
        "Losing moves"
    };
    let columns = if probe.analysis.has_clock { 4 } else { 2 };

    let mut grid = Grid::new(1, &[title, "dtm after", "dtz after", ""][..columns]);
    for AssessedMove { san, after, .. } in moves {
        let remark = if after.is_drawn_by_clock() {
            "fifty-move draw"
        } else {
            ""
        };
        grid.push(&[san, &plies(after.dtm), &plies(after.dtz), remark][..columns]);
    }
    grid.to_string()
}

fn plies(depth: Option<u32>) -> String {
    depth.map_or("-".to_owned(), |plies| plies.to_string())
}
