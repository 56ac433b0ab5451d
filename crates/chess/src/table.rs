//! One ending as a [`Table`].

use std::collections::BTreeMap;
use std::sync::Arc;

use endlab_solver::{Demand, Isa, Layout, Material, census};
use endlab_table::{
    Column, Count, Diagram, Ending, Error, Function, Key, Longest, Move, Play, Request, Result,
    Scan, Starter, Table,
};
use shakmaty::{Chess, EnPassantMode, Position};

use crate::notation::fen::{diagram_of, parse_fen, position_of};
use crate::probe::outcome_for;
use crate::scan::blocks::batches;
use crate::scan::canonical::{key, men_of};
use crate::scan::columns::{Field, fields, metrics};
use crate::scan::rows::ChessScan;
use crate::{FUNCTIONS, Prober, Tablebase};

pub const STARTER: Starter = Starter {
    king_distance: "dist(wk, bk)",
    breakdown: "white_to_move",
};
pub const NOTE_ON_ROWS: &str =
    "Unreachable positions count; none has castling or en passant rights.";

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
pub struct ChessTable {
    tablebase: Arc<Tablebase>,
    layout: Layout,
    fields: Vec<Field>,
    columns: Vec<Column>,
    prober: Prober,
}

impl ChessTable {
    /// Nothing is solved until it is asked for.
    pub fn new(material: &Material, tablebase: Arc<Tablebase>) -> Self {
        let (fields, columns) = fields(material).into_iter().unzip();
        Self {
            layout: Layout::new(material),
            fields,
            columns,
            prober: Prober::new(&tablebase),
            tablebase,
        }
    }

    /// The men.
    pub fn material(&self) -> &Material {
        self.layout.material()
    }

    /// The position of a row.
    pub fn position(&self, key: &Key) -> Result<Chess> {
        position_of(self.material(), key)
    }

    fn field(&self, name: &str) -> Result<Field> {
        let index = self.columns.iter().position(|column| column.name == name);
        index
            .map(|index| self.fields[index])
            .ok_or_else(|| Error::bad_input(format!("{} has no column `{name}`", self.name())))
    }

    /// The orders in which the solver holds each row, since it tells twins apart.
    fn twin_orders(&self) -> u64 {
        let men = self.material().men();
        (0..men.len())
            .map(|man| {
                men[..=man]
                    .iter()
                    .filter(|&&piece| piece == men[man])
                    .count() as u64
            })
            .product()
    }
}

impl Table for ChessTable {
    fn name(&self) -> String {
        self.material().to_string()
    }

    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn functions(&self) -> &'static [Function] {
        FUNCTIONS
    }

    fn scan(self: Arc<Self>, request: &Request) -> Result<Box<dyn Scan>> {
        let fields = request
            .columns
            .iter()
            .map(|name| Ok((self.field(name)?, name.clone())))
            .collect::<Result<_>>()?;
        let (tablebase, layout, canonical) = (&self.tablebase, &self.layout, request.canonical);
        Ok(Box::new(ChessScan {
            tablebase: tablebase.clone(),
            layout: layout.clone(),
            fields,
            canonical,
            batches: batches(layout, &self.columns, request),
            solved: Vec::new(),
        }))
    }

    fn counts(&self, depths: &[String]) -> Result<Option<Vec<Count>>> {
        let fields: Vec<_> = depths
            .iter()
            .map(|name| self.field(name))
            .collect::<Result<_>>()?;
        let mut counts = BTreeMap::new();
        for (index, metric) in metrics(&fields).into_iter().enumerate() {
            let table = self
                .tablebase
                .solve(&Demand::whole(self.material()), metric);
            for ((turn, wdl, mark), entry) in census(Isa::current(), &table) {
                let (white_to_move, outcome) = (Some(turn.is_white()), outcome_for(turn, wdl));
                let new = || Count {
                    white_to_move,
                    outcome,
                    rows: 0,
                    longest: depths
                        .iter()
                        .map(|depth| Longest {
                            depth: depth.clone(),
                            plies: None,
                        })
                        .collect(),
                };
                let count = counts.entry((turn.is_black(), outcome)).or_insert_with(new);
                count.rows += if index == 0 {
                    entry.placements / self.twin_orders()
                } else {
                    0
                };
                for (longest, _) in count
                    .longest
                    .iter_mut()
                    .zip(&fields)
                    .filter(|(_, field)| **field == Field::Depth(metric))
                {
                    longest.plies = longest.plies.max(
                        metric
                            .depth(mark)
                            .filter(|_| wdl != endlab_solver::Wdl::Draw)
                            .map(i64::from),
                    );
                }
            }
        }
        Ok(Some(counts.into_values().collect()))
    }

    fn parse_position(&self, text: &str) -> Result<Key> {
        let position = parse_fen(text)?;
        let (material, squares) = men_of(position.board());
        if material != *self.material() {
            return Err(Error::bad_input(format!(
                "the position belongs to {material}, not {}",
                self.name()
            )));
        }
        if position.ep_square(EnPassantMode::Legal).is_some() {
            return Err(Error::bad_input(
                "no row of a table has the right to take en passant",
            ));
        }
        Ok(key(&squares, position.turn()))
    }

    fn diagram(&self, key: &Key) -> Diagram {
        diagram_of(&self.position(key).unwrap_or_default())
    }

    fn play(&self) -> Result<&dyn Play> {
        Ok(self)
    }

    fn starter(&self) -> Starter {
        crate::table::STARTER
    }

    fn note_on_rows(&self) -> Option<&'static str> {
        Some(crate::table::NOTE_ON_ROWS)
    }

    fn ending(&self) -> Option<Ending> {
        Some(ending_of(self.material()))
    }
}

impl Play for ChessTable {
    fn moves(&self, key: &Key) -> Result<Vec<Move>> {
        Ok(self.prober.moves(&self.position(key)?))
    }

    fn best_line(&self, key: &Key) -> Result<Vec<String>> {
        Ok(self.prober.best_line(&self.position(key)?))
    }
}
