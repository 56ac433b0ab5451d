//! The batches of a relation.

use std::collections::BTreeSet;
use std::iter::repeat_n;
use std::sync::Arc;

use endlab_rules::{Expression, Scope};
use endlab_table::{
    ArrayRef, BooleanBuffer, Column, RecordBatch, Request, Result, Scalar, Scan, arrays,
};
use rayon::prelude::*;

use super::attachment::{Attachment, Foreseen};
use super::moves;
use super::relation::Relation;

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

    /// The same, but sharpened by what some attachments foresee.
    fn may_pass_with(
        &self,
        attachments: &[Arc<dyn Attachment>],
        partial: &RecordBatch,
    ) -> BooleanBuffer {
        let mut may_pass = self.may_pass(partial);

        for attachment in attachments {
            if let Some(Foreseen { known, array }) = attachment.foresee(partial) {
                let foreseen = arrays::with_column(partial, &attachment.column().name, array);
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
    /// Its table's place in the relation.
    pub table: usize,
    /// Its place in that table's scan.
    number: usize,
    /// A bound on its positions.
    pub size: usize,
}

/// The batches of all the tables, one table after another.
pub struct Stream {
    relation: Arc<Relation>,
    names: BTreeSet<String>,
    /// Those whose columns are wanted.
    attachments: Vec<Arc<dyn Attachment>>,
    prefilter: Option<Prefilter>,
    scans: Vec<Box<dyn Scan>>,
    batches: Vec<BatchOrigin>,
}

/// The batches that one table must be solved for.
struct Job<'a> {
    scan: &'a mut dyn Scan,
    numbers: Vec<usize>,
}

impl Job<'_> {
    fn is_small(&self) -> bool {
        self.scan.sizes().iter().sum::<usize>() < SMALL_TABLE
    }

    fn run(self) -> Result<()> {
        self.scan.solve(&self.numbers)
    }
}

impl Stream {
    /// Fixes the batches that give the columns of these names. Nothing is solved yet.
    pub fn new(
        relation: Arc<Relation>,
        mut names: BTreeSet<String>,
        prefilter: Option<Prefilter>,
    ) -> Result<Self> {
        let mut attachments = relation.attachments().to_vec();
        attachments.retain(|attachment| names.contains(&attachment.column().name));

        names.extend(
            attachments
                .iter()
                .flat_map(|attachment| attachment.inputs()),
        );
        if relation.is_by_move() {
            names.extend(relation.key_names());
        }

        let mut stream = Self {
            relation,
            names,
            attachments,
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

    fn scan(&self, table: usize) -> Result<Box<dyn Scan>> {
        let table = self.relation.tables()[table].clone();
        let mut columns: Vec<_> = self.names.iter().cloned().collect();
        columns.retain(|name| self.relation.takes_from(&*table, name));

        let may_pass = self.prefilter.as_ref().map(|prefilter| {
            |partial: &RecordBatch| prefilter.may_pass_with(&self.attachments, partial)
        });
        table.scan(&Request {
            columns: &columns,
            canonical: self.relation.is_canonical(),
            prefilter: may_pass.as_ref().map(|may_pass| may_pass as _),
        })
    }

    pub fn batches(&self) -> &[BatchOrigin] {
        &self.batches
    }

    pub fn scans(&self) -> impl Iterator<Item = &dyn Scan> {
        self.scans.iter().map(|scan| &**scan)
    }

    /// A bound on the positions of all batches.
    pub fn size(&self) -> usize {
        self.batches.iter().map(|batch| batch.size).sum()
    }

    /// Solves what these batches need.
    pub fn solve(&mut self, batches: impl IntoIterator<Item = usize>) -> Result<()> {
        let mut jobs = Vec::new();
        for scan in &mut self.scans {
            jobs.push(Job {
                scan: &mut **scan,
                numbers: Vec::new(),
            });
        }
        for batch in batches {
            let BatchOrigin { table, number, .. } = self.batches[batch];
            jobs[table].numbers.push(number);
        }
        jobs.retain(|job| !job.numbers.is_empty());

        // Gathered in order, so that the error does not depend on which thread was first.
        let (small, large): (Vec<_>, Vec<_>) = jobs.into_iter().partition(Job::is_small);
        let results: Vec<_> = small
            .into_par_iter()
            .with_max_len(1)
            .map(Job::run)
            .collect();
        results.into_iter().collect::<Result<()>>()?;
        large.into_iter().try_for_each(Job::run)?;

        self.attachments
            .iter()
            .try_for_each(|attachment| attachment.prepare())
    }

    /// Solves everything.
    pub fn solve_all(&mut self) -> Result<()> {
        self.solve(0..self.batches.len())
    }

    /// A batch that is solved.
    pub fn batch(&self, index: usize) -> Result<RecordBatch> {
        let BatchOrigin { table, number, .. } = self.batches[index];
        let mut batch = self.scans[table].batch(number)?;

        for column in self.relation.columns() {
            if let Some(array) = self.padding(column, table, batch.num_rows()) {
                batch = arrays::with_column(&batch, &column.name, array);
            }
        }
        for attachment in &self.attachments {
            let array = attachment.array(&batch);
            batch = arrays::with_column(&batch, &attachment.column().name, array);
        }

        if !self.relation.is_by_move() {
            return Ok(batch);
        }
        // Listing moves is slow, so positions that cannot pass are left out first.
        let wanted = match &self.prefilter {
            Some(prefilter) => prefilter.may_pass(&batch),
            None => BooleanBuffer::new_set(batch.num_rows()),
        };
        moves::expand(&*self.relation.tables()[table], &batch, &wanted)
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
            Some(arrays::of_ints(
                &column.kind,
                repeat_n(Some(table as i32), rows),
            ))
        } else if (0..tables.len()).any(comes_from) {
            Some(arrays::of_scalars(
                &column.kind,
                repeat_n(&Scalar::Null, rows),
            ))
        } else {
            None
        }
    }
}
