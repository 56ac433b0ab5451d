//! Making two men change axes.

use endlab_simd::{Simd, Vector};

use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::tile::Tile;

/// The placements with the word man on the bit man's square, and the other way round.
///
/// A block is a matrix of 64 by 64 bits. It is transposed by swapping the two corners off its
/// diagonal, then those of each quarter, and so on down to single bits:
///
/// ```text
///                     bits under `mask`    bits `span` above them
///   word low                 a                      b                 a c
///   word low + span          c                      d            →    b d
/// ```
#[inline(always)]
pub fn swap_inner_men<V: Vector>(mut tile: Tile<V>) -> Tile<V> {
    swap_corners(&mut tile, 4, 32, 0x0000_0000_ffff_ffff);
    swap_corners(&mut tile, 2, 16, 0x0000_ffff_0000_ffff);
    swap_corners(&mut tile, 1, 8, 0x00ff_00ff_00ff_00ff);

    // Words that are less than 8 apart share a vector, until vectors and lanes are swapped.
    tile = tile.word_man_transposed();
    swap_corners(&mut tile, 4, 4, 0x0f0f_0f0f_0f0f_0f0f);
    swap_corners(&mut tile, 2, 2, 0x3333_3333_3333_3333);
    swap_corners(&mut tile, 1, 1, 0x5555_5555_5555_5555);
    tile.word_man_transposed()
}

#[inline(always)]
fn swap_corners<V: Vector>(tile: &mut Tile<V>, vectors_apart: usize, span: i32, mask: u64) {
    for low in 0..8 {
        if low & vectors_apart == 0 {
            let ab = tile.0[low];
            let cd = tile.0[low + vectors_apart];
            let b_xor_c = (ab.shift(-span) ^ cd) & V::splat(mask);
            tile.0[low] = ab ^ b_xor_c.shift(span);
            tile.0[low + vectors_apart] = cd ^ b_xor_c;
        }
    }
}

/// Swaps the man on an axis of a strip with the one on the next axis out. Axis 0 is the bit man's.
#[inline(always)]
pub fn swap_with_next_axis<V: Vector>(_: Simd<V>, strip: &mut [Block], axis: usize) {
    if axis == 0 {
        for block in strip {
            swap_inner_men(Tile::<V>::load(block)).store(block);
        }
        return;
    }

    let before: Bitmap = strip.iter().copied().collect();
    for (block_rank, blocks) in before.chunks_exact(8).enumerate() {
        for word_rank in 0..8 {
            let mut by_block_file = [V::zero(); 8];
            for (vector, block) in by_block_file.iter_mut().zip(blocks) {
                *vector = V::load(&block.0[word_rank]);
            }

            for (word_file, vector) in V::transpose(by_block_file).into_iter().enumerate() {
                strip[word_rank * 8 + word_file].0[block_rank] = vector.lanes();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use endlab_simd::{Isa, dispatch};

    use super::*;
    use crate::geometry::address::Placement;

    fn only(squares: [u8; 3]) -> Bitmap {
        let Placement(bit) = Placement::from_outermost(squares.into_iter());
        let mut strip = Bitmap::zeroed(64);
        strip.words_mut()[bit / 64] = 1 << (bit % 64);
        strip
    }

    #[test]
    fn two_men_change_squares_and_the_third_stays() {
        let mut random = fastrand::Rng::with_seed(1);

        for _ in 0..50 {
            let [outer, word, bit] = std::array::from_fn(|_| random.u8(..64));
            for (axis, expected) in [(0, [outer, bit, word]), (1, [word, outer, bit])] {
                let mut strip = only([outer, word, bit]);
                dispatch!(Isa::current(), swap_with_next_axis(&mut strip, axis));
                assert!(strip == only(expected));
            }
        }
    }
}
