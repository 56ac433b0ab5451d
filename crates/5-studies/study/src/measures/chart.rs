//! Charts of a percentage by one or two whole numbers.

use endlab_frames::groups;
use endlab_report::{AxisLabels, GridCell, Point, Series, grid_chart, line_chart};
use endlab_rules::Expression;
use endlab_table::{Kind, Result, Scalar};

use super::figure::percent_sql;
use super::naming::Naming;
use super::observations::by_last_key;
use crate::datasets::{AskedTally, Results, Rows, StudyDataset};
use crate::error::StudyError;
use crate::pipeline::spec::{ChartSpec, Written};

const MAX_SERIES: usize = 12;
const MAX_POINTS: usize = 4096;
/// True, false and NULL.
const CELLS_OF_A_POINT: usize = 3;

pub struct Chart<'a> {
    pub spec: &'a ChartSpec,
    pub rows: Rows,
    /// The query that gives the chart's numbers in DuckDB.
    pub sql: String,
    /// A tally by the row of the grid or the series, then by `x`, then by the condition.
    tally: AskedTally,
    x_naming: Naming,
    line_naming: Naming,
}

/// The points that have one value of `y`, or of `series`.
struct Line {
    value: Scalar,
    points: Vec<Point>,
}

impl<'a> Chart<'a> {
    pub fn ask(dataset: &mut StudyDataset, spec: &'a ChartSpec) -> Result<Self> {
        let rows = dataset.reported_rows(&spec.filter)?;
        let holds = dataset.condition(&spec.percent)?;
        let x = axis(dataset, &spec.x)?;
        let line = match (&spec.y, &spec.series) {
            (Some(y), None) => axis(dataset, y)?,
            (None, Some(series)) => dataset.expression(series)?,
            (None, None) => dataset.scope().constant(&Scalar::Null),
            (Some(y), Some(_)) => return Err(dataset.pipeline.blame(y, StudyError::GridAndLines)),
        };

        let share = percent_sql(&holds);
        let sql = format!(
            "SELECT {}, {}, {share}\n{}\nGROUP BY 1, 2 ORDER BY 1, 2;",
            x.sql, line.sql, rows.sql_from
        );
        let tally = dataset.ask(&rows, &[&line, &x, &holds], 0);
        Ok(Self {
            spec,
            rows,
            sql,
            tally,
            x_naming: Naming::of(dataset, &x),
            line_naming: Naming::of(dataset, &line),
        })
    }

    pub fn svg(&self, results: &Results) -> Result<String> {
        let title = self.spec.title.get_ref();
        let x = &self.x_naming.heading;

        let Some(lines) = self.lines(results)? else {
            let cause = StudyError::ChartOfBadSize {
                points: MAX_POINTS,
                series: MAX_SERIES,
            };
            return Err(results.pipeline.blame(&self.spec.title, cause));
        };

        if self.spec.y.is_some() {
            let axes = AxisLabels {
                x,
                y: &self.line_naming.heading,
            };
            return Ok(grid_chart(title, axes, &grid_cells(&lines)));
        }
        let series: Vec<_> = lines.into_iter().map(|line| self.series_of(line)).collect();
        let y = match results.datasets[self.rows.dataset].spec.moves {
            true => "% of the moves",
            false => "% of the positions",
        };
        line_chart(title, AxisLabels { x, y }, &series)
    }

    /// The chart's lines, unless there are none or too many to draw.
    fn lines(&self, results: &Results) -> Result<Option<Vec<Line>>> {
        // A row whose `x` is NULL has no place on the axis.
        let mut observations = by_last_key(&results[self.tally]);
        observations.retain(|observation| observation.key[1] != Scalar::Null);

        if observations.is_empty() || observations.len() > CELLS_OF_A_POINT * MAX_POINTS {
            return Ok(None);
        }

        let points = groups(&observations)?;
        let mut lines = Vec::new();
        for line in points.chunk_by(|a, b| a.key[0] == b.key[0]) {
            let points = line.iter().filter_map(|point| {
                Some(Point {
                    x: point.key[1].as_int()?,
                    share: point.share?,
                })
            });
            lines.push(Line {
                value: line[0].key[0].clone(),
                points: points.collect(),
            });
        }

        let is_grid = self.spec.y.is_some();
        let fits = points.len() <= MAX_POINTS && (is_grid || lines.len() <= MAX_SERIES);
        Ok(fits.then_some(lines))
    }

    fn series_of(&self, Line { value, points }: Line) -> Series {
        let name = match &self.spec.series {
            Some(_) => self.line_naming.phrase(&value),
            None => String::new(),
        };
        Series { name, points }
    }
}

fn axis(dataset: &mut StudyDataset, written: &Written) -> Result<Expression> {
    let axis = dataset.expression(written)?;
    match axis.kind {
        Kind::Int(..) => Ok(axis),
        _ => Err(dataset.pipeline.blame(written, StudyError::AxisOfOtherType)),
    }
}

fn grid_cells(lines: &[Line]) -> Vec<GridCell> {
    let mut cells = Vec::new();

    for line in lines {
        let Some(y) = line.value.as_int() else {
            continue;
        };
        cells.extend(
            line.points
                .iter()
                .map(|&Point { x, share }| GridCell { x, y, share }),
        );
    }
    cells
}
