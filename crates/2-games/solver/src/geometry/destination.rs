//! What a move out of a slice leads to, for all of its placements at once.
//!
//! A capture or a promotion changes the material, and so renumbers the men. A [`Destination`] says
//! for each man of the new material where its square can be found.

use shakmaty::{Piece, Role};

use crate::geometry::address::{OuterAxis, SliceKey};
use crate::geometry::layout::{Layout, Place};
use crate::geometry::material::{Few, ManIndex, Material};
use crate::geometry::shape::Shape;
use crate::geometry::squares::Square;

/// Where a man is after a move.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Spot {
    /// The man is on this square in every placement.
    At(Square),
    /// Wherever this outer axis said before the move.
    Outer(OuterAxis),
    /// Wherever an inner axis said before the move.
    Inner,
}

impl Spot {
    /// The square, if it is the same in every placement.
    pub fn square(self) -> Option<Square> {
        match self {
            Self::At(square) => Some(square),
            Self::Outer(_) | Self::Inner => None,
        }
    }
}

/// The men after a move, and the spot of each.
pub struct Destination {
    pub material: Material,
    spots: Few<Spot>,
}

impl Destination {
    /// Where `victim` is taken by a king or a piece. The captor keeps its axis.
    pub fn after_capture(shape: Shape, victim: ManIndex) -> Self {
        DestinationBuilder::new(shape).without(victim).build()
    }

    /// Where a man of the new material is.
    pub fn spot(&self, man: ManIndex) -> Spot {
        self.spots[man.0]
    }

    /// The slice that the move leads to, in a table that is cut by pawns.
    pub fn slice(&self, layout: &Layout) -> SliceKey {
        // Only the pawns make the key, and each of those is on a known square.
        let squares = self.spots.iter().map(|spot| spot.square().unwrap_or(0));
        layout.key(&squares.collect::<Few<_>>())
    }
}

#[derive(Clone, Copy)]
struct PlacedMan {
    piece: Piece,
    spot: Spot,
}

/// The men of a slice while a move is made on them. They keep their indices until it is built.
#[derive(Clone)]
pub struct DestinationBuilder(Few<Option<PlacedMan>>);

impl DestinationBuilder {
    /// The men before the move.
    pub fn new(shape: Shape) -> Self {
        let placed = |man| PlacedMan {
            piece: shape.material()[man],
            spot: match shape.layout.place(man) {
                Place::Bit | Place::Word => Spot::Inner,
                Place::Outer(axis) => Spot::Outer(axis),
                Place::Fixed { byte } => Spot::At(shape.key.square(byte)),
            },
        };
        Self(shape.material().indices().map(placed).map(Some).collect())
    }

    pub fn without(mut self, victim: ManIndex) -> Self {
        self.0[victim.0] = None;
        self
    }

    /// Moves a pawn, which arrives as `role`.
    pub fn moved(mut self, pawn: ManIndex, to: Square, role: Role) -> Self {
        if let Some(man) = &mut self.0[pawn.0] {
            man.piece.role = role;
            man.spot = Spot::At(to);
        }
        self
    }

    pub fn build(self) -> Destination {
        let mut men: Few<_> = self.0.into_iter().flatten().collect();
        men.sort_by_key(|man| Material::order(man.piece));

        let after_kings = &men[2..];
        Destination {
            material: Material::with_kings(after_kings.iter().map(|man| man.piece)),
            spots: men.into_iter().map(|man| man.spot).collect(),
        }
    }
}
