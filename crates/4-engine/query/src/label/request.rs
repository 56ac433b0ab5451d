//! What a user asks to have said of their rows.

use endlab_own_rows::{RowOptions, USUAL_MAX_MEN};
use endlab_table::Text;

use crate::selection::Feature;

/// What to say of each row.
#[derive(Clone)]
pub struct LabelRequest {
    /// The columns to give besides the usual ones. Each text may be a list with commas.
    pub columns: Vec<Text>,
    /// The condition that the rows meet.
    pub filter: Option<Text>,
    /// Named expressions, which become columns.
    pub features: Vec<Feature>,
    /// Expressions, with commas between, by which to count the rows instead of listing them.
    pub by: Option<Text>,
    /// How to read the rows.
    pub options: RowOptions,
    /// A row with more men gets no answers.
    pub max_men: usize,
}

impl Default for LabelRequest {
    fn default() -> Self {
        Self {
            columns: Vec::new(),
            filter: None,
            features: Vec::new(),
            by: None,
            options: RowOptions::default(),
            max_men: USUAL_MAX_MEN,
        }
    }
}

impl LabelRequest {
    pub(super) fn expressions(&self) -> impl Iterator<Item = &Text> {
        let features = self.features.iter().map(|feature| &feature.sql);
        self.filter.iter().chain(&self.by).chain(features)
    }
}
