//! A claim's figures as sheets, each with the query that gives it in DuckDB.

use endlab_publish::identifier;
use endlab_report::Sheet;
use endlab_table::Scalar;

use super::score_sql::{Unit, union_of};
use crate::expectations::Computed;
use crate::measures::figure::{
    Aggregate, Figure, Formula, GroupValue, MeasuredFigure, percent_sql,
};

/// A longer sheet is left to the appendix.
const MOST_LINES_IN_WORDS: usize = 12;

/// The figures with their queries, and so with their values as DuckDB gives them.
pub fn sheets(figures: &[MeasuredFigure]) -> Vec<Sheet> {
    arrange(figures, sheet_of_single, sheet_of_grouped)
}

/// The figures for the article: with names for squares, outcomes and columns.
pub fn sheets_in_words(figures: &[MeasuredFigure]) -> Vec<Sheet> {
    let mut sheets = arrange(figures, single_in_words, grouped_in_words);
    sheets.retain(|sheet| sheet.rows.len() <= MOST_LINES_IN_WORDS);
    sheets
}

type MakeSheet = fn(&[&MeasuredFigure]) -> Sheet;

/// One sheet for the figures of one number, and one for each run of figures that are grouped alike.
fn arrange(figures: &[MeasuredFigure], of_single: MakeSheet, of_grouped: MakeSheet) -> Vec<Sheet> {
    let (single, grouped): (Vec<_>, Vec<_>) = figures
        .iter()
        .partition(|measured| measured.figure.formula.by.is_none());

    let mut sheets = Vec::new();
    if !single.is_empty() {
        sheets.push(of_single(&single));
    }
    for alike in grouped.chunk_by(|a, b| are_grouped_alike(a.figure, b.figure)) {
        sheets.push(of_grouped(alike));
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

fn single_in_words(figures: &[&MeasuredFigure]) -> Sheet {
    let line = |measured: &&MeasuredFigure| {
        let value = in_words(measured.figure, &measured.value());
        vec![Scalar::Text(heading_of(measured.figure)), value]
    };
    Sheet::of_values(["Figure", "Value"], figures.iter().map(line), None)
}

fn grouped_in_words(figures: &[&MeasuredFigure]) -> Sheet {
    let naming = figures[0].figure.group_naming.as_ref();
    let naming = naming.expect("they are grouped");

    let headings = figures.iter().map(|measured| heading_of(measured.figure));
    let line = |(place, group): (usize, &GroupValue)| {
        let values = figures
            .iter()
            .map(|it| in_words(it.figure, &it.groups[place].value));
        [naming.value(&group.key)]
            .into_iter()
            .chain(values)
            .collect()
    };
    let lines = figures[0].groups.iter().enumerate().map(line);
    Sheet::of_values(
        [naming.heading.clone()].into_iter().chain(headings),
        lines,
        None,
    )
}

fn in_words(figure: &Figure, value: &Computed) -> Scalar {
    let Computed::List(values) = value else {
        return value.shown();
    };

    let named = values
        .iter()
        .map(|it| Computed::Exact(figure.value_naming.value(&it.shown())));
    Computed::List(named.collect()).shown()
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
