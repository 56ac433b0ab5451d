//! The [`Scan`] of a chess table.

use std::sync::Arc;

use endlab_solver::{Demand, Layout, Placement, Solution};
use endlab_table::{Plan, RecordBatch, Request, Result, Scan, arrays};

use crate::scan::batch::BatchBits;
use crate::scan::blocks::{BlockGroup, plan_batches};
use crate::scan::columns::{NamedField, metrics_for};
use crate::scan::rows::RowChoice;
use crate::tablebase::{Tablebase, TablebaseError};

/// The batches of one request.
pub struct ChessScan {
    tablebase: Arc<Tablebase>,
    layout: Layout,
    fields: Vec<NamedField>,
    choice: RowChoice,
    batches: Vec<Vec<BlockGroup>>,
    /// One for each metric that the fields need, once they are solved.
    solutions: Vec<Solution>,
}

impl ChessScan {
    /// `fields` are the request's columns.
    pub fn new(
        tablebase: Arc<Tablebase>,
        layout: &Layout,
        fields: Vec<NamedField>,
        request: &Request,
    ) -> Self {
        let choice = if request.canonical {
            RowChoice::Canonical
        } else {
            RowChoice::All
        };

        Self {
            tablebase,
            layout: layout.clone(),
            fields,
            choice,
            batches: plan_batches(layout, choice, request.prefilter),
            solutions: Vec::new(),
        }
    }

    /// One for each metric.
    fn demands_of(&self, batches: impl Iterator<Item = usize>) -> Vec<Demand> {
        let groups = batches.flat_map(|batch| &self.batches[batch]);
        let mut slices: Vec<_> = groups.map(|group| group.key).collect();
        slices.dedup();

        let demand = |metric| Demand {
            material: self.layout.material().clone(),
            metric,
            slices: slices.clone(),
        };
        metrics_for(&self.fields).into_iter().map(demand).collect()
    }

    fn all_demands(&self) -> Vec<Demand> {
        self.demands_of(0..self.batches.len())
    }
}

impl Scan for ChessScan {
    fn sizes(&self) -> Vec<usize> {
        let placements = |groups: &Vec<BlockGroup>| {
            let blocks: usize = groups.iter().map(BlockGroup::block_count).sum();
            blocks * Placement::PER_BLOCK
        };
        self.batches.iter().map(placements).collect()
    }

    fn solve(&mut self, batches: &[usize]) -> Result<()> {
        let demands = self.demands_of(batches.iter().copied());
        self.solutions = self.tablebase.solve(&demands)?;
        Ok(())
    }

    fn batch(&self, index: usize) -> Result<RecordBatch> {
        let bits = BatchBits::new(
            &self.solutions,
            &self.batches[index],
            self.choice,
            &self.fields,
        )
        .map_err(TablebaseError::from)?;

        let fields = self.fields.iter();
        let columns = fields.map(|named| (named.name.as_str(), bits.column(named.field)));
        Ok(arrays::batch(bits.row_count(), columns))
    }

    fn plan(&self) -> Plan {
        self.tablebase.plan(&self.all_demands())
    }

    fn require_room(&self) -> Result<()> {
        self.tablebase.require_room(&self.all_demands())
    }

    fn solve_step(&self, name: &str) -> Result<()> {
        self.tablebase.solve_step(&self.all_demands(), name)
    }
}
