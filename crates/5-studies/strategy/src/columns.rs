//! What a proof says of each position, as columns of a dataset.

use std::sync::Arc;

use endlab_query::Supplier;
use endlab_table::arrays::{self, ArrayView};
use endlab_table::{ArrayRef, Column, Kind, RecordBatch, Result, Role};

use crate::graph::{Mark, Node};
use crate::prover::Prover;
use crate::strategy::Goal;

/// A game with no repeat has no more plies than a king race has placements. In chess, the clock ends
/// it far sooner.
const MOST_PLIES: i64 = 1 << 25;

/// The names of a strategy's columns.
pub struct StrategyColumns {
    /// The step that decides.
    pub step: String,
    /// The column that says whether the strategy is proved from a start.
    pub proved: String,
    /// How long a win can take.
    pub plies: String,
}

struct ProofColumn {
    prover: Arc<Prover>,
    column: Column,
    value: fn(&Node, Goal) -> Option<i64>,
}

impl StrategyColumns {
    /// The columns of the strategy with this name.
    pub fn of(name: &str) -> Self {
        Self {
            step: format!("{name}_step"),
            proved: format!("{name}_proved"),
            plies: format!("{name}_plies"),
        }
    }

    /// The columns themselves, for the rows that the prover was made from. The prover must
    /// [play everywhere](Prover::plays_everywhere).
    pub fn suppliers(&self, prover: &Arc<Prover>) -> [Arc<dyn Supplier>; 3] {
        let supplier = |name: &str, kind, meaning, value| -> Arc<dyn Supplier> {
            Arc::new(ProofColumn {
                prover: prover.clone(),
                column: Column::new(name, kind, Role::Answer, meaning).or_null(),
                value,
            })
        };
        let steps = prover.strategy.steps.iter();
        let steps = Kind::Label(steps.map(|step| step.name.as_str().to_owned()).collect());

        [
            supplier(
                &self.step,
                steps,
                "The strategy's step that decides; NULL if none fits, the goal is out of reach \
                 or the other side is to move",
                |node, _| node.step().map(|step| step as i64),
            ),
            supplier(
                &self.proved,
                Kind::Bool,
                "Whether the strategy cannot fail from here; NULL if play does not start here",
                |node, _| {
                    node.is(Mark::Start)
                        .then_some((!node.is(Mark::Fails)).into())
                },
            ),
            supplier(
                &self.plies,
                Kind::Int(0, MOST_PLIES),
                "The most plies that the strategy takes to win or to leave the table; NULL if it \
                 can fail, or is only to hold",
                |node, goal| {
                    let wins = goal == Goal::Win && !node.is(Mark::Fails);
                    wins.then_some(node.plies.into())
                },
            ),
        ]
    }
}

impl Supplier for ProofColumn {
    fn column(&self) -> &Column {
        &self.column
    }

    fn inputs(&self) -> Vec<String> {
        let relation = self.prover.relation();
        let mut names = relation.key_names();
        names.extend(relation.table_column().map(str::to_owned));
        names
    }

    fn prepare(&self) -> Result<()> {
        self.prover.proved().map(drop)
    }

    fn array(&self, batch: &RecordBatch) -> Result<ArrayRef> {
        let Ok(proved) = self.prover.proved() else {
            unreachable!("no batch is made unless the proof is prepared");
        };

        // All the rows of a batch are of one table.
        let table = match self.prover.relation().table_column() {
            Some(name) if batch.num_rows() > 0 => ArrayView::of(&batch[name]).int(0) as usize,
            _ => 0,
        };
        let numbers = self.prover.numberings[table].numbers(batch);

        let nodes = numbers.iter().map(|&id| proved.graphs[table].get(id));
        let goal = self.prover.strategy.goal;
        let values = nodes.map(|node| (self.value)(node?, goal));
        Ok(arrays::of_ints(&self.column.kind, values))
    }
}
