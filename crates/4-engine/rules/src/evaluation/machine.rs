//! Taking a routine's steps on a batch, a run of rows at a time, so that its values stay in cache.

use std::ops::Range;

use arrow_array::Array;
use arrow_buffer::BooleanBuffer;
use bytemuck::{cast_slice, cast_slice_mut};
use endlab_simd::vectorise;
use endlab_table::arrays::ArrayView;
use endlab_table::{ArrayRef, Key, Kind, RecordBatch};

use crate::checking::texts::Texts;
use crate::evaluation::kernels::{self, Operand};
use crate::evaluation::number::{Number, with_lane};
use crate::evaluation::recent_texts::RecentTexts;
use crate::evaluation::routine::Routine;
use crate::graph::bounds::Lane;
use crate::graph::operation::{ColumnIndex, Node, Operation};

/// The rows of a run. It is a multiple of 8, so that a run's bits start at a whole byte.
pub const RUN: usize = 4096;

/// The runs that a batch is cut into.
pub fn runs(batch: &RecordBatch) -> impl Iterator<Item = Range<usize>> {
    let rows = batch.num_rows();
    (0..rows)
        .step_by(RUN)
        .map(move |start| start..rows.min(start + RUN))
}

/// The values of one node in one run.
#[derive(Clone, Default)]
struct Register {
    /// The constant that all rows have. `words` then means nothing.
    same: Option<i64>,
    /// The values, in the node's lane. Words are aligned for any lane.
    words: Vec<u64>,
}

/// A routine at work on one batch.
pub struct Machine<'a> {
    routine: &'a Routine,
    /// The array of each of the table's columns. One that the batch lacks reads as zero, or NULL.
    arrays: Vec<Option<&'a ArrayRef>>,
    registers: Vec<Register>,
    /// The rows of the last run.
    rows: Range<usize>,
    /// The texts of the expressions, then those met in this batch.
    texts: Texts,
    recent_texts: RecentTexts,
}

/// Reading what the last run gave.
impl Machine<'_> {
    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    pub fn texts(&self) -> &Texts {
        &self.texts
    }

    #[inline(always)]
    pub fn lane(&self, node: Node) -> Lane {
        self.routine.graph.lane(node)
    }

    /// The values of a root. `T` is the type of its lane.
    #[inline(always)]
    pub fn read<T: Number>(&self, node: Node) -> Operand<'_, T> {
        if let Operation::Constant(constant) = self.routine.graph.operation(node) {
            return Operand::Same(T::from_constant(constant));
        }

        let register = &self.registers[self.routine.registers[node.index()]];
        match register.same {
            Some(constant) => Operand::Same(T::from_constant(constant)),
            None => Operand::Each(&cast_slice(&register.words)[..self.rows.len()]),
        }
    }

    /// The key of any row of the batch. A column that is NULL there counts as 0.
    pub fn key(&self, row: usize) -> Key {
        let mut key = Key::new();

        for (column, array) in self.routine.columns.iter().zip(&self.arrays) {
            if let Some(array) = array
                && column.is_key()
            {
                let value = array.is_valid(row).then(|| ArrayView::of(array).int(row));
                key.push(value.unwrap_or(0) as i32);
            }
        }
        key
    }
}

/// Running. Each step works as a kernel does: it fills `words`, or gives one constant for all rows.
impl<'a> Machine<'a> {
    pub fn new(routine: &'a Routine, batch: &'a RecordBatch) -> Self {
        let columns = routine.columns.iter();

        Self {
            routine,
            arrays: columns
                .map(|column| batch.column_by_name(&column.name))
                .collect(),
            registers: vec![Register::default(); routine.register_count()],
            rows: 0..0,
            texts: routine.texts.clone(),
            recent_texts: RecentTexts::default(),
        }
    }

    /// Takes all steps on one of the batch's [`runs`].
    pub fn run(&mut self, rows: Range<usize>) {
        self.rows = rows;

        vectorise(
            #[inline(always)]
            || {
                for &node in &self.routine.steps {
                    self.fill_register(node);
                }
            },
        );
    }

    #[inline(always)]
    fn fill_register(&mut self, node: Node) {
        // The words are taken out, so that the step can read the other registers.
        let register = self.routine.registers[node.index()];
        let mut words = std::mem::take(&mut self.registers[register].words);

        let value_bytes = with_lane!(self.lane(node), T => size_of::<T>());
        let words_needed = RUN * value_bytes / size_of::<u64>();
        words.resize(words_needed.max(words.len()), 0);

        let same = self.step(node, &mut words);
        self.registers[register] = Register { same, words };
    }

    #[inline(always)]
    fn step(&mut self, node: Node, words: &mut [u64]) -> Option<i64> {
        let lane = self.lane(node);

        match self.routine.graph.operation(node) {
            Operation::Constant(constant) => Some(constant),
            Operation::Present(column) => self.load_presence(column, words),
            Operation::Column(column) => self.load_column(column, lane, words),
            Operation::Widen(a) => with_lane!(lane, T => {
                self.widen::<T>(a, self.out(words)).map(T::to_constant)
            }),
            Operation::Not(a) => {
                kernels::map(self.read::<i8>(a), self.out(words), |a| a ^ 1).map(i64::from)
            }
            Operation::Binary(binary, a, b) if binary.compares() => {
                // A constant may be in a narrower lane than the other side.
                with_lane!(self.lane(a).max(self.lane(b)), T => {
                    let out = self.out(words);
                    kernels::compare::<T>(binary, self.read(a), self.read(b), out).map(i64::from)
                })
            }
            Operation::Binary(binary, a, b) => with_lane!(lane, T => {
                let out = self.out::<T>(words);
                kernels::arithmetic(binary, self.read(a), self.read(b), out).map(T::to_constant)
            }),
            Operation::Select(condition, a, b) => with_lane!(lane, T => {
                let condition = self.read(condition);
                let out = self.out::<T>(words);
                kernels::select(condition, self.read(a), self.read(b), out).map(T::to_constant)
            }),
        }
    }

