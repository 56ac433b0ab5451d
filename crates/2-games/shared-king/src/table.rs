//! One model as a [`Table`].

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use endlab_table::small::{self, SmallTable};
use endlab_table::{
    ArrayRef, Column, Diagram, Key, MoveRequest, MoveRows, Play, Request, Result, Scan, Starter,
    Table, arrays,
};

use crate::after::Judge;
use crate::columns::Field;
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
/// let request = MoveRequest { with_names: true, after: &[] };
/// let names = table.play()?.moves(&[row], &request)?.names.expect("they were asked for");
/// let name = |place| arrays::scalar(&names, &Kind::Text, place).to_string();
///
/// assert_eq!(name(0), "White advances in file 1");
/// assert_eq!(name(1), "White's king goes to file 2");
/// # Ok::<(), endlab_table::Error>(())
/// ```
pub struct SharedKing {
    model: Model,
    columns: Vec<Column>,
    /// What each of `columns` holds.
    fields: Vec<Field>,
    solution: OnceLock<Solution>,
    /// The valuer for the moves from single rows, which need no solution of the whole table.
    valuer: Mutex<Valuer>,
}

impl SharedKing {
    /// `settings` is what follows the colon in the name, in lower case. Nothing is solved yet.
    pub fn new(settings: &str) -> Result<Self> {
        let model = settings::parse(settings)?;
        let fields = Field::all(model);

        Ok(Self {
            model,
            columns: fields.iter().map(|field| field.column(model)).collect(),
            fields,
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

    fn field_of(&self, column: &Column) -> Field {
        let index = self.columns.iter().position(|own| own.name == column.name);
        self.fields[index.expect("a scan asks only for the table's own columns")]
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
        let solution = self.solution();

        placements
            .filter(|&row| !canonical || solution.is_canonical(row))
            .map(|row| solution.row(row))
            .collect()
    }

    fn array(&self, column: &Column, rows: &[Row], canonical: bool) -> ArrayRef {
        let solution = self.solution();
        let value = |row: &Row| Some(solution.facts(row.answers.value?));
        let sum = |row: &Row| solution.facts(row.answers.sum);

        let ints =
            |int: &dyn Fn(&Row) -> Option<i32>| arrays::of_ints(&column.kind, rows.iter().map(int));
        let reals = |real: &dyn Fn(&Row) -> Option<f64>| arrays::of_reals(rows.iter().map(real));

        match self.field_of(column) {
            field @ (Field::LegalMoves | Field::GoodMoves) => {
                let starts: Vec<_> = rows.iter().map(|row| row.start).collect();
                let mut valuer = self.valuer();
                Judge::new(self.model, &mut valuer, &starts).array(field, &column.kind, &starts)
            }
            Field::Gap(file) => ints(&|row| Some(row.start.gap(file).into())),
            Field::King(side) => ints(&|row| Some(row.start.king(side).number())),
            Field::Outcome => ints(&|row| Some(row.answers.outcome as i32)),
            Field::SumOutcome => ints(&|row| Some(sum(row).outcome as i32)),
            Field::Value => arrays::of_texts(rows.iter().map(|row| Some(&value(row)?.text))),
            Field::SumValue => arrays::of_texts(rows.iter().map(|row| Some(&sum(row).text))),
            Field::Exact => ints(&|row| Some((row.answers.value? == row.answers.sum).into())),
            Field::Temperature => reals(&|row| Some(value(row)?.heat.temperature)),
            Field::Mean => reals(&|row| Some(value(row)?.heat.mean)),
            Field::Parameter(parameter) => ints(&|_| parameter.value(self.model).map(i32::from)),
            Field::Weight => ints(&|row| Some(if canonical { row.class_size } else { 1 })),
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
    fn moves(&self, starts: &[Key], request: &MoveRequest) -> Result<MoveRows> {
        let position_of = |key| Position::of_key(self.model, key);
        let starts: Vec<_> = starts.iter().map(position_of).collect();

        let mut moves = Vec::new();
        let mut names = Vec::new();
        let mut reached = Vec::new();
        for (start, &before) in starts.iter().enumerate() {
            for ply in play::plies(self.model, before) {
                moves.push(ply.describe(start));
                names.push(request.with_names.then(|| ply.name()));
                reached.push(ply.after);
            }
        }

        let mut valuer = self.valuer();
        let mut judge = Judge::new(self.model, &mut valuer, &starts);
        let mut after = Vec::new();
        for name in request.after {
            let column = self.require_column(name)?;
            after.push(judge.array(self.field_of(column), &column.after_move().kind, &reached));
        }
        let names = request
            .with_names
            .then(|| arrays::of_texts(names.into_iter()));
        Ok(MoveRows {
            moves,
            names,
            after,
        })
    }

    fn best_line(&self, key: &Key) -> Result<Vec<String>> {
        let start = Position::of_key(self.model, key);
        Ok(play::best_line(self.model, &mut self.valuer(), start))
    }
}
