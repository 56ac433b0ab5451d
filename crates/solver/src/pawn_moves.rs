//! The pawn moves of a slice.

use shakmaty::{Color, Role, attacks};

use crate::layout::Place;
use crate::shape::Shape;
use crate::sketch::{Destination, Sketch};
use crate::{Material, Square, ones};

/// One pawn move, made in every cell that allows it. A man on its target square makes the position after it illegal,
/// so that needs no test.
pub struct PawnMove {
    pub to: Destination,
    /// The row digit of the piece that is taken, and the square that it must be on.
    pub takes_piece: Option<(usize, Square)>,
    /// The square that a double step needs empty.
    pub passes: Option<Square>,
    /// What each reply en passant leads to.
    pub replies: Vec<Destination>,
}

impl PawnMove {
    /// Whether the move takes a man from `material`.
    pub fn captures_from(&self, material: &Material) -> bool {
        self.to.material.men().len() < material.men().len()
    }

    /// Whether the move leads to another table of as many men as `material`.
    pub fn is_quiet_promotion_from(&self, material: &Material) -> bool {
        !self.captures_from(material) && self.to.material != *material
    }
}

fn pawns_of(shape: Shape, color: Color) -> impl Iterator<Item = (usize, Square)> {
    let own = shape
        .material()
        .pawns()
        .filter(move |&pawn| shape.material().men()[pawn].color == color);
    own.filter_map(move |pawn| Some((pawn, shape.layout.outer_square(pawn, shape.key, 0)?)))
}

fn attacked_by(color: Color, pawn: Square) -> u64 {
    attacks::pawn_attacks(color, shakmaty::Square::new(pawn.into())).0
}

/// The squares that one side's pawns attack.
pub fn pawn_attacks(shape: Shape, color: Color) -> u64 {
    pawns_of(shape, color).fold(0, |all, (_, square)| all | attacked_by(color, square))
}

fn ahead(square: Square, color: Color) -> Square {
    color.fold_wb(square + 8, square - 8)
}

/// Whether `mover` could take en passant, had the other side just made a double step.
pub fn may_take_en_passant(shape: Shape, mover: Color) -> bool {
    let attacked = pawn_attacks(shape, mover);
    pawns_of(shape, !mover).any(|(_, square)| {
        square / 8 == mover.fold_wb(4, 3) && attacked >> ahead(square, mover) & 1 != 0
    })
}

/// Every pawn move that `mover` has somewhere in the slice.
pub fn pawn_moves(shape: Shape, mover: Color) -> Vec<PawnMove> {
    let mut moves = Vec::new();
    let no_pawn_on = |square: Square| shape.fixed >> square & 1 == 0;
    for (pawn, from) in pawns_of(shape, mover) {
        let (board, step) = (Sketch::of(shape), ahead(from, mover));
        let roles: &[Role] = if (8..56).contains(&step) {
            &[Role::Pawn]
        } else {
            &[Role::Queen, Role::Rook, Role::Bishop, Role::Knight]
        };
        let mut add = |board: Sketch, to: Square, takes_piece| {
            for &role in roles {
                let to = board.clone().moved(pawn, to, role).finish();
                moves.push(PawnMove {
                    to,
                    takes_piece,
                    passes: None,
                    replies: Vec::new(),
                });
            }
        };
        if no_pawn_on(step) {
            add(board.clone(), step, None);
        }
        for to in ones(attacked_by(mover, from)).map(|to| to as Square) {
            for victim in shape.material().army(!mover) {
                match shape.layout.place(victim) {
                    Place::Row(digit) if no_pawn_on(to) => {
                        add(board.clone().without(victim), to, Some((digit, to)))
                    }
                    Place::Fixed(_)
                        if shape.layout.outer_square(victim, shape.key, 0) == Some(to) =>
                    {
                        add(board.clone().without(victim), to, None);
                    }
                    _ => {}
                }
            }
        }
        if from / 8 == mover.fold_wb(1, 6) && no_pawn_on(step) && no_pawn_on(ahead(step, mover)) {
            let captors = pawns_of(shape, !mover)
                .filter(|&(_, square)| attacked_by(!mover, square) >> step & 1 != 0);
            let replies = captors.map(|(captor, _)| {
                board
                    .clone()
                    .without(pawn)
                    .moved(captor, step, Role::Pawn)
                    .finish()
            });
            let to = board
                .clone()
                .moved(pawn, ahead(step, mover), Role::Pawn)
                .finish();
            moves.push(PawnMove {
                to,
                takes_piece: None,
                passes: Some(step),
                replies: replies.collect(),
            });
        }
    }
    moves
}
