//! How `score` prints its results.

use endlab_pipeline::{AuditRequest, Breakdown, Counterexample, MatrixCell, RuleResult, Weighted};
use endlab_report::Score;
use endlab_table::{Scalar, with_commas};
use serde_json::{Value, json};

use crate::output::{board_beside, grid, merged, row};

const SCORE_HEAD: [&str; 8] = [
    "rows",
    "fires",
    "wrong",
    "missed",
    "accuracy",
    "baseline",
    "precision",
    "coverage",
];

pub fn matrix_json(cells: &[MatrixCell]) -> Vec<Value> {
    let cell = |cell: &MatrixCell| {
        let occurrences = cell
            .occurrences
            .map(|count| json!({ "occurrences": count }));
        merged(
            json!({ "verdict": cell.verdict, "outcome": cell.outcome, "rows": cell.rows }),
            json!(occurrences),
        )
    };
    cells.iter().map(cell).collect()
}

fn weighted_json(
    Weighted {
        score,
        games,
        intervals: [accuracy, precision, coverage],
    }: &Weighted,
) -> Value {
    let intervals = json!({ "accuracy": accuracy, "precision": precision, "coverage": coverage });
    let mut fields = merged(
        json!({ "games": games, "occurrences": score.rows, "intervals": intervals }),
        json!(score),
    );
    fields
        .as_object_mut()
        .map(|fields| fields.shift_remove("rows"));
    json!({ "weighted": fields })
}

fn intervals_text(weighted: &Weighted) -> String {
    let interval = |(name, interval): (&&str, Option<[f64; 2]>)| {
        interval.map(|[low, high]| format!("{name} {low:.1}% to {high:.1}%"))
    };
    let intervals: Vec<_> = ["accuracy", "precision", "coverage"]
        .iter()
        .zip(weighted.intervals)
        .filter_map(interval)
        .collect();
    match weighted.games.unwrap_or(0) {
        0 => "No game is credited to these rows.".to_owned(),
        1 => "One game is credited to these rows, which gives no interval.".to_owned(),
        games => format!(
            "95% intervals, from resampling the {} games:\n{}",
            with_commas(games),
            intervals.join(", ")
        ),
    }
}

fn rule_json(name: &str, result: &RuleResult) -> Value {
    let scored = |cells: &[MatrixCell], score: Option<&Score>| {
        merged(
            json!({ "rows": cells.iter().map(|cell| cell.rows).sum::<u64>(), "matrix": matrix_json(cells) }),
            json!(score),
        )
    };
    let breakdowns = result.breakdowns.iter().map(|breakdown| {
        let groups = breakdown.groups.iter().map(|group| {
            let head =
                json!({ "value": breakdown.value(group), "values": group.values, "label": breakdown.label(group) });
            merged(head, scored(&group.matrix, result.score.and(Some(&group.score))))
        });
        json!({ "by": breakdown.by(), "groups": groups.collect::<Vec<_>>() })
    });
    let example = |example: &Counterexample| json!({ "position": example.diagram.text, "verdict": example.verdict, "outcome": example.outcome, "link": example.diagram.link });
    let head = merged(
        json!({ "name": name, "sql": result.sql, "predicts": result.predicts }),
        scored(&result.matrix, result.score.as_ref()),
    );
    merged(
        merged(head, json!(result.weighted.as_ref().map(weighted_json))),
        json!({ "breakdowns": breakdowns.collect::<Vec<_>>(), "counterexamples": result.counterexamples.iter().map(example).collect::<Vec<_>>() }),
    )
}

/// The first rule's fields, and under `rules` those of each.
pub fn json(request: &AuditRequest, results: &[RuleResult]) -> Value {
    let rules: Vec<_> = request
        .rules
        .iter()
        .zip(results)
        .map(|(rule, result)| rule_json(&rule.name, result))
        .collect();
    merged(
        merged(
            json!({ "table": request.narrowing.table }),
            rules.first().cloned().unwrap_or_default(),
        ),
        json!({ "rules": rules }),
    )
}

/// Never rounded up to 100%, which would hide the errors.
pub fn share(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| {
        format!(
            "{:.2}%",
            if share < 100.0 {
                share.min(99.99)
            } else {
                share
            }
        )
    })
}

pub fn score_row(label: impl ToString, score: &Score) -> Vec<String> {
    let counts = [score.rows, score.fires, score.wrong, score.missed].map(with_commas);
    [label.to_string()]
        .into_iter()
        .chain(counts)
        .chain(
            [
                score.accuracy,
                score.baseline,
                score.precision,
                score.coverage,
            ]
            .map(share),
        )
        .collect()
}

