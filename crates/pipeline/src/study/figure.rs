//! One number, or one for each group, about some rows.

use std::collections::BTreeMap;

use endlab_report::Sheet;
use endlab_rules::{Cell, Example, Expression};
use endlab_table::{Result, Scalar};

use super::datasets::{Datasets, Rows};
use super::expectation::Computed;
use super::page::Page;
use super::spec::{ClaimSpec, Expected, FigureSpec};
use crate::descriptions::identifier;
use crate::selection::{Asked, sql};

/// The rows of each group among which a position to show is chosen.
const CANDIDATES: usize = 200;
const MAX_VALUES: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Count,
    Percent,
    Max,
    Min,
    Values,
}

pub struct Figure<'a> {
    pub label: String,
    pub rows: Rows,
    pub expect: Option<&'a Expected>,
    pub claimed: Option<&'a Expected>,
    measure: Measure,
    value: Expression,
    by: Option<Expression>,
    asked: Asked,
}

/// A figure's value in each group, and rows that it counts.
pub struct Measured {
    pub groups: Vec<(Scalar, Computed)>,
    pub examples: Vec<Example>,
}

impl<'a> Figure<'a> {
    pub fn new(
        datasets: &mut Datasets,
        label: &str,
        rows: Rows,
        measure: Measure,
        value: Expression,
        by: Option<Expression>,
    ) -> Self {
        let asked = datasets.ask(
            &rows,
            &[&value].into_iter().chain(&by).collect::<Vec<_>>(),
            CANDIDATES,
        );
        Self {
            label: label.to_owned(),
            rows,
            expect: None,
            claimed: None,
            measure,
            value,
            by,
            asked,
        }
    }

    /// A figure has its claim's rows, unless it names a dataset or a position of its own.
    pub fn ask(datasets: &mut Datasets, claim: &ClaimSpec, spec: &'a FigureSpec) -> Result<Self> {
        let pipeline = datasets.pipeline;
        let inherited = Some(claim).filter(|_| spec.dataset.is_none() && spec.position.is_none());
        let dataset = datasets.find(spec.dataset.as_ref().or(claim.dataset.as_ref()))?;
        let position = spec
            .position
            .as_ref()
            .or(inherited.and_then(|claim| claim.position.as_ref()))
            .map(|position| pipeline.text(position));
        let rows = datasets.rows(
            dataset,
            &[
                inherited.and_then(|claim| claim.filter.as_ref()),
                spec.filter.as_ref(),
            ],
            position.as_ref(),
        )?;
        let measures = [
            (Measure::Count, &spec.count),
            (Measure::Percent, &spec.percent),
            (Measure::Max, &spec.max),
            (Measure::Min, &spec.min),
            (Measure::Values, &spec.values),
        ];
        let mut measures = measures
            .into_iter()
            .filter_map(|(measure, text)| Some((measure, pipeline.text(text.as_ref()?))));
        let (measure, text) = measures.next().unwrap_or((Measure::Count, sql("true")));
        if let Some((_, second)) = measures.next() {
            return Err(second.error("a figure has one of count, percent, max, min and values"));
        }
        let value = if matches!(measure, Measure::Count | Measure::Percent) {
            datasets.condition(dataset, &text)?
        } else {
            datasets.expression(dataset, &text)?
        };
        let by = spec
            .by
            .as_ref()
            .map(|by| datasets.expression(dataset, &pipeline.text(by)))
            .transpose()?;
        Ok(Self {
            expect: spec.expect.as_ref(),
            claimed: spec.claimed.as_ref(),
            ..Self::new(datasets, spec.label.get_ref(), rows, measure, value, by)
        })
    }

    pub fn is_grouped(&self) -> bool {
        self.by.is_some()
    }

    /// How many rows it is about.
    pub fn total(&self, page: &Page) -> u64 {
        page.tally(&self.rows, self.asked).rows()
    }

