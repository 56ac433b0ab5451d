//! Which blocks of a slice matter. Late plies change few blocks, and the sweeps skip the rest.

use shakmaty::{Bitboard, Color, Role, attacks};

use crate::geometry::address::{BlockIndex, OuterAxis};
use crate::geometry::squares::{has_bit, ones};
use crate::geometry::symmetry::Symmetry;

/// A set of blocks, one bit each.
///
/// A word is thus a bitboard for the man on the first outer axis, and the word's index has the
/// squares of the other outer men, as a block's index would with one axis fewer.
#[derive(Clone)]
pub struct BlockSet(Vec<u64>);

impl BlockSet {
    pub fn none(block_count: usize) -> Self {
        Self(vec![0; block_count.div_ceil(64)])
    }

    /// `block_count` is a power of 64, so only a set of one block has a word that is not full.
    pub fn all(block_count: usize) -> Self {
        let word = u64::MAX >> (64 - block_count.min(64));
        Self(vec![word; block_count.div_ceil(64)])
    }

    #[inline(always)]
    pub fn contains(&self, block: BlockIndex) -> bool {
        has_bit(self.0[block.0 / 64], block.0 % 64)
    }

    #[inline(always)]
    pub fn insert(&mut self, block: BlockIndex) {
        self.set(block, true);
    }

    /// Inserts or removes a block, without a branch.
    #[inline(always)]
    pub fn set(&mut self, block: BlockIndex, is_member: bool) {
        let word = &mut self.0[block.0 / 64];
        let bit = block.0 % 64;
        *word = *word & !(1 << bit) | u64::from(is_member) << bit;
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = BlockIndex> + '_ {
        let words = self.0.iter().enumerate();
        words.flat_map(|(index, &word)| ones(word).map(move |bit| BlockIndex(index * 64 + bit)))
    }

    #[inline(always)]
    pub fn add_all(&mut self, other: &Self) {
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            *word |= other;
        }
    }

    #[inline(always)]
    pub fn keep_only(&mut self, other: &Self) {
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            *word &= other;
        }
    }

    /// The squares of the man on `axis` whose blocks are in the set. The other men stand as in
    /// `base`, which has this one on a1.
    #[inline(always)]
    pub fn squares_along(&self, axis: OuterAxis, base: BlockIndex) -> u64 {
        if axis == OuterAxis(0) {
            return self.0[base.0 / 64];
        }

        let mut squares = 0;
        for square in 0..64 {
            squares |= u64::from(self.contains(base.moved_from_a1(axis, square))) << square;
        }
        squares
    }

    /// Adds the blocks that `symmetry` takes into `other`.
    #[inline(always)]
    pub fn add_preimage(&mut self, other: &Self, symmetry: Symmetry, outer_axes: usize) {
        if outer_axes == 0 || symmetry == Symmetry::IDENTITY {
            return self.add_all(other);
        }

        for (index, word) in self.0.iter_mut().enumerate() {
            let turned = BlockIndex(index).turned(symmetry, outer_axes - 1);
            *word |= symmetry.preimage(other.0[turned.0]);
        }
    }

    /// Adds the blocks from which the piece on `axis` would reach `other` on an empty board.
    #[inline(always)]
    pub fn add_reach(&mut self, other: &Self, axis: OuterAxis, role: Role) {
        for (index, &word) in other.0.iter().enumerate() {
            if word == 0 {
                continue;
            }

            if axis == OuterAxis(0) {
                // The piece moves within the word.
                self.0[index] |= ones(word).fold(0, |all, square| all | reach(role, square));
            } else {
                // The piece moves from word to word.
                let shift = OuterAxis(axis.0 - 1).shift();
                let other_men = index & !(63 << shift);
                for square in ones(reach(role, index >> shift)) {
                    self.0[other_men | square << shift] |= word;
                }
            }
        }
    }
}

/// The squares that a piece attacks on an empty board, from the square in the low six bits.
#[inline(always)]
fn reach(role: Role, square: usize) -> u64 {
    let square = shakmaty::Square::new(square as u32 & 63);
    attacks::attacks(square, role.of(Color::White), Bitboard::EMPTY).0
}

#[cfg(test)]
mod tests {
    use shakmaty::Square::{A1, B3, C2, H8};

    use super::*;

    #[test]
    fn a_knight_on_either_axis_reaches_a1_from_two_blocks() {
        for axis in [OuterAxis(0), OuterAxis(1)] {
            let with_knight_on = |square: shakmaty::Square| {
                BlockIndex(H8.into()).with_axis_inserted(axis, square.into())
            };
            let mut targets = BlockSet::none(4096);
            targets.insert(with_knight_on(A1));

            let mut reaching = BlockSet::none(4096);
            reaching.add_reach(&targets, axis, Role::Knight);

            assert!(reaching.iter().eq([C2, B3].map(with_knight_on)));
        }
    }
}
