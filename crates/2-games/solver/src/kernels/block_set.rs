//! Which blocks of a group matter. Late plies change few blocks, and the sweeps skip the rest.

use crate::geometry::address::{BlockIndex, SliceNumber};
use crate::geometry::group::Group;
use crate::geometry::squares::ones;

/// A set of blocks, with a word for each strip. A word is thus a bitboard for the man on the first
/// outer axis.
#[derive(Clone)]
pub struct BlockSet<'a> {
    group: &'a Group<'a>,
    words: Vec<u64>,
}

impl<'a> BlockSet<'a> {
    pub fn none(group: &'a Group<'a>) -> Self {
        Self {
            group,
            words: vec![0; group.strip_count()],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// The word of each strip.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The word of the strip that has a block.
    #[inline(always)]
    pub fn word(&self, slice: SliceNumber, block: BlockIndex) -> u64 {
        self.words[self.group.strip_of(slice, block)]
    }

    /// The words of each band.
    pub fn bands(&mut self) -> impl Iterator<Item = &mut [u64]> {
        self.words.chunks_mut(self.group.band_length())
    }

    /// Takes the blocks out, if there are any, each with its twins in every order.
    pub fn take_in_every_order(&mut self) -> Option<Self> {
        if self.is_empty() {
            return None;
        }

        let taken = std::mem::replace(self, Self::none(self.group));
        let twins = self.group.layout.twins();
        if !twins.exist() {
            return Some(taken);
        }

        let mut all = taken.clone();
        for (strip, &word) in taken.words.iter().enumerate() {
            let slice = self.group.slice_of(strip);
            let first = self.group.first_block_of(strip);
            for offset in ones(word) {
                for block in twins.other_orders(BlockIndex(first.0 + offset)) {
                    all.words[self.group.strip_of(slice, block)] |= 1 << (block.0 % 64);
                }
            }
        }
        Some(all)
    }
}
