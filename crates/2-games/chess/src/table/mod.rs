//! One ending as a [`Table`].

mod counts;
mod in_bulk;
mod play;

use std::sync::Arc;

use endlab_solver::{Layout, Material};
use endlab_table::{
    Cause, Column, Count, Diagram, Ending, Function, Key, Play, RandomAccess, Request, Result,
    Scan, Starter, Table,
};
use shakmaty::{Chess, EnPassantMode, Position};

pub use self::play::{describe_move, diagrams_along, legal_row};
use crate::columns::Columns;
use crate::functions::FUNCTIONS;
use crate::notation::fen::{diagram_of, fen_of_row, parse_fen, position_of};
use crate::probe::Prober;
use crate::scan::canonical::{key, material_of, squares_of};
use crate::scan::chess_scan::ChessScan;
use crate::table::counts::count_rows;
use crate::tablebase::{Tablebase, despite_damage};

/// What a first pipeline on an ending measures.
pub const STARTER: Starter = Starter {
    king_distance: "dist(wk, bk)",
    breakdown: "white_to_move",
};

/// What could surprise the reader of an ending's data.
pub const NOTE_ON_ROWS: &str =
    "Unreachable positions count; none has castling or en passant rights.";

/// Why a legal position is no row of a table.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum RowError {
    #[error("the position belongs to {found}, not {table}")]
    OtherMaterial { found: Material, table: Material },

    #[error("no row of a table has the right to take en passant, and this position has it")]
    EnPassant,
}

impl Cause for RowError {}

/// The key of the row that a text describes, in the table of these men.
pub fn parse_row(material: &Material, text: &str) -> Result<Key> {
    let position = parse_fen(text)?;

    let found = material_of(position.board());
    if found != *material {
        let table = material.clone();
        return Err(RowError::OtherMaterial { found, table }.into());
    }
    if position.ep_square(EnPassantMode::Legal).is_some() {
        return Err(RowError::EnPassant.into());
    }
    Ok(key(
        &squares_of(position.board(), material),
        position.turn(),
    ))
}

/// The ending of some men, as recorded games reach it.
pub fn ending_of(material: &Material) -> Ending {
    let credited_to = if material.has_pawns() {
        "its mirror image with the first pawn on files a to d"
    } else {
        "its mirror image with White's king in the triangle a1-d1-d4"
    };
    Ending {
        name: material.to_string(),
        credited_to,
    }
}

/// Every legal position of one material.
///
/// ```
/// use std::sync::Arc;
///
/// use endlab_chess::{ChessTable, Tablebase, parse_material};
/// use endlab_table::Table;
///
/// let tablebase = Arc::new(Tablebase::default());
/// let table = ChessTable::new(&parse_material("KPvK")?, tablebase);
///
/// let counts = table.counts(&[])?.unwrap();
/// assert_eq!(counts.iter().map(|count| count.rows).sum::<u64>(), 331_352);
/// # Ok::<(), endlab_table::Error>(())
/// ```
pub struct ChessTable {
    layout: Layout,
    columns: Columns,
    prober: Arc<Prober>,
}

impl ChessTable {
    /// The table of an ending. Nothing is solved until it is asked for.
    pub fn new(material: &Material, tablebase: Arc<Tablebase>) -> Self {
        Self {
            layout: Layout::new(material),
            columns: Columns::of(material),
            prober: Arc::new(Prober::new(tablebase)),
        }
    }

    /// The men.
    pub fn material(&self) -> &Material {
        self.layout.material()
    }

    /// The position of a row.
    pub fn position(&self, key: &Key) -> Result<Chess> {
        position_of(self.material(), key, 0)
    }
}

impl Table for ChessTable {
    fn name(&self) -> String {
        self.material().to_string()
    }

    fn columns(&self) -> &[Column] {
        &self.columns.columns
    }

    fn functions(&self) -> &'static [Function] {
        FUNCTIONS
    }

    fn scan(self: Arc<Self>, request: &Request) -> Result<Box<dyn Scan>> {
        let scan = ChessScan::new(self.prober.clone(), &self.layout, &self.columns, request)?;
        Ok(Box::new(scan))
    }

    fn counts(&self, depths: &[String]) -> Result<Option<Vec<Count>>> {
        let depths = self.columns.fields_called(depths)?;
        despite_damage(|| count_rows(self.prober.tablebase(), self.material(), &depths)).map(Some)
    }

    fn parse_position(&self, text: &str) -> Result<Key> {
        parse_row(self.material(), text)
    }

    fn diagram(&self, key: &Key) -> Diagram {
        diagram_of(&self.position(key).unwrap_or_default())
    }

    fn write_position(&self, key: &Key) -> String {
        fen_of_row(self.material(), key)
    }

    fn random_access(&self) -> Option<&dyn RandomAccess> {
        Some(self)
    }

    fn play(&self) -> Result<&dyn Play> {
        Ok(self)
    }

    fn starter(&self) -> Starter {
        STARTER
    }

    fn note_on_rows(&self) -> Option<&'static str> {
        Some(NOTE_ON_ROWS)
    }

    fn ending(&self) -> Option<Ending> {
        Some(ending_of(self.material()))
    }
}

