//! A block in registers.

use std::ops::{BitAnd, BitOr};

use endlab_simd::Vector;

use crate::{Block, Symmetry};

/// A [`Block`] as eight vectors. The vector is the rank of the man on the word axis, and the lane is its file.
#[derive(Clone, Copy)]
pub struct Tile<V>(pub [V; 8]);

/// A tile with vector `$rank` given by an expression. Unlike a closure, a loop is certain to be compiled for the
/// instruction set of the kernel that it is inlined into.
macro_rules! tile {
    (|$rank:ident| $vector:expr) => {{
        let mut vectors = [V::zero(); 8];
        #[allow(clippy::needless_range_loop)]
        for $rank in 0..8 {
            vectors[$rank] = $vector;
        }
        $crate::tile::Tile(vectors)
    }};
}
pub(crate) use tile;

impl<V: Vector> Tile<V> {
    #[inline(always)]
    pub fn splat(word: u64) -> Self {
        Self([V::splat(word); 8])
    }

    /// Every bit of the words named by `squares`.
    #[inline(always)]
    pub fn whole_words(squares: u64) -> Self {
        tile!(|rank| V::from_lane_bits((squares >> (8 * rank)) as u8))
    }

    #[inline(always)]
    pub fn load(block: &Block) -> Self {
        tile!(|rank| V::load(&block.0[rank]))
    }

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

    /// Clears these bits in `block`.
    #[inline(always)]
    pub fn remove_from(self, block: &mut Block) {
        for rank in 0..8 {
            block.0[rank] = V::load(&block.0[rank]).and_not(self.0[rank]).lanes();
        }
    }

    #[inline(always)]
    pub fn and_not(self, other: Self) -> Self {
        tile!(|rank| self.0[rank].and_not(other.0[rank]))
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        let [a, b, c, d, e, f, g, h] = self.0;
        (a | b | (c | d) | (e | f | (g | h))).is_zero()
    }

    /// One bit for each vector that is not zero.
    #[inline(always)]
    pub fn nonzero_ranks(self) -> u64 {
        let mut ranks = 0;
        for rank in 0..8 {
            ranks |= u64::from(!self.0[rank].is_zero()) << rank;
        }
        ranks
    }

    /// The cells that `symmetry`, applied to both men, takes into this tile.
    #[inline(always)]
    pub fn preimage(mut self, symmetry: Symmetry) -> Self {
        if symmetry.transposes() {
            let words = V::transpose(self.0);
            self = tile!(|rank| words[rank]
                .delta_swap(0x00aa_00aa_00aa_00aa, 7)
                .delta_swap(0x0000_cccc_0000_cccc, 14)
                .delta_swap(0x0000_0000_f0f0_f0f0, 28));
        }
        if symmetry.flips_ranks() {
            self = tile!(|rank| self.0[7 - rank].swap_bytes());
        }
        if symmetry.mirrors_files() {
            self = tile!(|rank| mirror(self.0[rank]));
        }
        self
    }
}

/// Swaps files a and h for both men of a vector.
#[inline(always)]
pub fn mirror<V: Vector>(vector: V) -> V {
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
