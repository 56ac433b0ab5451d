//! The scores of some rules.

use endlab::{
    Breakdown, MatrixCell, Outcome, Result, RuleScore, Score, Scored, Weighted, pivot, with_commas,
};

use super::board::board_beside;
use super::numbers::share;
use crate::grid::Grid;

/// The most letters of a rule that are repeated above its score.
const SQL_SHOWN: usize = 300;
const HEADS: [&str; 8] = [
    "rows",
    "fires",
    "wrong",
    "missed",
    "accuracy",
    "baseline",
    "precision",
    "coverage",
];
/// What stands in place of the score of a condition that predicts nothing.
pub const NO_SCORE: &str =
    "Add --predicts, such as --predicts white_wins, for accuracy, precision and counterexamples.";

/// Labelled scores, one below another.
pub(crate) struct ScoreGrid(Grid);

impl ScoreGrid {
    pub fn new(title: &str) -> Self {
        Self(Grid::new(1, [title].into_iter().chain(HEADS)))
    }

    pub fn push(&mut self, label: &str, score: &Score) {
        let mut cells = vec![label.to_owned()];
        cells.extend(score.counts().map(with_commas));
        cells.extend(score.shares().map(share));
        self.0.push(cells);
    }

    pub fn finish(self) -> String {
        self.0.to_string()
    }
}

/// The matrix, the score and the counterexamples of each rule. `filter` is what chose the rows.
pub fn all_rules(filter: Option<&str>, scored: &Scored) -> Result<String> {
    let mut parts = vec![headline(filter, scored)];
    if let Some(games) = &scored.games {
        parts.push(format!(
            "Each position of a game is credited to {}.",
            games.ending.credited_to
        ));
    }

    for rule in &scored.rules {
        parts.extend(one_rule(rule)?);
    }

    if scored.rules.len() > 1 {
        let mut grid = ScoreGrid::new("side by side");
        for rule in &scored.rules {
            if let Some(score) = &rule.score {
                grid.push(&rule.name, score);
            }
        }
        parts.push(grid.finish());
    }
    Ok(parts.join("\n\n"))
}

fn headline(filter: Option<&str>, scored: &Scored) -> String {
    let table = &scored.table;
    let rows = with_commas(scored.rules.first().map_or(0, |rule| rule.rows));

    match filter {
        Some(filter) => format!("{table} where {}: {rows} rows", filter.trim()),
        None => format!("{table}: {rows} rows"),
    }
}

/// The paragraphs about one rule.
fn one_rule(rule: &RuleScore) -> Result<Vec<String>> {
    let mut parts = vec![definition(rule), matrix_grid("", &[""], &[&rule.matrix])?];

    let in_games: Option<Vec<_>> = rule.matrix.iter().map(MatrixCell::in_games).collect();
    if let Some(matrix) = in_games {
        parts.push(matrix_grid("in games", &[""], &[&matrix])?);
    }

    parts.push(overall_score(rule));
    parts.extend(rule.weighted.as_ref().map(intervals));
    for breakdown in &rule.breakdowns {
        parts.push(breakdown_grid(breakdown, rule.score.is_some())?);
    }
    for example in &rule.counterexamples {
        parts.push(board_beside(&example.diagram, &example.in_words()));
    }
    Ok(parts)
}

fn definition(rule: &RuleScore) -> String {
    let sql: String = rule.sql.chars().take(SQL_SHOWN).collect();

    let mut text = format!("{}: {sql}", rule.name);
    if sql.len() < rule.sql.len() {
        text += " …";
    }
    if !rule.predicts.is_empty() {
        text += &format!("\npredicts {}", Outcome::any_of(&rule.predicts));
    }
    text
}

fn overall_score(rule: &RuleScore) -> String {
    let Some(score) = &rule.score else {
        return NO_SCORE.to_owned();
    };

    let mut grid = ScoreGrid::new("");
    grid.push("all", score);
    if let Some(weighted) = &rule.weighted {
        grid.push("in games", &weighted.score);
    }
    grid.finish()
}

fn intervals(
    Weighted {
        games, intervals, ..
    }: &Weighted,
) -> String {
    let games = match games.unwrap_or(0) {
        0 => return "No game is credited to these rows.".to_owned(),
        1 => return "One game is credited to these rows, which gives no interval.".to_owned(),
        games => with_commas(games),
    };

    let named = [
        ("accuracy", intervals.accuracy),
        ("precision", intervals.precision),
        ("coverage", intervals.coverage),
    ];
    let mut phrases = Vec::new();
    for (name, interval) in named {
        if let Some([low, high]) = interval {
            phrases.push(format!("{name} {low:.1}% to {high:.1}%"));
        }
    }
    format!(
        "95% intervals, from resampling the {games} games:\n{}",
        phrases.join(", ")
    )
}

/// The score of each group, or its matrix if the rule predicts nothing.
fn breakdown_grid(Breakdown { by, groups, .. }: &Breakdown, is_scored: bool) -> Result<String> {
    if is_scored {
        let mut grid = ScoreGrid::new(by);
        for group in groups {
            grid.push(&group.label, &group.score.unwrap_or_default());
        }
        return Ok(grid.finish());
    }

    let prefixes: Vec<_> = groups
        .iter()
        .map(|group| format!("{}: ", group.label))
        .collect();
    let matrices: Vec<_> = groups.iter().map(|group| group.matrix.as_slice()).collect();
    matrix_grid(by, &prefixes, &matrices)
}

/// Some matrices under one head. Each one's lines start with its prefix.
fn matrix_grid(
    title: &str,
    prefixes: &[impl AsRef<str>],
    matrices: &[&[MatrixCell]],
) -> Result<String> {
    let table = pivot(matrices)?;
    let outcomes = table.outcomes.iter().map(|outcome| outcome.name());
    let mut grid = Grid::new(1, [title].into_iter().chain(outcomes));

    for line in table.lines {
        let prefix = prefixes[line.matrix].as_ref();
        let label = format!("{prefix}{}", line.verdict_in_words());
        grid.push(
            [label]
                .into_iter()
                .chain(line.rows.into_iter().map(with_commas)),
        );
    }
    Ok(grid.to_string())
}
