//! Counting the positions of a whole table: by result from its summaries, or by value from its
//! bits.
//!
//! A stored slice counts once for each slice that it stands for. Symmetry classes are counted by
//! Burnside's lemma: their number is the mean, over the symmetries, of the positions that each
//! leaves as they are. The identity leaves all, a reflection in a long diagonal leaves those with
//! every man on it, and no other symmetry leaves any, since it leaves no square.

use endlab_simd::{Simd, Vector, dispatch};
use endlab_slice_store::StoreError;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakmaty::{ByColor, Color};

use crate::geometry::address::{BlockIndex, Placement, SliceKey};
use crate::geometry::layout::Layout;
use crate::geometry::squares::{Square, ones};
use crate::geometry::symmetry::Symmetry;
use crate::kernels::splitting::Splitter;
use crate::solution::planes::{Planes, Value, Wdl};
use crate::solution::summary::Summary;
use crate::solution::table::Solution;

/// How many positions have one value.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct CensusEntry {
    /// Positions on the whole board, with twins told apart.
    pub placements: u64,
    /// The number of the positions' symmetry classes, with twins told apart.
    pub classes: u64,
}

/// What the positions of one entry have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct CensusKey {
    /// The side to move.
    pub turn: Color,
    /// The result for the side to move.
    pub wdl: Wdl,
    /// See [`Metric`](crate::Metric).
    pub mark: u32,
}

/// The positions of a table, counted.
pub type Census = FxHashMap<CensusKey, CensusEntry>;

/// The positions on the whole board by side to move, for a table that has all its slices.
pub fn summaries(table: &Solution) -> Result<ByColor<Summary>, StoreError> {
    let orientation = table.orientation();

    let mut all = ByColor::<Summary>::default();
    for StoredCopies { key, copies } in stored_slices(&orientation.stored) {
        let of_slice = table.record(key).summaries()?;
        for turn in Color::ALL {
            all[turn].add(&of_slice[orientation.turn(turn)], copies);
        }
    }
    Ok(all)
}

/// Counts the positions of a table that has all its slices.
pub fn census(table: &Solution) -> Result<Census, StoreError> {
    let layout = table.layout();
    let mut census = stored_slices(layout)
        .into_par_iter()
        .map(|slice| count_slice(table, slice))
        .try_reduce(Census::default, |all, more| Ok(merged(all, more)))?;

    let symmetries = layout.material().symmetries().len() as u64;
    for entry in census.values_mut() {
        entry.classes /= symmetries;
    }
    Ok(census)
}

/// A stored slice, and how many it stands for, with twin pawns told apart.
#[derive(Clone, Copy)]
struct StoredCopies {
    key: SliceKey,
    copies: u64,
}

fn stored_slices(layout: &Layout) -> Vec<StoredCopies> {
    let material = layout.material();
    let symmetries = material.symmetries();
    let pawn_orders = material.twin_orders(material.pawns());

    if layout.fixed().is_empty() {
        let key = SliceKey::ONLY;
        return vec![StoredCopies { key, copies: 1 }];
    }

    // Each image of a stored slice comes about in as many ways as the slice itself does.
    let with_copies = |key| {
        let may_leave_it = match material.has_pawns() {
            true => Symmetry::MIRROR,
            false => Symmetry::IN_LONG_DIAGONALS[0],
        };
        let ways = 1 + u64::from(layout.image(key, may_leave_it) == key);
        StoredCopies {
            key,
            copies: symmetries.len() as u64 / ways * pawn_orders,
        }
    };
    layout.stored_keys().into_iter().map(with_copies).collect()
}

/// The census of all the copies of a slice. Its `classes` are still a sum over the symmetries.
fn count_slice(table: &Solution, slice: StoredCopies) -> Result<Census, StoreError> {
    let layout = table.layout();
    let block_copies = slice.copies * layout.twins().orders() as u64;

    let mut census = Census::default();
    for turn in Color::ALL {
        let mut counts = CountsByValue::default();
        for first in BlockIndex::up_to(layout.block_count()).step_by(64) {
            let stored = ones(layout.stored_blocks(first));
            let blocks: Vec<_> = stored.map(|offset| BlockIndex(first.0 + offset)).collect();
            let planes = table.read(slice.key, turn, &blocks)?;
            dispatch!(table.isa(), count_by_value(&planes, &mut counts));
        }

        for (wdl, by_mark) in Wdl::ALL.into_iter().zip(counts) {
            for (mark, count) in (0..).zip(by_mark).filter(|&(_, count)| count > 0) {
                let entry = CensusEntry {
                    placements: count * block_copies,
                    classes: count * block_copies,
                };
                census.insert(CensusKey { turn, wdl, mark }, entry);
            }
        }

        for Value { wdl, mark } in values_on_long_diagonals(table, slice.key, turn)? {
            let entry = census.entry(CensusKey { turn, wdl, mark });
            entry.or_default().classes += slice.copies;
        }
    }
    Ok(census)
}

fn merged(mut all: Census, more: Census) -> Census {
    for (value, entry) in more {
        let total = all.entry(value).or_default();
        total.placements += entry.placements;
        total.classes += entry.classes;
    }
    all
}

/// The values of the positions that a reflection leaves as they are.
fn values_on_long_diagonals(
    table: &Solution,
    key: SliceKey,
    turn: Color,
) -> Result<Vec<Value>, StoreError> {
    let layout = table.layout();
    let mut values = Vec::new();
    if layout.material().has_pawns() {
        return Ok(values);
    }

    for reflection in Symmetry::IN_LONG_DIAGONALS {
        if layout.image(key, reflection) != key {
            continue;
        }
        let is_unmoved = |&square: &Square| reflection.apply(square) == square;
        let diagonal: Vec<_> = (0..64).filter(is_unmoved).collect();

        // Each octal digit of `choice` picks one man's square of the diagonal.
        let axes = layout.axes().len();
        for choice in 0..1usize << (3 * axes) {
            let squares = (0..axes).map(|axis| diagonal[choice >> (3 * axis) & 7]);
            let placement = Placement::from_outermost(squares);
            let planes = table.read(key, turn, &[placement.block()])?;
            values.extend(planes.get(placement.within_block()));
        }
    }
    Ok(values)
}

/// For each result, how many placements have each mark.
type CountsByValue = [Vec<u64>; 3];

#[inline(always)]
fn count_by_value<V: Vector>(_: Simd<V>, planes: &Planes, counts: &mut CountsByValue) {
    let mut splitter = Splitter::by(&planes.marks);

    for (wdl, by_mark) in Wdl::ALL.into_iter().zip(counts) {
        by_mark.resize(by_mark.len().max(1 << planes.marks.len()), 0);

        for block in BlockIndex::up_to(planes.not_won.len()) {
            splitter.start::<V>(block, planes.with_result(block, wdl));
            while let Some(alike) = splitter.next::<V>() {
                by_mark[alike.number as usize] += alike.placements.count() as u64;
            }
        }
    }
}
