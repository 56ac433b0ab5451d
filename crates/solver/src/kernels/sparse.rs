//! A bitmap that knows which of its blocks have any bits.

use endlab_simd::Vector;

use crate::geometry::address::BlockIndex;
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::block_set::BlockSet;
use crate::kernels::tile::Tile;

/// A bitmap of which only the `live` blocks count. The others read as zero, whatever they hold, so
/// clearing `live` empties it without touching its memory.
pub struct SparseBitmap {
    pub bits: Bitmap,
    pub live: BlockSet,
    block_count: usize,
}

impl SparseBitmap {
    /// Takes no memory until a bit is set.
    pub fn empty(block_count: usize) -> Self {
        Self {
            bits: Bitmap::UNWRITTEN,
            live: BlockSet::none(block_count),
            block_count,
        }
    }

    /// An empty one that uses the memory of `bits`, which must be written.
    pub fn reusing(bits: Bitmap) -> Self {
        let empty = Self::empty(bits.len());
        Self { bits, ..empty }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.live.is_empty()
    }

    /// A block, or zeros if it is not live.
    #[inline(always)]
    pub fn block(&self, block: BlockIndex) -> &Block {
        if self.live.contains(block) {
            &self.bits[block]
        } else {
            &Block::EMPTY
        }
    }

    /// A block that is live, or that [`Self::replace`] has written. This spares the test.
    #[inline(always)]
    pub fn load<V: Vector>(&self, block: BlockIndex) -> Tile<V> {
        Tile::load(&self.bits[block])
    }

    /// Sets some bits of any block.
    #[inline(always)]
    pub fn add<V: Vector>(&mut self, block: BlockIndex, placements: Tile<V>) {
        if self.live.contains(block) {
            placements.add_to(&mut self.bits[block]);
        } else if !placements.is_zero() {
            placements.store(&mut self.bits.allocate(self.block_count)[block]);
            self.live.insert(block);
        }
    }

    /// Clears some bits of a block that [`Self::load`] could read.
    #[inline(always)]
    pub fn remove<V: Vector>(&mut self, block: BlockIndex, placements: Tile<V>) {
        self.replace(block, self.load(block).and_not(placements));
    }

    /// Overwrites a block. The bitmap must have its memory.
    #[inline(always)]
    pub fn replace<V: Vector>(&mut self, block: BlockIndex, placements: Tile<V>) {
        placements.store(&mut self.bits[block]);
        self.live.set(block, !placements.is_zero());
    }

    /// Gives the memory back, for the planes that later plies need.
    pub fn free_if_empty(&mut self) {
        if self.is_empty() {
            self.bits = Bitmap::UNWRITTEN;
        }
    }
}
