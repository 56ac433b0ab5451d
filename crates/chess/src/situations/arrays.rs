//! The columns of some situations.

use endlab_solver::{Metric, MoveKind, Value, Wdl};
use endlab_table::{ArrayRef, Kind, Result, arrays};
use rayon::prelude::*;
use shakmaty::{Chess, Move, Position};

use super::answers::Answers;
use super::situation::Situation;
use crate::columns::{Field, ManName};
use crate::notation::name::MAX_MEN;
use crate::probe::{Prober, after, is_in_time, outcome_for};

/// The positions whose moves are looked up together.
const POSITIONS_AT_ONCE: usize = 2048;

/// Where the fifty moves of `outcome50` start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    /// Here, as in a table.
    Fresh,
    /// Where the position's own clock says.
    Own,
}

/// Some positions, and the values that have been looked up for them.
struct Columns<'a> {
    prober: &'a Prober,
    situations: &'a [&'a Situation],
    positions: Vec<&'a Chess>,
    /// Whether `outcome50` must heed a clock.
    has_clocks: bool,
    answers: Answers,
}

/// An array for each field. Only what the fields need is solved.
pub fn arrays_of(
    prober: &Prober,
    situations: &[&Situation],
    fields: &[Field<ManName>],
    clock: Clock,
) -> Result<Vec<ArrayRef>> {
    let positions: Vec<_> = situations.iter().map(|each| &each.position).collect();
    let has_clocks = clock == Clock::Own
        && fields.contains(&Field::Outcome50)
        && positions.iter().any(|position| position.halfmoves() > 0);

    let mut needed = fields.to_vec();
    needed.extend(has_clocks.then_some(Field::Depth(Metric::Dtz)));
    let turns = positions.iter().map(|position| position.turn()).collect();

    let columns = Columns {
        answers: Answers::new(&needed, turns, |metric| prober.values(&positions, metric))?,
        prober,
        situations,
        positions,
        has_clocks,
    };
    fields.iter().map(|&field| columns.array(field)).collect()
}

impl Columns<'_> {
    fn array(&self, field: Field<ManName>) -> Result<ArrayRef> {
        let kind = field.column(MAX_MEN).kind;
        let of_board = |value: &(dyn Fn(&Situation) -> Option<i32> + Sync)| {
            let situations = self.situations.par_iter().with_min_len(POSITIONS_AT_ONCE);
            let values: Vec<_> = situations.map(|situation| value(situation)).collect();
            arrays::of_ints(&kind, values.into_iter())
        };

        Ok(match field {
            Field::Of(man, aspect) => of_board(&|it| it.aspect_of(man, aspect)),
            Field::Turn => of_board(&|it| Some(it.position.turn().is_white().into())),
            Field::InCheck => of_board(&|it| Some(it.position.is_check().into())),
            Field::CanCapture => of_board(&|it| Some(it.can_capture().into())),
            Field::CanPromote => of_board(&|it| Some(it.can_promote().into())),
            Field::Quiet => of_board(&|it| Some(it.is_quiet().into())),
            Field::Weight => of_board(&|_| Some(1)),
            Field::Fen => arrays::of_texts(self.situations.iter().map(|it| Some(it.fen()))),
            Field::Outcome => self.answers.outcomes(&kind),
            Field::Outcome50 => self.outcomes50(&kind),
            Field::OutcomeAfterPass => self.outcomes_after_pass(&kind)?,
            Field::Depth(metric) => self.answers.depths(&kind, metric),
            Field::Moves(MoveKind::Legal) => {
                of_board(&|it| Some(it.position.legal_moves().len() as i32))
            }
            Field::Moves(MoveKind::Good) => {
                let count = |_: &Situation, moves: &[Move]| Some(moves.len() as i32);
                let counts = map_good_moves(self.prober, self.situations, count)?;
                arrays::of_ints(&kind, counts.into_iter())
            }
        })
    }

    fn outcomes50(&self, kind: &Kind) -> ArrayRef {
        if !self.has_clocks {
            return self.answers.fresh_outcomes50(kind);
        }
        let comes_in_time = |place: usize, value| is_in_time(self.positions[place], value);
        self.answers.outcomes_if(kind, Metric::Dtz, comes_in_time)
    }

    fn outcomes_after_pass(&self, kind: &Kind) -> Result<ArrayRef> {
        let values = self.prober.values_after_pass(&self.positions)?;

        let code = |(position, value): (&&Chess, Option<Value>)| {
            Some(outcome_for(!position.turn(), value?.wdl) as i32)
        };
        Ok(arrays::of_ints(
            kind,
            self.positions.iter().zip(values).map(code),
        ))
    }
}

/// For each situation, its good moves in SAN, in alphabetical order and with spaces between.
pub fn holding_moves(prober: &Prober, situations: &[&Situation]) -> Result<Vec<String>> {
    map_good_moves(prober, situations, |situation, moves| {
        let mut names: Vec<_> = moves.iter().map(|&step| situation.name_of(step)).collect();
        names.sort_unstable();
        names.join(" ")
    })
}

/// What `read` makes of each situation and the moves that keep its win or its draw.
fn map_good_moves<T: Send>(
    prober: &Prober,
    situations: &[&Situation],
    read: impl Fn(&Situation, &[Move]) -> T + Sync,
) -> Result<Vec<T>> {
    // To solve a position is to solve all that it leads to, and one plan for all is quickest.
    let positions: Vec<_> = situations.iter().map(|each| &each.position).collect();
    let values = prober.values(&positions, Metric::Outcome)?;

    let read_some = |(situations, values): (&[&Situation], &[Value])| {
        let good = good_moves(prober, situations, values)?;
        let each = situations.iter().zip(&good);
        Ok(each
            .map(|(situation, moves)| read(situation, moves))
            .collect())
    };
    let parts: Vec<Vec<T>> = situations
        .par_chunks(POSITIONS_AT_ONCE)
        .zip(values.par_chunks(POSITIONS_AT_ONCE))
        .map(read_some)
        .collect::<Result<_>>()?;
    Ok(parts.into_iter().flatten().collect())
}

fn good_moves(
    prober: &Prober,
    situations: &[&Situation],
    values: &[Value],
) -> Result<Vec<Vec<Move>>> {
    let mut moves = Vec::new();
    let mut reached = Vec::new();
    for (Situation { position, .. }, value) in situations.iter().copied().zip(values) {
        let candidates = match value.wdl {
            Wdl::Loss => Vec::new(),
            _ => position.legal_moves().to_vec(),
        };
        reached.extend(candidates.iter().map(|&step| after(position, step)));
        moves.push(candidates);
    }

    let reached: Vec<_> = reached.iter().collect();
    let mut for_opponent = prober.values(&reached, Metric::Outcome)?.into_iter();
    for (moves, value) in moves.iter_mut().zip(values) {
        let kept = if value.wdl == Wdl::Win {
            Wdl::Loss
        } else {
            Wdl::Draw
        };
        moves.retain(|_| for_opponent.next().is_some_and(|after| after.wdl == kept));
    }
    Ok(moves)
}
