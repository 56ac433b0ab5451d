//! Which slices of which tables some demands need, and in what order.
//!
//! Needs flow from large tables to small: a slice needs those that its captures and pawn moves lead
//! to. The work then runs the other way.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shakmaty::Color;

use crate::geometry::address::SliceKey;
use crate::geometry::destination::Destination;
use crate::geometry::layout::Layout;
use crate::geometry::material::Material;
use crate::geometry::pawn_moves::pawn_moves;
use crate::geometry::shape::Shape;
use crate::plan::demand::Demand;
use crate::plan::hooks::{Archive, Purpose};
use crate::plan::job::{Job, Promotion};
use crate::solution::metric::Metric;

/// The slices whose moves are listed together: enough to share among threads, in little memory.
const SLICES_AT_ONCE: usize = 1024;

/// The slices that are needed of each table that has no job yet.
type Needs = FxHashMap<Material, BTreeSet<SliceKey>>;

/// The jobs that meet the demands, each after those that it needs.
pub fn plan(demands: &[Demand], metric: Metric, archive: Option<&dyn Archive>) -> Vec<Job> {
    let mut needs = Needs::default();
    for demand in demands {
        let slices = needs.entry(demand.material.clone()).or_default();
        slices.extend(&demand.slices);
    }

    let mut jobs = FxHashMap::default();
    while let Some(Demand { material, slices }) = take_next(&mut needs) {
        let purpose = if demands.iter().any(|demand| demand.material == material) {
            Purpose::Demanded
        } else {
            Purpose::OnTheWay
        };
        let mut job = Job::new(&material, metric, purpose);

        let mut archived = FxHashSet::default();
        if let Some(archive) = archive {
            archived.extend(archive.slices_held(&material, job.metric));
        }

        if job.layout.is_by_king_pairs() && !slices.iter().all(|key| archived.contains(key)) {
            plan_all_king_pairs(&mut job, &mut needs);
        } else {
            SliceSearch::new(&mut job, &mut needs).run(slices, &archived);
        }
        jobs.insert(material, job);
    }

    let mut ordered = Vec::new();
    for demand in demands {
        push_after_its_needs(&demand.material, &mut jobs, &mut ordered);
    }
    ordered
}

/// Takes a table that none of the others leads to, so that all its needs are known. A move leads
/// only to fewer men, or to as many with fewer pawns.
fn take_next(needs: &mut Needs) -> Option<Demand> {
    let size = |material: &&Material| (material.men().len(), material.pawns().count());
    let material = needs.keys().max_by_key(size)?.clone();

    let slices = needs.remove(&material)?.into_iter().collect();
    Some(Demand { material, slices })
}

/// Depth first, so that a table is soon handed to those that promote into it, and freed.
fn push_after_its_needs(
    material: &Material,
    jobs: &mut FxHashMap<Material, Job>,
    ordered: &mut Vec<Job>,
) {
    let Some(job) = jobs.remove(material) else {
        return;
    };

    let promoted = job.promotions.iter().map(|promotion| &promotion.into);
    for needed in promoted.chain(&job.smaller) {
        push_after_its_needs(needed, jobs, ordered);
    }
    ordered.push(job);
}

/// King pairs lead to each other, so to solve one is to solve all.
fn plan_all_king_pairs(job: &mut Job, needs: &mut Needs) {
    let keys = job.layout.stored_keys();

    // Every king pair has the same captures.
    for to in destinations(Shape::alone(&job.layout, keys[0]), job.metric) {
        let slices = needs.entry(to.material.clone()).or_default();
        slices.extend(Layout::new(&to.material).stored_keys());
        job.smaller.push(to.material);
    }
    job.to_solve = keys.into_iter().map(|key| (key, Vec::new())).collect();
}

/// Another table that a job's moves lead to.
struct ReachedTable {
    layout: Layout,
    /// The job's slices that have such a move.
    from: Vec<SliceKey>,
}

/// A search, breadth first, along the pawn steps of one table.
struct SliceSearch<'a> {
    job: &'a mut Job,
    needs: &'a mut Needs,
    seen: FxHashSet<SliceKey>,
    /// The slices that are seen, and whose moves are still to be followed.
    frontier: BTreeSet<SliceKey>,
    reached: FxHashMap<Material, ReachedTable>,
}

