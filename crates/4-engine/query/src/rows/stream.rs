//! The batches of a relation.

use std::collections::BTreeSet;
use std::iter::repeat_n;
use std::sync::Arc;

use endlab_rules::{Expression, Scope};
use endlab_table::{
    ArrayRef, BooleanBuffer, Column, MOVE, RecordBatch, Request, Result, Scalar, Scan, Table,
    arrays,
};
use rayon::prelude::*;

use super::moves::MoveColumns;
use super::relation::Relation;
use super::supplier::{Foreseen, Supplier};

/// Tables smaller than this are solved side by side, since each keeps only one thread busy.
const SMALL_TABLE: usize = 1 << 20;

/// A filter, as far as it can be judged on rows that lack some columns.
pub struct Prefilter {
    pub scope: Scope,
    pub filter: Expression,
}

impl Prefilter {
    fn may_pass(&self, partial: &RecordBatch) -> BooleanBuffer {
        self.scope.may_pass(&self.filter, partial)
    }

    /// The rows that may pass the filter, narrowed by what some suppliers foresee.
    fn may_pass_with(
        &self,
        suppliers: &[Arc<dyn Supplier>],
        partial: &RecordBatch,
    ) -> BooleanBuffer {
        let mut may_pass = self.may_pass(partial);

        for supplier in suppliers {
            if let Some(Foreseen { known, array }) = supplier.foresee(partial) {
                let foreseen = arrays::with_column(partial, &supplier.column().name, array);
                let unknown = !&known;
                may_pass = &may_pass & &(&self.may_pass(&foreseen) | &unknown);
            }
        }
        may_pass
    }
}

/// Where a batch comes from.
#[derive(Clone, Copy)]
pub struct BatchOrigin {
    /// The place of the batch's table in the relation.
    pub table: usize,
    /// The batch's place in its table's scan.
    pub number: usize,
    /// An upper bound on the batch's positions.
    pub size: usize,
}

/// The batches of all the tables, one table after another.
pub struct Stream {
    pub relation: Arc<Relation>,
    names: BTreeSet<String>,
    /// The suppliers of the wanted columns of positions.
    suppliers: Vec<Arc<dyn Supplier>>,

    /// The columns of moves, if the stream has a row for each move.
    pub(super) moves: Option<MoveColumns>,
    prefilter: Option<Prefilter>,
    scans: Vec<Box<dyn Scan>>,
    pub batches: Vec<BatchOrigin>,
}

impl Stream {
    /// Fixes the batches that give the columns of these names. Nothing is solved yet.
    pub fn new(
        relation: Arc<Relation>,
        mut names: BTreeSet<String>,
        prefilter: Option<Prefilter>,
    ) -> Result<Self> {
        if relation.sample.is_some() {
            names.extend(relation.key_names());
            names.extend(relation.is_by_move().then(|| MOVE.to_owned()));
        }

        let mut suppliers = relation.suppliers().to_vec();

        suppliers.retain(|supplier| names.contains(&supplier.column().name));
        names.extend(suppliers.iter().flat_map(|it| it.inputs()));

        let moves = relation
            .is_by_move()
            .then(|| MoveColumns::new(relation.clone(), &names));
        names.extend(moves.iter().flat_map(MoveColumns::inputs));

        let is_costly = |name: &String| relation.column(name).is_some_and(|it| it.is_costly);
        if names.iter().any(is_costly) {
            names.extend(relation.key_names());
        }

        let mut stream = Self {
            relation,
            names,
            suppliers,
            moves,
            prefilter,
            scans: Vec::new(),
            batches: Vec::new(),
        };
        for table in 0..stream.relation.tables().len() {
            let scan = stream.scan(table)?;
            for (number, size) in scan.sizes().into_iter().enumerate() {
                stream.batches.push(BatchOrigin {
                    table,
                    number,
                    size,
                });
            }
            stream.scans.push(scan);
        }
        Ok(stream)
    }

