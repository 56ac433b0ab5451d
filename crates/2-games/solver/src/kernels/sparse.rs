//! A bitmap for a whole group, which knows which of its blocks have any bits.

use endlab_simd::Vector;

use crate::geometry::address::{BlockIndex, SliceNumber};
use crate::geometry::group::{Group, Slot};
use crate::geometry::squares::has_bit;
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::block_set::BlockSet;
use crate::kernels::tile::Tile;

/// The stored blocks of a group, of which only the `live` ones count. The others read as zero,
/// whatever they hold, so clearing `live` empties it without touching its memory.
pub struct SparseBitmap<'a> {
    group: &'a Group<'a>,
    bits: Bitmap,
    pub live: BlockSet<'a>,
}

/// A block that may not count.
pub struct MaybeLive<'a> {
    pub block: &'a Block,
    pub is_live: bool,
}

/// The stored blocks of one strip.
#[derive(Clone, Copy)]
pub struct StripBits<'a> {
    /// The blocks from the strip's first on. They run on into the next strip.
    pub blocks: &'a [Block],
    pub live: u64,
}

impl<'a> StripBits<'a> {
    pub const EMPTY: Self = Self {
        blocks: &[],
        live: 0,
    };

    #[inline(always)]
    pub fn get(self, offset: usize) -> MaybeLive<'a> {
        MaybeLive {
            block: self.blocks.get(offset).unwrap_or(&Block::EMPTY),
            is_live: has_bit(self.live, offset),
        }
    }
}

impl<'a> SparseBitmap<'a> {
    pub fn empty(group: &'a Group<'a>) -> Self {
        let block_count = group.starts()[group.strip_count()];
        Self {
            group,
            bits: Bitmap::zeroed(block_count as usize),
            live: BlockSet::none(group),
        }
    }

    /// Any block of a slice, whatever the order of its twins. This takes no branch.
    #[inline(always)]
    pub fn get(&self, slice: SliceNumber, block: BlockIndex) -> MaybeLive<'_> {
        let block = self.group.layout.twins().sorted(block);
        self.strip(slice, block).get(block.0 % 64)
    }

    /// Any strip of a slice whose twins are all on later axes than the first.
    #[inline(always)]
    pub fn strip_in_any_order(&self, slice: SliceNumber, first: BlockIndex) -> StripBits<'_> {
        self.strip(slice, self.group.layout.twins().sorted(first))
    }

    /// The strip that has a stored block.
    #[inline(always)]
    pub fn strip(&self, slice: SliceNumber, block: BlockIndex) -> StripBits<'_> {
        let strip = self.group.strip_of(slice, block);
        StripBits {
            blocks: &self.bits[..][self.group.starts()[strip] as usize..],
            live: self.live.words()[strip],
        }
    }

    /// The bitmap's bands, each for one thread to change.
    pub fn bands(&mut self) -> Vec<SparseBand<'_>> {
        let band_length = self.group.band_length();
        let mut rest = &mut self.bits[..];

        let mut bands = Vec::new();
        for (band, live) in self.live.bands().enumerate() {
            let starts = &self.group.starts()[band * band_length..][..=live.len()];
            let block_count = starts[live.len()] - starts[0];

            let (blocks, after) = rest.split_at_mut(block_count as usize);
            bands.push(SparseBand {
                blocks,
                live,
                starts,
            });
            rest = after;
        }
        bands
    }
}

/// One band of a [`SparseBitmap`].
pub struct SparseBand<'a> {
    blocks: &'a mut [Block],
    /// A word for each strip.
    pub live: &'a mut [u64],
    starts: &'a [u32],
}

impl SparseBand<'_> {
    #[inline(always)]
    fn index(&self, slot: Slot) -> usize {
        (self.starts[slot.strip()] - self.starts[0]) as usize + slot.offset()
    }

    /// A block that is live, or that [`Self::replace`] has written. This spares the test.
    #[inline(always)]
    pub fn load<V: Vector>(&self, slot: Slot) -> Tile<V> {
        Tile::load(&self.blocks[self.index(slot)])
    }

    /// Sets some bits, at least one, of any block.
    #[inline(always)]
    pub fn add<V: Vector>(&mut self, slot: Slot, placements: Tile<V>) {
        let block = &mut self.blocks[self.index(slot)];
        let live = &mut self.live[slot.strip()];

        if has_bit(*live, slot.offset()) {
            placements.add_to(block);
        } else {
            placements.store(block);
            *live |= 1 << slot.offset();
        }
    }

    /// Clears some bits of a block that [`Self::load`] could read.
    #[inline(always)]
    pub fn remove<V: Vector>(&mut self, slot: Slot, placements: Tile<V>) {
        self.replace(slot, self.load(slot).and_not(placements));
    }

    /// Overwrites a block.
    #[inline(always)]
    pub fn replace<V: Vector>(&mut self, slot: Slot, placements: Tile<V>) {
        placements.store(&mut self.blocks[self.index(slot)]);

        let live = &mut self.live[slot.strip()];
        let is_live = u64::from(!placements.is_zero());
        *live = *live & !(1 << slot.offset()) | is_live << slot.offset();
    }
}