pub fn scores_grid(head: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    grid(
        1,
        &[row([head].into_iter().chain(SCORE_HEAD))]
            .into_iter()
            .chain(rows)
            .collect::<Vec<_>>(),
    )
}

fn matrix_grid(head: &str, groups: &[(String, &[MatrixCell])]) -> String {
    let mut outcomes: Vec<_> = groups
        .iter()
        .flat_map(|(_, cells)| *cells)
        .map(|cell| cell.outcome)
        .collect();
    outcomes.sort_unstable();
    outcomes.dedup();
    let mut rows = vec![row([head]
        .into_iter()
        .chain(outcomes.iter().map(|outcome| outcome.name())))];
    for (group, cells) in groups {
        for cells in cells.chunk_by(|a, b| a.verdict == b.verdict) {
            let label = match &cells[0].verdict {
                Scalar::Bool(true) => "fires".to_owned(),
                Scalar::Bool(false) => "does not fire".to_owned(),
                Scalar::Null => "no opinion".to_owned(),
                outcome => format!("says {outcome}"),
            };
            let count = |outcome| {
                with_commas(
                    cells
                        .iter()
                        .filter(|cell| cell.outcome == outcome)
                        .map(|cell| cell.rows)
                        .sum(),
                )
            };
            rows.push(
                [format!("{group}{label}")]
                    .into_iter()
                    .chain(outcomes.iter().copied().map(count))
                    .collect(),
            );
        }
    }
    grid(1, &rows)
}

fn breakdown_grid(breakdown: &Breakdown, is_scored: bool) -> String {
    let groups = breakdown.groups.iter();
    if is_scored {
        return scores_grid(
            &breakdown.by(),
            groups.map(|group| score_row(breakdown.label(group), &group.score)),
        );
    }
    let matrices: Vec<_> = groups
        .map(|group| (format!("{}: ", breakdown.label(group)), &group.matrix[..]))
        .collect();
    matrix_grid(&breakdown.by(), &matrices)
}

/// `crediting` says which rows the games' positions went to.
pub fn text(crediting: Option<&str>, request: &AuditRequest, results: &[RuleResult]) -> String {
    let filter = request
        .narrowing
        .filter
        .as_ref()
        .map_or(String::new(), |filter| {
            format!(" where {}", filter.as_str().trim())
        });
    let rows = results
        .first()
        .map_or(0, |result| result.matrix.iter().map(|cell| cell.rows).sum());
    let mut parts = vec![format!(
        "{}{filter}: {} rows",
        request.narrowing.table,
        with_commas(rows)
    )];
    parts.extend(crediting.map(str::to_owned));
    for (rule, result) in request.rules.iter().zip(results) {
        let sql: String = result.sql.chars().take(300).collect();
        let predicts: Vec<_> = result
            .predicts
            .iter()
            .map(|outcome| outcome.name())
            .collect();
        let predicts = if predicts.is_empty() {
            String::new()
        } else {
            format!("\npredicts {}", predicts.join(" or "))
        };
        parts.push(format!(
            "{}: {sql}{}{predicts}",
            rule.name,
            if sql.len() < result.sql.len() {
                " …"
            } else {
                ""
            }
        ));
        parts.push(matrix_grid("", &[(String::new(), &result.matrix)]));
        let in_games = |cell: &MatrixCell| {
            Some(MatrixCell {
                rows: cell.occurrences?,
                ..cell.clone()
            })
        };
        let in_games = result
            .matrix
            .iter()
            .map(in_games)
            .collect::<Option<Vec<_>>>();
        parts.extend(in_games.map(|cells| matrix_grid("in games", &[(String::new(), &cells)])));
        let in_games = result
            .weighted
            .iter()
            .map(|weighted| score_row("in games", &weighted.score));
        parts.push(match &result.score {
            Some(score) => scores_grid("", [score_row("all", score)].into_iter().chain(in_games)),
            None => {
                "Add --predicts, such as --predicts white_wins, for accuracy, precision and counterexamples.".to_owned()
            }
        });
        parts.extend(result.weighted.iter().map(intervals_text));
        for breakdown in &result.breakdowns {
            parts.push(breakdown_grid(breakdown, result.score.is_some()));
        }
        parts.extend(
            result
                .counterexamples
                .iter()
                .map(|example| board_beside(&example.diagram, &example.in_words())),
        );
    }
    if results.len() > 1 {
        let scored = request
            .rules
            .iter()
            .zip(results)
            .filter_map(|(rule, result)| Some(score_row(&rule.name, result.score.as_ref()?)));
        parts.push(scores_grid("side by side", scored));
    }
    parts.join("\n\n")
}