#[cfg(test)]
mod tests {
    use arrow_array::cast::AsArray;
    use arrow_array::types::Int8Type;
    use endlab_solver::Metric;
    use endlab_table::RecordBatch;
    use shakmaty::Color::{Black, White};
    use shakmaty::Piece;

    use super::*;
    use crate::probe::outcome_for;

    fn table_of(men: &[Piece]) -> Arc<ChessTable> {
        let tablebase = Arc::new(Tablebase::default());
        Arc::new(ChessTable::new(
            &Material::with_kings(men.iter().copied()),
            tablebase,
        ))
    }

    fn scan_of(table: &Arc<ChessTable>, columns: &[&str], canonical: bool) -> Box<dyn Scan> {
        let columns: Vec<_> = columns.iter().map(|&name| name.to_owned()).collect();
        let request = Request {
            columns: &columns,
            canonical,
            after_moves: None,
            prefilter: None,
        };
        table.clone().scan(&request).unwrap()
    }

    fn canonical_batches(table: &Arc<ChessTable>, columns: &[&str]) -> Vec<RecordBatch> {
        let mut scan = scan_of(table, columns, true);
        let all: Vec<_> = (0..scan.sizes().len()).collect();
        scan.solve(&all).unwrap();
        all.into_iter()
            .map(|index| scan.batch(index).unwrap())
            .collect()
    }

    #[test]
    fn the_weights_of_the_canonical_rows_add_up_to_the_whole_table() {
        for men in [
            &[White.rook()][..],
            &[White.knight(); 2],
            &[White.pawn(); 2],
        ] {
            let table = table_of(men);
            let counts = table.counts(&[]).unwrap().unwrap();

            let mut total = 0;
            for batch in canonical_batches(&table, &["weight"]) {
                let weights = batch.column(0).as_primitive::<Int8Type>().values();
                total += weights.iter().map(|&weight| weight as u64).sum::<u64>();
            }

            assert_eq!(total, counts.iter().map(|count| count.rows).sum::<u64>());
        }
    }

    #[test]
    fn checks_captures_and_promotions_are_those_of_shakmaty() {
        let table = table_of(&[Black.pawn()]);

        for batch in canonical_batches(&table, &["fen", "in_check", "can_capture", "can_promote"]) {
            for row in (0..batch.num_rows()).step_by(17) {
                let position = parse_fen(batch.column(0).as_string::<i32>().value(row)).unwrap();
                let truth = |column: usize| batch.column(column).as_boolean().value(row);

                assert_eq!(truth(1), position.is_check());
                assert_eq!(truth(2), !position.capture_moves().is_empty());
                assert_eq!(truth(3), !position.promotion_moves().is_empty());
            }
        }
    }

    /// Rows are read strip by strip and turned, while a probe finds the one stored bit.
    #[test]
    fn the_rows_of_a_colour_swapped_table_have_the_values_that_are_probed() {
        let endings = [
            &[White.rook(), Black.queen()][..],
            &[White.knight(), Black.knight(), Black.knight()],
            &[White.knight(), Black.bishop(), Black.knight()],
            &[White.pawn(), Black.rook()],
            &[Black.knight(), Black.knight(), Black.pawn()],
        ];
        let tablebase = Arc::new(Tablebase::default());

        for men in endings {
            let material = Material::with_kings(men.iter().copied());
            let table = Arc::new(ChessTable::new(&material, tablebase.clone()));

            let mut scan = scan_of(&table, &["fen", "outcome", "dtz"], false);
            let batch_count = scan.sizes().len();
            let some: Vec<_> = (0..batch_count).step_by(batch_count / 11).collect();
            scan.solve(&some).unwrap();

            for batch in some.into_iter().map(|index| scan.batch(index).unwrap()) {
                for row in (0..batch.num_rows()).step_by(997) {
                    let fen = batch.column(0).as_string::<i32>().value(row);
                    let position = parse_fen(fen).unwrap();
                    let value = table.prober.value(&position, Metric::Dtz).unwrap();
                    let number =
                        |column: usize| batch.column(column).as_primitive::<Int8Type>().value(row);

                    assert_eq!(
                        number(1),
                        outcome_for(position.turn(), value.wdl) as i8,
                        "{fen}"
                    );
                    assert_eq!(number(2) as u32, value.mark >> 1, "{fen}");
                }
            }
        }
    }

    #[test]
    fn a_position_of_other_men_is_no_row() {
        let table = table_of(&[White.pawn()]);

        let error = table.parse_position("4k3/8/8/8/8/8/8/R3K3 w").unwrap_err();

        assert_eq!(error.to_string(), "the position belongs to KRvK, not KPvK");
    }
}
