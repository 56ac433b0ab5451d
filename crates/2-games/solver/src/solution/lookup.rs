//! The values of many positions of one table.
//!
//! The positions that some moves lead to mostly crowd into few blocks. Those blocks are then read as
//! they stand on the board, with a number for each placement, and a position's value is one load.
//! Scattered positions are each turned into the stored table, and sorted, so that no block is decoded
//! twice.

use endlab_simd::{Simd, Vector, dispatch};
use endlab_slice_store::StoreError;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::geometry::address::{BlockIndex, Placement, SliceKey};
use crate::geometry::layout::StoredSlice;
use crate::solution::location::{Location, TableBlock};
use crate::solution::planes::{Planes, Value, Wdl};
use crate::solution::table::Solution;

/// Scattered positions that one thread reads at a time.
const LOCATIONS_PER_TASK: usize = 4096;

/// Positions crowd if a block has so many on average, and if their blocks' numbers take a few
/// megabytes at most.
const FEWEST_IN_A_CROWD: usize = 32;
const MOST_CROWDED_BLOCKS: usize = 512;

/// The blocks that are remembered without a search, by a hash of their numbers.
const RECENT_BLOCKS: usize = 1024;

/// The bits of a [`PackedValue`] below its mark.
const WDL_BITS: usize = 2;

/// A [`Value`] in 16 bits, or the lack of one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct PackedValue(u16);

impl PackedValue {
    /// What a position gets whose slice is not solved.
    pub const MISSING: Self = Self(3);

    /// Whether any of some values is missing. The loop has no early end, and so is vectorised.
    pub fn any_missing(values: &[Self]) -> bool {
        values
            .iter()
            .fold(false, |any, &value| any | (value == Self::MISSING))
    }

    /// The result: 0 for a loss, 1 for a draw and 2 for a win. Loops over such numbers are
    /// vectorised.
    #[inline(always)]
    pub fn result(self) -> u8 {
        self.0 as u8 & 3
    }

    /// The mark, which is 0 in a draw.
    #[inline(always)]
    pub fn mark(self) -> u16 {
        self.0 >> WDL_BITS
    }

    /// The value, which must not be missing.
    #[inline]
    pub fn unpacked(self) -> Value {
        Value {
            wdl: Wdl::ALL[usize::from(self.result())],
            mark: self.mark().into(),
        }
    }

    /// The value of a legal position in some stored planes, where a draw may have any mark.
    #[inline]
    pub(crate) fn in_planes(planes: &Planes, placement: Placement) -> Self {
        let not_won = u16::from(planes.not_won.bit(placement));
        let is_draw = not_won & u16::from(planes.not_lost.bit(placement));

        let mut mark = 0;
        for (bit, plane) in planes.marks.iter().enumerate() {
            mark |= u16::from(plane.bit(placement)) << bit;
        }
        Self(is_draw | (1 - not_won) << 1 | (mark * (1 - is_draw)) << WDL_BITS)
    }
}

impl From<Value> for PackedValue {
    #[inline]
    fn from(value: Value) -> Self {
        Self(value.wdl as u16 | (value.mark as u16) << WDL_BITS)
    }
}

impl Solution {
    /// The values of some legal positions, by their locations in this table's layout.
    pub fn values(&self, locations: &[Location]) -> Result<Vec<PackedValue>, StoreError> {
        match Crowd::of(locations) {
            Some(crowd) => self.values_of_crowd(crowd),
            None => self.scattered_values(locations),
        }
    }

    fn values_of_crowd(&self, mut crowd: Crowd) -> Result<Vec<PackedValue>, StoreError> {
        let mut numbers = vec![[PackedValue::MISSING; Placement::PER_BLOCK]; crowd.blocks.len()];

        crowd.blocks.sort_unstable();
        for of_slice in crowd.blocks.chunk_by(|a, b| a.0.shares_slice_and_turn(b.0)) {
            let TableBlock { slice, turn, .. } = of_slice[0].0.block();
            if !self.has(slice) {
                continue;
            }

            let blocks = Vec::from_iter(of_slice.iter().map(|(first, _)| first.block().index));
            let planes = self.read(slice, turn, &blocks)?;
            for (block, &(_, place)) in BlockIndex::up_to(blocks.len()).zip(of_slice) {
                dispatch!(self.isa(), spell_out(&planes, block, &mut numbers[place]));
            }
        }

        let numbers = numbers.as_flattened();
        Ok(Vec::from_iter(
            crowd.places.iter().map(|&place| numbers[place as usize]),
        ))
    }

