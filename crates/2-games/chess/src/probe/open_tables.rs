//! The tables that have been opened, and the stored values of many positions at once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use endlab_slice_store::StoreError;
use endlab_solver::{Demand, Few, Layout, Material, Metric, Solution, Square, Value, Wdl};
use endlab_table::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakmaty::{Board, Color};

use crate::scan::canonical::{MaterialCode, men_of, squares_of};
use crate::tablebase::{Tablebase, TablebaseError, despite_damage};

/// Fewer positions are not worth another thread.
const POSITIONS_PER_TASK: usize = 4096;

/// A legal position as a table has it: with no right to take en passant.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    pub board: &'a Board,
    pub turn: Color,
}

/// A position whose men are known to be those of one table.
pub trait Placed: Sync {
    /// The men's squares, in the table's order.
    fn squares(&self, material: &Material) -> Few<Square>;

    fn turn(&self) -> Color;
}

impl Placed for Stored<'_> {
    fn squares(&self, material: &Material) -> Few<Square> {
        squares_of(self.board, material)
    }

    fn turn(&self) -> Color {
        self.turn
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TableName {
    pub material: Material,
    pub metric: Metric,
}

/// A tablebase, with the tables that have been read from it.
pub struct OpenTables {
    tablebase: Arc<Tablebase>,
    open: Mutex<FxHashMap<TableName, Arc<Solution>>>,
}

/// Some positions of one table, by their places among all.
struct Group {
    name: TableName,
    places: Vec<usize>,
}

impl OpenTables {
    pub fn new(tablebase: Arc<Tablebase>) -> Self {
        Self {
            tablebase,
            open: Mutex::default(),
        }
    }

    /// A table as it was last opened, with whatever slices the store then had.
    pub fn last_opened(&self, name: &TableName) -> Arc<Solution> {
        let open = self.open().get(name).cloned();
        open.unwrap_or_else(|| self.open_anew(name))
    }

    /// A table with the slices that the store has now.
    pub fn open_anew(&self, name: &TableName) -> Arc<Solution> {
        let demand = Demand {
            material: name.material.clone(),
            metric: name.metric,
            slices: Vec::new(),
        };
        self.keep(self.tablebase.held(&demand))
    }

    /// Meets some demands, and keeps their tables open.
    pub fn solve(&self, demands: &[Demand]) -> Result<Vec<Arc<Solution>>> {
        let tables = self.tablebase.solve(demands)?;
        Ok(tables.into_iter().map(|table| self.keep(table)).collect())
    }

    /// The values of some positions. The slices that they lack are solved in one plan, and each
    /// block is read once.
    pub fn values(&self, positions: &[Stored], metric: Metric) -> Result<Vec<Value>> {
        self.values_by_group(by_table(positions, metric), positions)
    }

    /// The values of positions that are all of one table.
    pub fn values_in(&self, name: TableName, positions: &[impl Placed]) -> Result<Vec<Value>> {
        let places = (0..positions.len()).collect();
        self.values_by_group(vec![Group { name, places }], positions)
    }

    fn values_by_group(
        &self,
        mut groups: Vec<Group>,
        positions: &[impl Placed],
    ) -> Result<Vec<Value>> {
        let not_yet_known = Value {
            wdl: Wdl::Draw,
            mark: 0,
        };
        let mut values = vec![not_yet_known; positions.len()];

        let read_held = |group: &Group| {
            // The store gives up a file that turns out to be damaged, so its slices are then solved.
            let held = group.read(&self.last_opened(&group.name), positions);
            held.unwrap_or_else(|_| vec![None; group.places.len()])
        };
        let held: Vec<_> = groups.par_iter().map(read_held).collect();
        for (group, found) in groups.iter_mut().zip(held) {
            group.hand_over(found, &mut values);
        }

        despite_damage(|| self.solve_and_read(&mut groups, positions, &mut values))?;
        Ok(values)
    }

    /// Fills in the values that some groups still lack.
    fn solve_and_read(
        &self,
        groups: &mut Vec<Group>,
        positions: &[impl Placed],
        values: &mut [Value],
    ) -> Result<()> {
        groups.retain(|group| !group.places.is_empty());
        if groups.is_empty() {
            return Ok(());
        }

        let demands: Vec<_> = groups.iter().map(|it| it.demand(positions)).collect();
        for (group, table) in groups.iter_mut().zip(self.solve(&demands)?) {
            let found = group.read(&table, positions);
            group.hand_over(found.map_err(TablebaseError::from)?, values);
            assert!(
                group.places.is_empty(),
                "a table has what it was solved for"
            );
        }
        Ok(())
    }

    /// Takes a table for the one of its name.
    pub fn keep(&self, table: Solution) -> Arc<Solution> {
        let name = TableName {
            material: table.layout().material().clone(),
            metric: table.metric(),
        };
        let table = Arc::new(table);
        self.open().insert(name, table.clone());
        table
    }

    fn open(&self) -> MutexGuard<'_, FxHashMap<TableName, Arc<Solution>>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn by_table(positions: &[Stored], metric: Metric) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut group_of_code = FxHashMap::default();

    for (place, position) in positions.iter().enumerate() {
        let code = MaterialCode::of(position.board);
        let group = *group_of_code.entry(code).or_insert(groups.len());
        if group == groups.len() {
            let material = men_of(position.board).material;
            groups.push(Group {
                name: TableName { material, metric },
                places: Vec::new(),
            });
        }
        groups[group].places.push(place);
    }
    groups
}

impl Group {
    /// A position whose slice the table lacks has no value.
    fn read(
        &self,
        table: &Solution,
        positions: &[impl Placed],
    ) -> Result<Vec<Option<Value>>, StoreError> {
        let places = self.places.par_iter().with_min_len(POSITIONS_PER_TASK);
        let locations = places.map_init(
            || table.locator(),
            |locate, &place| {
                let position = &positions[place];
                locate(&position.squares(&self.name.material), position.turn())
            },
        );
        table.values(&locations.collect::<Vec<_>>())
    }

    /// Moves the values that were found to their places, and keeps only the other positions.
    fn hand_over(&mut self, found: Vec<Option<Value>>, values: &mut [Value]) {
        let mut found = found.into_iter();
        self.places.retain(|&place| match found.next().flatten() {
            Some(value) => {
                values[place] = value;
                false
            }
            None => true,
        });
    }

    fn demand(&self, positions: &[impl Placed]) -> Demand {
        let TableName { material, metric } = self.name.clone();
        let layout = Layout::new(&material);

        let key_at = |&place: &usize| layout.key(&positions[place].squares(&material));
        let mut slices: Vec<_> = self.places.iter().map(key_at).collect();
        slices.sort_unstable();
        slices.dedup();

        Demand {
            material,
            metric,
            slices,
        }
    }
}
