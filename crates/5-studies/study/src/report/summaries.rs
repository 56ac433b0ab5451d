//! A report's sheets, as Parquet.

use endlab_frames::Score;
use endlab_store::{NewFile, ParquetFile};
use endlab_table::{Column, Kind, Result, Role, Scalar, arrays};

use crate::datasets::Results;
use crate::measures::claim::JudgedClaim;
use crate::measures::rule::ScoredRule;

const COUNT: Kind = Kind::Int(0, i64::MAX);

/// One file.
struct Summary {
    name: &'static str,
    columns: Vec<Column>,
    /// Each has a value for each column.
    lines: Vec<Vec<Scalar>>,
}

/// The files that have any line.
pub fn files(
    results: &Results,
    claims: &[JudgedClaim],
    rules: &[ScoredRule],
) -> Result<Vec<NewFile>> {
    let study = results.pipeline.name.as_str();
    let summaries = [
        figures(claims),
        scores(results, rules),
        matrices(results, rules),
    ];

    let filled = summaries.iter().filter(|summary| !summary.lines.is_empty());
    filled.map(|summary| summary.file(study)).collect()
}

impl Summary {
    fn file(&self, study: &str) -> Result<NewFile> {
        let mut arrays = Vec::new();
        for (place, column) in self.columns.iter().enumerate() {
            let values = self.lines.iter().map(|line| &line[place]);
            arrays.push(arrays::of_scalars(&column.kind, values));
        }

        let all_lines = 0..self.lines.len();
        let mut file = ParquetFile::new(&self.columns)?;
        file.append(&arrays, &[all_lines])?;

        let path = format!("summaries/{study}/{}.parquet", self.name);
        Ok(NewFile::parquet(path, file.finish()?))
    }
}

fn figures(claims: &[JudgedClaim]) -> Summary {
    let columns = vec![
        column("claim", Kind::Text, "What is claimed"),
        column(
            "verdict",
            Kind::Text,
            "holds, holds with exceptions, or fails",
        ),
        column("figure", Kind::Text, "What is measured"),
        group_column(),
        column("value", Kind::Text, "What was computed"),
    ];

    let mut lines = Vec::new();
    for judged in claims {
        for measured in &judged.figures {
            lines.extend(measured.groups.iter().map(|group| {
                vec![
                    Scalar::Text(judged.claim.statement()),
                    text(judged.verdict.in_words()),
                    text(&measured.figure.label),
                    as_text(&group.key),
                    as_text(&group.value.shown()),
                ]
            }));
        }
    }
    Summary {
        name: "figures",
        columns,
        lines,
    }
}

fn scores(results: &Results, rules: &[ScoredRule]) -> Summary {
    let mut columns = rule_columns();
    columns.extend([
        column(
            "breakdown",
            Kind::Text,
            "The expression that the rows are grouped by; NULL for all rows",
        ),
        group_column(),
        column("rows", COUNT, "The rows scored"),
        column(
            "fires",
            COUNT,
            "Rows where the rule fires, or names an outcome",
        ),
        column("wrong", COUNT, "Those where it is wrong"),
        column("missed", COUNT, "Rows where it should fire and does not"),
        column(
            "accuracy",
            Kind::Real,
            "Right answers, in percent of all rows",
        ),
        column(
            "baseline",
            Kind::Real,
            "The accuracy of always giving the commonest answer",
        ),
        column(
            "precision",
            Kind::Real,
            "Right answers, in percent of the rows where it fires",
        ),
        column(
            "coverage",
            Kind::Real,
            "Rows found, in percent of those where it should fire",
        ),
    ]);

    let mut lines = Vec::new();
    for scored in rules {
        let line = |by, group, score: Score| {
            [
                rule_values(results, scored),
                vec![by, group],
                score.values(),
            ]
            .concat()
        };

        lines.push(line(Scalar::Null, Scalar::Null, scored.score()));
        for breakdown in &scored.answer.breakdowns {
            for group in &breakdown.groups {
                let score = group.score.unwrap_or_default();
                lines.push(line(text(&breakdown.by), as_text(&group.value), score));
            }
        }
    }
    Summary {
        name: "scores",
        columns,
        lines,
    }
}

fn matrices(results: &Results, rules: &[ScoredRule]) -> Summary {
    let mut columns = rule_columns();
    columns.extend([
        column("verdict", Kind::Text, "What the rule says"),
        column("outcome", Kind::Text, "The truth"),
        column("rows", COUNT, "How many rows"),
    ]);

    let mut lines = Vec::new();
    for scored in rules {
        for cell in &scored.answer.matrix {
            let mut line = rule_values(results, scored);
            line.extend([
                as_text(&cell.verdict),
                cell.outcome.into(),
                Scalar::Int(cell.rows as i64),
            ]);
            lines.push(line);
        }
    }
    Summary {
        name: "matrices",
        columns,
        lines,
    }
}

fn column(name: &str, kind: Kind, meaning: &str) -> Column {
    Column::new(name, kind, Role::Detail, meaning).or_null()
}

fn group_column() -> Column {
    column(
        "group_value",
        Kind::Text,
        "The value that the rows share; NULL for all rows",
    )
}

fn rule_columns() -> Vec<Column> {
    vec![
        column("dataset", Kind::Text, "The rule's dataset"),
        column("rule", Kind::Text, "The column of its verdicts"),
    ]
}

fn rule_values(results: &Results, scored: &ScoredRule) -> Vec<Scalar> {
    let dataset = &results.datasets[scored.rule.rows.dataset];
    vec![text(dataset.name()), text(&scored.rule.column)]
}

fn text(text: &str) -> Scalar {
    Scalar::Text(text.to_owned())
}

/// Values of any type share a column as their texts. NULL stays NULL.
fn as_text(value: &Scalar) -> Scalar {
    match value {
        Scalar::Null => Scalar::Null,
        _ => Scalar::Text(value.to_string()),
    }
}
