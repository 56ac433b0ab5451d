//! The kernels that turn a sweep's answer, or a delay that has ended, into wins and losses.
//!
//! A capture placement is never in `not_lost`, and a position leaves it only when it is lost. So
//! that plane tells the two apart among all that is undecided.

use endlab_simd::{Simd, Vector};

use crate::geometry::address::BlockIndex;
use crate::geometry::squares::ones;
use crate::kernels::bitmap::Block;
use crate::kernels::block_set::BlockSet;
use crate::kernels::sparse::SparseBitmap;
use crate::kernels::tile::Tile;
use crate::retrograde::delay::{Delay, Mark, due};
use crate::retrograde::side::Side;
use crate::solution::planes::Planes;

/// Where the attacker's wins in one slice are noted.
pub struct Wins<'a> {
    /// A win is taken out of this set,
    pub not_won: &'a mut SparseBitmap,
    /// and its block is put in this one.
    pub blocks: &'a mut BlockSet,
}

impl Wins<'_> {
    #[inline(always)]
    fn add<V: Vector>(&mut self, block: BlockIndex, won: Tile<V>) {
        self.not_won.remove(block, won);
        self.blocks.insert(block);
    }

    #[inline(always)]
    fn add_and_mark<V: Vector>(
        &mut self,
        planes: &mut Planes,
        block: BlockIndex,
        won: Tile<V>,
        mark: Mark,
    ) {
        if !won.is_zero() {
            self.add(block, won);
            write_mark(planes, block, won, mark);
        }
    }
}

/// Records the mates, and closes the positions that the defender has won in its own attack.
#[inline(always)]
pub fn begin_defence<V: Vector>(
    _: Simd<V>,
    side: &mut Side,
    not_won: &SparseBitmap,
    mated: &SparseBitmap,
) {
    for block in mated.live.iter() {
        mated
            .load::<V>(block)
            .remove_from(&mut side.planes.not_lost[block]);
    }

    // A copy, since the set shrinks on the way.
    side.to_visit.clone_from(&side.open.live);
    for block in side.to_visit.iter() {
        let still_open = side.open.load::<V>(block) & not_won.load(block);
        side.open.replace(block, still_open);
    }
    side.to_visit.clear();
}

/// The capture placements that the attacker wins stop being an escape for the defender.
#[inline(always)]
pub fn win_capture_placements<V: Vector>(
    _: Simd<V>,
    side: &mut Side,
    delay: Delay,
    wins: &mut Wins,
) {
    side.to_visit.clone_from(&side.pending_wins.live);
    for block in side.to_visit.iter() {
        let Some(due) = due::<V>(&side.pending_wins, &side.delays, delay, block) else {
            continue;
        };

        // The positions among them are left for `win_by_exit`: their exit takes a ply more.
        let captures = due.and_not(Tile::load(&side.planes.not_lost[block]));
        if !captures.is_zero() {
            side.pending_wins.remove(block, captures);
            wins.add(block, captures);
        }
    }
}

/// The capture placements that the defender loses become targets for the attacker. A position whose
/// exits all lose has held out as long as they allow, and is open from here on.
#[inline(always)]
pub fn release_losses<V: Vector>(
    _: Simd<V>,
    side: &mut Side,
    delay: Delay,
    just_lost: &mut SparseBitmap,
) {
    for block in side.pending_losses.live.clone().iter() {
        let Some(due) = due::<V>(&side.pending_losses, &side.delays, delay, block) else {
            continue;
        };
        side.pending_losses.remove(block, due);

        let positions = due & Tile::load(&side.planes.not_lost[block]);
        just_lost.add(block, due.and_not(positions));
        if !positions.is_zero() {
            side.open.add(block, positions);
            side.to_visit.insert(block);
        }
    }
    side.pending_losses.free_if_empty();
}

/// The attacker wins by an exit, unless it has won sooner.
#[inline(always)]
pub fn win_by_exit<V: Vector>(
    _: Simd<V>,
    side: &mut Side,
    delay: Delay,
    wins: &mut Wins,
    mark: Mark,
) {
    side.to_visit.clone_from(&side.pending_wins.live);
    for block in side.to_visit.iter() {
        let Some(due) = due::<V>(&side.pending_wins, &side.delays, delay, block) else {
            continue;
        };
        let won = due & wins.not_won.load(block);
        wins.add_and_mark(&mut side.planes, block, won, mark);

        let still_pending = side.pending_wins.load::<V>(block) & wins.not_won.load(block);
        side.pending_wins.replace(block, still_pending);
    }
    side.pending_wins.free_if_empty();
}

/// The attacker wins where it has a `winning` move, unless it has won sooner.
#[inline(always)]
pub fn win_by_moving<V: Vector>(
    _: Simd<V>,
    planes: &mut Planes,
    blocks: &BlockSet,
    winning: &[Block],
    wins: &mut Wins,
    mark: Mark,
) {
    for block in blocks.iter() {
        let new = Tile::<V>::load(&winning[block]) & wins.not_won.load(block);
        if !new.is_zero() {
            // `not_won` holds capture placements too, from which no move is made.
            let positions = new & Tile::load(&planes.not_lost[block]);
            wins.add_and_mark(planes, block, positions, mark);
        }
    }
}

/// The defender loses the open positions that have no move among `escapes`.
#[inline(always)]
pub fn lose_without_escape<V: Vector>(
    _: Simd<V>,
    planes: &mut Planes,
    open: &mut SparseBitmap,
    blocks: &BlockSet,
    escapes: &[Block],
    now_lost: &mut SparseBitmap,
    mark: Mark,
) {
    for block in blocks.iter() {
        let lost = open.load::<V>(block).and_not(Tile::load(&escapes[block]));
        if !lost.is_zero() {
            open.remove(block, lost);
            now_lost.add(block, lost);
            lost.remove_from(&mut planes.not_lost[block]);
            write_mark(planes, block, lost, mark);
        }
    }
}

/// Sets the bits of `decided` in each plane in which the mark has a 1.
#[inline(always)]
fn write_mark<V: Vector>(planes: &mut Planes, block: BlockIndex, decided: Tile<V>, mark: Mark) {
    let block_count = planes.not_lost.len();
    // Late plies decide little of a block, and each cache line that is spared counts.
    let ranks = decided.nonzero_ranks();

    for bit in ones(mark.0.into()) {
        let marks = &mut planes.mark_plane(bit, block_count)[block];
        for rank in ones(ranks) {
            // The mask changes nothing but to spare a bounds check.
            let rank = rank & 7;
            marks.0[rank] = (V::load(&marks.0[rank]) | decided.0[rank]).lanes();
        }
    }
}
