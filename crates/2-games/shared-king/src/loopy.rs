//! With unlimited spare moves play can go round in circles, so there are no values: only wins,
//! losses and draws, which retrograde analysis finds.

use std::collections::hash_map::Entry;

use endlab_table::retrograde::{Depths, Start};
use endlab_table::{Outcome, Side};
use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::position::Position;

/// Every position that some starts lead to, solved for either side to move.
pub struct LoopySolution {
    graph: Graph,
    depths: Depths,
}

impl LoopySolution {
    pub fn of(model: Model, starts: impl IntoIterator<Item = Position>) -> Self {
        let graph = Graph::reached_from(model, starts);
        let depths = Depths::solve_forwards(graph.nodes(), |node, successors| {
            graph.list_moves(node, successors)
        });
        Self { graph, depths }
    }

    /// A draw, unless the game is decided whoever starts.
    pub fn outcome(&self, position: Position) -> Outcome {
        let mover_wins = |mover| self.depths.mover_wins(self.graph.node(position, mover));

        match (mover_wins(Side::White), mover_wins(Side::Black)) {
            (Some(true), Some(true)) => Outcome::FirstWins,
            (Some(true), Some(false)) => Outcome::WhiteWins,
            (Some(false), Some(true)) => Outcome::BlackWins,
            (Some(false), Some(false)) => Outcome::SecondWins,
            (None, _) | (_, None) => Outcome::Draw,
        }
    }
}

/// Simplified positions, numbered. Each has two nodes in a row: one for each side to move.
struct Graph {
    model: Model,
    positions: Vec<Position>,
    numbers: FxHashMap<Position, usize>,
}

impl Graph {
    fn reached_from(model: Model, starts: impl IntoIterator<Item = Position>) -> Self {
        let mut positions = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut unvisited: Vec<_> = starts.into_iter().collect();

        while let Some(position) = unvisited.pop() {
            let position = position.simplified(model);
            let Entry::Vacant(number) = numbers.entry(position) else {
                continue;
            };
            number.insert(positions.len());
            positions.push(position);

            if !position.is_drawn(model) {
                for side in Side::ALL {
                    unvisited.extend(position.moves(model, side));
                }
            }
        }
        Self {
            model,
            positions,
            numbers,
        }
    }

    fn nodes(&self) -> usize {
        Side::ALL.len() * self.positions.len()
    }

    fn node(&self, position: Position, mover: Side) -> usize {
        let number = self.numbers[&position.simplified(self.model)];
        Side::ALL.len() * number + mover as usize
    }

    /// Lists the nodes that a node's moves lead to, and says how it stands.
    fn list_moves(&self, node: usize, successors: &mut Vec<usize>) -> Start {
        let position = self.positions[node / Side::ALL.len()];
        let mover = Side::ALL[node % Side::ALL.len()];
        if position.is_drawn(self.model) {
            return Start::NeverLost;
        }

        let moves = position.moves(self.model, mover);
        successors.extend(moves.map(|after| self.node(after, mover.other())));
        Start::Moves(successors.len() as u8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings;

    #[test]
    fn a_king_that_can_always_walk_never_loses() {
        for text in ["files=3,gap=2,spare=unlimited", "files=3,gap=2,counter=2"] {
            let model = settings::parse(text).unwrap();
            let starts = || (0..model.rows()).map(|row| Position::of_row(model, row));

            let solution = LoopySolution::of(model, starts());

            assert!(starts().all(|start| solution.outcome(start) == Outcome::Draw));
        }
    }
}
