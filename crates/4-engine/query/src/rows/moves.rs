//! A row for each move, so that a claim about moves is a tally like any other.

use std::collections::BTreeSet;
use std::iter::repeat_n;
use std::sync::Arc;

use endlab_table::arrays;
use endlab_table::{
    AFTER, BLUNDER, Column, MOVE, MOVE_OUTCOME, MoveRequest, OUTCOME, OUTCOME50, RecordBatch,
    Result, Role, Scalar, TURN, Table, blunders,
};

use super::move_details::{DETAILS, describe};
use super::relation::{Relation, WEIGHT};
use super::supplier::Supplier;

/// The column of the result that a blunder worsens.
fn result_column(relation: &Relation) -> &'static str {
    match relation.column(OUTCOME50) {
        Some(_) => OUTCOME50,
        None => OUTCOME,
    }
}

/// A row for each move from some positions.
pub struct Expanded {
    pub rows: RecordBatch,
    /// For each position, the place after its last move.
    pub ends: Vec<u32>,
}

/// The columns of moves that a stream wants.
pub struct MoveColumns {
    relation: Arc<Relation>,
    /// The wanted columns, such as `move_man` and `after_wk`.
    wanted: BTreeSet<String>,
    /// The columns of positions that are repeated for each move.
    repeated: BTreeSet<String>,
    /// The columns of positions that are read after each move, suppliers aside.
    later: Vec<Column>,
    /// The suppliers that are worked out from those.
    pub suppliers: Vec<Arc<dyn Supplier>>,
}

impl MoveColumns {
    /// Picks the columns of moves out of `names`, which may have other columns too.
    pub fn new(relation: Arc<Relation>, names: &BTreeSet<String>) -> Self {
        let mut wanted = names.clone();
        wanted.retain(|name| relation.column(name).is_some_and(|it| it.is_of_move));
        let mut later: BTreeSet<_> = wanted.iter().filter_map(|name| read_after(name)).collect();
        if wanted.contains(BLUNDER) {
            later.insert(result_column(&relation));
        }

        let mut suppliers = relation.suppliers().to_vec();
        suppliers.retain(|supplier| later.remove(supplier.column().name.as_str()));
        let inputs: Vec<_> = suppliers.iter().flat_map(|it| it.inputs()).collect();
        later.extend(inputs.iter().map(String::as_str));

        let later = later.into_iter().filter_map(|name| relation.column(name));
        let later = Vec::from_iter(later.cloned());

        let mut repeated = names - &wanted;
        let unchanged = later.iter().filter(|column| is_unchanged(column));
        repeated.extend(unchanged.map(|column| column.name.clone()));
        if wanted.contains(BLUNDER) {
            repeated.extend([TURN, result_column(&relation)].map(str::to_owned));
        }

        Self {
            repeated,
            later,
            relation,
            wanted,
            suppliers,
        }
    }

    /// The columns that the positions must have.
    pub fn inputs(&self) -> Vec<String> {
        let mut names = self.relation.key_names();
        names.extend(self.repeated.iter().cloned());
        names
    }

    /// The columns that a table is to give after each move.
    pub fn asked_of(&self, table: &dyn Table) -> Vec<String> {
        let changing = self.later.iter().filter(|column| !is_unchanged(column));
        let mut names: Vec<_> = changing.map(|column| column.name.clone()).collect();
        names.retain(|name| self.relation.takes_from(table, name));
        names
    }

    /// The moves from some positions, each with those of its position's columns that are wanted.
    pub fn expand(&self, table: &dyn Table, positions: &RecordBatch) -> Result<Expanded> {
        let asked = self.asked_of(table);
        let request = MoveRequest {
            with_details: DETAILS.iter().any(|&name| self.wanted.contains(name)),
            with_names: self.wanted.contains(MOVE),
            after: &asked,
        };
        let listed = table.play()?.moves(positions, &request)?;
        let move_count = listed.count();

        let kept = arrays::columns(positions).filter(|(name, _)| self.repeated.contains(*name));
        let before = arrays::repeated(&arrays::batch(positions.num_rows(), kept), &listed.ends);

        let after = asked.iter().map(String::as_str).zip(listed.after);
        let after = self.completed(arrays::batch(move_count, after), &before)?;

        let own_columns = self.wanted.iter().map(|name| {
            let array = match read_after(name) {
                Some(column) => after[column].clone(),
                None if name == MOVE => listed.names.clone().expect("they were asked for"),
                None if name == BLUNDER => {
                    let result = result_column(&self.relation);
                    blunders(&before[TURN], &before[result], &after[result])
                }
                None => describe(&listed.details, name),
            };
            (name.as_str(), array)
        });
        let columns = arrays::columns(&before).chain(own_columns);
        Ok(Expanded {
            rows: arrays::batch(move_count, columns),
            ends: listed.ends,
        })
    }

    /// Adds the columns after the moves that the table has not given.
    fn completed(&self, mut after: RecordBatch, before: &RecordBatch) -> Result<RecordBatch> {
        for column in &self.later {
            let name = column.name.as_str();
            if is_unchanged(column) {
                after = arrays::with_column(&after, name, before[name].clone());
            } else if after.column_by_name(name).is_none() {
                let nulls = repeat_n(&Scalar::Null, after.num_rows());
                after = arrays::with_column(&after, name, arrays::of_scalars(&column.kind, nulls));
            }
        }

        for supplier in &self.suppliers {
            after = supplier.add_to(&after)?;
        }
        Ok(after)
    }
}

/// The column of positions whose value after the move a column of moves has, if it has one.
fn read_after(name: &str) -> Option<&str> {
    match name {
        MOVE_OUTCOME => Some(OUTCOME),
        _ => name.strip_prefix(AFTER),
    }
}

/// Whether a column tells of the row's table or class, which no move changes.
fn is_unchanged(column: &Column) -> bool {
    column.role == Role::Parameter || column.name == WEIGHT
}
