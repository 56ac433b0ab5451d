//! Which slices of which tables a question needs, and in what order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shakmaty::Color;

use crate::pawn_moves::pawn_moves;
use crate::shape::Shape;
use crate::sketch::{Destination, Sketch};
use crate::{Archive, Demand, Layout, Material, Metric, SliceKey};

/// The work on one table.
pub struct Job {
    pub layout: Layout,
    pub metric: Metric,
    pub is_asked_for: bool,
    pub to_load: Vec<SliceKey>,
    /// Each slice to solve, with those of the same table that its pawn steps lead to.
    pub to_solve: BTreeMap<SliceKey, Vec<SliceKey>>,
    /// The tables after a capture.
    pub smaller: Vec<Material>,
    /// The tables after a quiet promotion, each with the slices that promote into it.
    pub promotions: Vec<(Material, Vec<SliceKey>)>,
}

/// The jobs that answer the questions, each after those that it needs.
pub fn plan(questions: &[Demand], metric: Metric, archive: Option<&dyn Archive>) -> Vec<Job> {
    let mut wanted: FxHashMap<Material, BTreeSet<SliceKey>> = FxHashMap::default();
    for question in questions {
        wanted
            .entry(question.material.clone())
            .or_default()
            .extend(&question.slices);
    }
    let mut jobs = FxHashMap::default();
    // A table is planned once all that lead to it are: those have more men, or as many with more pawns.
    while let Some(material) = wanted
        .keys()
        .max_by_key(|material| (material.men().len(), material.pawns().count()))
        .cloned()
    {
        let slices = wanted.remove(&material).unwrap_or_default();
        let is_asked_for = questions
            .iter()
            .any(|question| question.material == material);
        let mut job = Job {
            layout: Layout::new(&material),
            metric: if is_asked_for {
                metric
            } else {
                metric.of_later_tables()
            },
            is_asked_for,
            to_load: Vec::new(),
            to_solve: BTreeMap::new(),
            smaller: Vec::new(),
            promotions: Vec::new(),
        };
        let archived = archive
            .map(|archive| archive.slices_held(&material, job.metric))
            .unwrap_or_default();
        job.follow_moves(slices, &archived.into_iter().collect(), &mut wanted);
        jobs.insert(material, job);
    }
    let mut ordered = Vec::new();
    for question in questions {
        push_after_needs(&question.material, &mut jobs, &mut ordered);
    }
    ordered
}

/// Depth first, so that a promotion is soon folded into the tables that wait for it.
fn push_after_needs(
    material: &Material,
    jobs: &mut FxHashMap<Material, Job>,
    ordered: &mut Vec<Job>,
) {
    if let Some(job) = jobs.remove(material) {
        for needed in job
            .promotions
            .iter()
            .map(|(material, _)| material)
            .chain(&job.smaller)
        {
            push_after_needs(needed, jobs, ordered);
        }
        ordered.push(job);
    }
}

impl Job {
    fn follow_moves(
        &mut self,
        mut pending: BTreeSet<SliceKey>,
        archived: &FxHashSet<SliceKey>,
        wanted: &mut FxHashMap<Material, BTreeSet<SliceKey>>,
    ) {
        if self.layout.is_by_king_pairs() && !pending.iter().all(|key| archived.contains(key)) {
            let keys = self.layout.stored_keys();
            for to in destinations(Shape::new(&self.layout, keys[0], 0), self.metric) {
                wanted
                    .entry(to.material.clone())
                    .or_default()
                    .extend(Layout::new(&to.material).stored_keys());
                self.smaller.push(to.material);
            }
            self.to_solve = keys.into_iter().map(|key| (key, Vec::new())).collect();
            return;
        }
        let mut seen = pending.clone();
        let mut later_tables: FxHashMap<Material, (Layout, Vec<SliceKey>)> = FxHashMap::default();
        while !pending.is_empty() {
            let (to_load, to_solve): (Vec<_>, Vec<_>) = std::mem::take(&mut pending)
                .into_iter()
                .partition(|key| archived.contains(key));
            self.to_load.extend(to_load);
            for keys in to_solve.chunks(1024) {
                let moves: Vec<_> = keys
                    .par_iter()
                    .map(|&key| destinations(Shape::new(&self.layout, key, 0), self.metric))
                    .collect();
                for (&key, moves) in keys.iter().zip(moves) {
                    let (steps, leaving): (Vec<_>, Vec<_>) = moves
                        .into_iter()
                        .partition(|to| to.material == *self.layout.material());
                    let steps: Vec<_> = steps.iter().map(|to| to.slice(&self.layout).0).collect();
                    pending.extend(steps.iter().filter(|&&step| seen.insert(step)));
                    self.to_solve.insert(key, steps);
                    for to in leaving {
                        let (layout, from) = later_tables
                            .entry(to.material.clone())
                            .or_insert_with_key(|new| (Layout::new(new), Vec::new()));
                        let slices = wanted.entry(to.material.clone()).or_default();
                        if !layout.is_by_king_pairs() {
                            slices.insert(to.slice(layout).0);
                        } else if from.is_empty() {
                            slices.extend(layout.stored_keys());
                        }
                        if from.last() != Some(&key) {
                            from.push(key);
                        }
                    }
                }
            }
        }
        let mut later_tables: Vec<_> = later_tables.into_iter().collect();
        later_tables.sort_by_key(|(material, _)| Reverse(material.to_string()));
        for (material, (_, from)) in later_tables {
            if material.men().len() < self.layout.material().men().len() {
                self.smaller.push(material);
            } else {
                self.promotions.push((material, from));
            }
        }
    }
}

/// Where the moves that leave a slice lead.
fn destinations(shape: Shape, metric: Metric) -> Vec<Destination> {
    let material = shape.material();
    let mut all: Vec<_> = (2..material.men().len())
        .map(|victim| Sketch::of(shape).without(victim).finish())
        .collect();
    for pawn_move in Color::ALL
        .into_iter()
        .flat_map(|mover| pawn_moves(shape, mover))
    {
        if metric != Metric::Captures || pawn_move.captures_from(material) {
            all.push(pawn_move.to);
            all.extend(pawn_move.replies);
        }
    }
    all
}