    fn scattered_values(&self, locations: &[Location]) -> Result<Vec<PackedValue>, StoreError> {
        let mut values = vec![PackedValue::MISSING; locations.len()];

        let mut order = Vec::with_capacity(locations.len());
        let mut last: Option<(SliceKey, StoredSlice)> = None;
        for (&location, place) in locations.iter().zip(0_u32..) {
            let stored = match last {
                Some((key, stored)) if key == location.slice() => stored,
                _ => self.orientation().slice(location.slice()),
            };
            last = Some((location.slice(), stored));
            order.push((self.stored_in(stored, location), place));
        }
        order.sort_unstable_by_key(|(stored, _)| stored.block_number());

        let tasks = order.par_chunks(LOCATIONS_PER_TASK);
        let found: Vec<_> = tasks
            .map(|some| self.values_in_order(some))
            .collect::<Result<_, _>>()?;
        for (&(_, place), value) in order.iter().zip(found.into_iter().flatten()) {
            values[place as usize] = value;
        }
        Ok(values)
    }

    /// `stored` has locations in the stored table, sorted by their blocks.
    fn values_in_order(&self, stored: &[(Location, u32)]) -> Result<Vec<PackedValue>, StoreError> {
        let mut values = Vec::with_capacity(stored.len());
        let mut planes = Planes::default();

        for of_slice in stored.chunk_by(|a, b| a.0.shares_slice_and_turn(b.0)) {
            let TableBlock { slice, turn, .. } = of_slice[0].0.block();
            let Some(record) = self.record_if_here(slice) else {
                values.resize(values.len() + of_slice.len(), PackedValue::MISSING);
                continue;
            };

            let mut by_block = of_slice.chunk_by(|a, b| a.0.block_number() == b.0.block_number());
            let blocks = by_block.clone().map(|of_block| of_block[0].0.block().index);
            let mark_bits = self.metric().mark_bits();
            record.each_block(self.isa(), turn, blocks, mark_bits, &mut planes, |planes| {
                for (location, _) in by_block.next().unwrap_or_default() {
                    values.push(PackedValue::in_planes(planes, location.placement()));
                }
            })?;
        }
        Ok(values)
    }
}

/// Many positions in few blocks.
struct Crowd {
    /// The first location in each block, with the block's place in the order of their coming.
    blocks: Vec<(Location, usize)>,
    /// Each position's place among the placements of all the blocks.
    places: Vec<u32>,
}

impl Crowd {
    /// There is none if the positions are scattered.
    fn of(locations: &[Location]) -> Option<Self> {
        let most_blocks = MOST_CROWDED_BLOCKS.min(locations.len() / FEWEST_IN_A_CROWD);
        if most_blocks == 0 {
            return None;
        }

        let mut blocks = Vec::new();
        let mut place_of_block = FxHashMap::default();
        let mut recent = vec![(u64::MAX, 0); RECENT_BLOCKS];
        let mut places = vec![0; locations.len()];

        for (place, &location) in places.iter_mut().zip(locations) {
            let number = location.block_number();
            let hash = number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT_BLOCKS.ilog2());
            let (known, first_place) = &mut recent[hash as usize];

            if *known != number {
                let nth = *place_of_block.entry(number).or_insert(blocks.len());
                if nth == most_blocks {
                    return None;
                }
                blocks.extend((nth == blocks.len()).then_some((location, nth)));
                (*known, *first_place) = (number, (nth * Placement::PER_BLOCK) as u32);
            }
            *place = *first_place + location.placement().0 as u32;
        }
        Some(Self { blocks, places })
    }
}

/// Writes the value of each placement of a block. The planes have no mark in a draw.
#[inline(always)]
fn spell_out<V: Vector>(
    _: Simd<V>,
    planes: &Planes,
    block: BlockIndex,
    values: &mut [PackedValue; Placement::PER_BLOCK],
) {
    let draws = planes.with_result::<V>(block, Wdl::Draw);
    let wins = planes.with_result::<V>(block, Wdl::Win);
    let results = [draws.to_block(), wins.to_block()];

    let marks = planes.marks.iter().map(|plane| plane.block(block));
    let bits = Vec::from_iter(results.iter().chain(marks));
    let (low_bits, high_bits) = bits.split_at(bits.len().min(8));

    for (word, values) in values.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let mut bytes = [V::zero(); 2];
        for (bytes, planes) in bytes.iter_mut().zip([low_bits, high_bits]) {
            for (bit, plane) in planes.iter().enumerate() {
                *bytes = *bytes | V::bytes_where(plane.words()[word], 1 << bit);
            }
        }

        let (low, high) = (bytes[0].to_bytes(), bytes[1].to_bytes());
        for bit in 0..64 {
            values[bit] = PackedValue(u16::from(low[bit]) | u16::from(high[bit]) << 8);
        }
    }
}
