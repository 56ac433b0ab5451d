//! A claim's figures as sheets, each with the query that gives it in DuckDB.

use endlab_publish::identifier;
use endlab_report::Sheet;
use endlab_table::Scalar;

use super::score_sql::{Unit, union_of};
use crate::measures::figure::{Aggregate, Figure, Formula, MeasuredFigure, percent_sql};

/// One sheet for the figures of one number, and one for each run of figures that are grouped alike.
pub fn sheets(figures: &[MeasuredFigure]) -> Vec<Sheet> {
    let (single, grouped): (Vec<_>, Vec<_>) = figures
        .iter()
        .partition(|measured| measured.figure.formula.by.is_none());

    let mut sheets = Vec::new();
    if !single.is_empty() {
        sheets.push(sheet_of_single(&single));
    }
    for alike in grouped.chunk_by(|a, b| are_grouped_alike(a.figure, b.figure)) {
        sheets.push(sheet_of_grouped(alike));
    }
    sheets
}

fn are_grouped_alike(a: &Figure, b: &Figure) -> bool {
    group_sql(a) == group_sql(b) && a.rows.sql_from == b.rows.sql_from
}

/// A line for each figure.
fn sheet_of_single(figures: &[&MeasuredFigure]) -> Sheet {
    let mut lines = Vec::new();
    let mut selects = Vec::new();

    for measured in figures {
        let figure = measured.figure;
        let heading = Scalar::Text(heading_of(figure));

        selects.push(format!(
            "SELECT {} AS figure, ({})::VARCHAR AS value {}",
            heading.to_sql(),
            aggregate_sql(&figure.formula),
            figure.rows.sql_from
        ));
        lines.push(vec![heading, measured.value().shown()]);
    }
    Sheet::of_values(["Figure", "Value"], lines, Some(union_of(&selects)))
}

/// A line for each group, and a column for each figure.
fn sheet_of_grouped(figures: &[&MeasuredFigure]) -> Sheet {
    let first = figures[0];
    let by = group_sql(first.figure);

    let mut header = vec![by.to_owned()];
    let mut lines: Vec<_> = first
        .groups
        .iter()
        .map(|group| vec![group.key.clone()])
        .collect();
    let mut select = format!("SELECT {by}");

    for measured in figures {
        let heading = heading_of(measured.figure);
        let aggregate = aggregate_sql(&measured.figure.formula);
        select += &format!(",\n  {aggregate} AS {}", identifier(&heading));
        header.push(heading);

        for (line, group) in lines.iter_mut().zip(&measured.groups) {
            line.push(group.value.shown());
        }
    }

    let query = format!(
        "{select}\n{}\nGROUP BY 1 ORDER BY 1;",
        first.figure.rows.sql_from
    );
    Sheet::of_values(header, lines, Some(query))
}

fn heading_of(figure: &Figure) -> String {
    match figure.formula.aggregate {
        Aggregate::Percent => format!("{}, %", figure.label),
        _ => figure.label.clone(),
    }
}

fn group_sql<'a>(figure: &'a Figure) -> &'a str {
    figure.formula.by.as_ref().map_or("", |by| &by.sql)
}

fn aggregate_sql(formula: &Formula) -> String {
    let value = &formula.value.sql;

    match formula.aggregate {
        Aggregate::Count => Unit::Rows.total(value),
        Aggregate::Percent => percent_sql(&formula.value),
        Aggregate::Max => format!("max({value})"),
        Aggregate::Min => format!("min({value})"),
        Aggregate::Values => {
            format!("nullif(array_to_string(list_sort(list_distinct(list({value}))), ', '), '')")
        }
    }
}
