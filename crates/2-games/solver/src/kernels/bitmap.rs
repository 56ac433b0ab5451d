//! Bits at rest: a block, and some blocks in a row.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use bytemuck::{Pod, Zeroable};
use endlab_simd::Lanes;

use crate::geometry::address::{BlockIndex, Placement};
use crate::geometry::squares::{SQUARE_BITS, has_bit};

/// 64 words of 64 bits: every placement of the two inner men.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Block(pub(crate) [Lanes; 8]);

impl Block {
    /// A block with no bit set.
    pub const EMPTY: Self = Self([Lanes([0; 8]); 8]);

    /// A block with these words.
    pub const fn from_words(words: [u64; 64]) -> Self {
        let mut block = Self::EMPTY;
        let mut word = 0;
        while word < 64 {
            block.0[word / 8].0[word % 8] = words[word];
            word += 1;
        }
        block
    }

    /// The words, by the square of the word man.
    #[inline(always)]
    pub fn words(&self) -> &[u64; 64] {
        bytemuck::cast_ref(self)
    }

    /// The words, to change.
    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64; 64] {
        bytemuck::cast_mut(self)
    }

    /// How many bits are set.
    #[inline(always)]
    pub fn count(&self) -> usize {
        let words = self.words().iter();
        words.map(|word| word.count_ones() as usize).sum()
    }
}

impl Index<BlockIndex> for [Block] {
    type Output = Block;

    #[inline(always)]
    fn index(&self, block: BlockIndex) -> &Block {
        &self[block.0]
    }
}

impl IndexMut<BlockIndex> for [Block] {
    #[inline(always)]
    fn index_mut(&mut self, block: BlockIndex) -> &mut Block {
        &mut self[block.0]
    }
}

/// One bit for each placement of some blocks.
///
/// A bitmap with no blocks is *unwritten*, and stands for one that is all zero. Many planes stay
/// so, and cost nothing.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Bitmap(Vec<Block>);

impl Bitmap {
    /// Zeros, for a slice of any size.
    pub const UNWRITTEN: Self = Self(Vec::new());

    /// A bitmap of `blocks` blocks, with no bit set.
    pub fn zeroed(blocks: usize) -> Self {
        Self(bytemuck::zeroed_vec(blocks))
    }

    /// Whether the bitmap has blocks of its own.
    #[inline(always)]
    pub fn is_written(&self) -> bool {
        !self.0.is_empty()
    }

    /// A block, or zeros if the bitmap is unwritten.
    #[inline(always)]
    pub fn block(&self, block: BlockIndex) -> &Block {
        self.0.get(block.0).unwrap_or(&Block::EMPTY)
    }

    /// The bit of one placement.
    #[inline]
    pub fn bit(&self, placement: Placement) -> bool {
        let words = self.block(placement.block()).words();
        has_bit(words[usize::from(placement.word())], placement.bit())
    }

    /// The words of all the blocks.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }

    /// The words of all the blocks, to change.
    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    /// The number of outer axes, given that this is a whole slice and is written.
    #[inline(always)]
    pub(crate) fn outer_axes(&self) -> usize {
        self.0.len().ilog2() as usize / SQUARE_BITS
    }

    /// Gives an unwritten bitmap its blocks.
    #[inline(always)]
    pub(crate) fn allocate(&mut self, blocks: usize) -> &mut Self {
        if !self.is_written() {
            *self = Self::zeroed(blocks);
        }
        self
    }
}

impl Deref for Bitmap {
    type Target = [Block];

    #[inline(always)]
    fn deref(&self) -> &[Block] {
        &self.0
    }
}

impl DerefMut for Bitmap {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Block] {
        &mut self.0
    }
}

impl FromIterator<Block> for Bitmap {
    fn from_iter<I: IntoIterator<Item = Block>>(blocks: I) -> Self {
        Self(blocks.into_iter().collect())
    }
}
