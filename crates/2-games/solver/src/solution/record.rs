//! A solved slice as bytes, of which any block can be read by itself.
//!
//! ```text
//!   record = start of each frame, and the end of the last    frame…
//!   frames = the summaries   then for each strip: White to move × 8   Black to move × 8
//!   frame  = 8 blocks   checksum
//! ```
//!
//! A frame is the least that is read and checked. Its checksum is seeded by the table, the slice
//! and its own number, so a wrong start is caught too.

use std::borrow::Cow;
use std::ops::Range;

use endlab_simd::{Isa, PACKING_SLACK, Simd, Vector, dispatch};
use endlab_slice_store::{Record, StoreError};
use shakmaty::{ByColor, Color};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::geometry::address::{BlockIndex, SliceKey};
use crate::geometry::group::Strip;
use crate::geometry::layout::Layout;
use crate::geometry::material::Few;
use crate::kernels::bitmap::Block;
use crate::solution::codec;
use crate::solution::metric::Metric;
use crate::solution::planes::Planes;
use crate::solution::summary::{Summary, summarise};

const FRAME_BLOCKS: usize = 8;
const SUMMARY_FRAME: usize = 0;
const START_BYTES: usize = 4;
/// The size of a checksum, which also serves as the slack after a frame's last block.
const CHECKSUM_BYTES: usize = PACKING_SLACK;
/// A record of up to this size is read whole, since a second read would cost more than its bytes.
const SMALL_RECORD_BYTES: usize = 6 << 10;
/// Keeps a read to a few megabytes.
const MOST_FRAMES_AT_ONCE: usize = 128;

/// How one slice is cut into frames.
#[derive(Clone, Copy)]
pub struct Framing {
    seed: u64,
    strip_count: usize,
    /// The frames of one strip, with one side to move.
    frames_per_side: usize,
}

impl Framing {
    pub fn new(layout: &Layout, key: SliceKey) -> Self {
        // The men in the order of their places, so that no other layout can pass for this one.
        let men = layout.axes().iter().chain(layout.fixed());
        let letter = |&man| layout.material()[man].char() as u8;
        let letters: Few<_> = men.map(letter).collect();

        Self {
            seed: xxh3_64_with_seed(&letters, key.0),
            strip_count: layout.strip_count(),
            frames_per_side: layout.strip_length().div_ceil(FRAME_BLOCKS),
        }
    }

    fn frame_count(self) -> usize {
        1 + self.strip_count * 2 * self.frames_per_side
    }

    fn frame_of(self, block: BlockIndex, turn: Color) -> usize {
        let side = block.0 / 64 * 2 + usize::from(turn.is_black());
        1 + side * self.frames_per_side + block.0 % 64 / FRAME_BLOCKS
    }

    fn checksum(self, frame: usize, bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
        xxh3_64_with_seed(bytes, self.seed.wrapping_add(frame as u64)).to_le_bytes()
    }

    /// The record of a slice, given all its strips in order.
    pub fn assemble(self, strips: Vec<EncodedStrip>) -> Vec<u8> {
        let mut summaries = Vec::new();
        for turn in Color::ALL {
            let mut summary = Summary::default();
            for strip in &strips {
                summary.add(&strip.summaries[turn], 1);
            }
            summary.put(&mut summaries);
        }
        summaries.extend(self.checksum(SUMMARY_FRAME, &summaries));

        let first_start = (self.frame_count() + 1) * START_BYTES;
        let strip_bytes: usize = strips.iter().map(|strip| strip.bytes.len()).sum();
        let mut record = Vec::with_capacity(first_start + summaries.len() + strip_bytes);

        let mut end = first_start + summaries.len();
        record.extend((first_start as u32).to_le_bytes());
        record.extend((end as u32).to_le_bytes());
        for &length in strips.iter().flat_map(|strip| &strip.frame_lengths) {
            end += length as usize;
            record.extend((end as u32).to_le_bytes());
        }

        record.extend(summaries);
        for strip in strips {
            record.extend(strip.bytes);
        }
        record
    }
}

