//! The marks of the positions that are decided, until the group is solved.

use endlab_simd::Vector;
use endlab_slice_store::{Spill, StoreError};

use crate::geometry::address::BlockIndex;
use crate::geometry::group::{Group, Slot};
use crate::geometry::squares::ones;
use crate::kernels::tile::Tile;
use crate::retrograde::delay::Mark;
use crate::retrograde::log::{Log, PageWriter};
use crate::solution::planes::Planes;

/// With up to so many blocks, all the planes of a group's marks fit in the processor's cache.
const MOST_BLOCKS_IN_PLANES: u32 = 512;

/// The marks of one band, with one side to move.
pub enum Depths {
    /// The positions with each mark but 0.
    Logged(Log<Mark>),
    /// For each strip, the planes of its marks. Where those are small, this is quicker.
    InPlanes {
        strips: Vec<Planes>,
        strip_length: usize,
    },
}

impl Depths {
    pub fn new(group: &Group) -> Self {
        if group.starts()[group.strip_count()] > MOST_BLOCKS_IN_PLANES {
            return Self::Logged(Log::default());
        }

        let strip_count = group.band_length().min(group.strip_count());
        Self::InPlanes {
            strips: vec![Planes::default(); strip_count],
            strip_length: group.layout.strip_length(),
        }
    }
}

/// Gives one mark to some positions of a band.
pub struct Marker<'a> {
    depths: &'a mut Depths,
    mark: Mark,
    page: PageWriter,
}

impl<'a> Marker<'a> {
    pub fn new(depths: &'a mut Depths, mark: Mark) -> Self {
        Self {
            depths,
            mark,
            page: PageWriter::default(),
        }
    }

    /// Slots must rise until the next [`Marker::end_page`].
    #[inline(always)]
    pub fn add<V: Vector>(&mut self, slot: Slot, positions: Tile<V>) {
        match self.depths {
            _ if self.mark == Mark(0) => {}
            Depths::Logged(_) => self.page.push(slot, positions),
            Depths::InPlanes {
                strips,
                strip_length,
            } => {
                let planes = &mut strips[slot.strip()];
                write_mark(planes, *strip_length, slot, positions, self.mark);
            }
        }
    }

    /// Keeps what was added.
    pub fn end_page(&mut self, spill: &Spill) -> Result<(), StoreError> {
        match self.depths {
            Depths::Logged(log) => log.keep(spill, self.mark, std::mem::take(&mut self.page)),
            Depths::InPlanes { .. } => Ok(()),
        }
    }
}

/// Sets the bits of some positions in each of a strip's planes in which the mark has a 1.
#[inline(always)]
pub fn write_mark<V: Vector>(
    planes: &mut Planes,
    strip_length: usize,
    slot: Slot,
    positions: Tile<V>,
    mark: Mark,
) {
    for bit in ones(mark.0.into()) {
        positions.add_to(&mut planes.mark_plane(bit, strip_length)[BlockIndex(slot.offset())]);
    }
}
