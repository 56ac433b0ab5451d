//! A study that has run.

use endlab::Run;

/// Its name, its checks and its report.
pub fn line(run: &Run) -> String {
    let state = match run.checked {
        _ if run.was_current => "up to date".to_owned(),
        1 => "1 expected value matches".to_owned(),
        checked => format!("{checked} expected values match"),
    };
    format!("{}: {state}, {}", run.name, run.report)
}
