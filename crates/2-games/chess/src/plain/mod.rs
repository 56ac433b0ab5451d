//! King and pawn against king, solved one position at a time, with switches for the rules.
//!
//! It shares no code with the fast solver, and so checks it. Its columns are some of those of KPvK.

mod placement;
mod rules;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use endlab_solver::{Material, Metric};
use endlab_table::retrograde::Depths;
use endlab_table::small::{self, SmallTable};
use endlab_table::{
    ArrayRef, Column, Diagram, Function, Key, Outcome, Play, Request, Result, Scan, Starter, Table,
    arrays,
};
use shakmaty::{Color, File, Position, Role};

use self::placement::{PLACEMENTS, Placement};
use self::rules::Rules;
pub use self::rules::{PLAIN_KPK, PlainError};
use crate::columns::{Aspect, Field, fields};
use crate::functions::FUNCTIONS;
use crate::notation::fen::{diagram_of, parse_fen, position_of};
use crate::scan::canonical::{Men, key, men_of};
use crate::table::{NOTE_ON_ROWS, STARTER};

/// King and pawn against king, under rules that may be bent.
///
/// ```
/// use endlab_chess::PlainKpk;
/// use endlab_table::Table;
///
/// let table = PlainKpk::new("onto_king=false, promote=queen")?;
///
/// assert_eq!(table.name(), "plain-kpk:promote=queen");
/// # Ok::<(), endlab_table::Error>(())
/// ```
pub struct PlainKpk {
    rules: Rules,
    material: Material,
    columns: Vec<Column>,
    /// What each of `columns` holds.
    fields: Vec<PlainField>,
    depths: OnceLock<Depths>,
}

/// What a column holds.
#[derive(Clone, Copy)]
enum PlainField {
    WhiteKing,
    BlackKing,
    Pawn,
    Turn,
    Outcome,
    Dtc,
    Weight,
}

impl PlainField {
    /// The counterpart of a field of KPvK, if this table has one.
    fn of(field: Field) -> Option<Self> {
        const MEN: [PlainField; 3] = [
            PlainField::WhiteKing,
            PlainField::BlackKing,
            PlainField::Pawn,
        ];

        match field {
            Field::Of(man, Aspect::Square) => Some(MEN[man.0]),
            Field::Turn => Some(Self::Turn),
            Field::Outcome => Some(Self::Outcome),
            Field::Depth(Metric::Dtc) => Some(Self::Dtc),
            Field::Weight => Some(Self::Weight),
            _ => None,
        }
    }
}

impl PlainKpk {
    /// `switches` is what follows the colon in the name: `promote=queen`, `onto_king=true`, both,
    /// or nothing. Nothing is solved yet.
    pub fn new(switches: &str) -> Result<Self> {
        let rules = Rules::parse(switches)?;
        let material = Material::with_kings([Color::White.pawn()]);

        let (fields, columns) = fields(&material)
            .into_iter()
            .filter_map(|(field, column)| Some((PlainField::of(field)?, column)))
            .unzip();

        Ok(Self {
            rules,
            material,
            columns,
            fields,
            depths: OnceLock::new(),
        })
    }

    fn depths(&self) -> &Depths {
        self.depths.get_or_init(|| self.rules.solve())
    }

    fn field_of(&self, column: &Column) -> PlainField {
        let index = self.columns.iter().position(|own| own.name == column.name);
        self.fields[index.expect("a scan asks only for the table's own columns")]
    }
}

impl SmallTable for PlainKpk {
    type Row = Placement;
    const BATCH: usize = PLACEMENTS;

    fn placements(&self) -> usize {
        PLACEMENTS
    }

    fn solve(&self) {
        self.depths();
    }

    fn rows(&self, placements: Range<usize>, canonical: bool) -> Vec<Placement> {
        placements
            .map(|index| Placement::at(index, Role::Pawn))
            .filter(|placement| placement.is_legal())
            .filter(|placement| !canonical || placement.man.file() <= File::D)
            .collect()
    }

    fn array(&self, column: &Column, rows: &[Placement], canonical: bool) -> ArrayRef {
        let field = self.field_of(column);
        let depths = self.depths();
        // No position with a pawn is its own mirror image.
        let weight = if canonical { 2 } else { 1 };

        let values = rows.iter().map(|row| match field {
            PlainField::WhiteKing => Some(row.white_king.into()),
            PlainField::BlackKing => Some(row.black_king.into()),
            PlainField::Pawn => Some(row.man.into()),
            PlainField::Turn => Some(row.turn.is_white().into()),
            // A bare king cannot win.
            PlainField::Outcome => match depths.plies(row.index()) {
                Some(_) => Some(Outcome::WhiteWins as i32),
                None => Some(Outcome::Draw as i32),
            },
            PlainField::Dtc => depths.plies(row.index()).map(i32::from),
            PlainField::Weight => Some(weight),
        });
        arrays::of_ints(&column.kind, values)
    }
}

impl Table for PlainKpk {
    fn name(&self) -> String {
        self.rules.table_name()
    }

    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn scan(self: Arc<Self>, request: &Request) -> Result<Box<dyn Scan>> {
        small::scan(self, request)
    }

    fn parse_position(&self, text: &str) -> Result<Key> {
        let position = parse_fen(text)?;

        let Men { material, squares } = men_of(position.board());
        if material != self.material {
            return Err(PlainError::OtherMaterial { material }.into());
        }
        Ok(key(&squares, position.turn()))
    }

    fn diagram(&self, key: &Key) -> Diagram {
        diagram_of(&position_of(&self.material, key, 0).unwrap_or_default())
    }

    fn play(&self) -> Result<&dyn Play> {
        Err(PlainError::NoMoves.into())
    }

    fn starter(&self) -> Starter {
        STARTER
    }

    fn functions(&self) -> &'static [Function] {
        FUNCTIONS
    }

    fn note_on_rows(&self) -> Option<&'static str> {
        Some(NOTE_ON_ROWS)
    }
}
