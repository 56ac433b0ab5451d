//! Sorting rows into groups by the values of some expressions.

use endlab_table::Scalar;

use crate::graph::{Binary, FALSE, Graph, Lane, Node, TRUE};
use crate::typed::{Texts, Typed};

/// With no more groups than this, a row's group is a small number that the graph works out.
pub const MAX_NUMBERED_GROUPS: i128 = 1 << 15;

/// The groups of the rows that pass a filter.
#[derive(Clone)]
pub struct Grouping {
    pub(crate) passes: Node,
    pub(crate) keys: Vec<Typed>,
    pub(crate) numbering: Option<Numbering>,
}

/// Groups numbered from 1, with 0 for the rows that are filtered out.
#[derive(Clone)]
pub struct Numbering {
    pub node: Node,
    pub count: usize,
    /// For each key its least value and how many it has. One past those stands for NULL.
    digits: Vec<(i64, i64)>,
}

impl Grouping {
    pub(crate) fn new(graph: &mut Graph, passes: Node, keys: Vec<Typed>) -> Self {
        let base = |graph: &Graph, key: &Typed| {
            graph.range(key.value).1 - graph.range(key.value).0 + 1 + i128::from(key.valid != TRUE)
        };
        let count = keys
            .iter()
            .fold(1, |count: i128, key| count.saturating_mul(base(graph, key)));
        if count >= MAX_NUMBERED_GROUPS || keys.iter().any(|key| graph.lane(key.value) == Lane::F64)
        {
            return Self {
                passes,
                keys,
                numbering: None,
            };
        }
        let (mut number, mut digits) = (FALSE, Vec::new());
        for key in &keys {
            let (min, max) = graph.range(key.value);
            let (least, null, base) = (
                graph.int(min as i64),
                graph.int((max - min + 1) as i64),
                graph.int(base(graph, key) as i64),
            );
            let digit = graph.binary(Binary::Subtract, key.value, least);
            let digit = graph.select(key.valid, digit, null);
            let shifted = graph.binary(Binary::Multiply, number, base);
            number = graph.binary(Binary::Add, shifted, digit);
            digits.push((min as i64, (max - min + 1) as i64));
        }
        let number = graph.binary(Binary::Add, number, TRUE);
        let node = graph.select(passes, number, FALSE);
        Self {
            passes,
            keys,
            numbering: Some(Numbering {
                node,
                count: count as usize + 1,
                digits,
            }),
        }
    }

    pub(crate) fn roots(&self) -> Vec<Node> {
        match &self.numbering {
            Some(numbering) => vec![numbering.node],
            None => self
                .keys
                .iter()
                .flat_map(|key| [key.value, key.valid])
                .chain([self.passes])
                .collect(),
        }
    }

    /// The key of a numbered group.
    pub(crate) fn key_of(&self, number: usize, texts: &Texts) -> Vec<Scalar> {
        let digits = self
            .numbering
            .iter()
            .flat_map(|numbering| &numbering.digits);
        let mut rest = number as i64 - 1;
        let mut key = Vec::new();
        for (typed, &(least, values)) in self.keys.iter().zip(digits.collect::<Vec<_>>()).rev() {
            let base = values + i64::from(typed.valid != TRUE);
            key.push(if rest % base == values {
                Scalar::Null
            } else {
                typed.kind.scalar(least + rest % base, texts)
            });
            rest /= base;
        }
        key.reverse();
        key
    }
}
