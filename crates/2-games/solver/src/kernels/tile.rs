//! A block in registers: eight vectors of eight lanes, each lane one word.
//!
//! The word man's square picks the lane, so the lanes lie as a chessboard does. Each lane is itself
//! a chessboard, for the bit man:
//!
//! ```text
//!               lane 0   1    2   …   7                  one lane
//!             ┌────┬────┬────┬───┬────┐
//!   vector 7  │ a8 │ b8 │ c8 │ … │ h8 │         byte 7   a8 b8 c8 … h8
//!      …      │    │    │    │   │    │           …
//!   vector 1  │ a2 │ b2 │ c2 │ … │ h2 │ ──────▶ byte 1   a2 b2 c2 … h2
//!   vector 0  │ a1 │ b1 │ c1 │ … │ h1 │         byte 0   a1 b1 c1 … h1
//!             └────┴────┴────┴───┴────┘            bit    0  1  2 …  7
//!               the word man's square                the bit man's square
//! ```
//!
//! Throughout the kernels, `rank` is the word man's rank, and so the index of a vector.

use std::ops::{BitAnd, BitOr, BitXor};

use endlab_simd::{Lanes, Vector};

use crate::geometry::shape::Pattern;
use crate::geometry::symmetry::Symmetry;
use crate::kernels::bitmap::Block;

/// The vectors that a long loop carries along at once. AVX2 has registers for half a tile.
pub const RANKS_AT_ONCE: usize = 4;

/// The placements where the two inner men share a square.
const DIAGONAL: Block = {
    let mut words = [0; 64];
    let mut square = 0;
    while square < 64 {
        words[square] = 1 << square;
        square += 1;
    }
    Block::from_words(words)
};

/// For each byte, a vector whose lanes are all ones where the byte has a bit.
static LANES_OF_BITS: [Lanes; 256] = {
    let mut table = [Lanes([0; 8]); 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let byte = entry / 8;
        let lane = entry % 8;
        table[byte].0[lane] = u64::MAX * (byte >> lane & 1) as u64;
        entry += 1;
    }
    table
};

/// The lanes of one rank whose word man is on one of `squares`.
#[inline(always)]
pub fn lanes_on<V: Vector>(squares: u64, rank: usize) -> V {
    let files = (squares >> (8 * rank)) as u8;
    V::load(&LANES_OF_BITS[usize::from(files)])
}

/// A [`Block`] as eight vectors.
#[derive(Clone, Copy)]
pub struct Tile<V>(pub [V; 8]);

/// A tile with vector `$rank` given by an expression. It only looks like a closure: unlike one, a
/// loop is certain to be compiled for the instruction set of the kernel that it is inlined into.
macro_rules! tile {
    (|$rank:ident| $vector:expr) => {{
        let mut vectors = [V::zero(); 8];
        #[allow(clippy::needless_range_loop)]
        for $rank in 0..8 {
            vectors[$rank] = $vector;
        }
        $crate::kernels::tile::Tile(vectors)
    }};
}
pub(crate) use tile;

impl<V: Vector> Tile<V> {
    /// No placement.
    #[inline(always)]
    pub fn empty() -> Self {
        Self::bit_man_on(0)
    }

    /// Every placement.
    #[inline(always)]
    pub fn full() -> Self {
        Self::bit_man_on(u64::MAX)
    }

    /// The placements with the bit man on one of `squares`: the same word in every lane.
    #[inline(always)]
    pub fn bit_man_on(squares: u64) -> Self {
        Self([V::splat(squares); 8])
    }

    /// The placements with the word man on one of `squares`: each lane is all ones or all zeros.
    #[inline(always)]
    pub fn word_man_on(squares: u64) -> Self {
        tile!(|rank| lanes_on(squares, rank))
    }

    /// The placements in a pattern.
    #[inline(always)]
    pub fn inside(pattern: Pattern) -> Self {
        let diagonal = if pattern.diagonal {
            &DIAGONAL
        } else {
            &Block::EMPTY
        };
        let bits = V::splat(pattern.bits);
        tile!(|rank| bits | lanes_on(pattern.words, rank) | V::load(&diagonal.0[rank]))
    }

