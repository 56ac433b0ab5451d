//! One side's attempt to win, ply by ply.
//!
//! At each ply the defender loses where every move now leads to a win, and the attacker wins where a move leads to
//! a loss of the ply before. The two attacks of a slice do not depend on each other.

use endlab_simd::{Isa, dispatch};
use rayon::prelude::*;
use shakmaty::Color;

use crate::attack_steps::{
    begin_defence, lose_without_escape, release_losses, take_exits, win_by_moving,
    win_captured_cells,
};
use crate::block_set::{BlockSet, Sparse};
use crate::shape::Shape;
use crate::sweep::Moves;
use crate::{Bitmap, Layout, Metric, Values};

/// The cells of one slice with one side to move, while it is solved. Its `safe` cells, those that it has not yet
/// won, are kept apart, since neighbouring slices read them.
pub struct Side {
    /// `not_lost` starts as the legal cells, and `not_won` is filled in at the end.
    pub values: Values,
    /// Legal cells that are lost once every move within the slice loses.
    pub open: Sparse,
    /// Cells waiting for their delay to end: legal cells by their best exit, captured cells by their own value.
    pub wins: Sparse,
    pub losses: Sparse,
    pub delays: Vec<Bitmap>,
    /// The blocks that the coming sweep must look at.
    pub rows: BlockSet,
}

/// Slices of one block are too small to be a task each.
pub fn slices_per_task(layout: &Layout) -> usize {
    if layout.rows() == 1 { 128 } else { 4 }
}

pub struct Attack<'a> {
    pub isa: Isa,
    pub metric: Metric,
    pub shapes: &'a [Shape<'a>],
    pub attacker: Color,
}

impl Attack<'_> {
    pub fn run(
        &self,
        attackers: &mut [Side],
        safe: &mut [Sparse],
        defenders: &mut [Side],
        defenders_safe: &[Sparse],
        mated: Vec<Sparse>,
    ) {
        let Self {
            isa,
            metric,
            shapes,
            attacker,
        } = *self;
        let (layout, rows) = (shapes[0].layout, shapes[0].layout.rows());
        if layout.material().army(attacker).next().is_none() {
            return;
        }
        let batch = slices_per_task(layout);
        (&mut *defenders, defenders_safe, &mated)
            .into_par_iter()
            .with_min_len(batch)
            .for_each(|(side, safe, mated)| {
                dispatch!(isa, begin_defence(side, safe, mated));
            });
        let mut just_won = vec![BlockSet::none(rows); shapes.len()];
        let mut just_lost = mated;
        let mut now_lost: Vec<_> = shapes.iter().map(|_| Sparse::empty(rows)).collect();
        let mut waiting = true;
        for ply in 1.. {
            let mark = metric.mark(ply);
            let delay = metric.delay_ending_at(ply - 1).filter(|_| waiting);
            if let Some(delay) = delay {
                let slices = (
                    &mut *attackers,
                    &mut *safe,
                    &mut just_won,
                    &mut *defenders,
                    &mut just_lost,
                );
                slices.into_par_iter().with_min_len(batch).for_each(
                    |(attacker, safe, just_won, defender, just_lost)| {
                        dispatch!(isa, win_captured_cells(attacker, delay, safe, just_won));
                        dispatch!(isa, release_losses(defender, delay, just_lost));
                    },
                );
            }

            // Most of an ending's plies move one side only.
            if delay.is_some() || just_won.iter().any(|rows| !rows.is_empty()) {
                (shapes, &mut *defenders, &mut now_lost)
                    .into_par_iter()
                    .with_min_len(batch)
                    .for_each(|(&shape, side, lost)| {
                        defend(
                            Moves {
                                isa,
                                shape,
                                mover: !attacker,
                            },
                            side,
                            safe,
                            &just_won,
                            lost,
                            mark,
                        );
                    });
                just_won.iter_mut().for_each(BlockSet::clear);
            }
            if delay.is_some() || just_lost.iter().any(|lost| !lost.live.is_empty()) {
                let slices = (shapes, &mut *attackers, &mut *safe, &mut just_won)
                    .into_par_iter()
                    .with_min_len(batch);
                slices.for_each(|(&shape, side, safe, won)| {
                    if let Some(delay) = delay {
                        dispatch!(isa, take_exits(side, delay, safe, won, mark));
                    }
                    attack(
                        Moves {
                            isa,
                            shape,
                            mover: attacker,
                        },
                        side,
                        &just_lost,
                        safe,
                        won,
                        mark,
                    );
                });
                just_lost.iter_mut().for_each(|lost| lost.live.clear());
            }
            std::mem::swap(&mut just_lost, &mut now_lost);

            if delay.is_some() {
                waiting = attackers.iter().any(|side| !side.wins.live.is_empty())
                    || defenders.iter().any(|side| !side.losses.live.is_empty());
            }
            if !waiting
                && just_won.iter().all(BlockSet::is_empty)
                && just_lost.iter().all(|lost| lost.live.is_empty())
            {
                break;
            }
        }
    }
}

/// `lost = open & !moves_into(not_won)`, in the blocks where that may have changed.
fn defend(
    moves: Moves,
    side: &mut Side,
    safe: &[Sparse],
    just_won: &[BlockSet],
    lost: &mut Sparse,
    mark: u32,
) {
    if !side.open.live.is_empty() {
        let Side {
            values, open, rows, ..
        } = side;
        moves.add_rows_reaching(rows, |slice| &just_won[slice]);
        rows.keep(&open.live);
        if !rows.is_empty() {
            moves.origins(safe, rows, |escapes| {
                dispatch!(
                    moves.isa,
                    lose_without_escape(values, open, rows, escapes, lost, mark)
                )
            });
        }
    }
    side.rows.clear();
}

/// `won |= moves_into(lost)`.
fn attack(
    moves: Moves,
    side: &mut Side,
    just_lost: &[Sparse],
    safe: &mut Sparse,
    won: &mut BlockSet,
    mark: u32,
) {
    let Side { values, rows, .. } = side;
    rows.clear();
    moves.add_rows_reaching(rows, |slice| &just_lost[slice].live);
    rows.keep(&safe.live);
    if !rows.is_empty() {
        moves.origins(just_lost, rows, |winning| {
            dispatch!(
                moves.isa,
                win_by_moving(values, rows, winning, safe, won, mark)
            )
        });
    }
}