    fn scan(&self, place: usize) -> Result<Box<dyn Scan>> {
        let table = self.relation.tables()[place].clone();
        let mut columns = self.asked_of(&*table);
        let deferred = self.deferred(&*table);
        columns.retain(|name| !deferred.contains(name));

        // Rows by their keys are made side by side, and proofs must keep their order.
        let has_rows_by_key = table.random_access().is_some()
            && table.proof_budget().is_none()
            && !self.relation.is_canonical();
        if let Some(sample) = self.relation.sample.as_ref().filter(|_| has_rows_by_key) {
            return Ok(sample.scan(place, table, columns));
        }

        let after_moves = self.moves.as_ref().map(|moves| moves.asked_of(&*table));

        let may_pass = self.prefilter.as_ref().map(|prefilter| {
            |partial: &RecordBatch| prefilter.may_pass_with(&self.suppliers, partial)
        });
        table.scan(&Request {
            columns: &columns,
            canonical: self.relation.is_canonical(),
            after_moves: after_moves.as_deref(),
            prefilter: may_pass.as_ref().map(|may_pass| may_pass as _),
        })
    }

    /// The wanted columns that come from a table.
    pub fn asked_of(&self, table: &dyn Table) -> Vec<String> {
        let mut columns: Vec<_> = self.names.iter().cloned().collect();
        columns.retain(|name| self.relation.takes_from(table, name));
        columns
    }

    /// The costly columns that are left out of a table's scan, to be worked out only for the rows
    /// that may pass the filter.
    fn deferred(&self, table: &dyn Table) -> Vec<String> {
        let can_defer = self.prefilter.is_some()
            && self.relation.sample.is_none()
            && table.random_access().is_some();

        let mut names = self.asked_of(table);
        names.retain(|name| can_defer && table.column(name).is_some_and(|it| it.is_costly));
        names
    }

    /// Adds the deferred columns to some scanned rows. A row that fails the filter gets NULL.
    fn with_deferred(&self, mut rows: RecordBatch, table: &dyn Table) -> Result<RecordBatch> {
        let names = self.deferred(table);
        let Some(access) = table.random_access().filter(|_| !names.is_empty()) else {
            return Ok(rows);
        };

        let chosen = self.may_pass(&rows);
        let keys = arrays::only(&rows, &chosen);

        for (name, array) in names.iter().zip(access.rows_at(&keys, 0, &names)?) {
            let mut places = 0..;
            let place_of = |is_chosen: bool| is_chosen.then(|| places.next())?;
            let spread = arrays::pick(&array, chosen.iter().map(place_of));
            rows = arrays::with_column(&rows, name, spread);
        }
        Ok(rows)
    }

    pub fn scans(&self) -> impl Iterator<Item = &dyn Scan> {
        self.scans.iter().map(|scan| &**scan)
    }

    /// A bound on the positions of all batches.
    pub fn size(&self) -> usize {
        self.batches.iter().map(|batch| batch.size).sum()
    }

    /// A bound on the positions of one table's batches.
    pub fn size_of(&self, table: usize) -> usize {
        self.scans[table].sizes().iter().sum()
    }

    /// Solves what these batches need.
    pub fn solve(&mut self, batches: impl IntoIterator<Item = usize>) -> Result<()> {
        let mut numbers = vec![Vec::new(); self.scans.len()];
        for batch in batches {
            let BatchOrigin { table, number, .. } = self.batches[batch];
            numbers[table].push(number);
        }

        self.prove_in_order(&mut numbers)?;

        let jobs = self.scans.iter_mut().zip(numbers);
        let (small, large): (Vec<_>, Vec<_>) = jobs
            .filter(|(_, numbers)| !numbers.is_empty())
            .partition(|(scan, _)| scan.sizes().iter().sum::<usize>() < SMALL_TABLE);
        let solve = |(scan, numbers): (&mut Box<dyn Scan>, Vec<usize>)| scan.solve(&numbers);

        // Gathered in order, so that the error does not depend on which thread was first.
        let results: Vec<_> = small.into_par_iter().with_max_len(1).map(solve).collect();
        results.into_iter().collect::<Result<()>>()?;
        large.into_iter().try_for_each(solve)?;

        self.prepare_suppliers()
    }

