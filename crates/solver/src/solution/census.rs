//! Counting the positions of a whole table by value, straight from its bits.
//!
//! A stored slice counts once for each slice that it stands for. Symmetry classes are counted by
//! Burnside's lemma: their number is the mean, over the symmetries, of the positions that each
//! leaves as they are. The identity leaves all, a reflection in a long diagonal leaves those with
//! every man on it, and no other symmetry leaves any, since it leaves no square.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakmaty::Color;

use crate::geometry::address::{BlockIndex, Placement, SliceKey};
use crate::geometry::layout::Layout;
use crate::geometry::squares::Square;
use crate::geometry::symmetry::Symmetry;
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::tile::Tile;
use crate::solution::planes::{Planes, Slice, Value, Wdl};
use crate::solution::table::Solution;

/// How many positions have one value.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct CensusEntry {
    /// Positions on the whole board, with twins told apart.
    pub placements: u64,
    /// Their symmetry classes, with twins told apart.
    pub classes: u64,
}

/// What the positions of one entry have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct CensusKey {
    /// The side to move.
    pub turn: Color,
    /// Its result.
    pub wdl: Wdl,
    /// See [`Metric`](crate::Metric).
    pub mark: u32,
}

/// The positions of a table, counted.
pub type Census = FxHashMap<CensusKey, CensusEntry>;

/// Counts the positions of a table that has all its slices.
pub fn census(isa: Isa, table: &Solution) -> Census {
    let layout = &table.layout;
    let copies = copies_of_stored_slices(layout);

    // A list is shared among threads more evenly than a map.
    let keys: Vec<_> = table.slices.keys().copied().collect();
    let mut census = keys
        .into_par_iter()
        .map(|key| count_slice(isa, layout, key, &table.slices[&key], copies[&key]))
        .reduce(Census::default, merged);

    let symmetries = layout.material().symmetries().len() as u64;
    for entry in census.values_mut() {
        entry.classes /= symmetries;
    }
    census
}

/// How many slices each stored one stands for, with twin pawns told apart.
fn copies_of_stored_slices(layout: &Layout) -> FxHashMap<SliceKey, u64> {
    let material = layout.material();
    let pawn_orders = material.twin_orders(material.pawns());

    let mut copies = FxHashMap::default();
    for key in layout.all_keys() {
        *copies.entry(layout.stored(key).key).or_default() += pawn_orders;
    }
    copies
}

/// The census of `copies` of a slice. Its `classes` are still a sum over the symmetries.
fn count_slice(isa: Isa, layout: &Layout, key: SliceKey, slice: &Slice, copies: u64) -> Census {
    let mut census = Census::default();
    for turn in Color::ALL {
        let on_diagonals = values_on_long_diagonals(layout, key, &slice[turn]);
        let histograms = dispatch!(isa, count_by_mark(&slice[turn]));

        for wdl in [Wdl::Loss, Wdl::Draw, Wdl::Win] {
            let by_mark = (0..).zip(histograms.of(wdl));
            for (mark, &count) in by_mark.filter(|&(_, &count)| count > 0) {
                let value = Value { wdl, mark };
                let unmoved = on_diagonals.iter().filter(|&&other| other == value).count();
                let entry = CensusEntry {
                    placements: count * copies,
                    classes: (count + unmoved as u64) * copies,
                };
                census.insert(CensusKey { turn, wdl, mark }, entry);
            }
        }
    }
    census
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
fn values_on_long_diagonals(layout: &Layout, key: SliceKey, planes: &Planes) -> Vec<Value> {
    let mut values = Vec::new();
    if layout.material().has_pawns() {
        return values;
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
            values.extend(planes.get(Placement::from_outermost(squares)));
        }
    }
    values
}

/// For each result, how many placements have each mark.
struct Histograms {
    losses: Vec<u64>,
    /// Draws all count as mark 0.
    draws: u64,
    wins: Vec<u64>,
}

impl Histograms {
    fn of(&self, wdl: Wdl) -> &[u64] {
        match wdl {
            Wdl::Loss => &self.losses,
            Wdl::Draw => std::slice::from_ref(&self.draws),
            Wdl::Win => &self.wins,
        }
    }
}

#[inline(always)]
fn count_by_mark<V: Vector>(_: Simd<V>, planes: &Planes) -> Histograms {
    let marks = &planes.marks;
    let mut histograms = Histograms {
        losses: vec![0; 1 << marks.len()],
        draws: 0,
        wins: vec![0; 1 << marks.len()],
    };
    let mut stack = vec![Branch::EMPTY; marks.len() + 1];

    for block in BlockIndex::up_to(planes.not_won.len()) {
        let not_won = Tile::<V>::load(&planes.not_won[block]);
        let not_lost = Tile::load(&planes.not_lost[block]);
        histograms.draws += count(not_won & not_lost);

        // A loop, so that the splitting is compiled once.
        for (placements, counts) in [
            (not_won.and_not(not_lost), &mut histograms.losses),
            (not_lost.and_not(not_won), &mut histograms.wins),
        ] {
            split_by_marks(placements, marks, block, &mut stack, counts);
        }
    }
    histograms
}

/// Placements whose marks agree in their highest bits, and wait to be split by the others.
#[derive(Clone, Copy)]
struct Branch {
    placements: Block,
    planes_left: usize,
    mark_so_far: usize,
}

impl Branch {
    const EMPTY: Self = Self {
        placements: Block::EMPTY,
        planes_left: 0,
        mark_so_far: 0,
    };
}

/// Adds some placements of a block to `counts`, by their mark.
///
/// Each plane, from the highest down, splits the set in two. The half with a 0 is followed at once,
/// and the half with a 1 waits on the stack. An empty half is dropped, so the work depends on how
/// many marks occur in the block, and not on how many there could be.
#[inline(always)]
fn split_by_marks<V: Vector>(
    mut placements: Tile<V>,
    marks: &[Bitmap],
    block: BlockIndex,
    stack: &mut [Branch],
    counts: &mut [u64],
) {
    let mut waiting = 0;
    let mut planes_left = marks.len();
    let mut mark = 0;

    loop {
        while planes_left > 0 && !placements.is_zero() {
            planes_left -= 1;
            if !marks[planes_left].is_written() {
                continue;
            }

            let with_one = placements & Tile::load(&marks[planes_left][block]);
            if !with_one.is_zero() {
                let branch = &mut stack[waiting];
                with_one.store(&mut branch.placements);
                branch.planes_left = planes_left;
                branch.mark_so_far = mark | 1 << planes_left;
                waiting += 1;
                placements = placements.and_not(with_one);
            }
        }
        if !placements.is_zero() {
            counts[mark] += count(placements);
        }

        if waiting == 0 {
            return;
        }
        waiting -= 1;
        placements = Tile::load(&stack[waiting].placements);
        planes_left = stack[waiting].planes_left;
        mark = stack[waiting].mark_so_far;
    }
}

#[inline(always)]
fn count<V: Vector>(placements: Tile<V>) -> u64 {
    let mut block = Block::EMPTY;
    placements.store(&mut block);
    block.count() as u64
}
