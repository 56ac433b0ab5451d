//! The tables that have been opened, and the values that they store.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use endlab_slice_store::StoreError;
use endlab_solver::{
    BlockValues, Demand, Layout, Location, Material, Metric, PackedValue, Solution, TableBlock,
    Value,
};
use endlab_table::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakmaty::{Chess, Position};

use crate::boards::Boards;
use crate::scan::canonical::{MaterialCode, material_of, squares_of};
use crate::tablebase::{Tablebase, TablebaseError, despite_damage};

/// Fewer positions are not worth another thread.
const POSITIONS_PER_TASK: usize = 1024;
/// The blocks that are kept once they are read. One takes up to 6 kB.
const MOST_KEPT_BLOCKS: usize = 4096;

type TableName = (MaterialCode, Metric);

/// A tablebase, with the tables and the single blocks that have been read from it.
pub struct OpenTables {
    pub tablebase: Arc<Tablebase>,
    tables: Mutex<FxHashMap<TableName, Arc<Solution>>>,
    blocks: Mutex<FxHashMap<(TableName, TableBlock), BlockValues>>,
}

/// The demand for the slice that a position is in.
pub fn demand_for(position: &Chess, metric: Metric) -> Demand {
    let material = material_of(position.board());
    let squares = squares_of(position.board(), &material);
    Demand {
        slices: vec![Layout::new(&material).key(&squares)],
        material,
        metric,
    }
}

/// Opening.
impl OpenTables {
    pub fn new(tablebase: Arc<Tablebase>) -> Self {
        Self {
            tablebase,
            tables: Mutex::default(),
            blocks: Mutex::default(),
        }
    }

    /// Reads from this table from now on. With no cache, its slices may be nowhere else.
    pub fn keep(&self, table: Solution) -> Arc<Solution> {
        let name = (
            MaterialCode::of_material(table.layout().material()),
            table.metric(),
        );
        let table = Arc::new(table);
        locked(&self.tables).insert(name, table.clone());
        table
    }

    /// A table as it was last opened, with whatever slices the store then had.
    fn last_opened(&self, material: &Material, metric: Metric) -> Arc<Solution> {
        let name = (MaterialCode::of_material(material), metric);
        let open = locked(&self.tables).get(&name).cloned();
        open.unwrap_or_else(|| self.open_anew(material, metric))
    }

    /// A table with the slices that the store has now.
    fn open_anew(&self, material: &Material, metric: Metric) -> Arc<Solution> {
        self.keep(self.tablebase.held(material, metric))
    }

    /// Meets some demands, and keeps their tables open.
    fn solve(&self, demands: &[Demand]) -> Result<Vec<Arc<Solution>>> {
        let tables = self.tablebase.solve(demands)?;
        Ok(tables.into_iter().map(|table| self.keep(table)).collect())
    }
}

/// One position, from the one block that has it.
impl OpenTables {
    /// Whether a position's value can be had without solving.
    pub fn is_ready(&self, position: &Chess, metric: Metric) -> bool {
        let Demand {
            material, slices, ..
        } = demand_for(position, metric);

        // Slices may have been solved since the table was opened.
        self.last_opened(&material, metric).has(slices[0])
            || self.open_anew(&material, metric).has(slices[0])
    }

    /// The value of a position as if it had no right to take en passant, if its table is sound and had
    /// it when that was opened. No thread is started, and no block is kept.
    pub fn held_value(&self, position: &Chess, metric: Metric) -> Option<Value> {
        let material = material_of(position.board());
        let squares = squares_of(position.board(), &material);
        self.last_opened(&material, metric)
            .get(&squares, position.turn())
            .ok()?
    }

    /// The value of a position as if it had no right to take en passant.
    pub fn value(&self, position: &Chess, metric: Metric) -> Result<Value> {
        let material = material_of(position.board());
        let table = self.last_opened(&material, metric);
        let location = table.locate(&squares_of(position.board(), &material), position.turn());

        let name = (
            (MaterialCode::of_material(&material), metric),
            location.block(),
        );
        if let Some(block) = locked(&self.blocks).get(&name) {
            return Ok(block.get(location.placement()));
        }

        let block = self.read_block(position, &table, location.block())?;
        let value = block.get(location.placement());

        let mut blocks = locked(&self.blocks);
        if blocks.len() == MOST_KEPT_BLOCKS {
            blocks.clear();
        }
        blocks.insert(name, block);
        Ok(value)
    }

