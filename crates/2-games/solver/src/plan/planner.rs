//! Which slices of which tables some demands need, and in what order.
//!
//! Needs flow from large tables to small: a slice needs those that its captures and pawn moves lead
//! to. The work then runs the other way.

use std::cmp::Reverse;
use std::sync::Arc;

use endlab_simd::Isa;
use endlab_slice_store::{Shelf, SliceStore};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shakmaty::Color;

use crate::geometry::address::SliceKey;
use crate::geometry::destination::Destination;
use crate::geometry::layout::Layout;
use crate::geometry::material::Material;
use crate::geometry::orientation::Orientation;
use crate::geometry::pawn_moves::destinations;
use crate::geometry::shape::Shape;
use crate::plan::demand::{Demand, TableId};
use crate::plan::job::{Job, Promotion, Successor};
use crate::solution::table::Solution;

/// The slices whose moves are listed together: enough to share among threads, in little memory.
const SLICES_AT_ONCE: usize = 1024;
/// A table with fewer men is so small that it is simply kept for those that promote into it.
const FEWEST_MEN_TO_FOLD: usize = 5;

/// The jobs that meet some demands.
pub struct Plan {
    /// The jobs, each after the jobs that it needs.
    pub jobs: Vec<Job>,
    /// For each demand, the table that meets it.
    pub answers: Vec<TableId>,
}

/// What the store holds of a table.
pub fn open(isa: Isa, store: &Arc<SliceStore>, id: &TableId) -> Solution {
    let stand_in = id.stand_in().map(|other| other.to_string());
    let shelf = Shelf::open(store, &id.to_string(), stand_in.as_deref());
    Solution::new(isa, Layout::new(&id.material), id.metric, shelf)
}

/// The stored slices that a demand is for, in order.
pub fn stored_slices(demand: &Demand) -> Vec<SliceKey> {
    let orientation = Orientation::of(&Layout::new(&demand.material));
    let stored = |&key| orientation.slice(key).key;

    let mut keys: Vec<_> = demand.slices.iter().map(stored).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

pub fn plan(isa: Isa, store: &Arc<SliceStore>, demands: &[Demand]) -> Plan {
    let id_of = |demand: &Demand| TableId::of(&demand.material, demand.metric);
    let mut needs = Needs {
        demanded: demands.iter().map(id_of).collect(),
        slices: FxHashMap::default(),
    };

    let answers: Vec<_> = demands
        .iter()
        .map(|demand| needs.met_by(id_of(demand)))
        .collect();
    for (demand, id) in demands.iter().zip(&answers) {
        needs.of(id).extend(stored_slices(demand));
    }

    let mut jobs = FxHashMap::default();
    while let Some(id) = needs.next() {
        let slices = needs.slices.remove(&id).unwrap_or_default();
        let job = SliceSearch::new(&id, open(isa, store, &id), &mut needs).run(slices);
        jobs.insert(id, job);
    }

    let mut ordered = Vec::new();
    for id in &answers {
        push_after_its_needs(id, &mut jobs, &mut ordered);
    }
    Plan {
        jobs: ordered,
        answers,
    }
}

/// Depth first, so that a table is soon handed to those that promote into it, and let go.
fn push_after_its_needs(id: &TableId, jobs: &mut FxHashMap<TableId, Job>, ordered: &mut Vec<Job>) {
    let Some(job) = jobs.remove(id) else {
        return;
    };

    for needed in job.needs() {
        push_after_its_needs(needed, jobs, ordered);
    }
    ordered.push(job);
}

/// The slices that are needed of each table that has no job yet.
struct Needs {
    demanded: FxHashSet<TableId>,
    slices: FxHashMap<TableId, FxHashSet<SliceKey>>,
}

impl Needs {
    /// A table need not be solved if one that can stand in for it is.
    fn met_by(&self, id: TableId) -> TableId {
        let stand_in = id.stand_in().filter(|other| self.demanded.contains(other));
        stand_in.unwrap_or(id)
    }

    fn of(&mut self, id: &TableId) -> &mut FxHashSet<SliceKey> {
        self.slices.entry(id.clone()).or_default()
    }

    /// A table that none of the others leads to, so that all its needs are known. A move leads only
    /// to fewer men, or to as many with fewer pawns.
    fn next(&self) -> Option<TableId> {
        let size = |id: &&TableId| (id.material.men().len(), id.material.pawns().count());
        self.slices.keys().max_by_key(size).cloned()
    }
}

/// Another table that a job's moves lead to.
struct ReachedTable {
    id: TableId,
    layout: Layout,
    orientation: Orientation,
    slices: FxHashSet<SliceKey>,
}

/// A search, breadth first, along the pawn steps of one table.
struct SliceSearch<'a> {
    job: Job,
    needs: &'a mut Needs,
    /// The tables that the search has reached, by their men as they stand on the board.
    reached: FxHashMap<Material, ReachedTable>,
}

