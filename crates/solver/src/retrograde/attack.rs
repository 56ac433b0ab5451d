//! One side's attempt to win, ply by ply.
//!
//! An attack finds the *attacker's* wins and the *defender's* losses. Each ply reads only what the
//! one before it decided:
//!
//! ```text
//!               ply n - 1                          ply n
//!   attacker    just_won  ──────╮    ╭──────▶  wins where a move leads to one of those losses
//!                               ╰────┼─╮
//!   defender    just_lost ───────────╯ ╰────▶  loses where no move leads to `not_won` any more
//! ```
//!
//! The mates are the losses of ply 0. The two attacks of a slice do not depend on each other.

use endlab_simd::{Isa, dispatch};
use rayon::prelude::*;
use shakmaty::Color;

use crate::geometry::shape::Shape;
use crate::kernels::block_set::BlockSet;
use crate::kernels::sparse::SparseBitmap;
use crate::kernels::sweep::Moves;
use crate::retrograde::attack_steps::{
    Wins, begin_defence, lose_without_escape, release_losses, win_by_exit, win_by_moving,
    win_capture_placements,
};
use crate::retrograde::delay::{Delay, Mark, Ply};
use crate::retrograde::side::{Camp, Side, slices_per_task};
use crate::solution::metric::Metric;

/// An attack in progress. Each list has an entry for each slice.
pub struct Attack<'a> {
    isa: Isa,
    shapes: &'a [Shape<'a>],
    slices_per_task: usize,
    /// The attacker's colour.
    color: Color,
    attacker: &'a mut Camp,
    defender: &'a mut Camp,
    /// The blocks in which the attacker won something at the previous ply.
    just_won: Vec<BlockSet>,
    /// What the defender lost at the previous ply.
    just_lost: Vec<SparseBitmap>,
    /// What the defender loses at this one.
    now_lost: Vec<SparseBitmap>,
}

