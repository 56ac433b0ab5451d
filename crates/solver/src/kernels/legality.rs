//! Which placements are legal positions: no two men share a square, and the mover cannot take the
//! other king.
//!
//! A piece attacks the king where it has a move onto the king's square. So one sweep finds every
//! such check, with the placements where the king is taken as its targets.

use endlab_simd::{Simd, Vector, dispatch};
use shakmaty::Color;

use crate::geometry::address::BlockIndex;
use crate::geometry::material::Material;
use crate::geometry::pawn_moves::pawn_attacks;
use crate::geometry::shape::Shape;
use crate::geometry::squares::KING_ZONES;
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::block_set::BlockSet;
use crate::kernels::sparse::SparseBitmap;
use crate::kernels::sweep::Moves;
use crate::kernels::tile::Tile;

const KINGS_TOUCH: Block = Block::from_words(KING_ZONES);

/// The placements that are legal with this side to move.
pub fn legal_placements(moves: Moves) -> Bitmap {
    let Moves { isa, shape, mover } = moves;

    let king_taken = dispatch!(isa, king_taken(shape, !mover));
    let every_block = BlockSet::all(shape.block_count());
    moves.with_origins_of_pieces(&king_taken, &every_block, |piece_checks| {
        dispatch!(isa, without_checks(shape, mover, piece_checks))
    })
}

#[inline(always)]
fn king_taken<V: Vector>(_: Simd<V>, shape: Shape, color: Color) -> SparseBitmap {
    let mut taken = SparseBitmap::empty(shape.block_count());
    for block in BlockIndex::up_to(shape.block_count()) {
        let captures = shape.captures_of(Material::king(color), block);
        taken.add(block, Tile::<V>::inside(captures));
    }
    taken
}

#[inline(always)]
fn without_checks<V: Vector>(
    _: Simd<V>,
    shape: Shape,
    mover: Color,
    piece_checks: &[Block],
) -> Bitmap {
    let other_checks = king_and_pawn_checks::<V>(shape, mover);

    let mut legal = Bitmap::zeroed(shape.block_count());
    for (block, legal) in BlockIndex::up_to(legal.len()).zip(legal.iter_mut()) {
        let checks = other_checks | Tile::load(&piece_checks[block]);
        Tile::outside(shape.overlaps(block))
            .and_not(checks)
            .store(legal);
    }
    legal
}

/// Where `mover`'s king or a pawn attacks the other king. That is the same in every block.
#[inline(always)]
fn king_and_pawn_checks<V: Vector>(shape: Shape, mover: Color) -> Tile<V> {
    if shape.layout.is_by_king_pairs() {
        // There is no pawn, and no slice has kings that touch.
        return Tile::empty();
    }

    let attacked = pawn_attacks(shape, mover);
    let pawn_checks = match mover {
        Color::White => Tile::bit_man_on(attacked),
        Color::Black => Tile::word_man_on(attacked),
    };
    Tile::load(&KINGS_TOUCH) | pawn_checks
}

#[cfg(test)]
mod tests {
    use endlab_simd::Isa;
    use shakmaty::Color::{Black, White};
    use shakmaty::{Board, Piece, Square};

    use super::*;
    use crate::geometry::address::Placement;
    use crate::geometry::layout::Layout;

    fn is_legal(men: &[Piece], squares: &[u8], mover: Color) -> bool {
        let mut board = Board::empty();
        for (&piece, &square) in men.iter().zip(squares) {
            board.set_piece_at(Square::new(square.into()), piece);
        }
        if board.occupied().count() < men.len() {
            return false;
        }

        let king = board.king_of(!mover).unwrap();
        board.attacks_to(king, mover, board.occupied()).is_empty()
    }

    #[test]
    fn placements_are_legal_where_shakmaty_finds_no_check_whatever_the_axis() {
        let endings = [
            [White.rook(), White.pawn(), Black.queen()],
            [White.knight(), White.pawn(), Black.bishop()],
            [White.queen(), White.bishop(), Black.rook()],
        ];

        for material in endings.map(Material::with_kings) {
            let layout = Layout::new(&material);
            let shape = Shape::alone(&layout, layout.stored_keys()[17]);
            for mover in Color::ALL {
                let isa = Isa::current();
                let legal = legal_placements(Moves { isa, shape, mover });

                // A prime step varies the square on every axis.
                let sample = (0..legal.len() * Placement::PER_BLOCK).step_by(211);
                for placement in sample.map(Placement) {
                    let squares = layout.squares(shape.key, placement);
                    assert_eq!(
                        legal.bit(placement),
                        is_legal(material.men(), &squares, mover)
                    );
                }
            }
        }
    }
}
