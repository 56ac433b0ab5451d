//! The positions that lack a move: mates and stalemates.
//!
//! Before the first ply, the other side's `not_won` holds every placement that a legal move can
//! lead to. So one sweep into it finds the positions with a legal move of a king or a piece, and
//! those with a pawn move are the ones that are not `open`.

use endlab_simd::{Simd, Vector, dispatch};
use endlab_slice_store::StoreError;
use rayon::prelude::*;
use shakmaty::Color;

use crate::geometry::group::Strip;
use crate::geometry::squares::ones;
use crate::kernels::bitmap::Block;
use crate::kernels::sparse::{SparseBand, SparseBitmap};
use crate::kernels::sweep::{Moves, Sweeper};
use crate::kernels::tile::Tile;
use crate::retrograde::camp::{Camp, Safety};
use crate::retrograde::delay::Delay;
use crate::retrograde::in_step::InStep;
use crate::retrograde::log::PageWriter;

#[derive(Default)]
struct DeadEnds {
    mates: PageWriter,
    stalemates: PageWriter,
}

/// Takes the positions with no move out of `open`, and logs them.
pub fn find_dead_ends(
    in_step: InStep,
    mover: Color,
    camp: &mut Camp,
    opponent: &Camp,
) -> Result<(), StoreError> {
    let InStep {
        isa, group, spill, ..
    } = in_step;
    let targets = &opponent.not_won;

    let bands = (camp.open.bands(), &mut camp.logs).into_par_iter();
    bands.enumerate().try_for_each(|(band, (mut open, logs))| {
        let mut sweeper = Sweeper::towards(targets);
        let mut found = DeadEnds::default();

        for strip in group.strips(band) {
            let moves = Moves { isa, strip, mover };
            let can_move = sweeper.origins(moves, open.live[strip.in_band]);
            dispatch!(isa, close(strip, &mut open, can_move, targets, &mut found));
        }

        logs.lost_targets.keep(spill, Delay(0), found.mates)?;
        logs.never_lost
            .keep(spill, Safety::Stalemate, found.stalemates)
    })
}

#[inline(always)]
fn close<V: Vector>(
    _: Simd<V>,
    strip: Strip,
    open: &mut SparseBand,
    can_move: &[Block],
    opponents_targets: &SparseBitmap,
    found: &mut DeadEnds,
) {
    for offset in ones(open.live[strip.in_band]) {
        let slot = strip.slot(offset);
        let stuck = open.load::<V>(slot).and_not(Tile::load(&can_move[offset]));
        if stuck.is_zero() {
            continue;
        }
        open.remove(slot, stuck);

        // The mover is in check exactly where the other side could not be on move.
        let not_in_check = opponents_targets.get(strip.shape.number, strip.block(offset));
        let stalemates = stuck & Tile::load(not_in_check.block);
        for (placements, page) in [
            (stuck.and_not(stalemates), &mut found.mates),
            (stalemates, &mut found.stalemates),
        ] {
            if !placements.is_zero() {
                page.push(slot, placements);
            }
        }
    }
}