/// The frames of one strip.
pub struct EncodedStrip {
    bytes: Vec<u8>,
    frame_lengths: SmallVec<[u32; 16]>,
    summaries: ByColor<Summary>,
}

/// Encodes the strips of one table.
pub struct Encoder {
    isa: Isa,
    metric: Metric,
    /// A strip's size is not known before, so it is written here and then copied.
    buffer: Vec<u8>,
}

impl Encoder {
    pub fn new(isa: Isa, metric: Metric) -> Self {
        Self {
            isa,
            metric,
            buffer: Vec::new(),
        }
    }

    /// `sides` has no position in the blocks that are not stored.
    pub fn encode(&mut self, strip: Strip, sides: &ByColor<Planes>) -> EncodedStrip {
        let layout = strip.shape.layout;
        let framing = Framing::new(layout, strip.shape.key);
        let mut frame_lengths = SmallVec::new();
        let mut summaries = ByColor::<Summary>::default();

        self.buffer.clear();
        for turn in Color::ALL {
            let summary = dispatch!(self.isa, summarise(&sides[turn], self.metric));
            summaries[turn].add(&summary, layout.twins().orders() as u64);

            for first in (0..strip.length()).step_by(FRAME_BLOCKS) {
                let start = self.buffer.len();
                let blocks = first..strip.length().min(first + FRAME_BLOCKS);
                dispatch!(
                    self.isa,
                    encode_blocks(&sides[turn], blocks, &mut self.buffer)
                );

                let frame = framing.frame_of(strip.block(first), turn);
                let checksum = framing.checksum(frame, &self.buffer[start..]);
                self.buffer.extend(checksum);
                frame_lengths.push((self.buffer.len() - start) as u32);
            }
        }

        EncodedStrip {
            bytes: self.buffer.clone(),
            frame_lengths,
            summaries,
        }
    }
}

#[inline(always)]
fn encode_blocks<V: Vector>(_: Simd<V>, planes: &Planes, blocks: Range<usize>, out: &mut Vec<u8>) {
    for block in blocks {
        codec::encode::<V>(planes, BlockIndex(block), out);
    }
}

/// A stored block, and its place among those that are read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Wanted {
    block: BlockIndex,
    place: BlockIndex,
}

/// Reads one record.
pub struct RecordReader<'a> {
    pub record: Record<'a>,
    pub framing: Framing,
}

