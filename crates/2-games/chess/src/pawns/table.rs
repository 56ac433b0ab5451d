//! The kings around some pawns, as a [`Table`].

use std::sync::Arc;

use endlab_solver::{Material, MoveKind};
use endlab_table::{
    ArrayRef, Cause, Column, Diagram, Ending, Function, Key, MoveRequest, MoveRows, Play,
    RandomAccess, RecordBatch, Request, Result, Scan, Starter, Table, arrays,
};
use shakmaty::{Chess, EnPassantMode, Position};

use super::answers::proved_array;
use super::ending_name::EndingName;
use super::proofs::{Proofs, SharedProver};
use super::scan::PawnScan;
use super::structure::Structure;
use crate::columns::{Columns, Field};
use crate::functions::FUNCTIONS;
use crate::notation::extent::Extent;
use crate::notation::fen::{diagram_of, fen_of_row, position_of, read_position_within};
use crate::probe::Prober;
use crate::scan::canonical::{key, squares_of};
use crate::situations::{Situation, arrays_of};
use crate::table::{NOTE_ON_ROWS, RowError, STARTER, describe_move, diagrams_along, legal_row};
use crate::tablebase::ProofBudget;

/// The kings and sixteen pawns.
const MOST_MEN: usize = 18;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("the position does not have just the kings and the pawns of {table}")]
struct OtherPawns {
    table: Structure,
}

impl Cause for OtherPawns {}

/// Every legal placement of the kings around some pawns, with what the prover settles of it.
pub struct PawnTable {
    pub(super) structure: Structure,
    name: EndingName,
    pub(super) columns: Columns,
    pub(super) proofs: Proofs,
    /// Gives the columns that the board alone tells, and so never solves.
    prober: Prober,
}

impl PawnTable {
    /// The table of some pawns. Nothing is proved until it is asked for.
    pub fn new(structure: Structure, prover: Arc<SharedProver>, budget: ProofBudget) -> Self {
        Self {
            structure,
            name: structure.into(),
            columns: columns_of(&structure.material()),
            prober: Prober::new(prover.tablebase().clone()),
            proofs: Proofs::new(&structure.to_string(), prover, budget),
        }
    }

    /// The pawns of a written position, if it is legal and has only pawns besides its kings.
    pub fn structure_in(text: &str) -> Option<Structure> {
        let position = read_position_within(text, Extent::of_men(MOST_MEN))
            .ok()?
            .position;
        let structure = Structure::of(position.board());
        EndingName::from(structure)
            .has(position.board())
            .then_some(structure)
    }

    fn material(&self) -> &Material {
        &self.name.material
    }

    pub(super) fn position(&self, key: &Key) -> Result<Chess> {
        position_of(self.material(), key, 0)
    }

    /// An array for each field. What is not yet proved for them is proved now.
    pub(super) fn arrays(
        &self,
        situations: &[Situation],
        fields: &[Field],
    ) -> Result<Vec<ArrayRef>> {
        let positions: Vec<_> = situations.iter().map(|it| &it.position).collect();
        let situations: Vec<_> = situations.iter().collect();

        let array = |&field: &Field| match proved_array(&self.proofs, &positions, field) {
            Some(array) => Ok(array),
            None => Ok(arrays_of(&self.prober, &situations, &[field])?.remove(0)),
        };
        fields.iter().map(array).collect()
    }
}

/// The columns of the ending that has these men, but for those that need depths, which no proof gives.
fn columns_of(material: &Material) -> Columns {
    let mut columns = Columns::of(material);
    let each = columns.columns.into_iter().zip(columns.fields);
    (columns.columns, columns.fields) = each.filter(|(_, field)| !field.needs_depths()).unzip();

    for (column, field) in columns.columns.iter_mut().zip(&columns.fields) {
        match field {
            Field::OutcomeAtLeast | Field::OutcomeAtMost => column.by_default = true,
            Field::Outcome
            | Field::Outcome50
            | Field::OutcomeAfterPass
            | Field::Moves(MoveKind::Good)
            | Field::HoldingMoves => {
                *column = column.clone().or_unsettled(true);
                column.meaning += "; NULL if it is not settled";
            }
            _ => {}
        }
    }
    columns
}

impl Table for PawnTable {
    fn name(&self) -> String {
        self.name.to_string()
    }

    fn columns(&self) -> &[Column] {
        &self.columns.columns
    }

    fn functions(&self) -> &'static [Function] {
        FUNCTIONS
    }

    fn scan(self: Arc<Self>, request: &Request) -> Result<Box<dyn Scan>> {
        Ok(Box::new(PawnScan::new(self, request)?))
    }

    fn parse_position(&self, text: &str) -> Result<Key> {
        let position = read_position_within(text, Extent::of_men(MOST_MEN))?.position;
        if !self.name.has(position.board()) {
            return Err(OtherPawns {
                table: self.structure,
            }
            .into());
        }
        if position.ep_square(EnPassantMode::Legal).is_some() {
            return Err(RowError::EnPassant.into());
        }
        Ok(key(
            &squares_of(position.board(), self.material()),
            position.turn(),
        ))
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
        Some(self.name.ending())
    }

    fn proof_budget(&self) -> Option<f64> {
        Some(self.proofs.budget.units())
    }
}

impl Play for PawnTable {
    fn moves(&self, starts: &RecordBatch, request: &MoveRequest) -> Result<MoveRows> {
        let mut ends = Vec::new();
        let mut details = Vec::new();
        let mut names = Vec::new();
        let mut reached = Vec::new();

        for key in arrays::Keys::of(self, starts).iter() {
            let before = Situation::from(self.position(&key)?);
            for step in before.position.legal_moves() {
                let man = step.role().of(before.position.turn());
                let from = step.from().unwrap_or(step.to());
                details.push(describe_move(man, from.into(), step.to().into()));
                names.extend(request.with_names.then(|| before.name_of(step)));
                reached.push(Situation::after(&before.position, step));
            }
            ends.push(reached.len() as u32);
        }
        Ok(MoveRows {
            ends,
            details,
            names: request
                .with_names
                .then(|| arrays::of_texts(names.iter().map(Some))),
            after: self.arrays(&reached, &self.columns.fields_called(request.after)?)?,
        })
    }

    /// The line keeps a win as far as its proof goes, and need not be the quickest.
    fn best_line(&self, key: &Key) -> Result<Vec<String>> {
        let mut before = Situation::from(self.position(key)?);
        let verdict = self.proofs.bounds(&[&before.position])[0].verdict();
        let Some(win) = verdict.filter(|&it| it != endlab_prover::Verdict::Draw) else {
            return Ok(Vec::new());
        };

        let mut names = Vec::new();
        for step in self.proofs.line(&before.position, win) {
            names.push(before.name_of(step));
            before = Situation::after(&before.position, step);
        }
        Ok(names)
    }

    fn follow(&self, key: &Key, line: &[String]) -> Result<Vec<Diagram>> {
        diagrams_along(self.position(key)?, line)
    }
}

/// A key may have its pawns anywhere, so that a map can lift one.
impl RandomAccess for PawnTable {
    fn row_of(&self, key: Key) -> Option<Key> {
        legal_row(self.material(), key)
    }

    fn rows_at(&self, keys: &RecordBatch, clock: u32, columns: &[String]) -> Result<Vec<ArrayRef>> {
        let situation = |key| position_of(self.material(), &key, clock).map(Situation::from);
        let keys = arrays::Keys::of(self, keys);
        let situations: Vec<_> = keys.iter().map(situation).collect::<Result<_>>()?;
        self.arrays(&situations, &self.columns.fields_called(columns)?)
    }
}
