//! Everything that a stage wants from a batch, worked out in one pass.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{BooleanArray, Float64Array, Int8Array, Int16Array, Int32Array, Int64Array};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer, ScalarBuffer};
use bytemuck::cast_slice;
use endlab_table::{ArrayRef, Column, Error, Kind, RecordBatch, Result, Scalar, arrays};

use crate::graph::{Graph, Lane, Node, TRUE};
use crate::grouping::{Grouping, MAX_NUMBERED_GROUPS};
use crate::kernels::{Number, Operand, pack_bits, with_lane};
use crate::machine::{Machine, RUN, Steps};
use crate::scope::{Expression, Scope};
use crate::tally::{Counter, Tally};
use crate::typed::{Texts, Type, Typed};

/// What to work out. Each list of the [`Evaluation`] follows the order here.
#[derive(Clone, Default)]
pub struct Outputs {
    /// Expressions to give as arrays.
    pub columns: Vec<Expression>,
    /// Groups to count, each with how many examples of a group are wanted.
    pub tallies: Vec<(Grouping, usize)>,
    /// Groups to find the rows of.
    pub partition: Option<Grouping>,
}

/// Which batch this is, and how thinly to sample it for examples.
#[derive(Clone, Copy)]
pub struct Sampling {
    /// The batch's number in its scan.
    pub batch: usize,
    /// The rows of the whole scan, roughly.
    pub scan_rows: usize,
}

/// About so many runs of a scan give examples beyond the first of each group.
const SAMPLED_RUNS: usize = 256;

/// What a [`Outputs`] gives for one batch.
pub struct Evaluation {
    /// The expressions, in every row.
    pub columns: Vec<ArrayRef>,
    /// The counts.
    pub tallies: Vec<Tally>,
    /// Each group's key, and its stretches of rows.
    pub partitions: Vec<(Vec<Scalar>, Vec<Range<usize>>)>,
}

/// A plan that is ready to run, on any thread.
pub struct Program {
    plan: Outputs,
    columns: Vec<Column>,
    graph: Graph,
    texts: Texts,
    steps: Steps,
}

impl Scope {
    /// The groups that `keys` make of the rows where `filter` holds.
    pub fn grouping(&mut self, filter: Option<&Expression>, keys: &[&Expression]) -> Grouping {
        let passes = filter.map_or(TRUE, |filter| self.graph.holds(&filter.typed));
        Grouping::new(
            &mut self.graph,
            passes,
            keys.iter().map(|key| key.typed.clone()).collect(),
        )
    }

    /// As [`Scope::grouping`], for [`Outputs::partition`], which needs keys of few values.
    pub fn partition(
        &mut self,
        filter: Option<&Expression>,
        keys: &[&Expression],
    ) -> Result<Grouping> {
        let grouping = self.grouping(filter, keys);
        match grouping.numbering {
            Some(_) => Ok(grouping),
            None => Err(Error::bad_input(format!(
                "the keys could make more than the limit of {MAX_NUMBERED_GROUPS} partitions"
            ))),
        }
    }

    /// Readies a plan.
    pub fn program(&self, plan: Outputs) -> Program {
        let groupings = plan
            .tallies
            .iter()
            .map(|(grouping, _)| grouping)
            .chain(&plan.partition);
        let columns = plan
            .columns
            .iter()
            .flat_map(|column| [column.typed.value, column.typed.valid]);
        let roots: Vec<_> = columns.chain(groupings.flat_map(Grouping::roots)).collect();
        let steps = Steps::new(&self.graph, &roots);
        Program {
            plan,
            columns: self.columns.clone(),
            graph: self.graph.clone(),
            texts: self.texts.clone(),
            steps,
        }
    }

    /// Which rows of a batch could pass `filter`, whatever the columns that the batch lacks.
    pub fn may_pass(&self, filter: &Expression, batch: &RecordBatch) -> BooleanBuffer {
        let mut scope = self.clone();
        let holds = scope.graph.holds(&filter.typed);
        let relaxed = scope.graph.relax(holds, |column| {
            batch.column_by_name(&self.columns[column].name).is_some()
        });
        let steps = Steps::new(&scope.graph, &[relaxed]);
        let mut machine = Machine::new(&scope.graph, &steps, &self.columns, &self.texts, batch);
        let mut bits = Vec::new();
        for rows in runs(batch) {
            machine.run(rows.clone());
            append_bits(&machine, relaxed, rows.len(), &mut bits);
        }
        BooleanBuffer::new(Buffer::from_vec(bits), 0, batch.num_rows())
    }
}

fn runs(batch: &RecordBatch) -> impl Iterator<Item = Range<usize>> {
    let rows = batch.num_rows();
    (0..rows)
        .step_by(RUN)
        .map(move |start| start..rows.min(start + RUN))
}

