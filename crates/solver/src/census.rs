//! Counting the positions of a whole table by value, straight from its bits.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakmaty::Color;

use crate::tile::Tile;
use crate::{Bitmap, Block, Layout, SliceKey, Solution, Symmetry, Values, Wdl};

/// How many positions have one value.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct CensusEntry {
    /// Positions on the whole board, with twins told apart.
    pub placements: u64,
    /// Their symmetry classes, with twins told apart.
    pub classes: u64,
}

/// Counts by side to move, result and mark.
pub type Census = FxHashMap<(Color, Wdl, u32), CensusEntry>;

/// Counts the positions of a table that has all its slices.
pub fn census(isa: Isa, table: &Solution) -> Census {
    let layout = &table.layout;
    let mut copies: FxHashMap<SliceKey, u64> = FxHashMap::default();
    for key in layout.all_keys() {
        *copies.entry(layout.stored(key).0).or_default() += pawn_orders(layout);
    }
    let count = |(key, slice): (SliceKey, &crate::Slice)| {
        let mut census = Census::default();
        for turn in Color::ALL {
            let unmoved = self_symmetric(layout, key, &slice[turn]);
            for (wdl, counts) in dispatch!(isa, count_by_mark(&slice[turn])) {
                for (mark, &cells) in counts.iter().enumerate().filter(|&(_, &cells)| cells > 0) {
                    let (value, placements) = ((turn, wdl, mark as u32), cells * copies[&key]);
                    // By Burnside's lemma, in eighths of a class, until all slices are added up.
                    let unmoved = unmoved
                        .iter()
                        .filter(|other| (other.wdl, other.mark) == (wdl, mark as u32))
                        .count() as u64;
                    census.insert(
                        value,
                        CensusEntry {
                            placements,
                            classes: placements + unmoved * copies[&key],
                        },
                    );
                }
            }
        }
        census
    };
    let mut census = table.sorted_slices().into_par_iter().map(count).reduce(
        Census::default,
        |mut all, more| {
            for (value, entry) in more {
                let total = all.entry(value).or_default();
                *total = CensusEntry {
                    placements: total.placements + entry.placements,
                    classes: total.classes + entry.classes,
                };
            }
            all
        },
    );
    census
        .values_mut()
        .for_each(|entry| entry.classes /= if layout.material().has_pawns() { 2 } else { 8 });
    census
}

/// The ways to tell twin pawns apart.
fn pawn_orders(layout: &Layout) -> u64 {
    let men = layout.material().men();
    layout
        .material()
        .pawns()
        .map(|pawn| {
            men[..=pawn]
                .iter()
                .filter(|&&piece| piece == men[pawn])
                .count() as u64
        })
        .product()
}

/// The values of the positions that a reflection leaves as they are: all the men are on one long diagonal.
fn self_symmetric(layout: &Layout, key: SliceKey, values: &Values) -> Vec<crate::Value> {
    if layout.material().has_pawns() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for reflection in [Symmetry::ALL[4], Symmetry::ALL[7]] {
        let diagonal: Vec<_> = (0..64)
            .filter(|&square| reflection.apply(square) == square)
            .collect();
        if layout.fixed().iter().all(|&man| {
            layout
                .outer_square(man, key, 0)
                .is_some_and(|square| diagonal.contains(&square))
        }) {
            let axes = layout.axes().len();
            let cell = |choice: usize| {
                (0..axes).fold(0, |cell, axis| {
                    cell << 6 | usize::from(diagonal[choice >> (3 * axis) & 7])
                })
            };
            found.extend((0..1 << (3 * axes)).filter_map(|choice| values.get(cell(choice))));
        }
    }
    found
}

#[inline(always)]
fn count_by_mark<V: Vector>(_: Simd<V>, values: &Values) -> [(Wdl, Vec<u64>); 3] {
    let mut counts =
        [Wdl::Loss, Wdl::Draw, Wdl::Win].map(|wdl| (wdl, vec![0; 1 << values.marks.len()]));
    // Sets of cells that agree in their highest marks: the cells, the planes left to split by, and the mark so far.
    let mut pending = vec![(Block::EMPTY, 0, 0); values.marks.len() + 1];
    for row in 0..values.not_won.len() {
        let (not_won, not_lost) = (
            Tile::<V>::load(&values.not_won[row]),
            Tile::load(&values.not_lost[row]),
        );
        counts[1].1[0] += count(not_won & not_lost);
        for (result, cells) in [
            (0, not_won.and_not(not_lost)),
            (2, not_lost.and_not(not_won)),
        ] {
            split_by_marks(
                cells,
                &values.marks,
                row,
                &mut pending,
                &mut counts[result].1,
            );
        }
    }
    counts
}

#[inline(always)]
fn split_by_marks<V: Vector>(
    mut cells: Tile<V>,
    marks: &[Bitmap],
    row: usize,
    pending: &mut [(Block, usize, usize)],
    counts: &mut [u64],
) {
    let (mut depth, mut planes, mut mark) = (0, marks.len(), 0);
    loop {
        while planes > 0 && !cells.is_zero() {
            planes -= 1;
            if !marks[planes].is_empty() {
                let ones = cells & Tile::load(&marks[planes][row]);
                if !ones.is_zero() {
                    ones.store(&mut pending[depth].0);
                    (pending[depth].1, pending[depth].2) = (planes, mark | 1 << planes);
                    depth += 1;
                    cells = cells.and_not(ones);
                }
            }
        }
        if !cells.is_zero() {
            counts[mark] += count(cells);
        }
        if depth == 0 {
            return;
        }
        depth -= 1;
        (cells, planes, mark) = (
            Tile::load(&pending[depth].0),
            pending[depth].1,
            pending[depth].2,
        );
    }
}

#[inline(always)]
fn count<V: Vector>(cells: Tile<V>) -> u64 {
    let mut block = Block::EMPTY;
    cells.store(&mut block);
    block
        .words()
        .iter()
        .map(|word| u64::from(word.count_ones()))
        .sum()
}
