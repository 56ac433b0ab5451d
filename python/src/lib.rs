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
//! | `task`, `caller` | run one in the background |
//! | `at_hand` | reads an outcome from the cache, with no task |
//! | `budget`, `heap` | keep it within its memory |
//! | `answer`, `stream`, `exchange` | hand results to Python |
//! | `interpreter`, `fork` | keep the process safe when Python exits or forks |
//! | `error` | words failures as exceptions |

mod answer;
mod at_hand;
mod budget;
mod caller;
mod error;
mod exchange;
mod fork;
mod generation;
mod heap;
mod interpreter;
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
    use crate::fork::prepare_to_fork;
    #[pymodule_export]
    use crate::questions::{
        columns, diagram, discover, find, label, map, probe, prove, run, score,
    };
    #[pymodule_export]
    use crate::settings::configure;
    #[pymodule_export]
    use crate::stream::{Stream, read, schema};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<PyModule>) -> PyResult<()> {
        crate::fork::watch();
        Ok(())
    }

    /// Runs the command, which may end the process.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        crate::heap::serve_command();
        py.detach(|| endlab_cli::main(arguments))
    }

    /// Panics in a task, so that a test can see what becomes of that.
    #[pyfunction]
    fn panic(py: Python, message: String) -> PyResult<()> {
        crate::task::ask(py, move |_, _| panic!("{message}"))
    }
}
