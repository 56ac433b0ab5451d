//! What every question needs besides its own arguments.

use std::sync::Arc;

use endlab_catalog::Catalog;
use endlab_table::Monitor;

use crate::budget::Budget;

/// What all stages share.
pub struct Context {
    /// The tables.
    pub catalog: Catalog,
    /// Who hears of progress.
    pub monitor: Arc<dyn Monitor>,
    /// The memory that the process may take.
    pub budget: Budget,
    /// A digest of endlab's source, so that work done by another version is never taken as current.
    pub build: &'static str,
}

/// A context with no cache, and nobody to hear of progress.
impl Default for Context {
    fn default() -> Self {
        Self {
            catalog: Catalog::new(Arc::default()),
            monitor: Arc::new(()),
            budget: Budget::UNLIMITED,
            build: "",
        }
    }
}
