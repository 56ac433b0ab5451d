//! Weakening a condition until it speaks only of some columns.
//!
//! `pawn_rank = 7 AND outcome = 'draw'` becomes `pawn_rank = 7`, which tells before anything is
//! solved that the other ranks are not needed.

use crate::graph::bounds::{Bounds, Lane};
use crate::graph::nodes::Graph;
use crate::graph::operation::{Binary, ColumnIndex, FALSE, Node, Operation, TRUE};

/// What the known columns tell of a node.
#[derive(Clone, Copy)]
struct Estimate {
    /// Whether the known columns are all that the node depends on.
    is_exact: bool,
    /// Holds wherever the node might.
    possibly: Node,
    /// Holds only where the node does.
    surely: Node,
}

impl Estimate {
    const NOTHING_KNOWN: Self = Self::between(TRUE, FALSE);

    const fn between(possibly: Node, surely: Node) -> Self {
        Self {
            is_exact: false,
            possibly,
            surely,
        }
    }

    fn exactly(node: Node) -> Self {
        Self {
            is_exact: true,
            possibly: node,
            surely: node,
        }
    }
}

/// A condition on the known columns alone that holds wherever `condition` might.
pub fn relax(graph: &mut Graph, condition: Node, is_known: impl Fn(ColumnIndex) -> bool) -> Node {
    let mut estimates: Vec<Estimate> = Vec::new();

    for node in graph.nodes().take_while(|&node| node <= condition) {
        let operation = graph.operation(node);
        let is_exact = match operation.column() {
            Some(column) => is_known(column),
            None => operation
                .operands()
                .all(|operand| estimates[operand.index()].is_exact),
        };

        let estimate = if is_exact {
            Estimate::exactly(node)
        } else {
            estimate_from_operands(graph, operation, &estimates)
        };
        estimates.push(estimate);
    }
    estimates[condition.index()].possibly
}

fn estimate_from_operands(
    graph: &mut Graph,
    operation: Operation,
    estimates: &[Estimate],
) -> Estimate {
    let of = |node: Node| estimates[node.index()];
    let is_truth = |node| graph.bounds(node) == Bounds::TRUTH && graph.lane(node) == Lane::I8;

    match operation {
        Operation::Not(a) => {
            let possibly = graph.not(of(a).surely);
            let surely = graph.not(of(a).possibly);
            Estimate::between(possibly, surely)
        }
        // An `And` of other values is a mask.
        Operation::Binary(Binary::And, a, b) if is_truth(a) && is_truth(b) => {
            let possibly = graph.and(of(a).possibly, of(b).possibly);
            let surely = graph.and(of(a).surely, of(b).surely);
            Estimate::between(possibly, surely)
        }
        Operation::Binary(Binary::Or, a, b) => {
            let possibly = graph.or(of(a).possibly, of(b).possibly);
            let surely = graph.or(of(a).surely, of(b).surely);
            Estimate::between(possibly, surely)
        }
        _ => Estimate::NOTHING_KNOWN,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_unknown_is_taken_to_go_the_conditions_way() {
        let mut graph = Graph::new();
        let known = graph.present(ColumnIndex(0));
        let unknown = graph.present(ColumnIndex(1));
        let not_known = graph.not(known);
        let both = graph.and(known, unknown);
        let either = graph.or(known, unknown);
        let not_both = graph.not(both);
        let neither = graph.not(either);

        let mut relaxed = |node| relax(&mut graph, node, |column| column == ColumnIndex(0));

        assert_eq!(relaxed(both), known);
        assert_eq!(relaxed(either), TRUE);
        assert_eq!(relaxed(not_both), TRUE);
        assert_eq!(relaxed(neither), not_known);
    }
}
