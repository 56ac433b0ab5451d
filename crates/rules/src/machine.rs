//! Evaluating a graph on a batch, a run of rows at a time, so that its values stay in cache.

use std::ops::Range;

use arrow_array::Array;
use arrow_buffer::BooleanBuffer;
use bytemuck::{cast_slice, cast_slice_mut};
use endlab_simd::vectorise;
use endlab_table::arrays::ArrayView;
use endlab_table::{ArrayRef, Column, Key, Kind, RecordBatch};

use crate::graph::{Binary, Graph, Lane, Node, Operation};
use crate::kernels::{self, Number, Operand, with_lane};
use crate::typed::Texts;

/// The rows of a run.
pub const RUN: usize = 4096;

/// The nodes to work out, in order, and the register of each.
pub struct Steps {
    order: Vec<Node>,
    register_of: Vec<usize>,
    registers: usize,
}

impl Steps {
    /// A register serves again after its value's last use. The `roots` keep theirs.
    pub fn new(graph: &Graph, roots: &[Node]) -> Self {
        let needed = graph.needed_by(roots.iter().copied());
        let is_constant =
            |node: Node| matches!(graph.entries[node].operation, Operation::Constant(_));
        let order: Vec<_> = (0..needed.len())
            .filter(|&node| needed[node] && !is_constant(node))
            .collect();
        let mut last_use = vec![0; needed.len()];
        order.iter().for_each(|&node| {
            graph.entries[node]
                .operation
                .operands()
                .for_each(|operand| last_use[operand] = node)
        });
        roots.iter().for_each(|&root| last_use[root] = usize::MAX);
        let (mut register_of, mut free, mut registers) = (vec![0; needed.len()], Vec::new(), 0);
        for &node in &order {
            register_of[node] = free.pop().unwrap_or_else(|| {
                registers += 1;
                registers - 1
            });
            for operand in graph.entries[node].operation.operands() {
                if last_use[operand] == node && !is_constant(operand) {
                    last_use[operand] = 0;
                    free.push(register_of[operand]);
                }
            }
        }
        Self {
            order,
            register_of,
            registers,
        }
    }

    /// The columns that the steps read.
    pub fn columns<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = usize> + 'a {
        self.order
            .iter()
            .filter_map(|&node| match graph.entries[node].operation {
                Operation::Column(column) | Operation::Present(column) => Some(column),
                _ => None,
            })
    }
}

#[derive(Default)]
struct Register {
    same: Option<i64>,
    words: Vec<u64>,
}

pub struct Machine<'a> {
    graph: &'a Graph,
    steps: &'a Steps,
    columns: &'a [Column],
    arrays: Vec<Option<&'a ArrayRef>>,
    registers: Vec<Register>,
    rows: Range<usize>,
    /// The code of each text: those of the rules, then those met in this batch.
    pub texts: Texts,
}

impl<'a> Machine<'a> {
    pub fn new(
        graph: &'a Graph,
        steps: &'a Steps,
        columns: &'a [Column],
        texts: &Texts,
        batch: &'a RecordBatch,
    ) -> Self {
        let arrays = columns
            .iter()
            .map(|column| batch.column_by_name(&column.name))
            .collect();
        let registers = (0..steps.registers).map(|_| Register::default()).collect();
        Self {
            graph,
            steps,
            columns,
            arrays,
            registers,
            rows: 0..0,
            texts: texts.clone(),
        }
    }

