//! Using outcomes that are known already, when a table is solved again for a depth.
//!
//! Most of the blocks that a late ply could touch have nothing left to decide. The outcomes tell
//! which: a position that is not lost is never opened, and a block is left alone once all its wins
//! are found. No value depends on this, only the time.

use endlab_simd::Vector;

use crate::geometry::group::Slot;
use crate::kernels::tile::Tile;

/// How many wins are still to be found in the blocks of one band.
#[derive(Default)]
pub struct WinsLeft {
    /// For each strip whose outcomes are known.
    strips: Vec<Option<Box<StripWins>>>,
}

struct StripWins {
    counts: [u16; 64],
    /// A bit for each count that is not zero.
    blocks: u64,
}

impl WinsLeft {
    /// Notes all the wins of a block.
    #[inline(always)]
    pub fn foresee<V: Vector>(&mut self, slot: Slot, wins: Tile<V>) {
        if self.strips.len() <= slot.strip() {
            self.strips.resize_with(slot.strip() + 1, || None);
        }
        let strip = self.strips[slot.strip()].get_or_insert_with(|| {
            Box::new(StripWins {
                counts: [0; 64],
                blocks: 0,
            })
        });

        let count = wins.count();
        strip.counts[slot.offset()] = count as u16;
        strip.blocks |= u64::from(count > 0) << slot.offset();
    }

    /// Notes that some wins are found.
    #[inline(always)]
    pub fn find<V: Vector>(&mut self, slot: Slot, wins: Tile<V>) {
        if let Some(Some(strip)) = self.strips.get_mut(slot.strip()) {
            let count = &mut strip.counts[slot.offset()];
            *count -= wins.count() as u16;
            strip.blocks &= !(u64::from(*count == 0) << slot.offset());
        }
    }

    /// A bit for each block of a strip that may have a win left.
    pub fn blocks(&self, strip: usize) -> u64 {
        match self.strips.get(strip) {
            Some(Some(strip)) => strip.blocks,
            _ => u64::MAX,
        }
    }
}
