//! What a node of the graph does.

use std::fmt;

/// A value in the graph. Its operands have lower numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Node(usize);

/// The constant 0, which every graph starts with.
pub const ZERO: Node = Node(0);
/// The constant 1, which comes next.
pub const ONE: Node = Node(1);
pub const FALSE: Node = ZERO;
pub const TRUE: Node = ONE;

impl Node {
    pub(super) fn at(index: usize) -> Self {
        Self(index)
    }

    /// The node's place in a list that has an item for each node.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A column's place among those of its table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ColumnIndex(pub usize);

/// An operation on two values of one lane.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Rounds towards zero.
    Divide,
    /// Has the sign of the dividend.
    Remainder,
    ShiftRight,
    /// Bit by bit, so it serves for truths and for masks.
    And,
    Or,
    Min,
    Max,
    /// Rounds the first operand, a fraction, to a float of 32 bits.
    ToSingle,
    Less,
    Equal,
}

impl Binary {
    /// Whether the operation gives a truth, whatever the lane of its operands.
    pub fn compares(self) -> bool {
        matches!(self, Self::Less | Self::Equal)
    }

    pub fn divides(self) -> bool {
        matches!(self, Self::Divide | Self::Remainder)
    }
}

/// How a value comes about.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Operation {
    /// A whole number, or the bits of a float.
    Constant(i64),
    Column(ColumnIndex),
    /// Whether a column is not NULL.
    Present(ColumnIndex),
    /// A number, converted to a wider lane.
    Widen(Node),
    Not(Node),
    Binary(Binary, Node, Node),
    /// The second where the first is true, and the third elsewhere.
    Select(Node, Node, Node),
}

impl Operation {
    pub fn operands(self) -> impl Iterator<Item = Node> {
        let operands = match self {
            Self::Constant(_) | Self::Column(_) | Self::Present(_) => [None; 3],
            Self::Widen(a) | Self::Not(a) => [Some(a), None, None],
            Self::Binary(_, a, b) => [Some(a), Some(b), None],
            Self::Select(a, b, c) => [Some(a), Some(b), Some(c)],
        };
        operands.into_iter().flatten()
    }

    /// The column that the operation reads itself, if any.
    pub fn column(self) -> Option<ColumnIndex> {
        match self {
            Self::Column(column) | Self::Present(column) => Some(column),
            _ => None,
        }
    }
}