    /// The values of a root in the last run.
    #[inline(always)]
    pub fn read<T: Number>(&self, node: Node) -> Operand<'_, T> {
        if let Operation::Constant(constant) = self.graph.entries[node].operation {
            return Operand::Same(T::from_constant(constant));
        }
        let register = &self.registers[self.steps.register_of[node]];
        match register.same {
            Some(constant) => Operand::Same(T::from_constant(constant)),
            None => Operand::Each(&cast_slice(&register.words)[..self.rows.len()]),
        }
    }

    /// One value of a root in the last run, as a constant.
    pub fn value(&self, node: Node, row: usize) -> i64 {
        with_lane!(self.graph.lane(node), T => self.read::<T>(node).at(row).to_constant())
    }

    /// The key of a row of the batch.
    pub fn key(&self, row: usize) -> Key {
        let arrays = self
            .columns
            .iter()
            .zip(&self.arrays)
            .filter_map(|(column, array)| array.filter(|_| column.is_key()));
        arrays
            .filter(|array| array.is_valid(row))
            .map(|array| ArrayView::of(array).int(row) as i32)
            .collect()
    }

    pub fn run(&mut self, rows: Range<usize>) {
        self.rows = rows;
        vectorise(
            #[inline(always)]
            || {
                for &node in &self.steps.order {
                    let (lane, slot) = (self.graph.lane(node), self.steps.register_of[node]);
                    let mut words = std::mem::take(&mut self.registers[slot].words);
                    let needed = RUN / 8 * with_lane!(lane, T => size_of::<T>());
                    words.resize(needed.max(words.len()), 0);
                    let same = self.step(node, &mut words);
                    self.registers[slot] = Register { same, words };
                }
            },
        );
    }

    #[inline(always)]
    fn step(&mut self, node: Node, words: &mut [u64]) -> Option<i64> {
        let (lane, rows) = (self.graph.lane(node), self.rows.len());
        macro_rules! out {
            ($T:ty) => {
                &mut cast_slice_mut::<u64, $T>(words)[..rows]
            };
        }
        match self.graph.entries[node].operation {
            Operation::Constant(constant) => Some(constant),
            Operation::Present(column) => match self.arrays[column].map(|array| array.nulls()) {
                None => Some(0),
                Some(None) => Some(1),
                Some(Some(nulls)) => self.load_bits(nulls.inner(), words),
            },
            Operation::Column(column) => {
                match self.arrays[column].map(|array| ArrayView::of(array)) {
                    None => Some(0),
                    Some(ArrayView::Bool(bits)) => self.load_bits(bits, words),
                    Some(values) => {
                        with_lane!(lane, T => self.load::<T>(column, values, out!(T)).map(T::to_constant))
                    }
                }
            }
            Operation::Widen(a) => with_lane!(lane, T => {
                let widened = match self.graph.lane(a) {
                    Lane::I8 => kernels::map(self.read::<i8>(a), out!(T), |a| T::from_int(a.into())),
                    Lane::I16 => kernels::map(self.read::<i16>(a), out!(T), |a| T::from_int(a.into())),
                    Lane::I32 => kernels::map(self.read::<i32>(a), out!(T), |a| T::from_int(a.into())),
                    Lane::I64 | Lane::F64 => kernels::map(self.read::<i64>(a), out!(T), T::from_int),
                };
                widened.map(T::to_constant)
            }),
            Operation::Not(a) => {
                kernels::map(self.read::<i8>(a), out!(i8), |a| a ^ 1).map(i64::from)
            }
            Operation::Binary(binary @ (Binary::Less | Binary::Equal), a, b) => {
                with_lane!(self.graph.lane(a).max(self.graph.lane(b)), T => {
                    let (a, b) = (self.read::<T>(a), self.read::<T>(b));
                    match binary {
                        Binary::Less => kernels::zip(a, b, out!(i8), |a, b| a.is_less(b).into()),
                        _ => kernels::zip(a, b, out!(i8), |a, b| a.is_equal(b).into()),
                    }
                })
                .map(i64::from)
            }
            Operation::Binary(binary, a, b) => {
                with_lane!(lane, T => kernels::arithmetic::<T>(binary, self.read(a), self.read(b), out!(T)).map(T::to_constant))
            }
            Operation::Select(condition, a, b) => {
                with_lane!(lane, T => kernels::select::<T>(self.read(condition), self.read(a), self.read(b), out!(T)).map(T::to_constant))
            }
        }
    }

    #[inline(always)]
    fn load_bits(&self, bits: &BooleanBuffer, words: &mut [u64]) -> Option<i64> {
        let bits = bits.slice(self.rows.start, self.rows.len());
        match bits.count_set_bits() {
            0 => return Some(0),
            set if set == bits.len() => return Some(1),
            _ => kernels::unpack_bits(&bits.sliced()[..bits.len().div_ceil(8)], words),
        }
        None
    }

    #[inline(always)]
    fn load<T: Number>(&mut self, column: usize, values: ArrayView, out: &mut [T]) -> Option<T> {
        let rows = self.rows.clone();
        match (values, &self.columns[column].kind) {
            (ArrayView::Text(_), _) | (_, Kind::Label(_)) => self.load_texts(column, values, out),
            (ArrayView::I8(values), _) => {
                _ = kernels::map(Operand::Each(&values[rows]), out, |value| {
                    T::from_int(value.into())
                })
            }
            (ArrayView::I16(values), _) => {
                _ = kernels::map(Operand::Each(&values[rows]), out, |value| {
                    T::from_int(value.into())
                })
            }
            (ArrayView::Real(values), _) => {
                _ = kernels::map(Operand::Each(&values[rows]), out, |value| {
                    T::from_constant(value.to_constant())
                })
            }
            _ => out
                .iter_mut()
                .zip(rows)
                .for_each(|(out, row)| *out = T::from_int(values.int(row))),
        }
        kernels::uniform(out)
    }

    #[inline(never)]
    fn load_texts<T: Number>(&mut self, column: usize, values: ArrayView, out: &mut [T]) {
        let labels = self.columns[column].kind.labels().unwrap_or_default();
        let codes: Vec<_> = labels.iter().map(|label| self.texts.code(label)).collect();
        for (out, row) in out.iter_mut().zip(self.rows.clone()) {
            *out = T::from_int(match values {
                ArrayView::Text(texts) => self.texts.code(texts.value(row)),
                _ => codes[values.int(row) as usize],
            });
        }
    }
}
