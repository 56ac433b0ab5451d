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
        moves.map(move |after| Ply {
            before,
            after,
            side,
        })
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

    loop {
        let moves = || position.moves(model, side);
        let winning = moves().find(|&after| !valuer.mover_wins(after, side.other()));
        let Some(after) = winning.or_else(|| moves().next()) else {
            break;
        };

        let before = std::mem::replace(&mut position, after);
        line.push(
            Ply {
                before,
                after,
                side,
            }
            .name(),
        );
        side = side.other();
    }

    line.push(format!("{} has no move", side.name()));
    line
}

/// One move.
pub struct Ply {
    before: Position,
    pub after: Position,
    side: Side,
}

impl Ply {
    /// How far the mover's king goes to the right. That is 0 in an advance.
    fn walked(&self) -> i32 {
        self.after.king(self.side) - self.before.king(self.side)
    }

    pub fn name(&self) -> String {
        let file = self.after.king(self.side);
        match self.walked() {
            0 => format!("{} advances in file {file}", self.side.name()),
            _ => format!("{}'s king goes to file {file}", self.side.name()),
        }
    }

    pub fn describe(&self) -> Move {
        let files = self.walked();
        let (man, ranks) = match files {
            0 => (self.side.pawn_letter(), self.side.forward()),
            _ => (self.side.king_letter(), 0),
        };
        Move { man, files, ranks }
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
