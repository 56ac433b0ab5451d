//! One model as a [`Table`].

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use endlab_table::arrays::Keys;
use endlab_table::small::{self, SmallTable};
use endlab_table::{
    ArrayRef, Column, Diagram, Key, MoveRequest, MoveRows, Play, RecordBatch, Request, Result,
    Scan, Side, Starter, Table, arrays,
};

use crate::columns::columns;
use crate::loopy::LoopySolution;
use crate::model::Model;
use crate::position::Position;
use crate::solution::{Row, Solution};
use crate::valuer::Valuer;
use crate::{notation, play, settings};

/// Every starting position of one model.
///
/// ```
/// use endlab_shared_king::SharedKing;
/// use endlab_table::{Kind, MoveRequest, Table, arrays};
///
/// let table = SharedKing::new("files=2,gap=3,spare=1")?;
/// let row = table.parse_position("gaps=1,3 wk=1 bk=2")?;
/// let starts = arrays::key_batch(&table, &[row]);
/// let request = MoveRequest { with_names: true, ..MoveRequest::default() };
/// let names = table.play()?.moves(&starts, &request)?.names.expect("they were asked for");
/// let name = |place| arrays::scalar(&names, &Kind::Text, place).to_string();
///
/// assert_eq!(name(0), "White advances in file 1");
/// assert_eq!(name(1), "White's king goes to file 2");
/// # Ok::<(), endlab_table::Error>(())
/// ```
pub struct SharedKing {
    model: Model,
    columns: Vec<Column>,
    solution: OnceLock<Solution>,
    /// The valuer for the moves from single rows, which need no solution of the whole table.
    valuer: Mutex<Valuer>,
}

impl SharedKing {
    /// `settings` is what follows the colon in the name, in lower case. Nothing is solved yet.
    pub fn new(settings: &str) -> Result<Self> {
        let model = settings::parse(settings)?;

        Ok(Self {
            model,
            columns: columns(model),
            solution: OnceLock::new(),
            valuer: Mutex::new(Valuer::new(model)),
        })
    }

    fn solution(&self) -> &Solution {
        self.solution.get_or_init(|| Solution::of(self.model))
    }

    fn valuer(&self) -> MutexGuard<'_, Valuer> {
        self.valuer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For each row, how many moves keep its outcome.
    fn good_moves(&self, rows: &[Row]) -> Vec<Option<i32>> {
        let positions: Vec<_> = rows.iter().map(|row| row.position).collect();
        let loopy = LoopySolution::of(self.model, &positions);
        let mut valuer = self.valuer();

        let count = |row: &Row| {
            let plies = play::plies(self.model, row.position);
            let outcomes = plies.map(|ply| valuer.outcome(ply.after, loopy.as_ref()));
            Some(outcomes.filter(|&it| it == row.answers.outcome).count() as i32)
        };
        rows.iter().map(count).collect()
    }
}

impl SmallTable for SharedKing {
    type Row = Row;
    const BATCH: usize = 1 << 16;

    fn placements(&self) -> usize {
        self.model.rows()
    }

    fn solve(&self) {
        self.solution();
    }

    fn rows(&self, placements: Range<usize>, canonical: bool) -> Vec<Row> {
        let row = |number| self.solution().row(number, canonical);
        placements.filter_map(row).collect()
    }

    fn array(&self, column: &Column, rows: &[Row], _canonical: bool) -> ArrayRef {
        let model = self.model;
        let ints =
            |int: &dyn Fn(&Row) -> Option<i32>| arrays::of_ints(&column.kind, rows.iter().map(int));
        let values = rows.iter().map(|row| row.answers.value.as_ref());

        match column.name.as_str() {
            "wk_file" => ints(&|row| Some(row.position.king(Side::White))),
            "bk_file" => ints(&|row| Some(row.position.king(Side::Black))),
            "outcome" => ints(&|row| Some(row.answers.outcome as i32)),
            "sum_outcome" => ints(&|row| Some(row.answers.sum.outcome as i32)),
            "value" => arrays::of_texts(values.map(|value| Some(&value?.text))),
            "sum_value" => arrays::of_texts(rows.iter().map(|row| Some(&row.answers.sum.text))),
            "exact" => ints(&|row| Some(row.answers.is_exact()?.into())),
            "temperature" => arrays::of_reals(values.map(|value| Some(value?.heat.temperature))),
            "mean" => arrays::of_reals(values.map(|value| Some(value?.heat.mean))),
            "legal_moves" => ints(&|row| Some(play::plies(model, row.position).count() as i32)),
            "good_moves" => arrays::of_ints(&column.kind, self.good_moves(rows).into_iter()),
            "files" => ints(&|_| Some(model.files as i32)),
            "widest_gap" => ints(&|_| Some(model.widest_gap.into())),
            "spare" => ints(&|_| model.spare.map(i32::from)),
            "counter" => ints(&|_| model.counter.map(i32::from)),
            "weight" => ints(&|row| Some(row.weight)),
            gap => {
                let file = gap.trim_start_matches("gap").parse();
                let file = file.expect("the other columns are the gaps");
                ints(&|row| Some(row.position.gap(file).into()))
            }
        }
    }
}

impl Table for SharedKing {
    fn name(&self) -> String {
        self.model.to_string()
    }

    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn scan(self: Arc<Self>, request: &Request) -> Result<Box<dyn Scan>> {
        small::scan(self, request)
    }

    fn parse_position(&self, text: &str) -> Result<Key> {
        Ok(notation::parse_key(self.model, text)?)
    }

    fn diagram(&self, key: &Key) -> Diagram {
        notation::diagram(self.model, Position::of_key(self.model, key))
    }

    fn play(&self) -> Result<&dyn Play> {
        Ok(self)
    }

    fn starter(&self) -> Starter {
        Starter {
            king_distance: "abs(wk_file - bk_file)",
            breakdown: "gap1",
        }
    }
}

impl Play for SharedKing {
    fn moves(&self, starts: &RecordBatch, request: &MoveRequest) -> Result<MoveRows> {
        let position_of = |key| Position::of_key(self.model, &key);
        let starts: Vec<_> = Keys::of(self, starts).iter().map(position_of).collect();

        let mut ends = Vec::new();
        let mut details = Vec::new();
        let mut names = Vec::new();
        let mut reached = Vec::new();
        for &before in &starts {
            for ply in play::plies(self.model, before) {
                details.push(ply.describe());
                names.push(request.with_names.then(|| ply.name()));
                reached.push(ply.after);
            }
            ends.push(reached.len() as u32);
        }

        let mut rows = Vec::new();
        if !request.after.is_empty() {
            let loopy = LoopySolution::of(self.model, &starts);
            let mut valuer = self.valuer();
            rows.extend(reached.into_iter().map(|position| Row {
                position,
                answers: Arc::new(valuer.answers(position, loopy.as_ref())),
                weight: 1,
            }));
        }

        let mut after = Vec::new();
        for name in request.after {
            let mut column = self.require_column(name)?.clone();
            // After a move, a gap may be 0.
            column.kind = column.after_move().kind;
            after.push(self.array(&column, &rows, false));
        }
        let names = request
            .with_names
            .then(|| arrays::of_texts(names.into_iter()));
        Ok(MoveRows {
            ends,
            details,
            names,
            after,
        })
    }

    fn best_line(&self, key: &Key) -> Result<Vec<String>> {
        let start = Position::of_key(self.model, key);
        Ok(play::best_line(self.model, &mut self.valuer(), start))
    }
}
