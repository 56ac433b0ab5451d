//! Which placements are legal positions, and in which of them a man is attacked or can be taken.
//!
//! All this follows from the men's squares alone, so none of it is stored.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::Color;

use crate::geometry::address::{BlockIndex, SliceKey};
use crate::geometry::layout::Layout;
use crate::geometry::material::ManIndex;
use crate::geometry::shape::{Pattern, Shape};
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::scene::Scene;
use crate::kernels::tile::Tile;

/// For each of some blocks, the placements in which no two men share a square, and `mover` cannot
/// take the other king.
pub fn legal_placements(isa: Isa, shape: Shape, mover: Color, blocks: &[BlockIndex]) -> Bitmap {
    dispatch!(isa, without_checks(shape, mover, blocks))
}

#[inline(always)]
fn without_checks<V: Vector>(
    _: Simd<V>,
    shape: Shape,
    mover: Color,
    blocks: &[BlockIndex],
) -> Bitmap {
    let mut legal = Bitmap::zeroed(blocks.len());
    for (legal, &block) in legal.iter_mut().zip(blocks) {
        if !shape.is_crowded(block) {
            let apart = Tile::<V>::outside(Pattern::crowded(shape.occupied(block)));
            let checks = Scene::of(shape, block).checks(!mover);
            apart.and_not(checks).store(legal);
        }
    }
    legal
}

/// For each of some blocks of a slice, the placements in which `mover` has a legal capture. Those
/// that are no position may come out as anything.
pub fn capturing_placements(
    layout: &Layout,
    key: SliceKey,
    mover: Color,
    blocks: &[BlockIndex],
) -> Bitmap {
    let shape = Shape::alone(layout, key);
    dispatch!(Isa::current(), with_captures(shape, mover, blocks))
}

#[inline(always)]
fn with_captures<V: Vector>(
    _: Simd<V>,
    shape: Shape,
    mover: Color,
    blocks: &[BlockIndex],
) -> Bitmap {
    let material = shape.material();
    let mut capturing = Bitmap::zeroed(blocks.len());

    for (capturing, &block) in capturing.iter_mut().zip(blocks) {
        let scene = Scene::of(shape, block);
        for captor in material
            .indices()
            .filter(|&man| material[man].color == mover)
        {
            for victim in material.army(!mover) {
                let mut attacks = Block::EMPTY;
                scene.add_attacks::<V>(captor, victim, &mut attacks);

                let attacks = Tile::<V>::load(&attacks);
                if !attacks.is_zero() {
                    let checks = scene.after_capture(captor, victim).checks(mover);
                    attacks.and_not(checks).add_to(capturing);
                }
            }
        }
    }
    capturing
}

/// For each of some blocks of a slice, the placements in which a man of `side` attacks the square
/// of `target`, whether or not it is pinned. Those that are no position may come out as anything.
pub fn attacking_placements(
    layout: &Layout,
    key: SliceKey,
    side: Color,
    target: ManIndex,
    blocks: &[BlockIndex],
) -> Bitmap {
    let shape = Shape::alone(layout, key);
    dispatch!(Isa::current(), with_attacks(shape, side, target, blocks))
}

#[inline(always)]
fn with_attacks<V: Vector>(
    _: Simd<V>,
    shape: Shape,
    side: Color,
    target: ManIndex,
    blocks: &[BlockIndex],
) -> Bitmap {
    let material = shape.material();
    let mut attacked = Bitmap::zeroed(blocks.len());

    for (attacked, &block) in attacked.iter_mut().zip(blocks) {
        let scene = Scene::of(shape, block);
        for attacker in material.indices() {
            if attacker != target && material[attacker].color == side {
                scene.add_attacks::<V>(attacker, target, attacked);
            }
        }
    }
    attacked
}

#[cfg(test)]
mod tests {
    use shakmaty::Color::{Black, White};
    use shakmaty::{Board, CastlingMode, Chess, Piece, Position, PositionError, Setup, Square};

    use super::*;
    use crate::geometry::address::Placement;
    use crate::geometry::material::Material;

    fn position(men: &[Piece], squares: &[u8], turn: Color) -> Option<Chess> {
        let mut board = Board::empty();
        for (&piece, &square) in men.iter().zip(squares) {
            board.set_piece_at(Square::new(square.into()), piece);
        }
        if board.occupied().count() < men.len() {
            return None;
        }

        let setup = Setup {
            board,
            turn,
            ..Setup::empty()
        };
        let position = setup.position(CastlingMode::Standard);
        position
            .or_else(PositionError::ignore_impossible_check)
            .ok()
    }

    #[test]
    fn positions_and_captures_are_those_of_shakmaty_whatever_the_axis() {
        let endings = [
            [White.rook(), White.pawn(), Black.queen(), Black.pawn()],
            [White.knight(), White.pawn(), Black.bishop(), Black.rook()],
            [White.queen(), White.bishop(), Black.rook(), Black.bishop()],
            [White.rook(), White.rook(), Black.queen(), Black.knight()],
        ];
        let mut random = fastrand::Rng::with_seed(1);

        for material in endings.map(Material::with_kings) {
            let layout = Layout::new(&material);
            let keys = layout.all_keys();

            for _ in 0..600 {
                let key = keys[random.usize(..keys.len())];
                let block = BlockIndex(random.usize(..layout.block_count()));
                let mover = Color::from_white(random.bool());

                let shape = Shape::alone(&layout, key);
                let legal = legal_placements(Isa::current(), shape, mover, &[block]);
                let capturing = capturing_placements(&layout, key, mover, &[block]);

                for bit in (random.usize(..13)..Placement::PER_BLOCK).step_by(13) {
                    let squares =
                        layout.squares(key, Placement(Placement::first_of(block).0 + bit));
                    let position = position(material.men(), &squares, mover);

                    assert_eq!(legal.bit(Placement(bit)), position.is_some());
                    if let Some(position) = position {
                        let can_capture = !position.capture_moves().is_empty();
                        assert_eq!(capturing.bit(Placement(bit)), can_capture, "{position:?}");
                    }
                }
            }
        }
    }
}