impl<'a> Attack<'a> {
    pub fn new(
        isa: Isa,
        shapes: &'a [Shape<'a>],
        color: Color,
        attacker: &'a mut Camp,
        defender: &'a mut Camp,
        mated: Vec<SparseBitmap>,
    ) -> Self {
        let layout = shapes[0].layout;
        let nothing = |_| SparseBitmap::empty(layout.block_count());
        Self {
            isa,
            shapes,
            slices_per_task: slices_per_task(layout),
            color,
            attacker,
            defender,
            just_won: vec![BlockSet::none(layout.block_count()); shapes.len()],
            just_lost: mated,
            now_lost: shapes.iter().map(nothing).collect(),
        }
    }

    /// Runs until nothing more can be decided.
    pub fn run(mut self, metric: Metric) {
        self.begin();

        let mut has_pending = true;
        for ply in (1..).map(Ply) {
            let mark = ply.mark(metric);
            let ended = ply.ended_delay(metric).filter(|_| has_pending);
            if let Some(delay) = ended {
                self.release(delay);
            }

            // Most of an ending's plies move one side only.
            if ended.is_some() || self.has_just_won() {
                self.find_losses(mark);
            }
            if ended.is_some() || self.has_just_lost() {
                self.find_wins(ended, mark);
            }
            std::mem::swap(&mut self.just_lost, &mut self.now_lost);

            if ended.is_some() {
                has_pending = self.has_pending();
            }
            if !has_pending && !self.has_just_won() && !self.has_just_lost() {
                return;
            }
        }
    }

    fn has_just_won(&self) -> bool {
        !self.just_won.iter().all(BlockSet::is_empty)
    }

    fn has_just_lost(&self) -> bool {
        !self.just_lost.iter().all(SparseBitmap::is_empty)
    }

    fn has_pending(&self) -> bool {
        let wins = self.attacker.sides.iter().map(|side| &side.pending_wins);
        let losses = self.defender.sides.iter().map(|side| &side.pending_losses);
        !wins.chain(losses).all(SparseBitmap::is_empty)
    }

    fn begin(&mut self) {
        let isa = self.isa;
        (
            &mut self.defender.sides,
            &self.defender.not_won,
            &self.just_lost,
        )
            .into_par_iter()
            .with_min_len(self.slices_per_task)
            .for_each(|(side, not_won, mated)| dispatch!(isa, begin_defence(side, not_won, mated)));
    }

    /// Lets the results whose delay has ended count as those of the previous ply.
    fn release(&mut self, delay: Delay) {
        let isa = self.isa;
        let slices = (
            &mut self.attacker.sides,
            &mut self.attacker.not_won,
            &mut self.just_won,
            &mut self.defender.sides,
            &mut self.just_lost,
        );

        slices
            .into_par_iter()
            .with_min_len(self.slices_per_task)
            .for_each(|(attacker, not_won, blocks, defender, just_lost)| {
                let wins = &mut Wins { not_won, blocks };
                dispatch!(isa, win_capture_placements(attacker, delay, wins));
                dispatch!(isa, release_losses(defender, delay, just_lost));
            });
    }

    fn find_losses(&mut self, mark: Mark) {
        let isa = self.isa;
        let mover = !self.color;

        (self.shapes, &mut self.defender.sides, &mut self.now_lost)
            .into_par_iter()
            .with_min_len(self.slices_per_task)
            .for_each(|(&shape, side, lost)| {
                let moves = Moves { isa, shape, mover };
                defend(
                    moves,
                    side,
                    &self.attacker.not_won,
                    &self.just_won,
                    lost,
                    mark,
                );
            });

        self.just_won.iter_mut().for_each(BlockSet::clear);
    }

    fn find_wins(&mut self, ended: Option<Delay>, mark: Mark) {
        let isa = self.isa;
        let mover = self.color;
        let Camp { sides, not_won } = self.attacker;

        (self.shapes, sides, not_won, &mut self.just_won)
            .into_par_iter()
            .with_min_len(self.slices_per_task)
            .for_each(|(&shape, side, not_won, blocks)| {
                let wins = &mut Wins { not_won, blocks };
                if let Some(delay) = ended {
                    dispatch!(isa, win_by_exit(side, delay, wins, mark));
                }
                attack(
                    Moves { isa, shape, mover },
                    side,
                    &self.just_lost,
                    wins,
                    mark,
                );
            });

        for lost in &mut self.just_lost {
            lost.live.clear();
        }
    }
}

/// `lost = open & !moves_into(not_won)`, in the blocks where that may have changed: those with a
/// move into a new win, and those that [`release_losses`] has put in `to_visit`.
fn defend(
    moves: Moves,
    side: &mut Side,
    not_won: &[SparseBitmap],
    just_won: &[BlockSet],
    lost: &mut SparseBitmap,
    mark: Mark,
) {
    let Side {
        planes,
        open,
        to_visit,
        ..
    } = side;

    if !open.is_empty() {
        moves.add_blocks_reaching(to_visit, |slice| &just_won[slice.0]);
    }
    to_visit.keep_only(&open.live);
    if to_visit.is_empty() {
        return;
    }

    moves.with_origins(not_won, to_visit, |escapes| {
        dispatch!(
            moves.isa,
            lose_without_escape(planes, open, to_visit, escapes, lost, mark)
        );
    });
    to_visit.clear();
}

/// `won |= moves_into(lost)`.
fn attack(moves: Moves, side: &mut Side, just_lost: &[SparseBitmap], wins: &mut Wins, mark: Mark) {
    let Side {
        planes, to_visit, ..
    } = side;

    to_visit.clear();
    moves.add_blocks_reaching(to_visit, |slice| &just_lost[slice.0].live);
    to_visit.keep_only(&wins.not_won.live);
    if to_visit.is_empty() {
        return;
    }

    moves.with_origins(just_lost, to_visit, |winning| {
        dispatch!(
            moves.isa,
            win_by_moving(planes, to_visit, winning, wins, mark)
        );
    });
}