    /// Solves the tables that rest on proofs, and takes their batches out of `numbers`. One proof can
    /// tighten the next, so none is skipped before the last that is wanted: a part of a run then has
    /// the rows that the whole has.
    fn prove_in_order(&mut self, numbers: &mut [Vec<usize>]) -> Result<()> {
        let tables = self.relation.tables();
        let proved = (0..tables.len()).filter(|&table| tables[table].proof_budget().is_some());
        let last_wanted = proved.clone().rfind(|&table| !numbers[table].is_empty());

        for table in proved.filter(|&table| Some(table) <= last_wanted) {
            self.scans[table].solve(&std::mem::take(&mut numbers[table]))?;
        }
        Ok(())
    }

    pub(super) fn prepare_suppliers(&self) -> Result<()> {
        let after_moves = self.moves.iter().flat_map(|moves| &moves.suppliers);
        let mut suppliers = self.suppliers.iter().chain(after_moves);
        suppliers.try_for_each(|supplier| supplier.prepare())
    }

    /// Solves everything.
    pub fn solve_all(&mut self) -> Result<()> {
        self.solve(0..self.batches.len())
    }

    /// A batch that is solved.
    pub fn batch(&self, index: usize) -> Result<RecordBatch> {
        let BatchOrigin { table, number, .. } = self.batches[index];
        let scanned = self.scans[table].batch(number)?;
        let rows = self.with_deferred(scanned, &*self.relation.tables()[table])?;
        self.batch_of(rows, table)
    }

    /// The batch that some rows of a table come to, given the columns that were asked of the table.
    pub fn batch_of(&self, rows: RecordBatch, place: usize) -> Result<RecordBatch> {
        let table = &*self.relation.tables()[place];
        let mut batch = self.completed(rows, place)?;

        if let Some(moves) = &self.moves {
            // A position has many moves, so those that cannot pass are left out first.
            batch = moves
                .expand(table, &arrays::only(&batch, &self.may_pass(&batch)))?
                .rows;
        }
        if let Some(sample) = &self.relation.sample {
            batch = sample.rows_of(place, table, self.moves.is_some(), &batch);
        }

        Ok(batch)
    }

    pub(super) fn may_pass(&self, batch: &RecordBatch) -> BooleanBuffer {
        match &self.prefilter {
            Some(prefilter) => prefilter.may_pass(batch),
            None => BooleanBuffer::new_set(batch.num_rows()),
        }
    }

    /// Adds the wanted columns of positions that a table does not have.
    pub(super) fn completed(&self, mut batch: RecordBatch, table: usize) -> Result<RecordBatch> {
        for column in self.relation.columns() {
            if let Some(array) = self.padding(column, table, batch.num_rows()) {
                batch = arrays::with_column(&batch, &column.name, array);
            }
        }
        for supplier in &self.suppliers {
            batch = supplier.add_to(&batch)?;
        }
        Ok(batch)
    }

    /// A wanted column that is the same throughout a table which does not have it: the table's own
    /// name, or NULL for a column of the other tables.
    fn padding(&self, column: &Column, table: usize, rows: usize) -> Option<ArrayRef> {
        let tables = self.relation.tables();
        let comes_from = |table: usize| self.relation.takes_from(&*tables[table], &column.name);
        if !self.names.contains(&column.name) || comes_from(table) {
            return None;
        }

        if self.relation.table_column() == Some(&column.name) {
            let places = repeat_n(Some(table as i32), rows);
            return Some(arrays::of_ints(&column.kind, places));
        }
        let nulls = || arrays::of_scalars(&column.kind, repeat_n(&Scalar::Null, rows));
        (0..tables.len()).any(comes_from).then(nulls)
    }
}
