//! From a table that is cut by king pairs to the layout of a pawn slice.
//!
//! When the last pawn promotes or is taken, the move leads from one layout into the other. So the
//! table after it is *unfolded*: its 462 slices are turned into all 3,612, and the kings change
//! places with the two inner pieces, `A` and `B`.
//!
//! ```text
//!                   slice        …  outer 1   outer 0      word man   bit man
//!   as stored       WK  BK       other pieces              B          A
//!   unfolded                     others  B       A         WK         BK
//! ```
//!
//! That takes two transposes: Black's king with `A`, bit by bit, then White's king with `B`, word
//! by word.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::Color;

use crate::geometry::address::{BlockIndex, SliceKey};
use crate::geometry::layout::Place;
use crate::geometry::squares::{KING_ZONES, Square, ones};
use crate::geometry::symmetry::Symmetry;
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::tile::Tile;
use crate::solution::planes::Planes;
use crate::solution::table::Solution;

/// The squares of two men.
const PAIRS: usize = 64 * 64;
/// The king pairs with White's king on one rank.
const PAIRS_PER_RANK: usize = PAIRS / 8;

/// A piece that is held to one square, as one is that has just been promoted. Its axis is left out.
#[derive(Clone, Copy)]
pub struct HeldPiece {
    pub place: Place,
    pub square: Square,
}

/// What is stored for a king pair, and the symmetry that takes the pair's placements there.
#[derive(Clone, Copy)]
struct Stored<T> {
    bits: T,
    symmetry: Symmetry,
}

/// The values of a table with `turn` to move, with every piece on an outer axis. If one is `held`,
/// at least two others must remain.
pub fn unfold(isa: Isa, table: &Solution, turn: Color, held: Option<HeldPiece>) -> Planes {
    let pairs = planes_by_king_pair(table, turn);
    let plane_counts = pairs
        .iter()
        .flatten()
        .map(|pair| pair.bits.planes().count());
    let plane_count = plane_counts.max().unwrap_or(0);
    let block_count = match held {
        Some(_) => table.layout.block_count() / 64,
        None => table.layout.block_count(),
    };

    Planes::from_planes((0..plane_count).map(|index| {
        let sources: Vec<_> = pairs
            .iter()
            .map(|&pair| written_plane(pair?, index))
            .collect();
        if sources.iter().all(Option::is_none) {
            return Bitmap::UNWRITTEN;
        }
        dispatch!(isa, unfold_plane(&sources, block_count, held))
    }))
}

/// By White's king and then Black's, with nothing where they touch.
fn planes_by_king_pair(table: &Solution, turn: Color) -> Vec<Option<Stored<&Planes>>> {
    let mut pairs = vec![None; PAIRS];
    for (white, zone) in KING_ZONES.iter().enumerate() {
        for black in ones(!zone) {
            let stored = table
                .layout
                .stored(SliceKey::of_kings(white as Square, black as Square));
            pairs[white * 64 + black] = Some(Stored {
                bits: &table.slices[&stored.key][turn],
                symmetry: stored.symmetry,
            });
        }
    }
    pairs
}

fn written_plane(pair: Stored<&Planes>, index: usize) -> Option<Stored<&Bitmap>> {
    let plane = pair.bits.planes().nth(index)?;
    plane.is_written().then_some(Stored {
        bits: plane,
        symmetry: pair.symmetry,
    })
}

/// Each of a source's `block_count` blocks becomes one for each pair of squares of `B` and `A`.
#[inline(always)]
fn unfold_plane<V: Vector>(
    _: Simd<V>,
    sources: &[Option<Stored<&Bitmap>>],
    block_count: usize,
    held: Option<HeldPiece>,
) -> Bitmap {
    let mut unfolded = Bitmap::zeroed(block_count * PAIRS);
    let mut scratch = Bitmap::zeroed(PAIRS_PER_RANK);

    for (block, by_pieces) in BlockIndex::up_to(block_count).zip(unfolded.chunks_exact_mut(PAIRS)) {
        // One rank of White's king at a time, since that fills one vector of each unfolded block.
        for (king_rank, sources) in sources.chunks_exact(PAIRS_PER_RANK).enumerate() {
            for (source, scratch) in sources.iter().zip(scratch.iter_mut()) {
                match *source {
                    Some(source) => turned_back::<V>(source, block, held).store(scratch),
                    None => *scratch = Block::EMPTY,
                }
            }

            for by_black_king in scratch.chunks_exact_mut(64) {
                swap_bit_man_with_blocks::<V>(by_black_king);
            }
            swap_word_man_with_white_king::<V>(&scratch, king_rank, by_pieces);
        }
    }
    unfolded
}