    /// The placements that are not in a pattern.
    #[inline(always)]
    pub fn outside(pattern: Pattern) -> Self {
        Self::full().and_not(Self::inside(pattern))
    }

    /// Reads a block.
    #[inline(always)]
    pub fn load(block: &Block) -> Self {
        tile!(|rank| V::load(&block.0[rank]))
    }

    /// Overwrites `block`.
    #[inline(always)]
    pub fn store(self, block: &mut Block) {
        for rank in 0..8 {
            block.0[rank] = self.0[rank].lanes();
        }
    }

    /// Sets these bits in `block`.
    #[inline(always)]
    pub fn add_to(self, block: &mut Block) {
        for rank in 0..8 {
            block.0[rank] = (V::load(&block.0[rank]) | self.0[rank]).lanes();
        }
    }

    /// The tile at rest.
    #[inline(always)]
    pub fn to_block(self) -> Block {
        let mut block = Block::EMPTY;
        self.store(&mut block);
        block
    }

    /// How many placements the tile has.
    #[inline(always)]
    pub fn count(self) -> usize {
        self.to_block().count()
    }

    /// The placements that are not in `other`.
    #[inline(always)]
    pub fn and_not(self, other: Self) -> Self {
        tile!(|rank| self.0[rank].and_not(other.0[rank]))
    }

    /// Whether the tile has no placement.
    #[inline(always)]
    pub fn is_zero(self) -> bool {
        // As a tree, so that the processor can work on its branches side by side.
        let [a, b, c, d, e, f, g, h] = self.0;
        (a | b | (c | d) | (e | f | (g | h))).is_zero()
    }

    /// Swaps the word man's rank with its file, which is to swap vectors with lanes.
    #[inline(always)]
    pub fn word_man_transposed(self) -> Self {
        Self(V::transpose(self.0))
    }

    /// The placements that `symmetry`, applied to both men, takes into this tile. Each reflection
    /// is undone, the last one first: among the lanes for the word man, within them for the bit
    /// man.
    #[inline(always)]
    pub fn preimage(mut self, symmetry: Symmetry) -> Self {
        if symmetry.transposes() {
            let words = self.word_man_transposed();
            self = tile!(|rank| words.0[rank].transpose_bits());
        }
        if symmetry.flips_ranks() {
            self = tile!(|rank| self.0[7 - rank].swap_bytes());
        }
        if symmetry.mirrors_files() {
            self = tile!(|rank| mirror_files(self.0[rank]));
        }
        self
    }
}

/// Swaps files a and h, b and g, and so on, for both men of a vector.
#[inline(always)]
fn mirror_files<V: Vector>(vector: V) -> V {
    vector.reverse_lanes().reverse_bits_in_bytes()
}

impl<V: Vector> BitAnd for Tile<V> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        tile!(|rank| self.0[rank] & other.0[rank])
    }
}

impl<V: Vector> BitOr for Tile<V> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        tile!(|rank| self.0[rank] | other.0[rank])
    }
}

impl<V: Vector> BitXor for Tile<V> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        tile!(|rank| self.0[rank] ^ other.0[rank])
    }
}

#[cfg(test)]
mod tests {
    use endlab_simd::{Isa, Simd, dispatch};

    use super::*;

    fn only(word: u8, bit: u8) -> Block {
        let mut block = Block::EMPTY;
        block.words_mut()[usize::from(word)] = 1 << bit;
        block
    }

    #[inline(always)]
    fn preimage<V: Vector>(_: Simd<V>, mut block: Block, symmetry: Symmetry) -> Block {
        Tile::<V>::load(&block).preimage(symmetry).store(&mut block);
        block
    }

    #[test]
    fn the_preimage_takes_both_men_back() {
        for symmetry in Symmetry::ALL {
            for word in 0..64 {
                for bit in 0..64 {
                    let image = only(symmetry.apply(word), symmetry.apply(bit));

                    let found = dispatch!(Isa::current(), preimage(image, symmetry));

                    assert_eq!(found, only(word, bit));
                }
            }
        }
    }
}
