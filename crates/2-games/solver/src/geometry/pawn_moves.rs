//! The pawn moves of a slice.
//!
//! The pawns pick the slice, so all its placements have the same few pawn moves. Whether a piece or
//! a king blocks a pawn's target square needs no test: two men would share that square after the
//! move, and such a placement has no value to offer.

use shakmaty::{Color, Rank, Role, attacks};

use crate::geometry::address::OuterAxis;
use crate::geometry::destination::{Destination, DestinationBuilder};
use crate::geometry::layout::{PAWN_SQUARES, Place};
use crate::geometry::material::{ManIndex, Material};
use crate::geometry::shape::Shape;
use crate::geometry::squares::{Square, has_bit, ones};

const PROMOTION_ROLES: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

/// A piece that a pawn takes. It can do so only in the blocks where the piece is on this square.
#[derive(Clone, Copy)]
pub struct Victim {
    pub axis: OuterAxis,
    pub square: Square,
}

/// One pawn move, made in every placement that allows it.
pub struct PawnMove {
    pub to: Destination,
    /// The piece that is taken. A pawn that is taken is there in every placement.
    pub victim: Option<Victim>,
    /// The square that a double step needs empty.
    pub passes: Option<Square>,
    /// What each reply en passant leads to.
    pub replies: Vec<Destination>,
}

impl PawnMove {
    /// Whether the move leads to another table of as many men as `material`.
    pub fn is_quiet_promotion_from(&self, material: &Material) -> bool {
        let after = &self.to.material;
        after.men().len() == material.men().len() && after != material
    }
}

/// Every pawn move that `mover` has somewhere in the slice.
pub fn pawn_moves(shape: Shape, mover: Color) -> Vec<PawnMove> {
    let mut list = MoveList {
        shape,
        moves: Vec::new(),
    };
    for pawn in pawns_of(shape, mover) {
        list.add_step(pawn);
        list.add_captures(pawn);
        list.add_double_step(pawn);
    }
    list.moves
}

/// Whether one of `mover`'s pawns is a step from promotion.
pub fn is_about_to_promote(shape: Shape, mover: Color) -> bool {
    pawns_of(shape, mover).any(|pawn| pawn.is_on(Rank::Seventh))
}

/// How far the pawns have come, in ranks. Every pawn move adds to it.
pub fn advancement(shape: Shape) -> u32 {
    let pawns = Color::ALL
        .into_iter()
        .flat_map(|color| pawns_of(shape, color));
    let rank_of = |pawn: Pawn| pawn.color.relative_rank(pawn.board_square().rank());
    pawns.map(rank_of).map(u32::from).sum()
}

/// The squares that one side's pawns attack.
fn pawn_attacks(shape: Shape, color: Color) -> u64 {
    pawns_of(shape, color).fold(0, |all, pawn| all | pawn.attacks())
}

/// Whether `mover` could take en passant, had the other side just made a double step.
pub fn may_take_en_passant(shape: Shape, mover: Color) -> bool {
    let attacked = pawn_attacks(shape, mover);
    pawns_of(shape, !mover).any(|pawn| {
        let passed = ahead(pawn.square, mover);
        pawn.is_on(Rank::Fourth) && has_bit(attacked, passed)
    })
}

#[derive(Clone, Copy)]
struct Pawn {
    man: ManIndex,
    color: Color,
    square: Square,
}

impl Pawn {
    fn board_square(self) -> shakmaty::Square {
        shakmaty::Square::new(self.square.into())
    }

    fn attacks(self) -> u64 {
        attacks::pawn_attacks(self.color, self.board_square()).0
    }

    /// Whether the pawn is on a rank, counted from its own side.
    fn is_on(self, rank: Rank) -> bool {
        self.board_square().rank() == self.color.relative_rank(rank)
    }
}

fn pawns_of(shape: Shape, color: Color) -> impl Iterator<Item = Pawn> {
    let material = shape.material();
    let own = material
        .pawns()
        .filter(move |&man| material[man].color == color);
    own.filter_map(move |man| {
        let square = shape.fixed_square(man)?;
        Some(Pawn { man, color, square })
    })
}

fn ahead(square: Square, color: Color) -> Square {
    match color {
        Color::White => square + 8,
        Color::Black => square - 8,
    }
}

