//! The stored value of one position, from the one block that has it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use endlab_solver::{BlockValues, Demand, Layout, Metric, Solution, StoredBlock, Value};
use endlab_table::Result;
use rustc_hash::FxHashMap;
use shakmaty::{Chess, Position};

use super::open_tables::{OpenTables, TableName};
use crate::scan::canonical::{MaterialCode, Men, men_of, squares_of};
use crate::tablebase::{Tablebase, TablebaseError, despite_damage};

/// The blocks that are kept once they are read. One takes up to 6 kB.
const MOST_KEPT_BLOCKS: usize = 4096;

/// The open tables, and the blocks that have been read from them.
pub struct Lookup {
    pub tables: OpenTables,
    kept: Mutex<FxHashMap<BlockName, BlockValues>>,
}

#[derive(PartialEq, Eq, Hash)]
struct BlockName {
    men: MaterialCode,
    metric: Metric,
    block: StoredBlock,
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
            tables: OpenTables::new(tablebase),
            kept: Mutex::default(),
        }
    }

    /// Whether a position's value can be had without solving.
    pub fn is_ready(&self, position: &Chess, metric: Metric) -> bool {
        let demand = demand_for(position, metric);
        let name = TableName {
            material: demand.material,
            metric,
        };

        // Slices may have been solved since the table was opened.
        let slice = demand.slices[0];
        self.tables.last_opened(&name).has(slice) || self.tables.open_anew(&name).has(slice)
    }

    /// The value of a position as if it had no right to take en passant.
    pub fn value(&self, position: &Chess, metric: Metric) -> Result<Value> {
        let material = men_of(position.board()).material;
        let name = TableName { material, metric };

        let table = self.tables.last_opened(&name);
        let squares = squares_of(position.board(), &name.material);
        let location = table.locate(&squares, position.turn());
        let block = BlockName {
            men: MaterialCode::of(position.board()),
            metric,
            block: location.block(),
        };
        if let Some(values) = self.kept().get(&block) {
            return Ok(values.get(location.placement()));
        }

        // The store gives up a file that turns out to be damaged, so its slices are then solved.
        let read = |table: &Solution| table.read_block(block.block).ok().flatten();
        let values = match read(&table).or_else(|| read(&self.tables.open_anew(&name))) {
            Some(values) => values,
            None => despite_damage(|| {
                let solved = self.tables.solve(&[demand_for(position, metric)])?;
                let values = solved[0].read_block(block.block);
                let values = values.map_err(TablebaseError::from)?;
                Ok(values.expect("a table has the slice that it was solved for"))
            })?,
        };

        let value = values.get(location.placement());
        self.keep(block, values);
        Ok(value)
    }

    /// When there are too many blocks, all are dropped first.
    fn keep(&self, block: BlockName, values: BlockValues) {
        let mut kept = self.kept();
        if kept.len() == MOST_KEPT_BLOCKS {
            kept.clear();
        }
        kept.insert(block, values);
    }

    fn kept(&self) -> MutexGuard<'_, FxHashMap<BlockName, BlockValues>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