impl<'a> SliceSearch<'a> {
    fn new(job: &'a mut Job, needs: &'a mut Needs) -> Self {
        Self {
            job,
            needs,
            seen: FxHashSet::default(),
            frontier: BTreeSet::new(),
            reached: FxHashMap::default(),
        }
    }

    fn run(mut self, start: Vec<SliceKey>, archived: &FxHashSet<SliceKey>) {
        self.seen.extend(&start);
        self.frontier.extend(start);

        while !self.frontier.is_empty() {
            let frontier = std::mem::take(&mut self.frontier).into_iter();
            let (to_load, to_solve): (Vec<_>, Vec<_>) =
                frontier.partition(|key| archived.contains(key));

            self.job.to_load.extend(to_load);
            for keys in to_solve.chunks(SLICES_AT_ONCE) {
                self.follow_moves(keys);
            }
        }
        self.list_reached_tables();
    }

    fn follow_moves(&mut self, keys: &[SliceKey]) {
        let job = &*self.job;
        let moves: Vec<_> = keys
            .par_iter()
            .map(|&key| destinations(Shape::alone(&job.layout, key), job.metric))
            .collect();

        for (&key, destinations) in keys.iter().zip(moves) {
            let mut steps = Vec::new();
            for to in destinations {
                if to.material == *self.job.material() {
                    steps.push(to.slice(&self.job.layout).key);
                } else {
                    self.reach_other_table(key, &to);
                }
            }

            let new_steps = steps.iter().filter(|&&step| self.seen.insert(step));
            self.frontier.extend(new_steps);
            self.job.to_solve.insert(key, steps);
        }
    }

    fn reach_other_table(&mut self, from: SliceKey, to: &Destination) {
        let entry = self.reached.entry(to.material.clone());
        let table = entry.or_insert_with_key(|material| ReachedTable {
            layout: Layout::new(material),
            from: Vec::new(),
        });

        let needed = self.needs.entry(to.material.clone()).or_default();
        if !table.layout.is_by_king_pairs() {
            needed.insert(to.slice(&table.layout).key);
        } else if table.from.is_empty() {
            // The kings can be anywhere, so the first move into it needs every king pair.
            needed.extend(table.layout.stored_keys());
        }

        if table.from.last() != Some(&from) {
            table.from.push(from);
        }
    }

    fn list_reached_tables(self) {
        // By name, so that the order of the work does not depend on a hash.
        let mut tables: Vec<_> = self.reached.into_iter().collect();
        tables.sort_by_key(|(material, _)| Reverse(material.to_string()));

        for (into, ReachedTable { from, .. }) in tables {
            if into.men().len() < self.job.material().men().len() {
                self.job.smaller.push(into);
            } else {
                self.job.promotions.push(Promotion { into, from });
            }
        }
    }
}

/// Where the captures and pawn moves of a slice lead, for either side.
fn destinations(shape: Shape, metric: Metric) -> Vec<Destination> {
    let material = shape.material();

    let mut all = Vec::new();
    for victim in material.non_kings() {
        all.push(Destination::after_capture(shape, victim));
    }
    for mover in Color::ALL {
        for pawn_move in pawn_moves(shape, mover) {
            if metric != Metric::Captures || pawn_move.captures_from(material) {
                all.push(pawn_move.to);
                all.extend(pawn_move.replies);
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use shakmaty::Color::White;
    use shakmaty::Square::{A1, A6};

    use super::*;

    #[test]
    fn a_pawn_on_the_sixth_rank_needs_two_slices_and_the_outcomes_after_it() {
        let material = Material::with_kings([White.pawn()]);
        let slices = vec![Layout::new(&material).key(&[A1, A1, A6].map(u8::from))];

        let jobs = plan(&[Demand { material, slices }], Metric::Dtz, None);

        let tables: Vec<_> = jobs.iter().map(|job| job.material().to_string()).collect();
        assert_eq!(tables, ["KvK", "KRvK", "KQvK", "KNvK", "KBvK", "KPvK"]);

        let (demanded, on_the_way) = jobs.split_last().unwrap();
        assert_eq!(demanded.to_solve.len(), 2);
        assert_eq!(demanded.metric, Metric::Dtz);
        assert!(on_the_way.iter().all(|job| job.metric == Metric::Outcome));
    }
}
