//! Values as a graph of plain operations. Equal operations are one node, and constants fold as nodes are added.

use rustc_hash::FxHashMap;

/// A value. Its operands have lower numbers.
pub type Node = usize;

/// The machine type of a value. True and false are 1 and 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Lane {
    I8,
    I16,
    I32,
    I64,
    F64,
}

/// The least and the most that a value can be, wide enough to show what would overflow.
pub type Range = (i128, i128);

impl Lane {
    fn holding((min, max): Range) -> Self {
        let fits = |bits: u32| min >= -(1 << (bits - 1)) && max < 1 << (bits - 1);
        [(8, Self::I8), (16, Self::I16), (32, Self::I32)]
            .into_iter()
            .find(|&(bits, _)| fits(bits))
            .map_or(Self::I64, |(_, lane)| lane)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftRight,
    And,
    Or,
    Min,
    Max,
    Less,
    Equal,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Operation {
    /// A whole number, or the bits of a float.
    Constant(i64),
    Column(usize),
    /// Whether a column is not NULL.
    Present(usize),
    Widen(Node),
    Not(Node),
    Binary(Binary, Node, Node),
    Select(Node, Node, Node),
}

impl Operation {
    pub fn operands(self) -> impl Iterator<Item = Node> {
        let (operands, count) = match self {
            Self::Constant(_) | Self::Column(_) | Self::Present(_) => ([0; 3], 0),
            Self::Widen(a) | Self::Not(a) => ([a; 3], 1),
            Self::Binary(_, a, b) => ([a, b, b], 2),
            Self::Select(a, b, c) => ([a, b, c], 3),
        };
        operands.into_iter().take(count)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub operation: Operation,
    pub lane: Lane,
    pub range: Range,
}

pub const FALSE: Node = 0;
pub const TRUE: Node = 1;
const ANY: Range = (i64::MIN as i128, i64::MAX as i128);

#[derive(Clone)]
pub struct Graph {
    pub entries: Vec<Entry>,
    known: FxHashMap<(Operation, Lane), Node>,
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self {
            entries: Vec::new(),
            known: FxHashMap::default(),
        };
        graph.int(0);
        graph.int(1);
        graph
    }

    fn add(&mut self, operation: Operation, lane: Lane, range: Range) -> Node {
        let range = if lane == Lane::F64 { ANY } else { range };

        // A value beyond 64 bits stays an operation, whose range shows the overflow.
        let constant = i64::try_from(range.0).ok().filter(|_| range.0 == range.1);
        let operation = constant.map_or(operation, Operation::Constant);
        let lane = constant.map_or(lane, |_| Lane::holding(range));

        *self.known.entry((operation, lane)).or_insert_with(|| {
            self.entries.push(Entry {
                operation,
                lane,
                range,
            });
            self.entries.len() - 1
        })
    }

    pub fn range(&self, node: Node) -> Range {
        self.entries[node].range
    }

    pub fn lane(&self, node: Node) -> Lane {
        self.entries[node].lane
    }

    pub fn constant(&self, node: Node) -> Option<i64> {
        let (min, max) = self.range(node);
        i64::try_from(min).ok().filter(|_| min == max)
    }

    pub fn int(&mut self, value: i64) -> Node {
        self.add(
            Operation::Constant(value),
            Lane::I64,
            (value.into(), value.into()),
        )
    }

    pub fn real(&mut self, value: f64) -> Node {
        self.add(Operation::Constant(value.to_bits() as i64), Lane::F64, ANY)
    }

    /// A column of whole numbers in a range, or of floats. It stays a column even if it has one value, so that a
    /// stage can tell that it is used.
    pub fn column(&mut self, column: usize, range: Option<Range>) -> Node {
        let range = range.map(|(min, max)| (min, max.max(min + 1)));
        self.add(
            Operation::Column(column),
            range.map_or(Lane::F64, Lane::holding),
            range.unwrap_or(ANY),
        )
    }

    pub fn present(&mut self, column: usize) -> Node {
        self.add(Operation::Present(column), Lane::I8, (0, 1))
    }

    /// A whole constant needs no widening: kernels convert it as they read it.
    pub fn widen(&mut self, node: Node, lane: Lane) -> Node {
        match self.constant(node) {
            Some(value) if lane == Lane::F64 => self.real(value as f64),
            None if self.lane(node) != lane => {
                self.add(Operation::Widen(node), lane, self.range(node))
            }
            _ => node,
        }
    }

    pub fn not(&mut self, node: Node) -> Node {
        let Entry {
            operation,
            range: (min, max),
            ..
        } = self.entries[node];
        if let Operation::Not(inner) = operation {
            inner
        } else {
            self.add(Operation::Not(node), Lane::I8, (1 - max, 1 - min))
        }
    }

    pub fn and(&mut self, a: Node, b: Node) -> Node {
        match (a.min(b), a.max(b)) {
            (FALSE, _) => FALSE,
            (TRUE, other) => other,
            (a, b) if a == b => a,
            (a, b) => self.add(Operation::Binary(Binary::And, a, b), Lane::I8, (0, 1)),
        }
    }

    pub fn or(&mut self, a: Node, b: Node) -> Node {
        match (a.min(b), a.max(b)) {
            (TRUE, _) | (_, TRUE) => TRUE,
            (FALSE, other) => other,
            (a, b) if a == b => a,
            (a, b) => self.add(Operation::Binary(Binary::Or, a, b), Lane::I8, (0, 1)),
        }
    }

    pub fn select(&mut self, condition: Node, chosen: Node, otherwise: Node) -> Node {
        let lane = self.lane(chosen).max(self.lane(otherwise));
        let (chosen, otherwise) = (self.widen(chosen, lane), self.widen(otherwise, lane));
        let ((a, b), (c, d)) = (self.range(chosen), self.range(otherwise));
        match (condition, chosen, otherwise) {
            (FALSE, ..) => otherwise,
            (TRUE, ..) => chosen,
            _ if chosen == otherwise => chosen,
            (_, TRUE, FALSE) => condition,
            _ => self.add(
                Operation::Select(condition, chosen, otherwise),
                lane,
                (a.min(c), b.max(d)),
            ),
        }
    }

    /// Arithmetic or a comparison. Division by zero gives some value in range; the caller makes it NULL.
    pub fn binary(&mut self, binary: Binary, left: Node, right: Node) -> Node {
        let ((a, b), (c, d)) = (self.range(left), self.range(right));
        // Squares and coordinates are never negative, and vectors have no division.
        let power_of_two = (a >= 0 && c == d && c > 0 && c.count_ones() == 1).then(|| c.ilog2());
        let (binary, right, range) = match (binary, power_of_two) {
            (Binary::Divide, Some(bits)) => (
                Binary::ShiftRight,
                self.int(bits.into()),
                (a >> bits, b >> bits),
            ),
            (Binary::Remainder, Some(_)) if a != b => {
                (Binary::And, self.int(c as i64 - 1), (0, b.min(c - 1)))
            }
            _ => (binary, right, range_of(binary, (a, b), (c, d))),
        };
        let operands = self
            .lane(left)
            .max(self.lane(right))
            .max(Lane::holding((c, d)));
        let is_real = operands == Lane::F64;
        let compares = matches!(binary, Binary::Less | Binary::Equal);
        let lane = if compares {
            operands
        } else {
            operands.max(Lane::holding(range))
        };
        let operation = Operation::Binary(binary, self.widen(left, lane), self.widen(right, lane));
        match compares {
            true => self.add(operation, Lane::I8, if is_real { (0, 1) } else { range }),
            false => self.add(operation, lane, range),
        }
    }

    pub fn abs(&mut self, node: Node) -> Node {
        let (min, max) = self.range(node);
        let negated = self.binary(Binary::Subtract, FALSE, node);
        let lane = self.lane(negated).max(self.lane(node));
        let operation = Operation::Binary(
            Binary::Max,
            self.widen(node, lane),
            self.widen(negated, lane),
        );
        self.add(operation, lane, (min.max(-max).max(0), max.max(-min)))
    }

    /// Which nodes the `roots` need.
    pub fn needed_by(&self, roots: impl IntoIterator<Item = Node>) -> Vec<bool> {
        let mut needed = vec![false; self.entries.len()];
        roots.into_iter().for_each(|root| needed[root] = true);
        for node in (0..needed.len()).rev() {
            if needed[node] {
                self.entries[node]
                    .operation
                    .operands()
                    .for_each(|operand| needed[operand] = true);
            }
        }
        needed
    }

    /// A condition on the `known` columns alone that holds wherever `condition` might.
    pub fn relax(&mut self, condition: Node, known: impl Fn(usize) -> bool) -> Node {
        // For each node: whether it is known, and else a condition that it implies and one that implies it.
        let mut bounds: Vec<(bool, Node, Node)> = Vec::new();
        for node in 0..=condition {
            let operation = self.entries[node].operation;
            let is_known = match operation {
                Operation::Column(column) | Operation::Present(column) => known(column),
                _ => operation.operands().all(|operand| bounds[operand].0),
            };
            let is_truth = |node| self.range(node) == (0, 1) && self.lane(node) == Lane::I8;
            let (upper, lower) = match operation {
                _ if is_known => (node, node),
                Operation::Not(a) => (self.not(bounds[a].2), self.not(bounds[a].1)),
                Operation::Binary(Binary::And, a, b) if is_truth(a) && is_truth(b) => (
                    self.and(bounds[a].1, bounds[b].1),
                    self.and(bounds[a].2, bounds[b].2),
                ),
                Operation::Binary(Binary::Or, a, b) => (
                    self.or(bounds[a].1, bounds[b].1),
                    self.or(bounds[a].2, bounds[b].2),
                ),
                _ => (TRUE, FALSE),
            };
            bounds.push((is_known, upper, lower));
        }
        bounds[condition].1
    }
}

fn range_of(binary: Binary, (a, b): Range, (c, d): Range) -> Range {
    let spanning = |values: &[i128]| {
        values
            .iter()
            .fold((i128::MAX, i128::MIN), |(min, max), &value| {
                (min.min(value), max.max(value))
            })
    };
    match binary {
        Binary::Add => (a + c, b + d),
        Binary::Subtract => (a - d, b - c),
        Binary::Multiply => spanning(&[a * c, a * d, b * c, b * d]),
        Binary::Divide if c > 0 || d < 0 => spanning(&[a / c, a / d, b / c, b / d]),
        Binary::Divide if c >= 0 => spanning(&[a, b, 0]),
        Binary::Divide => spanning(&[a, b, -a, -b]),
        Binary::Remainder if a == b && c == d && c != 0 => (a % c, a % c),
        Binary::Remainder => {
            let most = (c.abs().max(d.abs()) - 1).max(0);
            (a.max(-most).min(0), b.min(most).max(0))
        }
        Binary::Min => (a.min(c), b.min(d)),
        Binary::Max => (a.max(c), b.max(d)),
        Binary::Less => ((b < c).into(), (a < d).into()),
        Binary::Equal => ((a == d && b == c).into(), (a <= d && c <= b).into()),
        Binary::ShiftRight | Binary::And | Binary::Or => (0, b.max(d)),
    }
}
