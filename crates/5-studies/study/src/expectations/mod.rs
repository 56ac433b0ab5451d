//! Comparing computed values with those that a pipeline expects.

mod checks;
mod computed;

pub use checks::Checks;
pub use computed::Computed;
