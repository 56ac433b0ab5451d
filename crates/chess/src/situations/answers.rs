//! The values that have been looked up for some positions, and the columns that are read off them.

use endlab_solver::{Metric, Value, Wdl};
use endlab_table::{ArrayRef, Kind, Outcome, Result, arrays};
use shakmaty::Color;

use crate::columns::Field;
use crate::probe::outcome_for;

/// Each position's value, by each metric that some fields need.
pub struct Answers {
    turns: Vec<Color>,
    /// The first gives the outcomes.
    metrics: Vec<Metric>,
    values: Vec<Vec<Value>>,
}

impl Answers {
    /// `turns` has each position's side to move, and `look_up` gives their values.
    pub fn new<Man: Copy + PartialEq>(
        fields: &[Field<Man>],
        turns: Vec<Color>,
        look_up: impl FnMut(Metric) -> Result<Vec<Value>>,
    ) -> Result<Self> {
        let is_looked_up =
            |field: &_| matches!(field, Field::Outcome | Field::Outcome50 | Field::Depth(_));
        let metrics = match fields.iter().any(is_looked_up) {
            true => Field::metrics_for(fields),
            false => Vec::new(),
        };

        Ok(Self {
            values: metrics
                .iter()
                .copied()
                .map(look_up)
                .collect::<Result<_>>()?,
            turns,
            metrics,
        })
    }

    pub fn outcomes(&self, kind: &Kind) -> ArrayRef {
        self.outcomes_if(kind, self.metrics[0], |_, _| true)
    }

    pub fn fresh_outcomes50(&self, kind: &Kind) -> ArrayRef {
        // By the first metric, the lowest bit of a mark says that the rule makes a draw.
        self.outcomes_if(kind, self.metrics[0], |_, value| value.mark & 1 == 0)
    }

    /// A win or a loss counts as a draw unless it `holds` for the position at that place.
    pub fn outcomes_if(
        &self,
        kind: &Kind,
        metric: Metric,
        holds: impl Fn(usize, Value) -> bool,
    ) -> ArrayRef {
        let code = |(place, &value): (usize, &Value)| match holds(place, value) {
            true => Some(outcome_for(self.turns[place], value.wdl) as i32),
            false => Some(Outcome::Draw as i32),
        };
        arrays::of_ints(kind, self.values_by(metric).iter().enumerate().map(code))
    }

    pub fn depths(&self, kind: &Kind, metric: Metric) -> ArrayRef {
        let depth = |value: &Value| metric.depth(value.mark).filter(|_| value.wdl != Wdl::Draw);
        arrays::of_ints(kind, self.values_by(metric).iter().map(depth))
    }

    fn values_by(&self, metric: Metric) -> &[Value] {
        let place = self.metrics.iter().position(|&other| other == metric);
        &self.values[place.expect("the metrics of the fields are looked up")]
    }
}
