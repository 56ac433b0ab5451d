//! The moves from a position, and best play from a starting one.

use endlab_table::{Move, Side};

use crate::model::Model;
use crate::position::Position;
use crate::valuer::Valuer;

/// White's moves and then Black's, since a position has no side to move.
pub fn plies(model: Model, before: Position) -> impl Iterator<Item = Ply> {
    let is_on = !before.is_drawn(model);
    let sides = Side::ALL.into_iter().filter(move |_| is_on);

    sides.flat_map(move |side| {
        let moves = before.moves(model, side);
        moves.map(move |after| Ply::between(before, after, side))
    })
}

/// White starts. Each side takes the first move that wins, or else the first of all.
pub fn best_line(model: Model, valuer: &mut Valuer, start: Position) -> Vec<String> {
    // A king that can always walk never runs out of moves, so the line would have no end.
    if model.is_loopy() {
        return Vec::new();
    }

    let mut line = Vec::new();
    let mut position = start;
    let mut side = Side::White;

    while let Some(after) = best_move(model, valuer, position, side) {
        line.push(Ply::between(position, after, side).name());
        position = after;
        side = side.other();
    }

    line.push(format!("{} has no move", side.name()));
    line
}

fn best_move(
    model: Model,
    valuer: &mut Valuer,
    position: Position,
    side: Side,
) -> Option<Position> {
    let moves = || position.moves(model, side);

    let winning = moves().find(|&after| !valuer.mover_wins(after, side.other()));
    winning.or_else(|| moves().next())
}

/// One move, told by the numbers of the files that the mover's king is on before and after it.
pub struct Ply {
    pub after: Position,
    side: Side,
    from: i32,
    to: i32,
}

impl Ply {
    fn between(before: Position, after: Position, side: Side) -> Self {
        Self {
            after,
            side,
            from: before.king(side).number(),
            to: after.king(side).number(),
        }
    }

    fn is_advance(&self) -> bool {
        self.from == self.to
    }

    pub fn name(&self) -> String {
        let side = self.side.name();

        if self.is_advance() {
            format!("{side} advances in file {}", self.to)
        } else {
            format!("{side}'s king goes to file {}", self.to)
        }
    }

    /// `start` is the place of its row among those that were asked about.
    pub fn describe(&self, start: usize) -> Move {
        if self.is_advance() {
            Move {
                start,
                man: self.side.pawn_letter(),
                files: 0,
                ranks: self.side.forward(),
            }
        } else {
            Move {
                start,
                man: self.side.king_letter(),
                files: self.to - self.from,
                ranks: 0,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings;

    #[test]
    fn with_frozen_kings_the_wider_gap_outlasts_the_other() {
        let model = settings::parse("files=2,gap=2,spare=0").unwrap();
        let start = Position::of_key(model, &vec![2, 1, 1, 2]);

        assert_eq!(
            best_line(model, &mut Valuer::new(model), start),
            [
                "White advances in file 1",
                "Black advances in file 2",
                "White advances in file 1",
                "Black has no move",
            ]
        );
    }
}
