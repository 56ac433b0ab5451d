//! The columns of some situations.

use endlab_solver::MoveKind;
use endlab_table::{ArrayRef, Result, arrays};
use rayon::prelude::*;
use shakmaty::Position;

use super::answers::Answers;
use super::situation::Situation;
use crate::boards::Positions;
use crate::columns::{Field, TempoCounter};
use crate::notation::name::MAX_MEN;
use crate::probe::{Choice, Prober, blunder_share, difficulty};

const POSITIONS_PER_TASK: usize = 2048;

/// An array for each field, with each position under its own clock. Only what the fields need is
/// solved.
pub fn arrays_of(
    prober: &Prober,
    situations: &[&Situation],
    fields: &[Field],
) -> Result<Vec<ArrayRef>> {
    let positions: Vec<_> = situations.iter().map(|each| &each.position).collect();
    // Positions that no table has may still be asked for what their boards tell.
    let reads_tables = fields.iter().any(|&field| Answers::has(field));
    let in_bulk = Positions::of(if reads_tables { &positions } else { &[] });
    let answers = Answers::new(prober, &in_bulk, fields)?;

    let array = |&field: &Field| {
        let kind = field.column(MAX_MEN).kind;
        let of_board = |value: &(dyn Fn(&Situation) -> Option<i32> + Sync)| {
            let situations = situations.par_iter().with_min_len(POSITIONS_PER_TASK);
            let values: Vec<_> = situations.map(|situation| value(situation)).collect();
            arrays::of_ints(&kind, values.into_iter())
        };
        let tempo_counts = || {
            let mut counter = TempoCounter::default();
            situations.iter().map(move |it| counter.count(&it.position))
        };
        let of_choices = |read: fn(&[Choice]) -> f64| -> Result<ArrayRef> {
            let chances = prober.map_choices(&positions, read)?;
            Ok(arrays::of_reals(chances.into_iter().map(Some)))
        };

        Ok(match field {
            Field::Of(man, aspect) => of_board(&|it| it.aspect_of(man, aspect)),
            Field::Turn => of_board(&|it| Some(it.position.turn().is_white().into())),
            Field::InCheck => of_board(&|it| Some(it.position.is_check().into())),
            Field::CanCapture => of_board(&|it| Some(it.can_capture().into())),
            Field::CanPromote => of_board(&|it| Some(it.can_promote().into())),
            Field::Quiet => of_board(&|it| Some(it.is_quiet().into())),
            Field::Confined(side, measure) => {
                of_board(&|it| Some(measure.on(it.position.board(), side) as i32))
            }
            Field::Points(side) => of_board(&|it| Some(it.points_of(side))),
            Field::Passed(pawn) => of_board(&|it| it.is_passed(pawn).map(i32::from)),
            Field::Pawns(side, which) => {
                of_board(&|it| Some(which.on(it.position.board(), side).count() as i32))
            }
            Field::TempoValue => arrays::of_texts(tempo_counts().map(|it| Some(it?.value))),
            Field::WhiteMovesLast => {
                let truths = tempo_counts().map(|it| Some(i32::from(it?.white_moves_last)));
                arrays::of_ints(&kind, truths)
            }
            Field::Weight => of_board(&|_| Some(1)),
            Field::Fen => arrays::of_texts(situations.iter().map(|it| Some(it.fen()))),
            Field::Moves(MoveKind::Legal) => {
                of_board(&|it| Some(it.position.legal_moves().len() as i32))
            }
            Field::Difficulty => of_choices(difficulty)?,
            Field::BlunderShare => of_choices(blunder_share)?,
            Field::Outcome
            | Field::OutcomeAtLeast
            | Field::OutcomeAtMost
            | Field::Outcome50
            | Field::OutcomeAfterPass
            | Field::Depth(_)
            | Field::Moves(MoveKind::Good)
            | Field::HoldingMoves => answers.array(field)?,
        })
    };
    fields.iter().map(array).collect()
}