    /// A register's words as one value for each row of the run.
    #[inline(always)]
    fn out<'w, T: Number>(&self, words: &'w mut [u64]) -> &'w mut [T] {
        &mut cast_slice_mut(words)[..self.rows.len()]
    }

    #[inline(always)]
    fn widen<T: Number>(&self, node: Node, out: &mut [T]) -> Option<T> {
        match self.lane(node) {
            Lane::I8 => kernels::map(self.read::<i8>(node), out, convert),
            Lane::I16 => kernels::map(self.read::<i16>(node), out, convert),
            Lane::I32 => kernels::map(self.read::<i32>(node), out, convert),
            Lane::I64 | Lane::F64 => kernels::map(self.read::<i64>(node), out, convert),
        }
    }

    #[inline(always)]
    fn load_presence(&self, column: ColumnIndex, words: &mut [u64]) -> Option<i64> {
        let Some(array) = self.arrays[column.0] else {
            return Some(0);
        };

        match array.nulls() {
            Some(nulls) => self.load_bits(nulls.inner(), words),
            None => Some(1),
        }
    }

    #[inline(always)]
    fn load_column(&mut self, column: ColumnIndex, lane: Lane, words: &mut [u64]) -> Option<i64> {
        let Some(array) = self.arrays[column.0] else {
            return Some(0);
        };

        match ArrayView::of(array) {
            ArrayView::Bool(bits) => self.load_bits(bits, words),
            values => with_lane!(lane, T => {
                let out = self.out::<T>(words);
                self.load_numbers(column, values, out);
                kernels::uniform(out).map(T::to_constant)
            }),
        }
    }

    #[inline(always)]
    fn load_bits(&self, bits: &BooleanBuffer, words: &mut [u64]) -> Option<i64> {
        let bits = bits.slice(self.rows.start, self.rows.len());

        match bits.count_set_bits() {
            0 => Some(0),
            set if set == bits.len() => Some(1),
            _ => {
                kernels::unpack_bits(&bits.sliced()[..bits.len().div_ceil(8)], words);
                None
            }
        }
    }

    #[inline(always)]
    fn load_numbers<T: Number>(&mut self, column: ColumnIndex, values: ArrayView, out: &mut [T]) {
        let rows = self.rows();

        match (values, &self.routine.columns[column.0].kind) {
            (ArrayView::Text(_), _) | (_, Kind::Label(_)) => self.load_texts(column, values, out),
            (ArrayView::I8(values), _) => kernels::fill(&values[rows], out, convert),
            (ArrayView::I16(values), _) => kernels::fill(&values[rows], out, convert),
            (ArrayView::Real(values), _) => {
                kernels::fill(&values[rows], out, |real| {
                    T::from_constant(real.to_constant())
                });
            }
            // Wider columns are too rare to have loops of their own.
            _ => {
                for (out, row) in out.iter_mut().zip(rows) {
                    *out = T::from_int(values.int(row));
                }
            }
        }
    }

    /// Turns texts, or a column's own codes for its labels, into the codes of [`Texts`].
    #[inline(never)]
    fn load_texts<T: Number>(&mut self, column: ColumnIndex, values: ArrayView, out: &mut [T]) {
        let rows = self.rows();
        if let ArrayView::Text(texts) = values {
            for (out, row) in out.iter_mut().zip(rows) {
                *out = T::from_int(self.recent_texts.code(texts, row, &mut self.texts));
            }
            return;
        }

        let labels = self.routine.columns[column.0]
            .kind
            .labels()
            .unwrap_or_default();
        let label_codes: Vec<_> = labels.iter().map(|label| self.texts.code(label)).collect();
        for (out, row) in out.iter_mut().zip(rows) {
            *out = T::from_int(label_codes[values.int(row) as usize]);
        }
    }
}

/// A whole number in another lane.
#[inline(always)]
fn convert<T: Number>(number: impl Into<i64>) -> T {
    T::from_int(number.into())
}

#[cfg(test)]
mod tests {
    use crate::testing::values;

    #[test]
    fn a_value_keeps_its_sign_through_every_lane() {
        assert_eq!(values("n * 1000"), "-5000 0 3000 NULL");
        assert_eq!(values("n * 1000 * 1000"), "-5000000 0 3000000 NULL");
        assert_eq!(values("n * 3000000000"), "-15000000000 0 9000000000 NULL");
        assert_eq!(values("n + ratio"), "-4.5 0 3 NULL");
    }

    #[test]
    fn texts_that_no_expression_has_are_read_from_the_batch() {
        assert_eq!(values("note = 'b'"), "false true false false");
        assert_eq!(
            values("CASE WHEN flag THEN outcome ELSE note END"),
            "draw b draw c"
        );
    }
}
