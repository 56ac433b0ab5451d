//! The moves that keep a position's result.

use std::ops::Range;

use endlab_solver::{Metric, Value, Wdl};
use endlab_table::{ArrayRef, Result, arrays};
use rayon::prelude::*;
use shakmaty::{Chess, Move, Position};

use super::situation::Situation;
use crate::boards::{MoveList, MoveName, Namer, Part, Positions};
use crate::probe::{Prober, after, result_in_time};

/// The positions whose moves are looked up together.
const POSITIONS_AT_ONCE: usize = 4096;

/// The moves that do not worsen the results of some positions.
pub struct KeptMoves<'a> {
    prober: &'a Prober,
    positions: &'a Positions,
    /// Results by `Metric::Dtz` heed the clock.
    metric: Metric,
    /// Each position's [`Wdl`], as a number.
    results: Vec<u8>,
}

/// The moves of some positions of one ending, each with its verdict.
struct Judged<'a> {
    list: &'a MoveList<'a>,
    reached: Positions,
    /// For each move, 1 if it keeps the result.
    keeps: Vec<u8>,
}

impl<'a> KeptMoves<'a> {
    pub fn new(
        prober: &'a Prober,
        positions: &'a Positions,
        metric: Metric,
        results: Vec<u8>,
    ) -> Self {
        Self {
            prober,
            positions,
            metric,
            results,
        }
    }

    /// For each position, how many moves keep its win or its draw.
    pub fn counts(&self) -> Result<Vec<u8>> {
        let count_each = |judged: Judged| {
            let count = |(_, moves): (_, Range<usize>)| judged.keeps[moves].iter().sum();
            judged.list.by_start().map(count).collect()
        };
        let has_any = |row: usize| self.results[row] != Wdl::Loss as u8;
        let mut counts = self.read_moves(has_any, count_each)?;

        for (row, position) in &self.positions.with_rights {
            counts[*row] = self.of_one(*row, position)?.len() as u8 * u8::from(has_any(*row));
        }
        Ok(counts)
    }

    /// For each position, its moves in SAN: in alphabetical order, and with spaces between. In a lost
    /// position that is every move.
    pub fn names(&self) -> Result<ArrayRef> {
        let mut lines = self.read_moves(|_| true, |judged| judged.lines())?;

        for (row, position) in &self.positions.with_rights {
            let situation = Situation::from(position.clone());
            let moves = self.of_one(*row, position)?.into_iter();
            let mut names = Vec::from_iter(moves.map(|step| situation.name_of(step)));
            names.sort_unstable();
            lines[*row] = names.join(" ");
        }
        Ok(arrays::of_texts(lines.iter().map(Some)))
    }

    /// What `read` makes of the moves of each row that is wanted. Any other row gets the default.
    fn read_moves<T: Default + Clone + Send>(
        &self,
        is_wanted: impl Fn(usize) -> bool,
        read: impl Fn(Judged) -> Vec<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut tasks = Vec::new();
        for part in &self.positions.parts {
            let boards = (0..part.boards.len()).filter(|&board| is_wanted(part.row(board)));
            let boards = Vec::from_iter(boards);
            tasks.extend(
                boards
                    .chunks(POSITIONS_AT_ONCE)
                    .map(|some| (part, some.to_vec())),
            );
        }

        let read_some = |(part, boards): &(&Part, Vec<usize>)| {
            let starts = part.boards.at(boards);
            let rows = Vec::from_iter(boards.iter().map(|&board| part.row(board)));
            let values = read(self.judged(&MoveList::of(&starts), &rows)?);
            Ok((rows, values))
        };
        let found: Vec<_> = tasks.par_iter().map(read_some).collect::<Result<_>>()?;

        let mut all = vec![T::default(); self.positions.len()];
        for (row, value) in found
            .into_iter()
            .flat_map(|(rows, values)| rows.into_iter().zip(values))
        {
            all[row] = value;
        }
        Ok(all)
    }

