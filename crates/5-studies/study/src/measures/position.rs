//! A position that a pipeline asks to have drawn.

use endlab_rules::Example;
use endlab_table::{OUTCOME, Outcome, Result, Text};

use crate::datasets::{AskedTally, DatasetId, Results, StudyDataset};
use crate::error::StudyError;

pub struct AskedPosition {
    text: Text,
    by_outcome: AskedTally,
}

pub struct FoundPosition<'r> {
    pub dataset: DatasetId,
    pub example: &'r Example,
    pub outcome: Outcome,
}

impl AskedPosition {
    pub fn ask(dataset: &mut StudyDataset, position: &Text) -> Result<Self> {
        let rows = dataset.rows_at(position, [])?;
        let outcome = dataset.named(OUTCOME)?;

        Ok(Self {
            text: position.clone(),
            by_outcome: dataset.ask(&rows, &[&outcome], 1),
        })
    }

    /// The position's row, which the dataset's filter may have left out.
    pub fn find<'r>(&self, results: &'r Results) -> Result<FoundPosition<'r>> {
        let dataset = self.by_outcome.dataset;

        let found = results[self.by_outcome]
            .cells
            .iter()
            .find_map(|(key, cell)| {
                Some(FoundPosition {
                    dataset,
                    example: cell.examples.first()?,
                    outcome: key[0].as_outcome()?,
                })
            });
        found.ok_or_else(|| {
            let dataset = results.datasets[dataset].name().to_owned();
            self.text
                .blame(StudyError::PositionNotInDataset { dataset })
        })
    }
}
