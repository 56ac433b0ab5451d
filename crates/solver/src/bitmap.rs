//! Bits at rest.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use endlab_simd::Lanes;

/// 64 words of 64 bits: every placement of two men.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Block(pub(crate) [Lanes; 8]);

impl Block {
    /// No bit set.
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

    /// The words, by the square of the man on the word axis.
    #[inline(always)]
    pub fn words(&self) -> &[u64; 64] {
        bytemuck::cast_ref(self)
    }

    /// The words, to change.
    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64; 64] {
        bytemuck::cast_mut(self)
    }
}

/// One bit for each cell of a slice. A bitmap with no blocks stands for one that is all zero, so that planes which
/// are never written cost nothing.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Bitmap(Vec<Block>);

impl Bitmap {
    /// Zeros, for a slice of any size.
    pub const UNWRITTEN: Self = Self(Vec::new());

    /// This many blocks of zeros.
    pub fn zeroed(blocks: usize) -> Self {
        Self(bytemuck::zeroed_vec(blocks))
    }

    /// A block, or zeros if the bitmap was never written.
    #[inline(always)]
    pub fn block(&self, row: usize) -> &Block {
        self.0.get(row).unwrap_or(&Block::EMPTY)
    }

    /// The bit of one cell.
    pub fn bit(&self, cell: usize) -> bool {
        self.block(cell >> 12).words()[cell >> 6 & 63] >> (cell & 63) & 1 != 0
    }

    /// Gives a bitmap that was never written its blocks.
    #[inline(always)]
    pub(crate) fn allocate(&mut self, blocks: usize) -> &mut Self {
        if self.0.is_empty() {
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