    /// A position's block, from its `table` if that has it, and else by solving.
    fn read_block(
        &self,
        position: &Chess,
        table: &Solution,
        block: TableBlock,
    ) -> Result<BlockValues> {
        let (material, metric) = (table.layout().material(), table.metric());

        // The store gives up a file that turns out to be damaged, so its slices are then solved.
        let read = |table: &Solution| table.read_block(block).ok().flatten();
        match read(table).or_else(|| read(&self.open_anew(material, metric))) {
            Some(values) => Ok(values),
            None => despite_damage(|| {
                let solved = self.solve(&[demand_for(position, metric)])?;
                let values = solved[0].read_block(block).map_err(TablebaseError::from)?;
                Ok(values.expect("a table has the slice that it was solved for"))
            }),
        }
    }
}

/// Looks up many positions, one by one, for one thread. The reader keeps blocks of its own, so a
/// position in one of those takes no lock.
pub struct Reader<'a> {
    source: &'a OpenTables,
    /// The tables, which serve only to locate positions.
    tables: FxHashMap<TableName, Arc<Solution>>,
    blocks: FxHashMap<(TableName, TableBlock), BlockValues>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a OpenTables) -> Self {
        Self {
            source,
            tables: FxHashMap::default(),
            blocks: FxHashMap::default(),
        }
    }

    /// The value of a position as if it had no right to take en passant.
    pub fn value(&mut self, position: &Chess, metric: Metric) -> Result<Value> {
        let board = position.board();
        let latest = || self.source.last_opened(&material_of(board), metric);
        let name = (MaterialCode::of(board), metric);
        let table = self.tables.entry(name).or_insert_with(latest);
        let location = table.locate(
            &squares_of(board, table.layout().material()),
            position.turn(),
        );

        if let Some(block) = self.blocks.get(&(name, location.block())) {
            return Ok(block.get(location.placement()));
        }

        let block = self
            .source
            .read_block(position, &latest(), location.block())?;
        let value = block.get(location.placement());
        if self.blocks.len() == MOST_KEPT_BLOCKS {
            self.blocks.clear();
        }
        self.blocks.insert((name, location.block()), block);
        Ok(value)
    }
}

/// Many positions. The slices that they lack are solved in one plan, and each block is read once.
impl OpenTables {
    /// The values of the boards of any tables.
    pub fn values(&self, all: &[&Boards], metric: Metric) -> Result<Vec<Vec<PackedValue>>> {
        // The store gives up a file that turns out to be damaged, so its slices are then solved.
        let read_held = |boards: &&Boards| {
            let table = self.last_opened(&boards.material, metric);
            let values = table.values(&boards.locations(table.layout()));
            values.unwrap_or_else(|_| vec![PackedValue::MISSING; boards.len()])
        };
        let large = all.iter().filter(|it| it.len() >= POSITIONS_PER_TASK);
        let mut values: Vec<_> = match large.count() {
            0 | 1 => all.iter().map(read_held).collect(),
            _ => all.par_iter().map(read_held).collect(),
        };

        let each = all.iter().zip(&mut values);
        let mut gaps =
            Vec::from_iter(each.filter_map(|(boards, values)| Gaps::in_values(boards, values)));
        if !gaps.is_empty() {
            let demands = Vec::from_iter(gaps.iter().map(|it| it.demand(metric)));
            despite_damage(|| {
                let mut each = gaps.iter_mut().zip(self.solve(&demands)?);
                Ok(each
                    .try_for_each(|(gaps, table)| gaps.fill(&table))
                    .map_err(TablebaseError::from)?)
            })?;
        }
        Ok(values)
    }
}

/// The boards of one table whose slices are not solved.
struct Gaps<'a> {
    material: &'a Material,
    values: &'a mut [PackedValue],
    places: Vec<usize>,
    locations: Vec<Location>,
}

impl<'a> Gaps<'a> {
    fn in_values(boards: &'a Boards, values: &'a mut [PackedValue]) -> Option<Self> {
        if !PackedValue::any_missing(values) {
            return None;
        }
        let places =
            Vec::from_iter((0..values.len()).filter(|&it| values[it] == PackedValue::MISSING));

        Some(Self {
            material: &boards.material,
            locations: boards.at(&places).locations(&Layout::new(&boards.material)),
            values,
            places,
        })
    }

    fn demand(&self, metric: Metric) -> Demand {
        let mut slices = Vec::from_iter(self.locations.iter().map(|it| it.slice()));
        slices.sort_unstable();
        slices.dedup();

        Demand {
            material: self.material.clone(),
            metric,
            slices,
        }
    }

    fn fill(&mut self, solved: &Solution) -> Result<(), StoreError> {
        for (&place, value) in self.places.iter().zip(solved.values(&self.locations)?) {
            assert_ne!(
                value,
                PackedValue::MISSING,
                "a table has what it was solved for"
            );
            self.values[place] = value;
        }
        Ok(())
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