impl Program {
    /// The table's columns that a batch must have.
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        let takes_examples = self.plan.tallies.iter().any(|&(_, examples)| examples > 0);
        let keys = self
            .columns
            .iter()
            .filter(move |column| takes_examples && column.is_key());
        self.steps
            .columns(&self.graph)
            .map(|column| &self.columns[column])
            .chain(keys)
            .map(|column| column.name.as_str())
    }

    /// Adds the tallies of some batches to those of others.
    pub fn merge(&self, mut all: Vec<Tally>, more: Vec<Tally>) -> Vec<Tally> {
        all.resize_with(self.plan.tallies.len(), Tally::default);
        for ((all, more), &(_, examples)) in all.iter_mut().zip(more).zip(&self.plan.tallies) {
            all.merge(more, examples);
        }
        all
    }

    /// Works the plan out for one batch.
    pub fn evaluate(&self, batch: &RecordBatch, sampling: Sampling) -> Evaluation {
        let mut machine = Machine::new(&self.graph, &self.steps, &self.columns, &self.texts, batch);
        let mut builders: Vec<_> = self
            .plan
            .columns
            .iter()
            .map(|_| Builder::default())
            .collect();
        let mut counters: Vec<_> = self
            .plan
            .tallies
            .iter()
            .map(|(grouping, examples)| Counter::new(grouping, sampling.batch, *examples))
            .collect();
        let partition = self
            .plan
            .partition
            .as_ref()
            .and_then(|grouping| Some((grouping, grouping.numbering.as_ref()?)));
        let mut stretches = vec![Vec::new(); partition.map_or(0, |(_, numbering)| numbering.count)];
        let sample_every = (sampling.scan_rows / RUN / SAMPLED_RUNS).max(1);
        for (run, rows) in runs(batch).enumerate() {
            machine.run(rows.clone());
            for (builder, column) in builders.iter_mut().zip(&self.plan.columns) {
                builder.append(&self.graph, &machine, &column.typed, rows.len());
            }
            let sampled = (sampling.batch * 61 + run).is_multiple_of(sample_every);
            counters
                .iter_mut()
                .for_each(|counter| counter.count(&self.graph, &machine, rows.clone(), sampled));
            if let Some((_, numbering)) = partition {
                with_lane!(self.graph.lane(numbering.node), T => add_stretches(machine.read::<T>(numbering.node), rows, &mut stretches));
            }
        }
        let finish = |(builder, column): (Builder, _)| {
            builder.finish(&self.graph, &machine.texts, column, batch.num_rows())
        };
        let groups = stretches
            .into_iter()
            .enumerate()
            .skip(1)
            .filter(|(_, rows)| !rows.is_empty());
        Evaluation {
            columns: builders
                .into_iter()
                .zip(&self.plan.columns)
                .map(finish)
                .collect(),
            tallies: counters
                .into_iter()
                .map(|counter| counter.finish(&machine))
                .collect(),
            partitions: groups
                .filter_map(|(number, rows)| {
                    Some((partition?.0.key_of(number, &machine.texts), rows))
                })
                .collect(),
        }
    }
}

fn add_stretches<T: Number>(
    numbers: Operand<T>,
    rows: Range<usize>,
    stretches: &mut [Vec<Range<usize>>],
) {
    let mut start = rows.start;
    let mut add = |number: T, length: usize| {
        let group = &mut stretches[number.to_constant() as usize];
        match group.last_mut() {
            Some(last) if last.end == start => last.end += length,
            _ => group.push(start..start + length),
        }
        start += length;
    };
    match numbers {
        Operand::Same(number) => add(number, rows.len()),
        Operand::Each(numbers) => match crate::kernels::uniform(numbers) {
            Some(number) => add(number, rows.len()),
            None => numbers
                .chunk_by(|a, b| a == b)
                .for_each(|stretch| add(stretch[0], stretch.len())),
        },
    }
}

fn append_bits(machine: &Machine, node: Node, rows: usize, bits: &mut Vec<u8>) {
    match machine.read::<i8>(node) {
        Operand::Same(value) => {
            bits.resize(bits.len() + rows.div_ceil(8), (value as u8).wrapping_neg())
        }
        Operand::Each(values) => pack_bits(values, bits),
    }
}

/// The bytes of an array that grows run by run.
#[derive(Default)]
struct Builder {
    values: Vec<u8>,
    valid: Vec<u8>,
}

impl Builder {
    fn append(&mut self, graph: &Graph, machine: &Machine, typed: &Typed, rows: usize) {
        if typed.valid != TRUE {
            append_bits(machine, typed.valid, rows, &mut self.valid);
        }
        if matches!(typed.kind, Type::Bool | Type::Null) {
            return append_bits(machine, typed.value, rows, &mut self.values);
        }
        with_lane!(graph.lane(typed.value), T => match machine.read::<T>(typed.value) {
            Operand::Same(value) => self.values.extend_from_slice(cast_slice(&vec![value; rows])),
            Operand::Each(values) => self.values.extend_from_slice(cast_slice(values)),
        });
    }

    fn finish(self, graph: &Graph, texts: &Texts, column: &Expression, rows: usize) -> ArrayRef {
        let bits = |bytes| BooleanBuffer::new(Buffer::from_vec(bytes), 0, rows);
        let nulls = (column.typed.valid != TRUE).then(|| NullBuffer::new(bits(self.valid)));
        if column.kind == Kind::Bool {
            return Arc::new(BooleanArray::new(bits(self.values), nulls));
        }
        let aligned = Buffer::from_slice_ref(&self.values);
        let array: ArrayRef = match graph.lane(column.typed.value) {
            Lane::I8 => Arc::new(Int8Array::new(ScalarBuffer::from(aligned), nulls)),
            Lane::I16 => Arc::new(Int16Array::new(ScalarBuffer::from(aligned), nulls)),
            Lane::I32 => Arc::new(Int32Array::new(ScalarBuffer::from(aligned), nulls)),
            Lane::I64 => Arc::new(Int64Array::new(ScalarBuffer::from(aligned), nulls)),
            Lane::F64 => Arc::new(Float64Array::new(ScalarBuffer::from(aligned), nulls)),
        };
        if column.kind != Kind::Text {
            return array;
        }
        let codes = arrays::ArrayView::of(&array);
        arrays::of_texts(
            (0..rows).map(|row| array.is_valid(row).then(|| texts.text(codes.int(row)))),
        )
    }
}