impl<'a> SliceSearch<'a> {
    fn new(id: &TableId, table: Solution, needs: &'a mut Needs) -> Self {
        let job = Job {
            id: id.clone(),
            table,
            to_solve: Vec::new(),
            smaller: Vec::new(),
            promotions: Vec::new(),
        };
        Self {
            job,
            needs,
            reached: FxHashMap::default(),
        }
    }

    fn run(mut self, mut seen: FxHashSet<SliceKey>) -> Job {
        let layout = self.job.table.layout().clone();
        let mut frontier: Vec<_> = seen.iter().copied().collect();
        frontier.retain(|&key| !self.job.table.has(key));

        if layout.is_by_king_pairs() && !frontier.is_empty() {
            // King pairs lead to each other, so to solve one is to solve all. All have the same
            // captures.
            self.job.to_solve = layout.stored_keys();
            self.follow_moves(&layout, &frontier[..1]);
            return self.into_job();
        }

        while !frontier.is_empty() {
            let keys = frontier.split_off(frontier.len().saturating_sub(SLICES_AT_ONCE));
            for step in self.follow_moves(&layout, &keys) {
                if seen.insert(step) && !self.job.table.has(step) {
                    frontier.push(step);
                }
            }
            self.job.to_solve.extend(keys);
        }
        self.job.to_solve.sort_unstable();
        self.into_job()
    }

    /// Notes the other tables that some slices lead to, and gives the slices after their pawn
    /// steps.
    fn follow_moves(&mut self, layout: &Layout, keys: &[SliceKey]) -> Vec<SliceKey> {
        let moves: Vec<_> = keys
            .par_iter()
            .map(|&key| destinations(Shape::alone(layout, key)))
            .collect();

        let mut steps = Vec::new();
        for to in moves.iter().flatten() {
            if to.material == *layout.material() {
                steps.push(layout.stored(to.slice(layout)).key);
            } else {
                self.reach_other_table(to);
            }
        }
        steps
    }

    fn reach_other_table(&mut self, to: &Destination) {
        let metric = self.job.id.metric.after_conversion();
        let entry = self.reached.entry(to.material.clone());
        let table = entry.or_insert_with_key(|material| {
            let layout = Layout::new(material);
            ReachedTable {
                id: self.needs.met_by(TableId::of(material, metric)),
                orientation: Orientation::of(&layout),
                layout,
                slices: FxHashSet::default(),
            }
        });

        if !table.layout.is_by_king_pairs() {
            let stored = table.orientation.slice(to.slice(&table.layout));
            table.slices.insert(stored.key);
        } else if table.slices.is_empty() {
            // The kings can be anywhere, so the first move into it needs every king pair.
            table.slices.extend(table.layout.stored_keys());
        }
    }

    fn into_job(mut self) -> Job {
        // By name, so that the order of the work does not depend on a hash.
        let mut tables: Vec<_> = self.reached.into_iter().collect();
        tables.sort_by_cached_key(|(material, _)| Reverse(material.to_string()));

        let before = &self.job.id.material;
        for (material, ReachedTable { id, slices, .. }) in tables {
            self.needs.of(&id).extend(slices);

            let white_pawn = Color::White.pawn();
            let white_has_promoted = material.count(white_pawn) < before.count(white_pawn);
            let men = material.men().len();
            let into = Successor { material, id };
            if men < before.men().len() || men < FEWEST_MEN_TO_FOLD {
                self.job.smaller.push(into);
            } else {
                let promoter = Color::from_white(white_has_promoted);
                self.job.promotions.push(Promotion { into, promoter });
            }
        }
        self.job
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Color::{Black, White};
    use shakmaty::Square::{A1, A6};

    use super::*;
    use crate::solution::metric::Metric;

    fn jobs_for(demands: &[Demand]) -> Vec<Job> {
        plan(Isa::current(), &SliceStore::without_cache(0), demands).jobs
    }

    fn names(jobs: &[Job]) -> String {
        let names: Vec<_> = jobs.iter().map(|job| job.id.to_string()).collect();
        names.join(" ")
    }

    #[test]
    fn a_pawn_on_the_sixth_rank_needs_two_slices_and_the_outcomes_after_it() {
        let material = Material::with_kings([White.pawn()]);
        let slices = vec![Layout::new(&material).key(&[A1, A1, A6].map(u8::from))];

        let jobs = jobs_for(&[Demand {
            material,
            metric: Metric::Dtz,
            slices,
        }]);

        assert_eq!(
            names(&jobs),
            "KvK.outcome KRvK.outcome KQvK.outcome KNvK.outcome KBvK.outcome KPvK.dtz"
        );
        assert_eq!(jobs[5].to_solve.len(), 2);
    }

    #[test]
    fn a_table_serves_its_colour_swapped_twin_and_its_depths_serve_for_its_outcomes() {
        let rooks = Material::with_kings([White.rook(), Black.rook()]);
        let black_rook = Material::with_kings([Black.rook()]);

        let jobs = jobs_for(&[
            Demand::whole(&rooks, Metric::Outcome),
            Demand::whole(&black_rook, Metric::Dtz),
        ]);

        assert_eq!(names(&jobs), "KvK.outcome KRvK.dtz KRvKR.outcome");
    }
}
