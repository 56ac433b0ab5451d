//! One board as a [`Table`].

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use endlab_table::arrays::Keys;
use endlab_table::small::{self, SmallTable};
use endlab_table::{
    Analysis, ArrayRef, AssessedMove, Column, Diagram, Key, Man, Move, MoveRequest, MoveRows,
    Notation, Play, RandomAccess, RecordBatch, Request, Result, Scan, Side, Starter, Table, arrays,
};

use crate::board::Board;
use crate::columns::{CLASS_SIZE, columns};
use crate::notation;
use crate::position::Position;
use crate::solution::Solution;

/// Every position of one board.
///
/// ```
/// use endlab_king_race::KingRace;
/// use endlab_table::Table;
///
/// let table = KingRace::new("9x10")?;
///
/// assert_eq!(table.name(), "king-race:9x10");
/// assert_eq!(table.parse_position("e1 d10 w")?, [5, 1, 4, 10, 1]);
/// # Ok::<(), endlab_table::Error>(())
/// ```
pub struct KingRace {
    board: Board,
    columns: Vec<Column>,
    solution: OnceLock<Solution>,
}

impl KingRace {
    /// `size` is files by ranks, such as `9x10`. Nothing is solved yet.
    pub fn new(size: &str) -> Result<Self> {
        let board = notation::parse_size(size)?;

        Ok(Self {
            board,
            columns: columns(board),
            solution: OnceLock::new(),
        })
    }

    /// The board that a position names, if it names one.
    pub fn named_in(position: &str) -> Option<Result<Self>> {
        notation::split_off_size(position).0.map(Self::new)
    }

    /// A row's result, its moves, best first, and best play.
    pub fn analyse(&self, key: &Key) -> Analysis {
        let position = Position::of(key);
        let solution = self.solution();

        let moves = solution
            .best_first(position)
            .into_iter()
            .map(|after| AssessedMove {
                san: notation::write_move(self.board, after),
                uci: None,
                after: solution.assess(after),
                trap: None,
            });

        Analysis {
            assessment: solution.assess(position),
            moves: moves.collect(),
            line: self.written_line(position),
            has_clock: false,
            has_depths: true,
        }
    }

    fn solution(&self) -> &Solution {
        self.solution.get_or_init(|| Solution::of(self.board))
    }

    /// The moves of best play; none in a draw.
    fn written_line(&self, mut position: Position) -> Vec<String> {
        let mut line = Vec::new();
        while let Some(1..) = self.solution().plies(position) {
            position = self.solution().best_first(position)[0];
            line.push(notation::write_move(self.board, position));
        }
        line
    }

    /// Some columns of positions in which the race may be over.
    fn arrays(&self, positions: &[Position], names: &[String]) -> Result<Vec<ArrayRef>> {
        let array = |name: &String| Ok(self.array(self.require_column(name)?, positions, false));
        names.iter().map(array).collect()
    }

    fn legal_moves(&self, position: Position) -> impl Iterator<Item = Position> {
        let is_on = !self.board.is_over(position);
        self.board.moves(position).filter(move |_| is_on)
    }

    fn good_moves(&self, position: Position) -> usize {
        let outcome = self.solution().outcome(position);
        let is_lost = outcome == position.turn.other().win();

        let is_good = |&after: &Position| !is_lost && self.solution().outcome(after) == outcome;
        self.legal_moves(position).filter(is_good).count()
    }
}

impl SmallTable for KingRace {
    type Row = Position;
    const BATCH: usize = 1 << 17;

    fn placements(&self) -> usize {
        self.board.placements()
    }

    fn solve(&self) {
        self.solution();
    }

    fn rows(&self, placements: Range<usize>, canonical: bool) -> Vec<Position> {
        let board = self.board;

        placements
            .map(|index| board.position(index))
            .filter(|&position| board.is_row(position))
            .filter(|&row| !canonical || board.is_canonical(row))
            .collect()
    }

