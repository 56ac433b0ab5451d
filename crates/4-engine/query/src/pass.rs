//! One pass over some rows.

use std::ops::Range;

use endlab_rules::{Evaluation, Partition, Program, Sampling, Tally};
use endlab_table::{ArrayRef, Key, Monitor, Plan, RecordBatch, Result, Scan, Table, Work, arrays};
use rayon::prelude::*;

use crate::rows::{FinalColumns, Stream};
use crate::tallies::Counted;

/// The batches that are worked out side by side before any is handed on, when order matters.
pub const WINDOW: usize = 16;
/// Few enough batches for a thread to take at once that all threads finish together.
const BATCHES_PER_TASK: usize = 16;

/// A stream of batches, and what to work out on each.
pub struct Pass {
    pub(crate) stream: Stream,
    pub(crate) final_columns: FinalColumns,
    program: Program,
    scan_rows: usize,
    /// Whether a row passes if it may meet the filter, though the batch lacks some of its columns.
    is_by_prefilter: bool,
}

/// One batch of a pass.
pub struct Evaluated {
    /// The place of the batch's table among the selection's.
    pub table: usize,
    /// The batch's place in its table's scan.
    pub number: usize,
    /// All the batch's rows, also those that fail the filter.
    pub rows: RecordBatch,
    /// What was worked out.
    pub evaluation: Evaluation,
}

impl Evaluated {
    /// Some rows of a table that come from elsewhere than its scan.
    pub(crate) fn of(rows: RecordBatch, table: usize, program: &Program) -> Self {
        Self {
            table,
            number: 0,
            evaluation: program.evaluate(&rows, Sampling::NONE),
            rows,
        }
    }

    /// The rows that pass the filter, group by group.
    pub fn passing(&self) -> Vec<Range<usize>> {
        let partitions = self.evaluation.partitions.iter();
        partitions
            .flat_map(|partition| partition.ranges.clone())
            .collect()
    }

    /// The rows that pass the filter, one by one.
    pub fn passing_rows(&self) -> impl Iterator<Item = usize> + use<> {
        self.passing().into_iter().flatten()
    }

    /// How many rows pass the filter.
    pub fn passing_count(&self) -> usize {
        self.passing().iter().map(Range::len).sum()
    }

    /// The column of this name, which the pass must have asked for.
    pub fn array(&self, name: &str) -> ArrayRef {
        self.rows[name].clone()
    }
}

impl Pass {
    pub(crate) fn new(stream: Stream, final_columns: FinalColumns, program: Program) -> Self {
        Self {
            scan_rows: stream.size(),
            stream,
            final_columns,
            program,
            is_by_prefilter: false,
        }
    }

    pub(crate) fn by_prefilter(mut self) -> Self {
        self.is_by_prefilter = true;
        self
    }

    /// Says which rows of a batch pass, unless the program has.
    fn filtered(&self, mut batch: Evaluated) -> Evaluated {
        if self.is_by_prefilter {
            let may_pass = self.final_columns.may_pass(&batch.rows);
            let ranges = may_pass.set_slices().map(|(start, end)| start..end);
            batch.evaluation.partitions = vec![Partition {
                key: Vec::new(),
                ranges: ranges.collect(),
            }];
        }
        batch
    }

    /// How many batches the pass has.
    pub fn batch_count(&self) -> usize {
        self.stream.batches.len()
    }

    /// A bound on the positions of one batch.
    pub fn size_of(&self, batch: usize) -> usize {
        self.stream.batches[batch].size
    }

    /// Solves what some batches need.
    pub fn solve(&mut self, batches: impl IntoIterator<Item = usize>) -> Result<()> {
        self.final_columns.announce(&self.stream)?;
        self.stream.solve(batches)
    }

    /// Solves what all the batches need.
    pub(crate) fn solve_all(&mut self) -> Result<()> {
        self.solve(0..self.batch_count())
    }

    /// What is still to be solved for the pass.
    pub fn plan(&self) -> Plan {
        let plans = self.stream.scans().map(Scan::plan);
        plans.fold(Plan::default(), Plan::followed_by)
    }

    /// Fails if the memory or the disk is too small for the pass's plan.
    pub fn require_room(&self) -> Result<()> {
        self.stream.scans().try_for_each(Scan::require_room)
    }

    /// Solves the step of that plan which has this name, unless it is done.
    pub fn solve_step(&self, name: &str) -> Result<()> {
        self.stream
            .scans()
            .try_for_each(|scan| scan.solve_step(name))
    }

