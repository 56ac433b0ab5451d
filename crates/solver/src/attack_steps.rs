//! The kernels that turn a sweep's answer, or a delay that has ended, into wins and losses.

use endlab_simd::{Simd, Vector};

use crate::attack::Side;
use crate::block_set::{BlockSet, Sparse};
use crate::schedule::{due, strike};
use crate::tile::Tile;
use crate::{Block, Values, ones};

/// Records the mates, and closes the cells that the defender has already won in its own attack.
#[inline(always)]
pub fn begin_defence<V: Vector>(_: Simd<V>, side: &mut Side, safe: &Sparse, mated: &Sparse) {
    for row in mated.live.iter() {
        Tile::<V>::load(&mated.blocks[row]).remove_from(&mut side.values.not_lost[row]);
    }
    side.rows.clone_from(&side.open.live);
    for row in side.rows.iter() {
        side.open.replace(
            row,
            Tile::<V>::load(&side.open.blocks[row]) & Tile::load(&safe.blocks[row]),
        );
    }
    side.rows.clear();
}

/// Captured cells that the attacker wins stop being an escape.
#[inline(always)]
pub fn win_captured_cells<V: Vector>(
    _: Simd<V>,
    side: &mut Side,
    delay: u32,
    safe: &mut Sparse,
    won: &mut BlockSet,
) {
    side.rows.clone_from(&side.wins.live);
    for row in side.rows.iter() {
        let Some(cells) = due::<V>(&side.wins, &side.delays, delay, row) else {
            continue;
        };
        let captured = cells.and_not(Tile::load(&side.values.not_lost[row]));
        if !captured.is_zero() {
            strike(&mut side.wins, row, captured);
            strike(safe, row, captured);
            won.set(row, true);
        }
    }
}

/// Captured cells that the defender loses become targets, and legal cells whose exits all lose are open from now on.
#[inline(always)]
pub fn release_losses<V: Vector>(_: Simd<V>, side: &mut Side, delay: u32, lost: &mut Sparse) {
    for row in side.losses.live.clone().iter() {
        let Some(cells) = due::<V>(&side.losses, &side.delays, delay, row) else {
            continue;
        };
        strike(&mut side.losses, row, cells);
        let legal = cells & Tile::load(&side.values.not_lost[row]);
        lost.add(row, cells.and_not(legal));
        if !legal.is_zero() {
            side.open.add(row, legal);
            side.rows.set(row, true);
        }
    }
    side.losses.free_if_empty();
}

/// The attacker wins by an exit, unless it has won sooner.
#[inline(always)]
pub fn take_exits<V: Vector>(
    _: Simd<V>,
    side: &mut Side,
    delay: u32,
    safe: &mut Sparse,
    won: &mut BlockSet,
    mark: u32,
) {
    side.rows.clone_from(&side.wins.live);
    for row in side.rows.iter() {
        let Some(cells) = due::<V>(&side.wins, &side.delays, delay, row) else {
            continue;
        };
        win(
            &mut side.values,
            row,
            cells & Tile::load(&safe.blocks[row]),
            safe,
            won,
            mark,
        );
        side.wins.replace(
            row,
            Tile::<V>::load(&side.wins.blocks[row]) & Tile::load(&safe.blocks[row]),
        );
    }
    side.wins.free_if_empty();
}

#[inline(always)]
pub fn win_by_moving<V: Vector>(
    _: Simd<V>,
    values: &mut Values,
    rows: &BlockSet,
    winning: &[Block],
    safe: &mut Sparse,
    won: &mut BlockSet,
    mark: u32,
) {
    for row in rows.iter() {
        let cells = Tile::<V>::load(&winning[row]) & Tile::load(&safe.blocks[row]);
        if !cells.is_zero() {
            // `safe` holds captured cells too, from which no move is made.
            let legal = cells & Tile::load(&values.not_lost[row]);
            win(values, row, legal, safe, won, mark);
        }
    }
}

#[inline(always)]
fn win<V: Vector>(
    values: &mut Values,
    row: usize,
    cells: Tile<V>,
    safe: &mut Sparse,
    won: &mut BlockSet,
    mark: u32,
) {
    if !cells.is_zero() {
        strike(safe, row, cells);
        won.set(row, true);
        record(values, row, cells, mark);
    }
}

#[inline(always)]
pub fn lose_without_escape<V: Vector>(
    _: Simd<V>,
    values: &mut Values,
    open: &mut Sparse,
    rows: &BlockSet,
    escapes: &[Block],
    lost: &mut Sparse,
    mark: u32,
) {
    for row in rows.iter() {
        let cells = Tile::<V>::load(&open.blocks[row]).and_not(Tile::load(&escapes[row]));
        if !cells.is_zero() {
            strike(open, row, cells);
            lost.add(row, cells);
            cells.remove_from(&mut values.not_lost[row]);
            record(values, row, cells, mark);
        }
    }
}

#[inline(always)]
fn record<V: Vector>(values: &mut Values, row: usize, cells: Tile<V>, mark: u32) {
    // Late plies decide few cells of a block, and each cache line that is spared counts.
    let (rows, ranks) = (values.not_lost.len(), cells.nonzero_ranks());
    for bit in ones(mark.into()) {
        let block = &mut values.mark_plane(bit, rows)[row];
        for rank in ones(ranks) {
            block.0[rank & 7] = (V::load(&block.0[rank & 7]) | cells.0[rank & 7]).lanes();
        }
    }
}
