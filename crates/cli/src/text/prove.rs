//! How a strategy fares.

use endlab::{Proved, with_commas};

use super::board::board_beside;
use crate::grid::Grid;

/// What is shown of a step's SQL.
const SHOWN_LETTERS: usize = 70;

/// Its steps, and its counterexamples or else a game.
pub fn in_full(answer: &Proved) -> String {
    let mut steps = Grid::new(2, ["step", "a move fits if", "positions"]);
    for step in &answer.steps {
        steps.push([
            &step.name,
            &shortened(&step.sql),
            &with_commas(step.positions),
        ]);
    }

    let mut parts = vec![
        format!("{}, {}", answer.table, answer.finding),
        steps.to_string(),
    ];
    for failure in &answer.counterexamples {
        parts.push(board_beside(&failure.played.diagram, &failure.in_words()));
    }
    if let Some(game) = answer
        .game
        .as_ref()
        .filter(|_| answer.proved == answer.positions)
    {
        parts.push(board_beside(&game.diagram, "A game under the strategy"));
        parts.push(game.line());
    }
    parts.join("\n\n")
}

fn shortened(sql: &str) -> String {
    let words: Vec<_> = sql.split_whitespace().collect();
    let line = words.join(" ");

    match line.chars().count() > SHOWN_LETTERS {
        true => format!("{line:.SHOWN_LETTERS$}…"),
        false => line,
    }
}
