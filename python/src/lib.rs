//! `endlab._native`: the facade, for the package in `python/endlab`.
//!
//! ```text
//! Python's thread                          a task's threads
//!   a question's options ────────────────►   a Lab of its own
//!   waits without the GIL,  ◄── errands ──   warnings, and batches for the user's function
//!   shows progress, hears Ctrl-C ── stop ►
//!   an Answer, or a Stream  ◄── results ──
//! ```
//!
//! | Module | Its job |
//! |---|---|
//! | `questions` | has a function for each question |
//! | `options` | reads their arguments |
//! | `task` | runs one in the background |
//! | `answer`, `stream` | hand results to Python |
//! | `error` | words failures as exceptions |

mod answer;
mod error;
mod options;
mod questions;
mod settings;
mod stream;
mod task;

use pyo3::prelude::*;

/// What the package `endlab` is built on. It may change in any release.
#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::answer::Answer;
    #[pymodule_export]
    use crate::questions::{columns, discover, find, label, map, probe, prove, run, score};
    #[pymodule_export]
    use crate::settings::configure;
    #[pymodule_export]
    use crate::stream::{Stream, read, schema};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, which may end the process.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| endlab_cli::main(arguments))
    }

    /// Panics in a task, so that a test can see what becomes of that.
    #[pyfunction]
    fn panic(py: Python, message: String) -> PyResult<()> {
        crate::task::ask(py, move |_, _| panic!("{message}"))
    }
}
