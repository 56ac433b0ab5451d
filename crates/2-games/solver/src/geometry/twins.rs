//! Twins on the outer axes.
//!
//! Two twins that change places make the same position. So of the blocks that differ only in the
//! order of their twins, one is solved and stored: that with the lower square on the lower axis.

use crate::geometry::address::{BlockIndex, OuterAxis};
use crate::geometry::material::{ManIndex, Material};

/// The neighbouring outer axes that hold twins. Three axes have room for only one set of them.
#[derive(Clone, Copy, Debug)]
pub struct OuterTwins {
    first: OuterAxis,
    /// 1 if there are none.
    count: usize,
}

impl OuterTwins {
    /// The twins among the men on the outer axes.
    pub fn among(material: &Material, outer_men: &[ManIndex]) -> Self {
        let kinds = outer_men.chunk_by(|&a, &b| material[a] == material[b]);

        // Each kind before the twins is one man, and so one axis.
        for (axis, alike) in kinds.enumerate() {
            if alike.len() > 1 {
                return Self {
                    first: OuterAxis(axis),
                    count: alike.len(),
                };
            }
        }

        Self {
            first: OuterAxis::FIRST,
            count: 1,
        }
    }

    #[inline(always)]
    pub fn exist(self) -> bool {
        self.count > 1
    }

    /// Whether one of the twins is on this axis.
    #[inline(always)]
    pub fn include(self, axis: OuterAxis) -> bool {
        self.exist() && (self.first.0..self.first.0 + self.count).contains(&axis.0)
    }

    /// How many blocks a stored one stands for.
    pub fn orders(self) -> usize {
        (1..=self.count).product()
    }

    /// The block that is stored in place of this one.
    #[inline(always)]
    pub fn sorted(self, mut block: BlockIndex) -> BlockIndex {
        if self.count >= 2 {
            block = sort_pair(block, self.first);
        }
        if self.count == 3 {
            block = sort_pair(block, OuterAxis(self.first.0 + 1));
            block = sort_pair(block, self.first);
        }
        block
    }

    /// A bit for each block of the strip from `first` on whose twins are on rising squares.
    pub fn in_order(self, first: BlockIndex) -> u64 {
        let mut blocks = u64::MAX;
        for lower in self.pairs() {
            let higher_square = first.square(OuterAxis(lower.0 + 1));
            if lower == OuterAxis::FIRST {
                blocks &= (1 << higher_square) - 1;
            } else if first.square(lower) >= higher_square {
                return 0;
            }
        }
        blocks
    }

    /// The other blocks that a stored one stands for.
    #[inline(always)]
    pub fn other_orders(self, mut block: BlockIndex) -> impl Iterator<Item = BlockIndex> {
        // Swapping the first pair and the second in turn goes through all six orders of three.
        let swaps = self.pairs().cycle().take(self.orders() - 1);
        swaps.map(move |lower| {
            block = swap_pair(block, lower);
            block
        })
    }

    /// The lower axis of each two neighbouring twins.
    #[inline(always)]
    fn pairs(self) -> impl Iterator<Item = OuterAxis> + Clone {
        (self.first.0..self.first.0 + self.count - 1).map(OuterAxis)
    }
}

#[inline(always)]
fn swap_pair(block: BlockIndex, lower: OuterAxis) -> BlockIndex {
    let higher = OuterAxis(lower.0 + 1);
    let difference = usize::from(block.square(lower) ^ block.square(higher));
    BlockIndex(block.0 ^ difference << lower.shift() ^ difference << higher.shift())
}

/// Puts two twins in order. The order with the higher square on the higher axis has the greater
/// index.
#[inline(always)]
fn sort_pair(block: BlockIndex, lower: OuterAxis) -> BlockIndex {
    block.max(swap_pair(block, lower))
}

#[cfg(test)]
mod tests {
    use shakmaty::Color::White;

    use super::*;
    use crate::geometry::layout::Layout;

    #[test]
    fn every_order_of_three_twins_is_stored_as_the_rising_one() {
        let rook = White.rook();
        let twins = Layout::new(&Material::with_kings([rook, rook, rook, White.pawn()])).twins();
        let rising = BlockIndex((40 * 64 + 20) * 64 + 3);

        let mut others: Vec<_> = twins.other_orders(rising).collect();
        others.sort();
        others.dedup();

        assert_eq!(others.len(), 5);
        assert!(others.iter().all(|&block| twins.sorted(block) == rising));
        assert_eq!(twins.in_order(BlockIndex(rising.0 - 3)), (1 << 20) - 1);
    }
}
