//! Carrying out a plan.

use std::sync::{Arc, OnceLock};

use endlab_simd::Isa;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakmaty::ByColor;

use crate::geometry::address::SliceNumber;
use crate::geometry::layout::Layout;
use crate::geometry::material::Material;
use crate::geometry::shape::Shape;
use crate::plan::demand::Demand;
use crate::plan::hooks::{Archive, Observer, Purpose};
use crate::plan::job::Job;
use crate::plan::pawn_slices::solve_pawn_slices;
use crate::plan::planner::plan;
use crate::plan::promotions::{BestPromotions, fold_promotions};
use crate::retrograde::in_step::InStep;
use crate::retrograde::successors::{OwnSlices, Successors};
use crate::retrograde::unfold::unfold;
use crate::solution::metric::Metric;
use crate::solution::planes::Slice;
use crate::solution::table::Solution;

/// How often a plan is made anew because the archive lost a slice, before doing without it.
const ARCHIVE_ATTEMPTS: usize = 16;

/// The archive could not give a slice that it had promised, so the plan is void.
struct SliceLost;

/// Solves tables on the current rayon pool. The [crate's documentation](crate) has an example.
#[derive(Clone, Copy)]
pub struct Solver<'a> {
    /// The instructions to use.
    pub isa: Isa,
    /// Where to look before solving.
    pub archive: Option<&'a dyn Archive>,
    /// Who to tell.
    pub observer: &'a dyn Observer,
}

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
    pub fn solve(&self, demand: &Demand, metric: Metric) -> Solution {
        // This stands if no slice is asked for.
        let mut answer = Solution {
            layout: Layout::new(&demand.material),
            metric,
            slices: FxHashMap::default(),
        };
        self.solve_each(std::slice::from_ref(demand), metric, |table| {
            answer = table.clone()
        });
        answer
    }

    /// Meets several demands, sharing the tables that they lead to. Each answer is lent to `answer`
    /// once, and freed when nothing more needs it.
    pub fn solve_each(
        &self,
        demands: &[Demand],
        metric: Metric,
        mut answer: impl FnMut(&Solution),
    ) {
        let mut unmet = demands.to_vec();
        unmet.retain(|demand| !demand.slices.is_empty());

        let mut solver = *self;
        for attempt in 0.. {
            if attempt == ARCHIVE_ATTEMPTS {
                solver.archive = None;
            }

            let jobs = plan(&unmet, metric, solver.archive);
            let run = solver.run(&jobs, &mut |table| {
                unmet.retain(|demand| demand.material != *table.layout.material());
                answer(table);
            });
            if run.is_ok() {
                return;
            }
        }
    }

    fn run(&self, jobs: &[Job], answer: &mut dyn FnMut(&Solution)) -> Result<(), SliceLost> {
        let to_solve = jobs.iter().filter(|job| !job.to_solve.is_empty());
        self.observer.planned(to_solve.count());

        let mut smaller = FxHashMap::default();
        let mut promotions = FxHashMap::default();
        for (index, job) in jobs.iter().enumerate() {
            let waiting = &jobs[index + 1..];

            let own_promotions = promotions.remove(job.material()).unwrap_or_default();
            let table = self.do_job(job, &smaller, own_promotions)?;

            self.hand_on_promotions(&table, waiting, &mut promotions);
            if job.purpose == Purpose::Demanded {
                answer(&table);
            }

            smaller.insert(job.material().clone(), table);
            smaller.retain(|material, _| waiting.iter().any(|job| job.smaller.contains(material)));
        }
        Ok(())
    }

    /// Folds a table into each waiting job that promotes into it.
    fn hand_on_promotions(
        &self,
        table: &Solution,
        waiting: &[Job],
        promotions: &mut FxHashMap<Material, BestPromotions>,
    ) {
        for job in waiting {
            for promotion in &job.promotions {
                if promotion.into != *table.layout.material() {
                    continue;
                }

                self.observer.work_begins(job.material());
                let best = promotions.entry(job.material().clone()).or_default();
                fold_promotions(self.isa, job, &promotion.from, table, best);
                self.observer.work_ends(job.material(), None);
            }
        }
    }

    fn do_job(
        &self,
        job: &Job,
        smaller: &FxHashMap<Material, Solution>,
        promotions: BestPromotions,
    ) -> Result<Solution, SliceLost> {
        let mut own = self.load(job)?;
        if job.to_solve.is_empty() {
            return Ok(into_solution(job, own));
        }

        let keys: Vec<_> = job.to_solve.keys().copied().collect();
        own.extend(keys.iter().map(|&key| (key, OnceLock::new())));
        self.fill(job, &own, smaller, promotions);

        let table = into_solution(job, own);
        if let Some(archive) = self.archive {
            archive.save(&table, &keys, job.purpose);
        }
        Ok(table)
    }

    fn load(&self, job: &Job) -> Result<OwnSlices, SliceLost> {
        let Some(archive) = self.archive.filter(|_| !job.to_load.is_empty()) else {
            return Ok(OwnSlices::default());
        };

        let slices = archive
            .load(job.material(), job.metric, &job.to_load)
            .ok_or(SliceLost)?;
        let filled = slices
            .into_iter()
            .map(|slice| OnceLock::from(Arc::new(slice)));
        Ok(job.to_load.iter().copied().zip(filled).collect())
    }

    /// Solves the slices of `own` that are empty.
    fn fill(
        &self,
        job: &Job,
        own: &OwnSlices,
        smaller: &FxHashMap<Material, Solution>,
        promotions: BestPromotions,
    ) {
        self.observer.work_begins(job.material());

        let successors = Successors {
            metric: job.metric,
            layout: &job.layout,
            own,
            smaller,
            unfolded: self.unfold_smaller(job, smaller),
        };
        if job.layout.is_by_king_pairs() {
            self.solve_king_pairs(job, &successors);
        } else {
            solve_pawn_slices(self.isa, job, &successors, promotions);
        }

        self.observer.work_ends(job.material(), Some(job.metric));
    }

    /// The tables that are cut by king pairs and follow the capture of a job's last pawn.
    fn unfold_smaller(
        &self,
        job: &Job,
        smaller: &FxHashMap<Material, Solution>,
    ) -> FxHashMap<Material, Slice> {
        if !job.material().has_pawns() {
            return FxHashMap::default();
        }

        let isa = self.isa;
        job.smaller
            .par_iter()
            .filter(|material| smaller[material].layout.is_by_king_pairs())
            .map(|material| {
                let slice = ByColor::new_with(|turn| unfold(isa, &smaller[material], turn, None));
                (material.clone(), slice)
            })
            .collect()
    }

    fn solve_king_pairs(&self, job: &Job, successors: &Successors) {
        let numbered = job.to_solve.keys().enumerate();
        let shapes: Vec<_> = numbered
            .map(|(number, &key)| Shape::numbered(&job.layout, key, SliceNumber(number)))
            .collect();
        let in_step = InStep {
            isa: self.isa,
            shapes: &shapes,
            successors,
        };

        let no_promotions = vec![Slice::default(); shapes.len()];
        for (shape, slice) in shapes.iter().zip(in_step.solve(no_promotions)) {
            successors.own[&shape.key].get_or_init(|| Arc::new(slice));
        }
    }
}

fn into_solution(job: &Job, own: OwnSlices) -> Solution {
    let slices = own
        .into_iter()
        .filter_map(|(key, slice)| Some((key, slice.into_inner()?)));
    Solution {
        layout: job.layout.clone(),
        metric: job.metric,
        slices: slices.collect(),
    }
}