    pub fn measure(&self, page: &Page) -> Result<Measured> {
        let tally = page.tally(&self.rows, self.asked);
        let mut groups: BTreeMap<Scalar, Vec<(&Scalar, &Cell)>> = BTreeMap::new();
        tally.0.iter().for_each(|(key, cell)| {
            groups
                .entry(key.get(1).cloned().unwrap_or(Scalar::Null))
                .or_default()
                .push((&key[0], cell))
        });
        if groups.len() > MAX_VALUES
            || self.measure == Measure::Values && tally.0.len() > MAX_VALUES
        {
            return Err(endlab_table::Error::bad_input(format!(
                "the figure `{}` has more than the limit of {MAX_VALUES} values",
                self.label
            )));
        }
        let mut measured = Measured {
            groups: Vec::new(),
            examples: Vec::new(),
        };
        for (group, mut cells) in groups {
            let total: u64 = cells.iter().map(|(_, cell)| cell.rows).sum();
            cells.retain(|(value, _)| **value != Scalar::Null);
            match self.measure {
                Measure::Count | Measure::Percent => {
                    cells.retain(|(value, _)| **value == Scalar::Bool(true))
                }
                Measure::Max => cells = cells.pop().into_iter().collect(),
                Measure::Min => cells.truncate(1),
                Measure::Values => {}
            }
            let rows: u64 = cells.iter().map(|(_, cell)| cell.rows).sum();
            let value = match self.measure {
                Measure::Count => Computed::count(rows),
                Measure::Percent => Computed::Share(Some(100.0 * rows as f64 / total as f64)),
                _ => Computed::List(
                    cells
                        .iter()
                        .map(|(value, _)| Computed::Exact((*value).clone()))
                        .collect(),
                ),
            };
            measured
                .examples
                .extend(cells.iter().flat_map(|(_, cell)| cell.examples.clone()));
            measured.groups.push((group, value));
        }
        Ok(measured)
    }

    /// What its `expect` and `claimed` are compared with.
    pub fn value(&self, measured: &Measured) -> Computed {
        match (self.is_grouped(), measured.groups.as_slice()) {
            (false, [(_, only)]) => only.clone(),
            (_, groups) => Computed::List(groups.iter().map(|(_, value)| value.clone()).collect()),
        }
    }

    fn aggregate(&self) -> String {
        let value = &self.value.sql;
        match self.measure {
            Measure::Count if value == "true" => "count(*)".to_owned(),
            Measure::Count => format!("count(*) FILTER ({value})"),
            Measure::Percent => {
                format!("round(100.0::DOUBLE * count(*) FILTER ({value}) / count(*), 2)")
            }
            Measure::Max => format!("max({value})"),
            Measure::Min => format!("min({value})"),
            Measure::Values => format!(
                "nullif(array_to_string(list_sort(list_distinct(list({value}))), ', '), '')"
            ),
        }
    }

    fn heading(&self) -> String {
        if self.measure == Measure::Percent {
            format!("{}, %", self.label)
        } else {
            self.label.clone()
        }
    }
}

/// One table for the figures of one number, and one for each run of figures that are grouped alike.
pub fn sheets(datasets: &Datasets, figures: &[(&Figure, Measured)]) -> Vec<Sheet> {
    let (grouped, single): (Vec<_>, Vec<_>) =
        figures.iter().partition(|(figure, _)| figure.is_grouped());
    let mut sheets = Vec::new();
    if !single.is_empty() {
        let row = |(figure, measured): &&(&Figure, Measured)| {
            vec![
                Scalar::Text(figure.heading()),
                figure.value(measured).shown(),
            ]
        };
        let select = |(figure, _): &&(&Figure, Measured)| {
            format!(
                "SELECT {} AS figure, ({})::VARCHAR AS value {}",
                Scalar::Text(figure.heading()).to_sql(),
                figure.aggregate(),
                datasets.sql_from(&figure.rows)
            )
        };
        let query = single
            .iter()
            .map(select)
            .collect::<Vec<_>>()
            .join("\nUNION ALL\n")
            + ";";
        sheets.push(Sheet::of_values(
            ["Figure", "Value"],
            single.iter().map(row),
            Some(query),
        ));
    }
    let grouping = |figure: &Figure| {
        (
            figure
                .by
                .as_ref()
                .map(|by| by.sql.clone())
                .unwrap_or_default(),
            datasets.sql_from(&figure.rows),
        )
    };
    for alike in grouped.chunk_by(|a, b| grouping(a.0) == grouping(b.0)) {
        let (by, from) = grouping(alike[0].0);
        let row = |(index, (group, _)): (usize, &(Scalar, Computed))| {
            [group.clone()]
                .into_iter()
                .chain(
                    alike
                        .iter()
                        .map(|(_, measured)| measured.groups[index].1.shown()),
                )
                .collect()
        };
        let columns: String = alike
            .iter()
            .map(|(figure, _)| {
                format!(
                    ",\n  {} AS {}",
                    figure.aggregate(),
                    identifier(&figure.heading())
                )
            })
            .collect();
        let header = [by.clone()]
            .into_iter()
            .chain(alike.iter().map(|(figure, _)| figure.heading()));
        sheets.push(Sheet::of_values(
            header,
            alike[0].1.groups.iter().enumerate().map(row),
            Some(format!(
                "SELECT {by}{columns}\n{from}\nGROUP BY 1 ORDER BY 1;"
            )),
        ));
    }
    sheets
}
