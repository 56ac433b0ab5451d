//! A report's tables, as Parquet.

use endlab_store::{FileEntry, NewFile, ParquetFile};
use endlab_table::{Column, Kind, Result, Role, Scalar, arrays};

use super::claim::JudgedClaim;
use super::datasets::Datasets;
use super::rule_section::score_values;
use super::scored_rule::RuleReport;

const COUNT: Kind = Kind::Int(0, i64::MAX);

fn file(path: String, columns: &[(&str, Kind, &str)], rows: &[Vec<Scalar>]) -> Result<NewFile> {
    let columns: Vec<_> = columns
        .iter()
        .map(|(name, kind, meaning)| {
            Column::new(*name, kind.clone(), Role::Detail, *meaning).or_null()
        })
        .collect();
    let arrays: Vec<_> = columns
        .iter()
        .enumerate()
        .map(|(index, column)| arrays::of_scalars(&column.kind, rows.iter().map(|row| &row[index])))
        .collect();
    let mut file = ParquetFile::new(&columns)?;
    file.append(&arrays, std::slice::from_ref(&(0..rows.len())))?;
    let (bytes, rows) = file.finish()?;
    Ok(NewFile {
        entry: FileEntry::of(path, &bytes, Some(rows)),
        bytes,
    })
}

fn text(value: &impl ToString) -> Scalar {
    Scalar::Text(value.to_string())
}

fn text_or_null(value: &Scalar) -> Scalar {
    if *value == Scalar::Null {
        Scalar::Null
    } else {
        text(value)
    }
}

pub fn files(
    study: &str,
    datasets: &Datasets,
    claims: &[JudgedClaim],
    rules: &[RuleReport],
) -> Result<Vec<NewFile>> {
    let (mut figures, mut scores, mut matrices) = (Vec::new(), Vec::new(), Vec::new());
    for claim in claims {
        for (figure, measured) in &claim.figures {
            let row = |(group, value): &(Scalar, super::expectation::Computed)| {
                vec![
                    text(&claim.statement()),
                    text(&claim.verdict),
                    text(&figure.label),
                    text_or_null(group),
                    text_or_null(&value.shown()),
                ]
            };
            figures.extend(measured.groups.iter().map(row));
        }
    }
    for RuleReport { scored, result, .. } in rules {
        let rule = [
            text(&datasets.get(scored.rows.dataset).name),
            text(&scored.column),
        ];
        let groups = result.breakdowns.iter().flat_map(|breakdown| {
            breakdown.groups.iter().map(|group| {
                (
                    [text(&breakdown.by()), text_or_null(&breakdown.value(group))],
                    &group.score,
                )
            })
        });
        let overall = result
            .score
            .iter()
            .map(|score| ([Scalar::Null, Scalar::Null], score));
        scores.extend(overall.chain(groups).map(|(group, score)| {
            rule.clone()
                .into_iter()
                .chain(group)
                .chain(score_values(score))
                .collect()
        }));
        let cell = |cell: &crate::MatrixCell| {
            [
                &rule[..],
                &[
                    text_or_null(&cell.verdict),
                    cell.outcome.into(),
                    Scalar::Int(cell.rows as i64),
                ],
            ]
            .concat()
        };
        matrices.extend(result.matrix.iter().map(cell));
    }
    let rule = [
        ("dataset", Kind::Text, "The rule's dataset"),
        ("rule", Kind::Text, "The column of its verdicts"),
    ];
    let group = (
        "group_value",
        Kind::Text,
        "The value that the rows share; NULL for all rows",
    );
    let figure_columns = [
        ("claim", Kind::Text, "What is claimed"),
        (
            "verdict",
            Kind::Text,
            "holds, holds with exceptions, or fails",
        ),
        ("figure", Kind::Text, "What is measured"),
        group.clone(),
        ("value", Kind::Text, "What was computed"),
    ];
    let score_columns = [
        (
            "breakdown",
            Kind::Text,
            "The expression that the rows are grouped by; NULL for all rows",
        ),
        group,
        ("rows", COUNT, "The rows scored"),
        (
            "fires",
            COUNT,
            "Rows where the rule fires, or names an outcome",
        ),
        ("wrong", COUNT, "Those where it is wrong"),
        ("missed", COUNT, "Rows where it should fire and does not"),
        (
            "accuracy",
            Kind::Real,
            "Right answers, in percent of all rows",
        ),
        (
            "baseline",
            Kind::Real,
            "The accuracy of always giving the commonest answer",
        ),
        (
            "precision",
            Kind::Real,
            "Right answers, in percent of the rows where it fires",
        ),
        (
            "coverage",
            Kind::Real,
            "Rows found, in percent of those where it should fire",
        ),
    ];
    let matrix_columns = [
        ("verdict", Kind::Text, "What the rule says"),
        ("outcome", Kind::Text, "The truth"),
        ("rows", COUNT, "How many rows"),
    ];
    let tables = [
        ("figures", figure_columns.to_vec(), figures),
        ("scores", [&rule[..], &score_columns].concat(), scores),
        ("matrices", [&rule[..], &matrix_columns].concat(), matrices),
    ];
    let tables = tables.into_iter().filter(|(_, _, rows)| !rows.is_empty());
    tables
        .map(|(name, columns, rows)| {
            file(format!("summaries/{study}/{name}.parquet"), &columns, &rows)
        })
        .collect()
}