    fn array(&self, column: &Column, rows: &[Position], canonical: bool) -> ArrayRef {
        let ints = |int: &dyn Fn(Position) -> Option<i32>| {
            arrays::of_ints(&column.kind, rows.iter().copied().map(int))
        };
        let outcome = |position| self.solution().outcome(position) as i32;
        let is_on = |position| !self.board.is_over(position);

        match column.name.as_str() {
            "wk_file" => ints(&|row| Some(row.white.file)),
            "wk_rank" => ints(&|row| Some(row.white.rank)),
            "bk_file" => ints(&|row| Some(row.black.file)),
            "bk_rank" => ints(&|row| Some(row.black.rank)),
            "white_to_move" => ints(&|row| Some(row.turn.is_white().into())),
            "outcome" => ints(&|row| Some(outcome(row))),
            "dtm" => ints(&|row| self.solution().plies(row).map(i32::from)),
            "outcome_after_pass" => ints(&|row| is_on(row).then(|| outcome(row.passed()))),
            "legal_moves" => ints(&|row| Some(self.legal_moves(row).count() as i32)),
            "good_moves" => ints(&|row| Some(self.good_moves(row) as i32)),
            "files" => ints(&|_| Some(self.board.files)),
            "ranks" => ints(&|_| Some(self.board.ranks)),
            "weight" => ints(&|_| Some(if canonical { CLASS_SIZE } else { 1 })),
            other => unreachable!("the table has no column {other}"),
        }
    }
}

impl Table for KingRace {
    fn name(&self) -> String {
        notation::table_name(self.board)
    }

    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn scan(self: Arc<Self>, request: &Request) -> Result<Box<dyn Scan>> {
        small::scan(self, request)
    }

    fn parse_position(&self, text: &str) -> Result<Key> {
        Ok(notation::parse_position(self.board, text)?.key())
    }

    fn diagram(&self, key: &Key) -> Diagram {
        let position = Position::of(key);
        let king = |side: Side| Man {
            letter: side.king_letter(),
            file: position.king(side).file,
            rank: position.king(side).rank,
        };

        Diagram {
            files: self.board.files,
            ranks: self.board.ranks,
            men: Side::ALL.map(king).into(),
            white_to_move: Some(position.turn.is_white()),
            text: notation::write_position(self.board, position),
            notation: Notation::Own,
            link: None,
        }
    }

    fn play(&self) -> Result<&dyn Play> {
        Ok(self)
    }

    fn random_access(&self) -> Option<&dyn RandomAccess> {
        Some(self)
    }

    fn starter(&self) -> Starter {
        Starter {
            king_distance: "greatest(abs(wk_file - bk_file), abs(wk_rank - bk_rank))",
            breakdown: "white_to_move",
        }
    }
}

impl Play for KingRace {
    fn moves(&self, starts: &RecordBatch, request: &MoveRequest) -> Result<MoveRows> {
        let mut ends = Vec::new();
        let mut details = Vec::new();
        let mut reached = Vec::new();
        for key in Keys::of(self, starts).iter() {
            let before = Position::of(&key);
            for after in self.board.moves(before) {
                let [from, to] = [before, after].map(|it| it.king(before.turn));
                details.push(Move {
                    man: before.turn.king_letter(),
                    files: to.file - from.file,
                    ranks: to.rank - from.rank,
                });
                reached.push(after);
            }
            ends.push(reached.len() as u32);
        }

        let after = self.arrays(&reached, request.after)?;
        let names = reached
            .iter()
            .map(|&it| Some(notation::write_move(self.board, it)));
        let names = request.with_names.then(|| arrays::of_texts(names));
        Ok(MoveRows {
            ends,
            details,
            names,
            after,
        })
    }

    fn best_line(&self, key: &Key) -> Result<Vec<String>> {
        Ok(self.written_line(Position::of(key)))
    }

    fn follow(&self, key: &Key, line: &[String]) -> Result<Vec<Diagram>> {
        let mut position = Position::of(key);
        let mut diagrams = Vec::new();

        for name in line {
            let mut moves = self.board.moves(position);
            let Some(next) = moves.find(|&it| notation::write_move(self.board, it) == *name) else {
                break;
            };
            position = next;
            diagrams.push(self.diagram(&position.key()));
        }
        Ok(diagrams)
    }
}

impl RandomAccess for KingRace {
    fn row_of(&self, key: Key) -> Option<Key> {
        self.board.is_row(Position::of(&key)).then_some(key)
    }

    fn rows_at(
        &self,
        keys: &RecordBatch,
        _clock: u32,
        columns: &[String],
    ) -> Result<Vec<ArrayRef>> {
        let rows = Vec::from_iter(Keys::of(self, keys).iter().map(|key| Position::of(&key)));
        self.arrays(&rows, columns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn best_play_begins_with_the_best_move_and_lasts_as_long_as_the_depth() {
        let race = KingRace::named_in("8x8 d1 e8 w").unwrap().unwrap();
        let analysis = race.analyse(&race.parse_position("d1 e8 w").unwrap());

        assert_eq!(analysis.assessment.dtm, Some(21));
        assert_eq!(analysis.line.len(), 21);
        assert_eq!(analysis.line[0], analysis.moves[0].san);
    }
}