    /// The list has the moves of these rows.
    fn judged<'l>(&self, list: &'l MoveList<'l>, rows: &[usize]) -> Result<Judged<'l>> {
        let of_starts = |column: &[u8]| Vec::from_iter(rows.iter().map(|&row| column[row]));
        let reached = list.reached(&of_starts(&self.positions.clocks));
        let values = self.prober.values_in_bulk(&reached, self.metric)?;

        let mut keeps = arrays::repeated_values(&of_starts(&self.results), &list.ends);
        for ((keeps, value), &clock) in keeps.iter_mut().zip(values).zip(&reached.clocks) {
            *keeps = self.is_kept(*keeps, value.unpacked(), clock.into()).into();
        }
        Ok(Judged {
            list,
            reached,
            keeps,
        })
    }

    /// The moves of a position in which a pawn may be taken en passant, which no list of moves has.
    fn of_one(&self, row: usize, position: &Chess) -> Result<Vec<Move>> {
        let mut kept = Vec::new();
        for step in position.legal_moves() {
            let reached = after(position, step);
            let value = self.prober.value(&reached, self.metric)?;
            kept.extend(
                self.is_kept(self.results[row], value, reached.halfmoves())
                    .then_some(step),
            );
        }
        Ok(kept)
    }

    /// Whether a move keeps a result, given the opponent's value and the clock after it.
    #[inline]
    fn is_kept(&self, result: u8, value: Value, clock: u32) -> bool {
        let for_opponent = match self.metric {
            Metric::Dtz => result_in_time(value, clock),
            _ => value.wdl,
        };
        // The opponent's result counts down as the mover's counts up.
        result + for_opponent as u8 <= Wdl::Win as u8
    }
}

impl Judged<'_> {
    /// For each start, the names of its moves that keep the result.
    fn lines(&self) -> Vec<String> {
        let namer = Namer::new(self.list, &self.reached);
        let mut names: Vec<MoveName> = Vec::new();
        let mut text = Vec::new();

        let line = |(start, moves): (usize, Range<usize>)| {
            let kept = moves.clone().filter(|&place| self.keeps[place] == 1);
            names.extend(kept.map(|place| namer.name(start, moves.clone(), place)));
            names.sort_unstable();

            text.clear();
            for name in names.drain(..) {
                name.append_to(&mut text);
                text.push(b' ');
            }
            text.pop();
            String::from_utf8(text.clone()).expect("SAN is ASCII")
        };
        self.list.by_start().map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use endlab_solver::MoveKind;
    use endlab_table::Kind;
    use endlab_table::arrays::ArrayView;

    use super::*;
    use crate::columns::Field;
    use crate::notation::fen::parse_fen;
    use crate::situations::arrays_of;

    fn holding(fen: &str) -> String {
        let prober = Prober::new(Arc::default());
        let situation = Situation::from(parse_fen(fen).unwrap());
        let arrays = arrays_of(&prober, &[&situation], &[Field::HoldingMoves]).unwrap();
        arrays::scalar(&arrays[0], &Kind::Text, 0).to_string()
    }

    #[test]
    fn positions_that_are_counted_in_one_table_keep_their_rows_whichever_side_is_stronger() {
        let fens = [
            "8/8/4k3/8/8/4K3/4P3/8 w",
            "8/4p3/4k3/8/8/4K3/8/8 b",
            "8/8/8/8/8/8/kR6/7K b",
            "8/4p3/4k3/8/8/4K3/8/8 w",
        ];
        let situations = fens.map(|fen| Situation::from(parse_fen(fen).unwrap()));

        let prober = Prober::new(Arc::default());
        let field = Field::Moves(MoveKind::Good);
        let arrays = arrays_of(&prober, &situations.each_ref(), &[field]).unwrap();
        let counts = [0, 1, 2, 3].map(|row| ArrayView::of(&arrays[0]).int(row));
        assert_eq!(counts, [3, 3, 1, 1]);
    }

    #[test]
    fn on_the_last_ply_only_mate_holds_the_win() {
        assert_eq!(holding("k7/8/1K6/8/8/8/8/7R w - - 99 90"), "Rh8#");
    }

    #[test]
    fn a_defender_whom_the_clock_can_save_must_keep_out_of_a_mate_in_one() {
        assert_eq!(holding("1k6/8/1K6/8/8/8/8/7R b - - 98 90"), "Kc8");
        assert_eq!(holding("1k6/8/1K6/8/8/8/8/7R b - - 0 90"), "Ka8 Kc8");
    }
}
