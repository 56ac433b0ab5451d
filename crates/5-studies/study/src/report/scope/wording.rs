//! What it takes to put SQL into words. `clauses` words conditions, and `terms` their operands.

use endlab_query::Feature;

use crate::datasets::StudyDataset;

/// Words the SQL of one dataset.
pub struct Wording<'a> {
    pub(super) dataset: &'a StudyDataset<'a>,
    pub(super) features: Vec<Feature>,
    pub(super) written_out: usize,
}

impl<'a> Wording<'a> {
    pub fn new(dataset: &'a StudyDataset<'a>) -> Self {
        Self {
            dataset,
            features: dataset.pipeline.features_of(Some(dataset.spec)),
            written_out: 0,
        }
    }
}
