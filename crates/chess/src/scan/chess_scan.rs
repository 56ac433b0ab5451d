//! The [`Scan`] of a chess table.

use std::sync::Arc;

use endlab_solver::{Demand, Layout, Placement, Solution};
use endlab_table::{RecordBatch, Request, Result, Scan, arrays};

use crate::scan::batch::BatchBits;
use crate::scan::blocks::{BlockGroup, plan_batches};
use crate::scan::columns::{NamedField, metrics_for};
use crate::scan::rows::RowChoice;
use crate::tablebase::Tablebase;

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

    fn demand_of(&self, batches: &[usize]) -> Demand {
        let groups = batches.iter().flat_map(|&batch| &self.batches[batch]);
        let mut slices: Vec<_> = groups
            .map(|group| self.layout.stored(group.key).key)
            .collect();
        slices.sort_unstable();
        slices.dedup();

        Demand {
            material: self.layout.material().clone(),
            slices,
        }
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
        let demand = self.demand_of(batches);

        let metrics = metrics_for(&self.fields).into_iter();
        self.solutions = metrics
            .map(|metric| self.tablebase.solve(&demand, metric))
            .collect();
        Ok(())
    }

    fn batch(&self, index: usize) -> RecordBatch {
        let bits = BatchBits::new(&self.solutions, &self.batches[index], self.choice);

        let fields = self.fields.iter();
        let columns = fields.map(|named| (named.name.as_str(), bits.column(named.field)));
        arrays::batch(bits.row_count(), columns)
    }
}