/// One block of a king pair as it stands on the board, without the axis of the held piece.
#[inline(always)]
fn turned_back<V: Vector>(
    source: Stored<&Bitmap>,
    block: BlockIndex,
    held: Option<HeldPiece>,
) -> Tile<V> {
    let Stored { bits, symmetry } = source;
    let outer_axes = bits.outer_axes() - usize::from(held.is_some());
    let image = block.turned(symmetry, outer_axes);

    let stored = match held {
        None => Tile::<V>::load(&bits[image]),
        Some(held) => section(bits, image, held.place, symmetry.apply(held.square).into()),
    };
    stored.preimage(symmetry)
}

/// A block of what is left of a plane when the man at `place` is held to one square.
#[inline(always)]
fn section<V: Vector>(plane: &Bitmap, block: BlockIndex, place: Place, square: usize) -> Tile<V> {
    if let Place::Outer(axis) = place {
        return Tile::load(&plane[block.with_axis_inserted(axis, square)]);
    }

    // Without an inner axis the others move one inwards: each of 64 blocks gives one word.
    let mut gathered = Block::EMPTY;
    for (word, source) in gathered.words_mut().iter_mut().zip(&plane[block.0 * 64..]) {
        *word = if place == Place::Word {
            source.words()[square]
        } else {
            bit_of_each_word::<V>(source, square)
        };
    }
    Tile::load(&gathered)
}

#[inline(always)]
fn bit_of_each_word<V: Vector>(block: &Block, bit: usize) -> u64 {
    let mut bits = 0;
    for rank in 0..8 {
        let bit_on_top = V::load(&block.0[rank]).shift(63 - bit as i32);
        bits |= u64::from(bit_on_top.top_bits()) << (8 * rank);
    }
    bits
}

/// Swaps the square that picks one of 64 blocks with the one that picks the bit.
///
/// The same word of each block makes a matrix of 64 by 64 bits. It is transposed by swapping the
/// two corners off its diagonal, then those of each quarter, and so on down to single bits:
///
/// ```text
///                      bits under `mask`    bits `span` above them
///   block low                 a                      b                 a c
///   block low + span          c                      d            →    b d
/// ```
#[inline(always)]
fn swap_bit_man_with_blocks<V: Vector>(blocks: &mut [Block]) {
    let mut span = 32;
    let mut mask = u64::from(u32::MAX);

    while span > 0 {
        for low in (0..64).filter(|low| low & span == 0) {
            for rank in 0..8 {
                let ab = V::load(&blocks[low].0[rank]);
                let cd = V::load(&blocks[low + span].0[rank]);
                let b_xor_c = (ab.shift(-(span as i32)) ^ cd) & V::splat(mask);
                blocks[low].0[rank] = (ab ^ b_xor_c.shift(span as i32)).lanes();
                blocks[low + span].0[rank] = (cd ^ b_xor_c).lanes();
            }
        }
        span /= 2;
        mask ^= mask << span;
    }
}

/// Moves whole words from `scratch` into one vector of each unfolded block:
///
/// ```text
///                  block              vector      lane
///   scratch        WK file, A         B rank      B file
///   unfolded       B, A               WK rank     WK file
/// ```
#[inline(always)]
fn swap_word_man_with_white_king<V: Vector>(
    scratch: &[Block],
    king_rank: usize,
    unfolded: &mut [Block],
) {
    for a in 0..64 {
        for b_rank in 0..8 {
            let mut by_king_file = [V::zero(); 8];
            for (king_file, vector) in by_king_file.iter_mut().enumerate() {
                *vector = V::load(&scratch[king_file * 64 + a].0[b_rank]);
            }

            for (b_file, vector) in V::transpose(by_king_file).into_iter().enumerate() {
                let b = b_rank * 8 + b_file;
                unfolded[b * 64 + a].0[king_rank] = vector.lanes();
            }
        }
    }
}
