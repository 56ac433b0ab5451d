//! A table's men after one move: far less than a whole position, and enough for most columns.

use endlab_solver::{Few, ManIndex, Material, Symmetry};
use shakmaty::{Bitboard, Chess, Color, Move, Piece, Position, Role, Square, attacks};

use crate::columns::Aspect;
use crate::notation::name::MAX_MEN;
use crate::probe::Placed;
use crate::situations::victim_square;

/// The men keep the order that they had before the move.
#[derive(Clone, Copy)]
pub struct Reached {
    /// A man that was taken has none.
    squares: [Option<Square>; MAX_MEN],
    mover: u8,
    promotion: Option<Role>,
    pub turn: Color,
    /// Whether the table has it as a row: with all the men, and no pawn that may be taken en passant.
    pub is_row: bool,
}

impl Reached {
    /// `key` is that of `before`, in which the move is legal.
    #[inline]
    pub fn new(key: &[i32], before: &Chess, step: Move) -> Self {
        let victim = victim_square(step);
        let mut squares = [None; MAX_MEN];
        let mut mover = 0;

        for (man, &square) in key[..key.len() - 1].iter().enumerate() {
            let square = Some(Square::new(square as u32));
            if square == step.from() {
                mover = man;
            }
            squares[man] = square.filter(|_| square != victim);
        }
        squares[mover] = Some(step.to());

        Self {
            squares,
            mover: mover as u8,
            promotion: step.promotion(),
            turn: !before.turn(),
            is_row: !step.is_capture() && !step.is_promotion() && !invites_en_passant(before, step),
        }
    }

    /// A square, or a truth as 0 or 1. There is none for a man that is taken or promoted.
    #[inline]
    pub fn aspect_of(&self, material: &Material, man: ManIndex, aspect: Aspect) -> Option<i32> {
        let square = self.squares[man.0].filter(|_| self.promotion_of(man.0).is_none())?;
        let side = material[man].color;

        Some(match aspect {
            Aspect::Square => square.into(),
            Aspect::Attacked => self.is_attacked(material, square, !side).into(),
            Aspect::Defended => self.is_attacked(material, square, side).into(),
        })
    }

    pub fn is_check(&self, material: &Material) -> bool {
        let king = self.squares[Material::king(self.turn).0];
        king.is_some_and(|king| self.is_attacked(material, king, !self.turn))
    }

    fn is_attacked(&self, material: &Material, target: Square, side: Color) -> bool {
        let occupied: Bitboard = self.squares.into_iter().flatten().collect();

        let attacks_it = |(man, &piece): (usize, &Piece)| {
            let role = self.promotion_of(man).unwrap_or(piece.role);
            let from = self.squares[man].filter(|_| piece.color == side);
            from.is_some_and(|it| attacks::attacks(it, role.of(side), occupied).contains(target))
        };
        material.men().iter().enumerate().any(attacks_it)
    }

    fn promotion_of(&self, man: usize) -> Option<Role> {
        self.promotion.filter(|_| man == usize::from(self.mover))
    }
}

/// Valid only for a reached position that is a row of the table.
impl Placed for Reached {
    #[inline]
    fn squares(&self, material: &Material) -> Few<u8> {
        let squares = self.squares.map(|square| square.map_or(0, u8::from));
        let mut squares = Few::from_slice(&squares[..material.men().len()]);
        if material.men().windows(2).any(|pair| pair[0] == pair[1]) {
            material.turn_and_sort_twins(material.indices(), &mut squares, Symmetry::IDENTITY);
        }
        squares
    }

    fn turn(&self) -> Color {
        self.turn
    }
}

/// Whether a move is a double step in a position where the other side has a pawn.
fn invites_en_passant(before: &Chess, step: Move) -> bool {
    let is_double = step.from().is_some_and(|it| it.distance(step.to()) == 2);
    step.role() == Role::Pawn && is_double && before.their(Role::Pawn).any()
}
