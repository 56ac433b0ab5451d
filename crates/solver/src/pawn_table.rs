//! The slices of a table with pawns, each solved as soon as those that it leads to are.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use endlab_simd::Isa;
use rayon::ScopeFifo;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakmaty::Color;

use crate::exits::Offer;
use crate::link::{Later, link_to_table, link_to_unfolded};
use crate::pawn_moves::pawn_moves;
use crate::plan::Job;
use crate::set_up::solve_in_step;
use crate::shape::Shape;
use crate::sketch::Spot;
use crate::unfold::unfold;
use crate::{Slice, SliceKey, Solution};

/// For each slice that has any, the best of its quiet promotions so far.
pub type Promotions = FxHashMap<SliceKey, Slice>;

/// Offers the promotions into `table` to the slices `from` of a job. The table can then be dropped, so no two tables
/// of the full number of men need be held at once.
pub fn fold_promotions(
    isa: Isa,
    job: &Job,
    from: &[SliceKey],
    table: &Solution,
    best: &mut Promotions,
) {
    let (material, later) = (job.layout.material(), &table.layout);
    let mover = Color::from_white(promotes(job, table, Color::White));
    let whole = (later.is_by_king_pairs() && later.row_axes() == 0)
        .then(|| unfold(isa, table, !mover, None));
    let mut slices: Vec<_> = from
        .iter()
        .map(|&key| (key, best.remove(&key).unwrap_or_default()))
        .collect();
    slices.par_iter_mut().for_each(|(key, best)| {
        let shape = Shape::new(&job.layout, *key, 0);
        let is_promotion = |to: &crate::Material| to == later.material() && to != material;
        for promotion in pawn_moves(shape, mover)
            .iter()
            .filter(|pawn_move| is_promotion(&pawn_move.to.material))
        {
            let to = &promotion.to;
            let face;
            let link =
                if let Some(whole) = &whole {
                    link_to_unfolded(job.metric, whole, to, later.axes())
                } else if later.is_by_king_pairs() {
                    let pinned =
                        later.axes().iter().enumerate().find_map(|(axis, &man)| {
                            match to.spots[man] {
                                Spot::At(square) => Some((axis, square)),
                                _ => None,
                            }
                        });
                    let free: Vec<_> = later
                        .axes()
                        .iter()
                        .copied()
                        .filter(|&man| !matches!(to.spots[man], Spot::At(_)))
                        .collect();
                    face = unfold(isa, table, !mover, pinned);
                    link_to_unfolded(job.metric, &face, to, &free)
                } else {
                    link_to_table(job.metric, table, to, !mover)
                };
            Offer::of_move(promotion, link).improve(isa, shape, &mut best[mover]);
        }
    });
    best.extend(slices);
}

/// Whether it is this side's promotion that leads from the job's table to `table`.
fn promotes(job: &Job, table: &Solution, color: Color) -> bool {
    let pawns = |layout: &crate::Layout| {
        layout
            .material()
            .men()
            .iter()
            .filter(|&&piece| piece == color.pawn())
            .count()
    };
    pawns(&table.layout) < pawns(&job.layout)
}

struct Task {
    unsolved_steps: AtomicUsize,
    followers: Vec<SliceKey>,
    promotions: Mutex<Slice>,
}

struct Run<'a> {
    isa: Isa,
    later: &'a Later<'a>,
    tasks: FxHashMap<SliceKey, Task>,
}

/// Fills in the slices of `later.own` that the job has to solve.
pub fn solve_pawn_slices(isa: Isa, job: &Job, later: &Later, mut promotions: Promotions) {
    let new_task = |key: &SliceKey| {
        let promotions = Mutex::new(promotions.remove(key).unwrap_or_default());
        (
            *key,
            Task {
                unsolved_steps: AtomicUsize::new(0),
                followers: Vec::new(),
                promotions,
            },
        )
    };
    let mut tasks: FxHashMap<_, _> = job.to_solve.keys().map(new_task).collect();
    let mut ready = Vec::new();
    for (key, steps) in &job.to_solve {
        let unsolved = steps
            .iter()
            .filter_map(|step| tasks.get_mut(step).map(|step| step.followers.push(*key)))
            .count();
        tasks[key].unsolved_steps.store(unsolved, Ordering::Relaxed);
        if unsolved == 0 {
            ready.push(*key);
        }
    }
    let run = Run { isa, later, tasks };
    rayon::scope_fifo(|scope| ready.into_iter().for_each(|key| run.spawn(scope, key)));
}

impl Run<'_> {
    fn spawn<'s>(&'s self, scope: &ScopeFifo<'s>, key: SliceKey) {
        scope.spawn_fifo(move |scope| {
            let task = &self.tasks[&key];
            let promotions = std::mem::take(
                &mut *task
                    .promotions
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner),
            );
            for slice in solve_in_step(
                self.isa,
                self.later,
                vec![(Shape::new(self.later.layout, key, 0), promotions)],
            ) {
                self.later.own[&key].get_or_init(|| Arc::new(slice));
            }
            for &follower in &task.followers {
                if self.tasks[&follower]
                    .unsolved_steps
                    .fetch_sub(1, Ordering::AcqRel)
                    == 1
                {
                    self.spawn(scope, follower);
                }
            }
        });
    }
}