    /// One batch, which must be solved.
    pub fn evaluate(&self, batch: usize) -> Result<Evaluated> {
        let rows = self.final_columns.add_to(self.stream.batch(batch)?)?;
        let sampling = Sampling {
            batch,
            scan_rows: self.scan_rows,
        };

        Ok(self.filtered(Evaluated {
            table: self.stream.batches[batch].table,
            number: self.stream.batches[batch].number,
            evaluation: self.program.evaluate(&rows, sampling),
            rows,
        }))
    }

    /// Some rows of a table by their keys, as [`Stream::batch_at`] gives them.
    pub(crate) fn evaluate_at(&self, table: usize, keys: &[Key], clock: u32) -> Result<Evaluated> {
        let keys = arrays::key_batch(self.table(table), keys);
        self.evaluate_picked(table, self.stream.batch_at(table, &keys, clock)?)
    }

    /// All the moves from some positions of a table, given their key columns. For each position, the
    /// place after its last move comes too.
    pub fn evaluate_moves_at(
        &self,
        table: usize,
        keys: &RecordBatch,
    ) -> Result<(Evaluated, Vec<u32>)> {
        let moves = self.stream.moves_at(table, keys)?;
        Ok((self.evaluate_picked(table, moves.rows)?, moves.ends))
    }

    /// Some rows that the stream has picked by their keys.
    pub(crate) fn evaluate_picked(&self, table: usize, rows: RecordBatch) -> Result<Evaluated> {
        let rows = self.final_columns.add_to(rows)?;
        Ok(self.filtered(Evaluated::of(rows, table, &self.program)))
    }

    /// Some rows of any tables, which lack only the columns of the final suppliers.
    pub(crate) fn evaluate_chosen(&self, rows: RecordBatch) -> Result<Evaluated> {
        let rows = self.final_columns.add_to(rows)?;
        Ok(Evaluated::of(rows, 0, &self.program))
    }

    /// The columns that [`Pass::evaluate_rows`] needs.
    pub(crate) fn inputs(&self) -> Vec<String> {
        self.stream.asked_of(self.table(0))
    }

    /// Some rows of the only table, which come from elsewhere than its scan.
    pub(crate) fn evaluate_rows(&self, rows: RecordBatch) -> Result<Evaluated> {
        self.evaluate_chosen(self.stream.batch_of(rows, 0)?)
    }

    pub(crate) fn table(&self, table: usize) -> &dyn Table {
        &*self.stream.relation.tables()[table]
    }

    /// The batches of one table.
    pub fn batches_of(&self, table: usize) -> Range<usize> {
        let first_of = |table| self.stream.batches.partition_point(|it| it.table < table);
        first_of(table)..first_of(table + 1)
    }

    /// All batches, in runs short enough for [`Pass::map`] to hold.
    pub fn windows(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        Self::windows_of(0..self.batch_count())
    }

    /// Cuts a range of batches into windows.
    pub fn windows_of(batches: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let end = batches.end;
        batches
            .step_by(WINDOW)
            .map(move |start| start..end.min(start + WINDOW))
    }

    /// What `read` makes of some batches. They are worked out side by side, and given in order.
    pub fn map<T: Send>(
        &self,
        batches: Range<usize>,
        read: impl Fn(Evaluated) -> T + Sync,
    ) -> Result<Vec<T>> {
        batches
            .into_par_iter()
            .map(|batch| self.evaluate(batch).map(&read))
            .collect()
    }

    /// Counts the tallies of all batches.
    pub(crate) fn count(&self, monitor: &dyn Monitor) -> Result<Counted> {
        let work = Work::begin(monitor, "counting", self.batch_count() as u64);
        let count_batch = |batch| -> Result<_> {
            let tallies = self.evaluate(batch)?.evaluation.tallies;
            work.step();
            Ok(tallies)
        };

        let tallies = (0..self.batch_count())
            .into_par_iter()
            .with_max_len(BATCHES_PER_TASK)
            .map(count_batch)
            .try_reduce(Vec::new, |all, more| Ok(self.merge(all, more)))?;
        Ok(self.counted(tallies))
    }

    /// Adds the tallies of some batches to those of others. An empty list stands for no batch.
    pub fn merge(&self, all: Vec<Tally>, more: Vec<Tally>) -> Vec<Tally> {
        self.program.merge(all, more)
    }

    /// The merged tallies of all batches, as the answers to what was asked.
    pub fn counted(&self, tallies: Vec<Tally>) -> Counted {
        let batches = self.stream.batches.iter();
        Counted {
            // With no batch at all, each tally must still be there, empty.
            tallies: self.merge(tallies, Vec::new()),
            relation: self.stream.relation.clone(),
            tables: batches.map(|batch| batch.table).collect(),
        }
    }
}
