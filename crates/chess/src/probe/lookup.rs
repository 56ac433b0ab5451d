//! The stored value of a position, from slices that are fetched as they are needed and then kept.

use std::collections::hash_map::Entry;
use std::sync::{Mutex, MutexGuard, PoisonError};

use endlab_solver::{Demand, Layout, Material, Metric, Solution, Square, Value};
use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, Position};

use crate::scan::canonical::{Men, men_of};
use crate::tablebase::Tablebase;

/// The blocks that a prober holds on to, about a gigabyte.
const MAX_KEPT_BLOCKS: usize = 1 << 21;

/// A tablebase, and the slices that have been fetched from it.
pub struct Lookup {
    tablebase: Tablebase,
    kept: Mutex<KeptSlices>,
}

impl Lookup {
    pub fn new(tablebase: &Tablebase) -> Self {
        Self {
            tablebase: tablebase.for_probing(),
            kept: Mutex::default(),
        }
    }

    /// The value of a position as if it had no right to take en passant.
    pub fn value(&self, position: &Chess, metric: Metric) -> Value {
        let Men { material, squares } = men_of(position.board());
        let name = SolutionName { material, metric };

        if let Some(value) = self.kept().get(&name, &squares, position.turn()) {
            return value;
        }

        // The lock is not held meanwhile, so other threads can go on probing.
        let solution = self.fetch_slice(&name, &squares);
        let value = solution
            .get(&squares, position.turn())
            .expect("every legal position has a value");

        self.kept().add(name, solution);
        value
    }

    /// A solution with the slice that holds these squares.
    fn fetch_slice(&self, name: &SolutionName, squares: &[Square]) -> Solution {
        let slice = Layout::new(&name.material).locate(squares).slice;
        let demand = Demand {
            material: name.material.clone(),
            slices: vec![slice],
        };

        self.tablebase.solve(&demand, name.metric)
    }

    fn kept(&self) -> MutexGuard<'_, KeptSlices> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(PartialEq, Eq, Hash)]
struct SolutionName {
    material: Material,
    metric: Metric,
}

#[derive(Default)]
struct KeptSlices {
    solutions: FxHashMap<SolutionName, Solution>,
    /// The size of all that has been added.
    blocks: usize,
}

impl KeptSlices {
    fn get(&self, name: &SolutionName, squares: &[Square], turn: Color) -> Option<Value> {
        self.solutions.get(name)?.get(squares, turn)
    }

    /// When there are too many slices, all are dropped first.
    fn add(&mut self, name: SolutionName, solution: Solution) {
        if self.blocks > MAX_KEPT_BLOCKS {
            *self = Self::default();
        }

        self.blocks += blocks_of(&solution);
        match self.solutions.entry(name) {
            Entry::Occupied(mut kept) => kept.get_mut().slices.extend(solution.slices),
            Entry::Vacant(vacancy) => {
                vacancy.insert(solution);
            }
        }
    }
}

fn blocks_of(solution: &Solution) -> usize {
    let sides = solution.slices.values().flat_map(|slice| slice.iter());
    let planes = sides.flat_map(|side| side.planes());
    planes.map(|plane| plane.len()).sum()
}