impl RecordReader<'_> {
    /// Checks every frame.
    pub fn verify(&self) -> Result<(), StoreError> {
        let frames: Vec<_> = (0..self.framing.frame_count()).collect();
        self.for_each_frame(&frames, |_| {})
    }

    pub fn summaries(&self) -> Result<ByColor<Summary>, StoreError> {
        let mut summaries = ByColor::default();
        self.for_each_frame(&[SUMMARY_FRAME], |bytes| {
            summaries = ByColor {
                white: Summary::read(bytes),
                black: Summary::read(&bytes[Summary::BYTES..]),
            };
        })?;
        Ok(summaries)
    }

    /// Some stored blocks, in the order given. Where there is no position, they hold anything.
    pub fn blocks(
        &self,
        isa: Isa,
        turn: Color,
        blocks: impl Iterator<Item = BlockIndex>,
        mark_bits: usize,
    ) -> Result<Planes, StoreError> {
        let in_place = |(block, place)| Wanted { block, place };
        let places = (0..).map(BlockIndex);
        let mut wanted: Few<_> = blocks.zip(places).map(in_place).collect();
        wanted.sort_unstable();

        let frame_of = |wanted: &Wanted| self.framing.frame_of(wanted.block, turn);
        let mut frames: Few<_> = wanted.iter().map(frame_of).collect();
        frames.dedup();

        let mut planes = Planes::default();
        planes.allocate_results(wanted.len());
        let mut by_frame = wanted.chunk_by(|a, b| frame_of(a) == frame_of(b));
        self.for_each_frame(&frames, |bytes| {
            let wanted = by_frame.next().unwrap_or_default();
            dispatch!(isa, decode_blocks(bytes, wanted, mark_bits, &mut planes));
        })?;
        Ok(planes)
    }

    /// Lends each of some stored blocks, which are in order, as the only block of `planes`.
    pub fn each_block(
        &self,
        isa: Isa,
        turn: Color,
        blocks: impl Iterator<Item = BlockIndex> + Clone,
        mark_bits: usize,
        planes: &mut Planes,
        mut read: impl FnMut(&Planes),
    ) -> Result<(), StoreError> {
        let frame_of = |block: BlockIndex| self.framing.frame_of(block, turn);
        let mut frames: Few<_> = blocks.clone().map(frame_of).collect();
        frames.dedup();

        planes.allocate_results(1);
        let mut blocks = blocks.peekable();
        let mut numbers = frames.iter();

        self.for_each_frame(&frames, |bytes| {
            let frame = numbers.next().copied();
            while let Some(block) = blocks.next_if(|&block| Some(frame_of(block)) == frame) {
                // A plane that the block lacks is not written, and would keep the last block's.
                for marks in &mut planes.marks {
                    marks.fill(Block::EMPTY);
                }
                let place = BlockIndex::FIRST;
                let wanted = [Wanted { block, place }];
                dispatch!(isa, decode_blocks(bytes, &wanted, mark_bits, planes));
                read(planes);
            }
        })
    }

    /// Lends each of some frames, which are in order, with its checksum at its end.
    fn for_each_frame(
        &self,
        frames: &[usize],
        mut read: impl FnMut(&[u8]),
    ) -> Result<(), StoreError> {
        let (Some(&first), Some(&last)) = (frames.first(), frames.last()) else {
            return Ok(());
        };
        let size = self.record.size();
        let whole = (size <= SMALL_RECORD_BYTES).then(|| self.record.read(0..size));
        let whole = whole.transpose()?.unwrap_or_default();
        let read_range = |range: Range<usize>| match whole.get(range.clone()) {
            Some(bytes) => Ok(Cow::Borrowed(bytes)),
            None => self.record.read(range),
        };

        let starts = read_range(first * START_BYTES..(last + 2) * START_BYTES)?;
        let (starts, _) = starts.as_chunks::<START_BYTES>();
        let start_of = |frame: usize| u32::from_le_bytes(starts[frame - first]) as usize;

        let runs = frames.chunk_by(|&a, &b| a + 1 == b);
        for run in runs.flat_map(|run| run.chunks(MOST_FRAMES_AT_ONCE)) {
            let bytes = read_range(start_of(run[0])..start_of(run[0] + run.len()))?;

            let mut rest = &bytes[..];
            for &frame in run {
                let length = start_of(frame + 1).wrapping_sub(start_of(frame));
                let bytes = rest.split_off(..length).unwrap_or_default();
                self.check(frame, bytes)?;
                read(bytes);
            }
        }
        Ok(())
    }

    fn check(&self, frame: usize, bytes: &[u8]) -> Result<(), StoreError> {
        match bytes.split_last_chunk() {
            Some((blocks, checksum)) if *checksum == self.framing.checksum(frame, blocks) => Ok(()),
            _ => Err(self.record.damaged("a slice fails its checksum")),
        }
    }
}

#[inline(always)]
fn decode_blocks<V: Vector>(
    _: Simd<V>,
    mut frame: &[u8],
    wanted: &[Wanted],
    mark_bits: usize,
    planes: &mut Planes,
) {
    let mut skipped = 0;
    for wanted in wanted {
        while skipped < wanted.block.0 % FRAME_BLOCKS {
            frame = codec::skip(frame);
            skipped += 1;
        }
        codec::decode::<V>(frame, mark_bits, planes, wanted.place);
    }
}
