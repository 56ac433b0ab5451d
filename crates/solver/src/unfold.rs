//! From a table that is cut by king pairs to the layout of a pawn slice, where the kings are the inner axes.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::Color;

use crate::layout::KING_ZONES;
use crate::tile::Tile;
use crate::{Bitmap, Block, SliceKey, Solution, Square, Symmetry, Values};

/// The values of a table with `turn` to move, with every piece on a row axis. `pinned` holds the piece on one axis
/// to one square and leaves that axis out; at least two others must remain.
pub fn unfold(isa: Isa, table: &Solution, turn: Color, pinned: Option<(usize, Square)>) -> Values {
    let mut pairs = vec![None; 4096];
    for (white, zone) in KING_ZONES.iter().enumerate() {
        for black in (0..64).filter(|black| zone >> black & 1 == 0) {
            let (key, symmetry) = table.layout.stored(SliceKey((white << 8 | black) as u64));
            pairs[white * 64 + black] = Some((&table.slices[&key][turn], symmetry));
        }
    }
    let rows = table.layout.rows() >> if pinned.is_some() { 6 } else { 0 };
    let planes = pairs
        .iter()
        .flatten()
        .map(|(values, _)| values.planes().count())
        .max()
        .unwrap_or(0);
    Values::from_planes((0..planes).map(|index| {
        let sources: Vec<_> = pairs
            .iter()
            .map(|pair| {
                pair.and_then(|(values, symmetry)| Some((values.planes().nth(index)?, symmetry)))
            })
            .map(|source| source.filter(|(plane, _)| !plane.is_empty()))
            .collect();
        if sources.iter().all(Option::is_none) {
            Bitmap::default()
        } else {
            dispatch!(isa, unfold_plane(&sources, rows, pinned))
        }
    }))
}

#[inline(always)]
fn unfold_plane<V: Vector>(
    _: Simd<V>,
    sources: &[Option<(&Bitmap, Symmetry)>],
    rows: usize,
    pinned: Option<(usize, Square)>,
) -> Bitmap {
    let mut unfolded = Bitmap::zeroed(rows * 4096);
    // One rank of White's king at a time, so that whole vectors are written.
    let mut by_kings = Bitmap::zeroed(8 * 64);
    let row_axes = rows.ilog2() as usize / 6;
    for row in 0..rows {
        for king_rank in 0..8 {
            for (block, source) in by_kings.iter_mut().zip(&sources[king_rank * 512..]) {
                match *source {
                    Some((plane, symmetry)) => {
                        let pinned = pinned
                            .map(|(axis, square)| (axis, usize::from(symmetry.apply(square))));
                        section::<V>(plane, symmetry.apply_to_row(row, row_axes), pinned)
                            .preimage(symmetry)
                            .store(block);
                    }
                    None => *block = Block::EMPTY,
                }
            }
            for by_black_king in by_kings.chunks_exact_mut(64) {
                swap_bit_axis_with_rows::<V>(by_black_king);
            }
            for first in 0..64 {
                for second_rank in 0..8 {
                    let mut by_king_file = [V::zero(); 8];
                    for (file, vector) in by_king_file.iter_mut().enumerate() {
                        *vector = V::load(&by_kings[file * 64 + first].0[second_rank]);
                    }
                    for (second_file, vector) in V::transpose(by_king_file).into_iter().enumerate()
                    {
                        unfolded[row * 4096 + (second_rank * 8 + second_file) * 64 + first].0
                            [king_rank] = vector.lanes();
                    }
                }
            }
        }
    }
    unfolded
}

/// Block `row` of what is left of a plane when the man on one axis is held to one square.
#[inline(always)]
fn section<V: Vector>(plane: &Bitmap, row: usize, pinned: Option<(usize, usize)>) -> Tile<V> {
    match pinned {
        None => Tile::load(&plane[row]),
        Some((axis @ 2.., square)) => {
            let shift = 6 * (axis - 2);
            Tile::load(&plane[(row >> shift << 6 | square) << shift | row & ((1 << shift) - 1)])
        }
        Some((axis, square)) => {
            let mut gathered = Block::EMPTY;
            for (word, block) in gathered.words_mut().iter_mut().zip(&plane[row * 64..]) {
                if axis == 1 {
                    *word = block.words()[square];
                    continue;
                }
                for rank in 0..8 {
                    *word |=
                        u64::from(V::load(&block.0[rank]).shift(63 - square as i32).top_bits())
                            << (8 * rank);
                }
            }
            Tile::load(&gathered)
        }
    }
}

/// Transposes, for each word of 64 blocks, the matrix of 64 by 64 bits that they make.
#[inline(always)]
fn swap_bit_axis_with_rows<V: Vector>(blocks: &mut [Block]) {
    let (mut span, mut mask) = (32, u64::from(u32::MAX));
    while span > 0 {
        for low in (0..64).filter(|low| low & span == 0) {
            for rank in 0..8 {
                let (a, b) = (
                    V::load(&blocks[low].0[rank]),
                    V::load(&blocks[low + span].0[rank]),
                );
                let differing = (a.shift(-(span as i32)) ^ b) & V::splat(mask);
                blocks[low].0[rank] = (a ^ differing.shift(span as i32)).lanes();
                blocks[low + span].0[rank] = (b ^ differing).lanes();
            }
        }
        span /= 2;
        mask ^= mask << span;
    }
}
