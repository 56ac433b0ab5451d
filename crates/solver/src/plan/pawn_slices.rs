//! The slices of a table with pawns, each solved as soon as those that it leads to are.
//!
//! A slice counts its pawn steps into slices that are not yet solved. The thread that brings a
//! count down to zero starts that slice, so no thread waits for a whole rank of slices to finish.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use endlab_simd::Isa;
use rayon::ScopeFifo;
use rustc_hash::FxHashMap;

use crate::geometry::address::SliceKey;
use crate::geometry::shape::Shape;
use crate::plan::job::Job;
use crate::plan::promotions::BestPromotions;
use crate::retrograde::in_step::InStep;
use crate::retrograde::successors::Successors;
use crate::solution::planes::Slice;

/// Fills in the slices of `successors.own` that the job has to solve.
pub fn solve_pawn_slices(isa: Isa, job: &Job, successors: &Successors, promotions: BestPromotions) {
    let schedule = Schedule {
        isa,
        successors,
        tasks: tasks_of(job, promotions),
    };

    // Listed before any starts, since a slice that becomes ready later is started by another.
    let mut ready: Vec<_> = job.to_solve.keys().copied().collect();
    ready.retain(|key| schedule.tasks[key].unsolved_steps.load(Ordering::Relaxed) == 0);

    rayon::scope_fifo(|scope| {
        for key in ready {
            schedule.spawn(scope, key);
        }
    });
}

/// One slice to solve.
#[derive(Default)]
struct Task {
    unsolved_steps: AtomicUsize,
    /// The slices with a step into this one, once for each step.
    predecessors: Vec<SliceKey>,
    promotions: Mutex<Slice>,
}

impl Task {
    fn take_promotions(&self) -> Slice {
        let mut promotions = self
            .promotions
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut *promotions)
    }
}

fn tasks_of(job: &Job, mut promotions: BestPromotions) -> FxHashMap<SliceKey, Task> {
    let mut tasks = FxHashMap::default();
    for &key in job.to_solve.keys() {
        let task = Task {
            promotions: Mutex::new(promotions.remove(&key).unwrap_or_default()),
            ..Task::default()
        };
        tasks.insert(key, task);
    }

    for (&key, steps) in &job.to_solve {
        for step in steps {
            // A slice with no task comes from the archive.
            if let Some(successor) = tasks.get_mut(step) {
                successor.predecessors.push(key);
                tasks[&key].unsolved_steps.fetch_add(1, Ordering::Relaxed);
            }
        }
    }
    tasks
}

struct Schedule<'a> {
    isa: Isa,
    successors: &'a Successors<'a>,
    tasks: FxHashMap<SliceKey, Task>,
}

impl Schedule<'_> {
    fn spawn<'s>(&'s self, scope: &ScopeFifo<'s>, key: SliceKey) {
        scope.spawn_fifo(move |scope| {
            self.solve(key);

            for &predecessor in &self.tasks[&key].predecessors {
                let unsolved_steps = &self.tasks[&predecessor].unsolved_steps;
                let was_the_last = unsolved_steps.fetch_sub(1, Ordering::AcqRel) == 1;
                if was_the_last {
                    self.spawn(scope, predecessor);
                }
            }
        });
    }

    fn solve(&self, key: SliceKey) {
        let alone = InStep {
            isa: self.isa,
            shapes: &[Shape::alone(self.successors.layout, key)],
            successors: self.successors,
        };

        let slice = alone
            .solve(vec![self.tasks[&key].take_promotions()])
            .remove(0);
        self.successors.own[&key].get_or_init(|| Arc::new(slice));
    }
}
