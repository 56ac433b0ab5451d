//! The stored value of a position, from the one block that has it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use endlab_slice_store::StoreError;
use endlab_solver::{
    BlockValues, Demand, Layout, Location, Material, Metric, Solution, StoredBlock, Value,
};
use endlab_table::Result;
use rustc_hash::FxHashMap;
use shakmaty::{Chess, Position};

use crate::scan::canonical::{Men, men_of};
use crate::tablebase::{Tablebase, TablebaseError};

/// The blocks that are kept once they are read. One takes up to 6 kB.
const MOST_KEPT_BLOCKS: usize = 4096;

/// A tablebase, with the tables and the blocks that have been read from it.
pub struct Lookup {
    tablebase: Arc<Tablebase>,
    kept: Mutex<Kept>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct TableName {
    material: Material,
    metric: Metric,
}

#[derive(Default)]
struct Kept {
    tables: FxHashMap<TableName, KeptTable>,
    block_count: usize,
}

struct KeptTable {
    table: Arc<Solution>,
    blocks: FxHashMap<StoredBlock, BlockValues>,
}

/// The demand for the slice that a position is in.
pub fn demand_for(position: &Chess, metric: Metric) -> Demand {
    let Men { material, squares } = men_of(position.board());
    Demand {
        slices: vec![Layout::new(&material).key(&squares)],
        material,
        metric,
    }
}

impl Lookup {
    pub fn new(tablebase: Arc<Tablebase>) -> Self {
        Self {
            tablebase,
            kept: Mutex::default(),
        }
    }

    /// Whether a position's value can be had without solving.
    pub fn is_ready(&self, position: &Chess, metric: Metric) -> bool {
        self.held(&demand_for(position, metric)).is_some()
    }

    /// The value of a position as if it had no right to take en passant.
    pub fn value(&self, position: &Chess, metric: Metric) -> Result<Value> {
        let Men { material, squares } = men_of(position.board());
        let name = TableName { material, metric };

        if let Some(kept) = self.kept().tables.get(&name) {
            let Location { block, placement } = kept.table.locate(&squares, position.turn());
            if let Some(values) = kept.blocks.get(&block) {
                return Ok(values.get(placement));
            }
        }

        // The lock is not held meanwhile, so other threads can go on probing.
        let demand = demand_for(position, metric);
        let read = |table: &Solution| {
            let location = table.locate(&squares, position.turn());
            let values = table.read_block(location.block)?;
            Ok::<_, StoreError>(values.map(|values| (location, values)))
        };

        // The store gives up a file that turns out to be damaged, so its slices are then solved.
        let from_store = self.held(&demand).and_then(|table| read(&table).ok()?);
        let (location, values) = match from_store {
            Some(found) => found,
            None => {
                let mut solved = self.tablebase.solve(std::slice::from_ref(&demand))?;
                let table = self.keep(&demand, solved.remove(0));
                let found = read(&table).map_err(TablebaseError::from)?;
                found.expect("a table has the slice that it was solved for")
            }
        };

        let value = values.get(location.placement);
        self.kept().add_block(&name, location.block, values);
        Ok(value)
    }

    /// The table of a demand, if the store has its one slice.
    fn held(&self, demand: &Demand) -> Option<Arc<Solution>> {
        let has_slice = |table: &Arc<Solution>| table.has(demand.slices[0]);

        let name = TableName::of(demand);
        let kept = self.kept().tables.get(&name).map(|kept| kept.table.clone());
        if let Some(table) = kept.filter(has_slice) {
            return Some(table);
        }

        // Slices may have been solved since the table was opened.
        Some(self.keep(demand, self.tablebase.held(demand))).filter(has_slice)
    }

    fn keep(&self, demand: &Demand, table: Solution) -> Arc<Solution> {
        let table = Arc::new(table);
        let with_no_blocks = || KeptTable {
            table: table.clone(),
            blocks: FxHashMap::default(),
        };

        let mut kept = self.kept();
        let entry = kept.tables.entry(TableName::of(demand));
        entry.or_insert_with(with_no_blocks).table = table.clone();
        table
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TableName {
    fn of(demand: &Demand) -> Self {
        Self {
            material: demand.material.clone(),
            metric: demand.metric,
        }
    }
}

impl Kept {
    /// When there are too many blocks, all are dropped first.
    fn add_block(&mut self, name: &TableName, block: StoredBlock, values: BlockValues) {
        if self.block_count == MOST_KEPT_BLOCKS {
            for kept in self.tables.values_mut() {
                kept.blocks = FxHashMap::default();
            }
            self.block_count = 0;
        }

        if let Some(kept) = self.tables.get_mut(name) {
            kept.blocks.insert(block, values);
            self.block_count += 1;
        }
    }
}
