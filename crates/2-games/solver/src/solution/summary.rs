//! The counts of a slice, which are kept with it so that counting a table decodes no block.

use endlab_simd::{Simd, Vector};

use crate::geometry::address::BlockIndex;
use crate::kernels::tile::Tile;
use crate::solution::metric::Metric;
use crate::solution::planes::{Planes, Wdl};

/// The positions with one side to move and one result.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Total {
    /// How many there are, with twins told apart.
    pub placements: u64,
    /// The greatest depth among the positions, if any has one.
    pub longest: Option<u32>,
}

/// The positions with one side to move, by their result.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Summary([Total; 3]);

impl Summary {
    /// The size of a stored summary. Its numbers have 32 bits, since a slice has at most 2³⁰
    /// placements.
    pub(crate) const BYTES: usize = 3 * 2 * 4;

    /// The positions with one result.
    pub fn of(&self, wdl: Wdl) -> Total {
        self.0[wdl as usize]
    }

    /// Adds so many copies of other positions.
    pub(crate) fn add(&mut self, other: &Self, copies: u64) {
        for (total, other) in self.0.iter_mut().zip(other.0) {
            total.placements += other.placements * copies;
            total.longest = total.longest.max(other.longest);
        }
    }

    pub(crate) fn put(&self, bytes: &mut Vec<u8>) {
        for total in self.0 {
            let longest = total.longest.map_or(0, |plies| plies + 1);
            bytes.extend((total.placements as u32).to_le_bytes());
            bytes.extend(longest.to_le_bytes());
        }
    }

    pub(crate) fn read(bytes: &[u8]) -> Self {
        let (numbers, _) = bytes.as_chunks::<4>();
        Self(std::array::from_fn(|wdl| Total {
            placements: u32::from_le_bytes(numbers[2 * wdl]).into(),
            longest: u32::from_le_bytes(numbers[2 * wdl + 1]).checked_sub(1),
        }))
    }
}

#[inline(always)]
pub fn summarise<V: Vector>(_: Simd<V>, planes: &Planes, metric: Metric) -> Summary {
    let mut summary = Summary::default();

    for block in BlockIndex::up_to(planes.not_won.len()) {
        for wdl in Wdl::ALL {
            let placements = planes.with_result::<V>(block, wdl);
            if placements.is_zero() {
                continue;
            }

            let total = &mut summary.0[wdl as usize];
            total.placements += placements.count() as u64;
            if wdl != Wdl::Draw && metric != Metric::Outcome {
                total.longest = total
                    .longest
                    .max(longest(planes, block, placements, metric));
            }
        }
    }
    summary
}

#[inline(always)]
fn longest<V: Vector>(
    planes: &Planes,
    block: BlockIndex,
    mut placements: Tile<V>,
    metric: Metric,
) -> Option<u32> {
    if metric.knows_fifty_moves()
        && let Some(cursed) = planes.marks.first()
    {
        placements = placements.and_not(Tile::load(cursed.block(block)));
        if placements.is_zero() {
            return None;
        }
    }

    // From the highest bit down, those with a 1 are the greater, if there are any.
    let mut mark = 0;
    for (bit, plane) in planes.marks.iter().enumerate().rev() {
        let with_one = placements & Tile::load(plane.block(block));
        if !with_one.is_zero() {
            placements = with_one;
            mark |= 1 << bit;
        }
    }
    metric.depth(mark)
}
