//! Which cells are legal positions.

use endlab_simd::{Simd, Vector, dispatch};
use shakmaty::Color;

use crate::block_set::{BlockSet, Sparse};
use crate::layout::KING_ZONES;
use crate::pawn_moves::pawn_attacks;
use crate::shape::{Cells, Shape};
use crate::sweep::Moves;
use crate::tile::Tile;
use crate::{Bitmap, Block, Material};

const KINGS_TOUCH: Block = Block::from_words(KING_ZONES);

/// The cells where no two men share a square and the mover cannot take the other king.
pub fn legal_cells(moves: Moves) -> Bitmap {
    let Moves { isa, shape, mover } = moves;
    let king_taken = dispatch!(isa, king_taken(shape, !mover));
    moves.origins_of_pieces(&king_taken, &BlockSet::all(shape.layout.rows()), |checks| {
        dispatch!(isa, without_checks(shape, mover, checks))
    })
}

#[inline(always)]
fn king_taken<V: Vector>(_: Simd<V>, shape: Shape, color: Color) -> Sparse {
    let mut taken = Sparse::empty(shape.layout.rows());
    for row in 0..shape.layout.rows() {
        taken.add(row, shape.capturing(Material::king(color), row).tile::<V>());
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
    let mut never = Tile::<V>::splat(0);
    if !shape.layout.is_by_king_pairs() {
        let attacked = pawn_attacks(shape, mover);
        let (bits, words) = mover.fold_wb((attacked, 0), (0, attacked));
        never = Tile::load(&KINGS_TOUCH)
            | Cells {
                bits,
                words,
                diagonal: false,
            }
            .tile();
    }
    let mut legal = Bitmap::zeroed(shape.layout.rows());
    for (row, block) in legal.iter_mut().enumerate() {
        shape
            .clashes(row)
            .complement()
            .and_not(never | Tile::load(&piece_checks[row]))
            .store(block);
    }
    legal
}
