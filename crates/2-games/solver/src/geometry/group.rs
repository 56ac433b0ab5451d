//! The slices that are solved in step, as one run of strips.
//!
//! ```text
//!   slices   │ slice 0                       │ slice 1                       │ …
//!   strips   │ 0     │ 1     │ 2     │ 3     │ 4     │ 5     │ 6     │ 7     │ …
//!   bands    │ 0             │ 1             │ 2             │ 3             │ …
//! ```
//!
//! A *band* is the strips that one thread works on at a time. It may be part of a slice, or several
//! slices.

use crate::geometry::address::{BlockIndex, SliceKey, SliceNumber};
use crate::geometry::layout::Layout;
use crate::geometry::shape::Shape;

/// The most strips in a band.
pub const LONGEST_BAND: usize = 64;
/// With this many strips, there are enough long bands to keep all threads busy.
const MANY_STRIPS: usize = 4096;

/// One pawn slice, or all the king pairs in the order of their numbers.
pub struct Group<'a> {
    pub layout: &'a Layout,
    shapes: Vec<Shape<'a>>,
    /// The strips of a slice are 2 to this power.
    strips_log: u32,
    band_length: usize,
    /// For each strip and for the end, the number of stored blocks before it.
    starts: Vec<u32>,
}

/// One strip of a group.
#[derive(Clone, Copy)]
pub struct Strip<'a> {
    pub shape: Shape<'a>,
    pub first: BlockIndex,
    /// The strip's place in its band.
    pub in_band: usize,
}

/// A block's place in its band.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Slot(pub u16);

impl Slot {
    #[inline(always)]
    pub fn new(strip: usize, offset: usize) -> Self {
        Self((strip * 64 + offset) as u16)
    }

    /// The place of the slot's strip in the band.
    #[inline(always)]
    pub fn strip(self) -> usize {
        usize::from(self.0 / 64)
    }

    /// The slot's place in its strip.
    #[inline(always)]
    pub fn offset(self) -> usize {
        usize::from(self.0 % 64)
    }
}

impl Strip<'_> {
    /// The block at a place in the strip. That place is the square of the first outer man.
    #[inline(always)]
    pub fn block(&self, offset: usize) -> BlockIndex {
        BlockIndex(self.first.0 + offset)
    }

    #[inline(always)]
    pub fn slot(&self, offset: usize) -> Slot {
        Slot::new(self.in_band, offset)
    }

    #[inline(always)]
    pub fn length(&self) -> usize {
        self.shape.layout.strip_length()
    }

    /// The squares of the standing men but the first outer one, whose square alone differs from
    /// block to block.
    #[inline(always)]
    pub fn occupied_throughout(&self) -> u64 {
        self.shape.occupied(self.block(0)) & self.shape.occupied(self.block(1))
    }

    /// A bit for each block that is solved.
    #[inline(always)]
    pub fn stored(&self) -> u64 {
        self.shape.layout.stored_blocks(self.first)
    }

    /// The blocks that are solved. They are always the first few.
    pub fn stored_blocks(&self) -> Vec<BlockIndex> {
        let offsets = 0..self.stored().count_ones() as usize;
        offsets.map(|offset| self.block(offset)).collect()
    }
}

impl<'a> Group<'a> {
    pub fn new(layout: &'a Layout, keys: &[SliceKey]) -> Self {
        let numbered = |(number, &key)| Shape::numbered(layout, key, SliceNumber(number));
        let shapes: Vec<_> = keys.iter().enumerate().map(numbered).collect();

        let strip_count = shapes.len() * layout.strip_count();
        let has_long_bands = layout.block_count() == 1 || strip_count >= MANY_STRIPS;

        let mut starts = vec![0];
        for strip in 0..strip_count {
            let first = BlockIndex(strip % layout.strip_count() * 64);
            starts.push(starts[strip] + layout.stored_blocks(first).count_ones());
        }

        Self {
            layout,
            shapes,
            strips_log: layout.strip_count().ilog2(),
            band_length: if has_long_bands { LONGEST_BAND } else { 8 },
            starts,
        }
    }

    pub fn shapes(&self) -> &[Shape<'a>] {
        &self.shapes
    }

    pub fn strip_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The strips in a band. The last may have fewer.
    pub fn band_length(&self) -> usize {
        self.band_length
    }

    pub fn band_count(&self) -> usize {
        self.strip_count().div_ceil(self.band_length)
    }

    /// The strips of a band.
    pub fn strips(&self, band: usize) -> impl Iterator<Item = Strip<'a>> {
        let start = band * self.band_length;
        let numbers = start..self.strip_count().min(start + self.band_length);

        numbers.map(move |number| Strip {
            shape: self.shapes[number >> self.strips_log],
            first: self.first_block_of(number),
            in_band: number - start,
        })
    }

    /// The number of the strip that has a block.
    #[inline(always)]
    pub fn strip_of(&self, slice: SliceNumber, block: BlockIndex) -> usize {
        (slice.0 << self.strips_log) + block.0 / 64
    }

    #[inline(always)]
    pub fn slice_of(&self, strip: usize) -> SliceNumber {
        SliceNumber(strip >> self.strips_log)
    }

    #[inline(always)]
    pub fn first_block_of(&self, strip: usize) -> BlockIndex {
        BlockIndex((strip & ((1 << self.strips_log) - 1)) * 64)
    }

    /// For each strip and for the end, the number of stored blocks before it.
    #[inline(always)]
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }
}
