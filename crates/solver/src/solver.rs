//! Carrying out a plan.

use std::sync::{Arc, OnceLock};

use endlab_simd::Isa;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakmaty::ByColor;

use crate::link::Later;
use crate::pawn_table::{Promotions, fold_promotions, solve_pawn_slices};
use crate::plan::{Job, plan};
use crate::set_up::solve_in_step;
use crate::shape::Shape;
use crate::unfold::unfold;
use crate::{Layout, Material, Metric, Slice, SliceKey, Solution};

/// Some stored slices of one table.
#[derive(Clone)]
pub struct Demand {
    /// The men.
    pub material: Material,
    /// Keys as [`Layout::stored`] gives them.
    pub slices: Vec<SliceKey>,
}

impl Demand {
    /// The whole of a table.
    pub fn whole(material: &Material) -> Self {
        Self {
            material: material.clone(),
            slices: Layout::new(material).stored_keys(),
        }
    }
}

/// Keeps solved slices from one question to the next.
pub trait Archive: Sync {
    /// The slices that [`Archive::load`] is expected to find.
    fn slices_held(&self, material: &Material, metric: Metric) -> Vec<SliceKey>;
    /// Those slices, in that order. After a failure, `slices_held` must leave out what failed.
    fn load(&self, material: &Material, metric: Metric, keys: &[SliceKey]) -> Option<Vec<Slice>>;
    /// Offers slices that were just solved, for a question or on the way to one.
    fn save(&self, table: &Solution, keys: &[SliceKey], was_asked_for: bool);
}

/// Hears how the work goes. `()` ignores it.
#[allow(unused_variables)]
pub trait Observer: Sync {
    /// This many tables must be solved.
    fn planned(&self, tables: usize) {}
    /// Work on a table starts. It may come in several stretches, as its promotions arrive.
    fn stretch_begins(&self, material: &Material) {}
    /// The stretch is over, and with it perhaps the table.
    fn stretch_ends(&self, material: &Material, solved: Option<Metric>) {}
}

impl Observer for () {}

/// Solves tables on the current rayon pool.
#[derive(Clone, Copy)]
pub struct Solver<'a> {
    /// The instructions to use.
    pub isa: Isa,
    /// Where to look before solving.
    pub archive: Option<&'a dyn Archive>,
    /// Who to tell.
    pub observer: &'a dyn Observer,
}

/// How often a plan is made anew because the archive lost a slice, before doing without it.
const ARCHIVE_ATTEMPTS: usize = 16;

impl Solver<'_> {
    /// A solver with no archive and no observer.
    pub fn new(isa: Isa) -> Self {
        Self {
            isa,
            archive: None,
            observer: &(),
        }
    }

    /// A table with at least the slices asked for.
    pub fn solve(&self, question: &Demand, metric: Metric) -> Solution {
        let mut answer = Solution {
            layout: Layout::new(&question.material),
            metric,
            slices: FxHashMap::default(),
        };
        self.solve_each(std::slice::from_ref(question), metric, |table| {
            answer = table.clone()
        });
        answer
    }

    /// Answers several questions, sharing the tables that they lead to. Each answer is lent to `answer` once, and
    /// freed when nothing more needs it.
    pub fn solve_each(
        &self,
        questions: &[Demand],
        metric: Metric,
        mut answer: impl FnMut(&Solution),
    ) {
        let mut questions: Vec<_> = questions
            .iter()
            .filter(|question| !question.slices.is_empty())
            .cloned()
            .collect();
        for attempt in 0.. {
            let solver = Self {
                archive: self.archive.filter(|_| attempt < ARCHIVE_ATTEMPTS),
                ..*self
            };
            let jobs = plan(&questions, metric, solver.archive);
            let done = solver.run(&jobs, &mut |table| {
                questions.retain(|question| question.material != *table.layout.material());
                answer(table);
            });
            if done.is_some() {
                return;
            }
        }
    }

    fn run(&self, jobs: &[Job], answer: &mut dyn FnMut(&Solution)) -> Option<()> {
        self.observer
            .planned(jobs.iter().filter(|job| !job.to_solve.is_empty()).count());
        let mut smaller = FxHashMap::default();
        let mut promotions: FxHashMap<Material, Promotions> = FxHashMap::default();
        for (done, job) in jobs.iter().enumerate() {
            let (material, waiting) = (job.layout.material(), &jobs[done + 1..]);
            let table = self.table(
                job,
                &smaller,
                promotions.remove(material).unwrap_or_default(),
            )?;
            for parent in waiting {
                for (_, from) in parent
                    .promotions
                    .iter()
                    .filter(|(after, _)| after == material)
                {
                    let before = parent.layout.material();
                    self.observer.stretch_begins(before);
                    fold_promotions(
                        self.isa,
                        parent,
                        from,
                        &table,
                        promotions.entry(before.clone()).or_default(),
                    );
                    self.observer.stretch_ends(before, None);
                }
            }
            if job.is_asked_for {
                answer(&table);
            }
            smaller.insert(material.clone(), table);
            smaller.retain(|material, _| waiting.iter().any(|job| job.smaller.contains(material)));
        }
        Some(())
    }

    fn table(
        &self,
        job: &Job,
        smaller: &FxHashMap<Material, Solution>,
        promotions: Promotions,
    ) -> Option<Solution> {
        let (layout, metric, isa) = (&job.layout, job.metric, self.isa);
        let material = layout.material();
        let loaded = match self.archive {
            Some(archive) if !job.to_load.is_empty() => {
                archive.load(material, metric, &job.to_load)?
            }
            _ => Vec::new(),
        };
        let keys: Vec<_> = job.to_solve.keys().copied().collect();
        let loaded = job
            .to_load
            .iter()
            .zip(loaded)
            .map(|(&key, slice)| (key, OnceLock::from(Arc::new(slice))));
        let own: FxHashMap<_, _> = loaded
            .chain(keys.iter().map(|&key| (key, OnceLock::new())))
            .collect();
        if !keys.is_empty() {
            self.observer.stretch_begins(material);
            let to_unfold = job
                .smaller
                .par_iter()
                .filter(|after| material.has_pawns() && smaller[after].layout.is_by_king_pairs());
            let unfolded = to_unfold.map(|after| {
                (
                    after.clone(),
                    ByColor::new_with(|turn| unfold(isa, &smaller[after], turn, None)),
                )
            });
            let later = Later {
                metric,
                layout,
                own: &own,
                smaller,
                unfolded: &unfolded.collect(),
            };
            if layout.is_by_king_pairs() {
                let slices = keys
                    .iter()
                    .enumerate()
                    .map(|(index, &key)| (Shape::new(layout, key, index), Slice::default()));
                for (key, slice) in keys
                    .iter()
                    .zip(solve_in_step(isa, &later, slices.collect()))
                {
                    own[key].get_or_init(|| Arc::new(slice));
                }
            } else {
                solve_pawn_slices(isa, job, &later, promotions);
            }
            self.observer.stretch_ends(material, Some(metric));
        }
        let slices = own
            .into_iter()
            .filter_map(|(key, slice)| Some((key, slice.into_inner()?)))
            .collect();
        let table = Solution {
            layout: layout.clone(),
            metric,
            slices,
        };
        if let Some(archive) = self.archive.filter(|_| !keys.is_empty()) {
            archive.save(&table, &keys, job.is_asked_for);
        }
        Some(table)
    }
}
