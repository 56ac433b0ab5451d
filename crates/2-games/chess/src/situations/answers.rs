//! The columns of some positions that are read from the tables.

use std::sync::Arc;

use arrow_array::Int16Array;
use arrow_buffer::NullBuffer;
use endlab_solver::{Metric, MoveKind, PackedValue, Wdl};
use endlab_table::arrays::{NULL_BYTE, bits_where, of_bytes};
use endlab_table::{ArrayRef, Result};

use super::good_moves::KeptMoves;
use crate::boards::Positions;
use crate::columns::Field;
use crate::notation::name::MAX_MEN;
use crate::probe::{Prober, result_in_time};

/// Each position's value, by each metric that some fields need.
pub struct Answers<'a> {
    prober: &'a Prober,
    positions: &'a Positions,
    /// The first metric gives the outcomes.
    metrics: Vec<Metric>,
    values: Vec<Vec<PackedValue>>,
}

impl<'a> Answers<'a> {
    /// Solves for, and looks up, what those of the fields need that are read from the tables.
    pub fn new(prober: &'a Prober, positions: &'a Positions, fields: &[Field]) -> Result<Self> {
        let own_field = |&field: &Field| match field {
            Field::HoldingMoves => Some(Field::Depth(Metric::Dtz)),
            Field::OutcomeAfterPass => None,
            _ => Self::has(field).then_some(field),
        };
        let fields = Vec::from_iter(fields.iter().filter_map(own_field));

        let metrics = if fields.is_empty() {
            Vec::new()
        } else if positions.clocks.iter().any(|&clock| clock > 0) {
            Field::metrics_under_a_clock(&fields)
        } else {
            Field::metrics_for(&fields)
        };

        let values = metrics
            .iter()
            .map(|&it| prober.values_in_bulk(positions, it));
        Ok(Self {
            values: values.collect::<Result<_>>()?,
            prober,
            positions,
            metrics,
        })
    }

    /// Whether a field is read from the tables.
    pub fn has(field: Field) -> bool {
        field.is_looked_up()
            || matches!(
                field,
                Field::OutcomeAfterPass | Field::Moves(MoveKind::Good) | Field::HoldingMoves
            )
    }

    /// One of the fields that are read from the tables.
    pub fn array(&self, field: Field) -> Result<ArrayRef> {
        let results = || Vec::from_iter(self.values[0].iter().map(|value| value.result()));

        let bytes = match field {
            Field::Outcome50 => self.outcomes(self.results_in_time()),
            Field::OutcomeAfterPass => self.outcomes_after_pass()?,
            Field::Depth(Metric::Dtz) => self.plies_to_zero(),
            Field::Depth(metric) => return Ok(self.depths(metric)),
            Field::Moves(MoveKind::Good) => {
                let positions = self.positions.as_stored();
                KeptMoves::new(self.prober, &positions, Metric::Outcome, results()).counts()?
            }
            Field::HoldingMoves => {
                let results = self.results_in_time();
                return KeptMoves::new(self.prober, self.positions, Metric::Dtz, results).names();
            }
            _ => self.outcomes(results()),
        };
        Ok(of_bytes(&field.column(MAX_MEN).kind, bytes))
    }

    /// The codes of the outcomes, given the results for the side to move.
    fn outcomes(&self, mut results: Vec<u8>) -> Vec<u8> {
        for (result, white_to_move) in results.iter_mut().zip(self.positions.white_to_move()) {
            *result = outcome_code(*result, white_to_move == 1);
        }
        results
    }

    fn outcomes_after_pass(&self) -> Result<Vec<u8>> {
        let parts = &self.positions.parts;
        let passed = Vec::from_iter(parts.iter().map(|part| part.boards.passed()));
        let values = self
            .prober
            .tables
            .values(&Vec::from_iter(&passed), Metric::Outcome)?;

        let checks = self.positions.plain_column(|part| part.boards.in_check());
        let code = |((value, white_to_move), check): ((PackedValue, u8), u8)| match check {
            0 => outcome_code(value.result(), white_to_move == 0),
            _ => NULL_BYTE,
        };
        let values = self.positions.gather(values).into_iter();
        Ok(values
            .zip(self.positions.white_to_move())
            .zip(checks)
            .map(code)
            .collect())
    }

    fn values_by(&self, metric: Metric) -> &[PackedValue] {
        let place = self.metrics.iter().position(|&other| other == metric);
        &self.values[place.expect("the metrics of the fields are looked up")]
    }

    /// The depths by a metric whose mark is the depth itself.
    fn depths(&self, metric: Metric) -> ArrayRef {
        let values = self.values_by(metric);
        let depths = values.iter().map(|value| value.mark().cast_signed());
        let is_decided = bits_where(values, |value| value.result() != Wdl::Draw as u8);
        Arc::new(Int16Array::new(
            depths.collect(),
            Some(NullBuffer::new(is_decided)),
        ))
    }

    fn plies_to_zero(&self) -> Vec<u8> {
        let depth = |(value, in_time): (&PackedValue, u8)| {
            let plies = Metric::Dtz.depth(value.mark().into());
            plies
                .filter(|_| in_time != Wdl::Draw as u8)
                .map_or(NULL_BYTE, |plies| plies as u8)
        };
        let values = self.values_by(Metric::Dtz).iter();
        values.zip(self.results_in_time()).map(depth).collect()
    }

    /// The first metric knows of the fifty-move rule, if any field needs that.
    fn results_in_time(&self) -> Vec<u8> {
        let result = |(value, &clock): (&PackedValue, &u8)| {
            result_in_time(value.unpacked(), clock.into()) as u8
        };
        self.values[0]
            .iter()
            .zip(&self.positions.clocks)
            .map(result)
            .collect()
    }
}

/// The codes of results rise from a loss to a win, and those of outcomes from White's win to Black's.
#[inline]
fn outcome_code(result: u8, white_to_move: bool) -> u8 {
    if white_to_move {
        (Wdl::Win as u8).wrapping_sub(result)
    } else {
        result
    }
}
