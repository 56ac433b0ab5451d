//! The named ideas that steps are made of. None tells left from right, and without a pawn none tells up
//! from down.

mod idea;
mod kings;
mod moves;
mod pawns;
mod pieces;
mod users;

use endlab_table::Side;

pub use self::idea::{Idea, Time};
pub use self::users::users_ideas;
use crate::vocabulary::men::{Man, Piece, Spot};
use crate::vocabulary::pawn_ideas::PawnRace;

const STEPS: &str = "A walk is counted in files plus ranks, and a distance in king moves.";
const CENTRE: &str = "The centre is the four middle squares.";

/// The men of a table, as one side sees them.
pub struct Army<'a> {
    side: Side,
    men: &'a [Man],
    king: &'a Man,
    enemy: &'a Man,
}

impl<'a> Army<'a> {
    /// There is none in a game without two kings.
    pub fn new(men: &'a [Man], side: Side) -> Option<Self> {
        let king_of = |side| {
            men.iter()
                .find(|it| it.piece == Piece::King && it.side == side)
        };
        Some(Self {
            side,
            men,
            king: king_of(side)?,
            enemy: king_of(side.other())?,
        })
    }

    fn is_chess(&self) -> bool {
        self.king.spot.square.is_some()
    }

    fn pawns(&self) -> impl Iterator<Item = &'a Man> {
        self.men.iter().filter(|man| man.piece == Piece::Pawn)
    }

    /// Whether the ideas say the same of a position's mirror images. A mirror swaps two like pawns.
    pub fn is_symmetric(&self) -> bool {
        self.is_chess()
            && !self
                .pawns()
                .any(|pawn| pawn.name.ends_with(char::is_numeric))
    }

    /// The men besides the kings and pawns, with like men together.
    fn pieces(&self) -> impl Iterator<Item = &'a [Man]> {
        let alike = self
            .men
            .chunk_by(|a, b| (a.piece, a.side) == (b.piece, b.side));
        alike.filter(|men| !men[0].is_one_of(&[Piece::King, Piece::Pawn]))
    }

    pub fn ideas(&self) -> Vec<Idea> {
        let mut ideas = self.between_kings();
        if !self.is_chess() {
            return ideas;
        }

        ideas.extend(self.place_of_king());
        if self.pieces().any(|men| men[0].side == self.side) {
            ideas.extend(self.confinement());
        }
        for men in self.pieces() {
            match men {
                [piece] => ideas.extend(self.place_of_piece(piece)),
                _ => ideas.extend(self.place_of_pair(men)),
            }
        }
        ideas.extend(self.diagonals());
        for pawn in self.pawns() {
            let [escort, chaser] = match pawn.side == self.side {
                true => [self.king, self.enemy],
                false => [self.enemy, self.king],
            };
            let race = PawnRace {
                pawn,
                escort,
                chaser,
            };
            ideas.extend(race.ideas_for_moves(self.men, self.king));
        }
        ideas
    }
}

fn centre_gaps(spot: &Spot) -> [String; 2] {
    [&spot.file, &spot.rank].map(|line| format!("abs(2 * {line} - 9) // 2"))
}

fn off_centre(spot: &Spot) -> String {
    format!("greatest({})", centre_gaps(spot).join(", "))
}

fn centre_walk(spot: &Spot) -> String {
    centre_gaps(spot).join(" + ")
}
