//! With unlimited spare moves play can go round in circles, so there are no values: only wins, losses and draws.

use endlab_table::Outcome;
use endlab_table::retrograde::{Depths, Start};
use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::position::{BLACK, Position, WHITE};

/// Every position that some starts lead to, solved for either side to move.
pub struct Graph {
    model: Model,
    numbers: FxHashMap<Position, usize>,
    depths: Depths,
}

impl Graph {
    pub fn solve(model: Model, starts: impl IntoIterator<Item = Position>) -> Self {
        let (mut positions, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut unvisited: Vec<_> = starts.into_iter().collect();
        while let Some(position) = unvisited.pop().map(|position| position.simplified(model)) {
            if *numbers.entry(position).or_insert(positions.len()) == positions.len() {
                positions.push(position);
                if !position.is_drawn(model) {
                    unvisited.extend(
                        position
                            .moves(model, WHITE)
                            .chain(position.moves(model, BLACK)),
                    );
                }
            }
        }
        let depths = Depths::solve_forwards(2 * positions.len(), |node, later| {
            let (position, side): (Position, _) = (positions[node / 2], node % 2);
            if position.is_drawn(model) {
                return Start::NeverLost;
            }
            later.extend(
                position
                    .moves(model, side)
                    .map(|after| 2 * numbers[&after.simplified(model)] + 1 - side),
            );
            Start::Moves(later.len() as u8)
        });
        Self {
            model,
            numbers,
            depths,
        }
    }

    /// A draw, unless the game is decided whoever starts.
    pub fn outcome(&self, position: Position) -> Outcome {
        let node = 2 * self.numbers[&position.simplified(self.model)];
        match [WHITE, BLACK].map(|side| self.depths.mover_wins(node + side)) {
            [Some(true), Some(true)] => Outcome::FirstWins,
            [Some(false), Some(false)] => Outcome::SecondWins,
            [Some(white), Some(_)] => Outcome::win_for(white),
            _ => Outcome::Draw,
        }
    }
}
