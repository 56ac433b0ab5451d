//! What a move out of a slice leads to, for all of its cells at once.

use shakmaty::{Piece, Role};

use crate::layout::Place;
use crate::shape::Shape;
use crate::{Layout, Material, SliceKey, Square, Symmetry};

/// Where a man is after a move.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Spot {
    /// On this square.
    At(Square),
    /// Wherever this digit of the row before the move says.
    AsRow(usize),
    /// On an inner axis.
    Inner,
}

/// The men of a slice while a move is made on them. They keep their numbers until [`Sketch::finish`].
#[derive(Clone)]
pub struct Sketch(Vec<Option<(Piece, Spot)>>);

impl Sketch {
    pub fn of(shape: Shape) -> Self {
        let spot = |man| match shape.layout.place(man) {
            Place::Row(digit) => Spot::AsRow(digit),
            _ => shape
                .layout
                .outer_square(man, shape.key, 0)
                .map_or(Spot::Inner, Spot::At),
        };
        Self(
            shape
                .material()
                .men()
                .iter()
                .enumerate()
                .map(|(man, &piece)| Some((piece, spot(man))))
                .collect(),
        )
    }

    pub fn without(mut self, victim: usize) -> Self {
        self.0[victim] = None;
        self
    }

    pub fn moved(mut self, pawn: usize, to: Square, role: Role) -> Self {
        self.0[pawn] = self.0[pawn].map(|(piece, _)| (role.of(piece.color), Spot::At(to)));
        self
    }

    pub fn finish(self) -> Destination {
        let mut men: Vec<_> = self.0.into_iter().flatten().collect();
        men.sort_by_key(|&(piece, _)| Material::order(piece));
        let material = Material::with_kings(men[2..].iter().map(|&(piece, _)| piece));
        Destination {
            material,
            spots: men.into_iter().map(|(_, spot)| spot).collect(),
        }
    }
}

/// The men after a move, and the spot of each.
pub struct Destination {
    pub material: Material,
    pub spots: Vec<Spot>,
}

impl Destination {
    /// The stored slice that the move leads to in a table that is cut by pawns.
    pub fn slice(&self, layout: &Layout) -> (SliceKey, Symmetry) {
        let squares: Vec<_> = self
            .spots
            .iter()
            .map(|&spot| {
                if let Spot::At(square) = spot {
                    square
                } else {
                    0
                }
            })
            .collect();
        layout.stored(layout.key(&squares))
    }
}
