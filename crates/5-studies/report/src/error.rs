//! What can go wrong in drawing.

use endlab_table::{Cause, Fault};
use plotters::drawing::DrawingAreaErrorKind;

/// Why a picture could not be drawn.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum ReportError {
    #[error("cannot draw a chart: {0}")]
    Chart(DrawingAreaErrorKind<std::io::Error>),
}

impl Cause for ReportError {
    fn fault(&self) -> Fault {
        Fault::Failure
    }
}
