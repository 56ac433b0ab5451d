//! Sorting rows into groups by the values of some expressions.
//!
//! If the keys have few values, the graph itself gives each row the number of its group. The keys
//! are the digits of that number:
//!
//! ```text
//! key    values            digits   base
//! rank   2 to 7            0 to 5   6
//! wins   false true NULL   0 to 2   3        number = 1 + (rank's digit × 3 + wins's digit)
//! ```
//!
//! Number 0 is for the rows that are filtered out. With many values, rows are grouped by hashing.

use endlab_table::Scalar;

use crate::checking::texts::Texts;
use crate::checking::types::Typed;
use crate::graph::bounds::{Bounds, Lane};
use crate::graph::nodes::Graph;
use crate::graph::operation::{Binary, Node, ONE, ZERO};
use crate::limits::MAX_NUMBERED_GROUPS;

/// The lowest number of a group whose rows pass the filter.
pub const FIRST_GROUP: usize = 1;

/// The groups of the rows that pass a filter.
#[derive(Clone)]
pub struct Grouping {
    pub(crate) passes: Node,
    pub(crate) keys: Vec<Typed>,
    pub(crate) numbering: Option<Numbering>,
}

/// The numbers of a grouping's groups.
#[derive(Clone)]
pub struct Numbering {
    /// Each row's number.
    pub node: Node,
    /// How many numbers there are, 0 included.
    pub count: usize,
    digits: Vec<Digit>,
}

/// A key as a digit: its value less the least, or for NULL the digit after those.
#[derive(Clone)]
struct Digit {
    key: Typed,
    bounds: Bounds,
}

impl Grouping {
    pub(crate) fn new(graph: &mut Graph, passes: Node, keys: Vec<Typed>) -> Self {
        let numbering = Numbering::new(graph, passes, &keys);
        Self {
            passes,
            keys,
            numbering,
        }
    }

    /// The nodes that tell a row's group.
    pub(crate) fn roots(&self) -> Vec<Node> {
        if let Some(numbering) = &self.numbering {
            return vec![numbering.node];
        }

        let mut roots: Vec<_> = self.keys.iter().flat_map(Typed::nodes).collect();
        roots.push(self.passes);
        roots
    }
}

impl Numbering {
    fn new(graph: &mut Graph, passes: Node, keys: &[Typed]) -> Option<Self> {
        let digits: Option<Vec<_>> = keys.iter().map(|key| Digit::new(graph, key)).collect();
        let digits = digits?;
        let groups = digits.iter().map(Digit::base).fold(1, i128::saturating_mul);
        if groups >= MAX_NUMBERED_GROUPS {
            return None;
        }

        let mut from_zero = ZERO;
        for digit in &digits {
            from_zero = digit.append_to(graph, from_zero);
        }
        let number = graph.binary(Binary::Add, from_zero, ONE);

        Some(Self {
            node: graph.select(passes, number, ZERO),
            count: FIRST_GROUP + groups as usize,
            digits,
        })
    }

    /// The values of the keys in the group with this number.
    pub fn key_of(&self, number: usize, texts: &Texts) -> Vec<Scalar> {
        let mut rest = (number - FIRST_GROUP) as i128;
        let mut key = Vec::new();

        for digit in self.digits.iter().rev() {
            key.push(digit.value(rest % digit.base(), texts));
            rest /= digit.base();
        }
        key.reverse();
        key
    }
}

impl Digit {
    /// A fraction cannot be one.
    fn new(graph: &Graph, key: &Typed) -> Option<Self> {
        if graph.lane(key.value) == Lane::F64 {
            return None;
        }

        Some(Self {
            key: key.clone(),
            bounds: graph.bounds(key.value),
        })
    }

    fn for_null(&self) -> i128 {
        self.bounds.max - self.bounds.min + 1
    }

    fn base(&self) -> i128 {
        self.for_null() + i128::from(self.key.is_nullable())
    }

    /// `number × base + digit`.
    fn append_to(&self, graph: &mut Graph, number: Node) -> Node {
        let least = graph.int(self.bounds.min as i64);
        let for_null = graph.int(self.for_null() as i64);
        let base = graph.int(self.base() as i64);

        let above_least = graph.binary(Binary::Subtract, self.key.value, least);
        let digit = graph.select(self.key.valid, above_least, for_null);
        let shifted = graph.binary(Binary::Multiply, number, base);
        graph.binary(Binary::Add, shifted, digit)
    }

    fn value(&self, digit: i128, texts: &Texts) -> Scalar {
        if digit == self.for_null() {
            return Scalar::Null;
        }
        self.key
            .kind
            .scalar((self.bounds.min + digit) as i64, texts)
    }
}
