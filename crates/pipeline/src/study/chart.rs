//! Charts of a percentage by one or two whole numbers.

use std::collections::BTreeMap;

use endlab_report::{Element, Picture, Series, Span, grid_chart, line_chart};
use endlab_table::{Kind, Result, Scalar};

use super::datasets::{Datasets, Rows};
use super::page::Page;
use super::spec::{ChartSpec, Written};
use crate::selection::{Asked, sql};

const MAX_SERIES: usize = 12;
const MAX_POINTS: usize = 4096;

pub struct Chart<'a> {
    spec: &'a ChartSpec,
    rows: Rows,
    query: String,
    asked: Asked,
}

impl<'a> Chart<'a> {
    pub fn ask(datasets: &mut Datasets, spec: &'a ChartSpec) -> Result<Self> {
        let (pipeline, dataset) = (datasets.pipeline, datasets.find(spec.dataset.as_ref())?);
        let rows = datasets.rows(dataset, &[spec.filter.as_ref()], None)?;
        let holds = datasets.condition(dataset, &pipeline.text(&spec.percent))?;
        let mut axis = |text: &Written| match datasets.expression(dataset, &pipeline.text(text))? {
            axis if matches!(axis.kind, Kind::Int(..)) => Ok(axis),
            _ => Err(pipeline.text(text).error("an axis needs whole numbers")),
        };
        let x = axis(&spec.x)?;
        let second = match (&spec.y, &spec.series) {
            (Some(y), None) => axis(y)?,
            (None, series) => datasets.expression(
                dataset,
                &series
                    .as_ref()
                    .map_or(sql("NULL"), |series| pipeline.text(series)),
            )?,
            (Some(y), Some(_)) => {
                return Err(pipeline
                    .text(y)
                    .error("a chart has `y` or `series`, not both"));
            }
        };
        let share = format!(
            "round(100.0::DOUBLE * count(*) FILTER ({}) / count(*), 2)",
            holds.sql
        );
        let query = format!(
            "SELECT {}, {}, {share}\n{}\nGROUP BY 1, 2 ORDER BY 1, 2;",
            x.sql,
            second.sql,
            datasets.sql_from(&rows)
        );
        Ok(Self {
            spec,
            asked: datasets.ask(&rows, &[&x, &second, &holds], 0),
            rows,
            query,
        })
    }

    fn picture(&self, page: &Page) -> Result<Picture> {
        let (spec, title) = (self.spec, page.datasets.pipeline.text(&self.spec.title));
        let mut counts: BTreeMap<(&Scalar, i64), (u64, u64)> = BTreeMap::new();
        for (key, cell) in &page.tally(&self.rows, self.asked).0 {
            if let Scalar::Int(x) = key[0] {
                let (holding, all) = counts.entry((&key[1], x)).or_default();
                (*holding, *all) = (
                    *holding
                        + if key[2] == Scalar::Bool(true) {
                            cell.rows
                        } else {
                            0
                        },
                    *all + cell.rows,
                );
            }
        }
        let points: Vec<_> = counts
            .into_iter()
            .map(|((second, x), (holding, all))| (second, x, 100.0 * holding as f64 / all as f64))
            .collect();
        let lines: Vec<_> = points.chunk_by(|a, b| a.0 == b.0).collect();
        if points.is_empty()
            || points.len() > MAX_POINTS
            || spec.y.is_none() && lines.len() > MAX_SERIES
        {
            return Err(title.error(format!(
                "a chart needs 1 to {MAX_POINTS} points, in at most {MAX_SERIES} series"
            )));
        }
        let svg = match &spec.y {
            Some(y) => {
                let cells: Vec<_> = points
                    .iter()
                    .filter_map(|&(y, x, share)| Some((x, y.as_number()? as i64, share)))
                    .collect();
                grid_chart(title.as_str(), [spec.x.get_ref(), y.get_ref()], &cells)
            }
            None => {
                let name = |value: &Scalar| {
                    spec.series.as_ref().map_or(String::new(), |series| {
                        format!("{} = {value}", series.get_ref())
                    })
                };
                let series = |line: &&[(&Scalar, i64, f64)]| Series {
                    name: name(line[0].0),
                    points: line.iter().map(|point| (point.1, point.2)).collect(),
                };
                line_chart(
                    title.as_str(),
                    [spec.x.get_ref(), "% of rows"],
                    &lines.iter().map(series).collect::<Vec<_>>(),
                )?
            }
        };
        let caption = [
            vec![Span::Strong(title.as_str().to_owned())],
            Span::prose(&spec.note),
        ]
        .into_iter()
        .filter(|line| !line.is_empty());
        Ok(Picture {
            name: String::new(),
            svg,
            description: title.as_str().to_owned(),
            caption: caption.collect(),
            per_row: 1,
        })
    }
}

pub fn write(page: &mut Page, charts: &[Chart]) -> Result<()> {
    if !charts.is_empty() {
        page.document.heading(2, "Charts");
        let pictures = charts
            .iter()
            .map(|chart| chart.picture(page))
            .collect::<Result<_>>()?;
        page.add_pictures("chart", pictures);
        page.document.elements.push(Element::Queries(
            charts.iter().map(|chart| chart.query.clone()).collect(),
        ));
    }
    Ok(())
}