struct MoveList<'a> {
    shape: Shape<'a>,
    moves: Vec<PawnMove>,
}

impl MoveList<'_> {
    fn men(&self) -> DestinationBuilder {
        DestinationBuilder::new(self.shape)
    }

    fn has_pawn_on(&self, square: Square) -> bool {
        has_bit(self.shape.fixed_squares, square)
    }

    fn add_step(&mut self, pawn: Pawn) {
        let to = ahead(pawn.square, pawn.color);
        if !self.has_pawn_on(to) {
            self.add(self.men(), pawn, to, None);
        }
    }

    fn add_captures(&mut self, pawn: Pawn) {
        let shape = self.shape;
        for square in ones(pawn.attacks()).map(|square| square as Square) {
            for man in shape.material().army(!pawn.color) {
                let victim = match shape.layout.place(man) {
                    Place::Outer(axis) if !self.has_pawn_on(square) => {
                        Some(Victim { axis, square })
                    }
                    Place::Fixed { byte } if shape.key.square(byte) == square => None,
                    _ => continue,
                };
                self.add(self.men().without(man), pawn, square, victim);
            }
        }
    }

    fn add_double_step(&mut self, pawn: Pawn) {
        if !pawn.is_on(Rank::Second) {
            return;
        }
        let passed = ahead(pawn.square, pawn.color);
        let to = ahead(passed, pawn.color);
        if self.has_pawn_on(passed) || self.has_pawn_on(to) {
            return;
        }

        let mut replies = Vec::new();
        for captor in pawns_of(self.shape, !pawn.color) {
            if has_bit(captor.attacks(), passed) {
                let men = self.men().without(pawn.man);
                replies.push(men.moved(captor.man, passed, Role::Pawn).build());
            }
        }

        self.moves.push(PawnMove {
            to: self.men().moved(pawn.man, to, Role::Pawn).build(),
            victim: None,
            passes: Some(passed),
            replies,
        });
    }

    /// Adds the move of a pawn among `men`, or its four promotions.
    fn add(&mut self, men: DestinationBuilder, pawn: Pawn, to: Square, victim: Option<Victim>) {
        let roles: &[Role] = if PAWN_SQUARES.contains(&to) {
            &[Role::Pawn]
        } else {
            &PROMOTION_ROLES
        };

        for &role in roles {
            self.moves.push(PawnMove {
                to: men.clone().moved(pawn.man, to, role).build(),
                victim,
                passes: None,
                replies: Vec::new(),
            });
        }
    }
}

/// Where the captures and pawn moves of a slice lead, for either side.
pub fn destinations(shape: Shape) -> Vec<Destination> {
    let mut all = Vec::new();
    for victim in shape.material().non_kings() {
        all.push(Destination::after_capture(shape, victim));
    }
    for mover in Color::ALL {
        for pawn_move in pawn_moves(shape, mover) {
            all.push(pawn_move.to);
            all.extend(pawn_move.replies);
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use shakmaty::Color::{Black, White};
    use shakmaty::Square::{A1, A7, D4, E2, E3};

    use super::*;
    use crate::geometry::layout::Layout;

    #[test]
    fn a_pawn_on_a7_promotes_four_ways_on_a8_and_four_by_taking_on_b8() {
        let layout = Layout::new(&Material::with_kings([White.pawn(), Black.rook()]));
        let key = layout.key(&[A1, A1, A7, A1].map(u8::from));

        let moves = pawn_moves(Shape::alone(&layout, key), White);

        let tables: Vec<_> = moves.iter().map(|m| m.to.material.to_string()).collect();
        assert_eq!(
            tables.join(" "),
            "KQvKR KRvKR KBvKR KNvKR KQvK KRvK KBvK KNvK"
        );
    }

    #[test]
    fn a_double_step_past_a_pawn_has_a_reply() {
        let layout = Layout::new(&Material::with_kings([White.pawn(), Black.pawn()]));
        let key = layout.key(&[A1, A1, E2, D4].map(u8::from));

        let double_step = pawn_moves(Shape::alone(&layout, key), White).remove(1);

        let reply = &double_step.replies[0];
        assert_eq!(reply.material.to_string(), "KvKP");
        assert_eq!(reply.spot(ManIndex(2)).square(), Some(E3.into()));
    }
}
