//! The answer to any question: its JSON, its text and its picture, each made when it is wanted.

use std::panic::{AssertUnwindSafe, catch_unwind};

use endlab::{
    Discovery, Drawn, Found, FoundInFile, HeldRows, Ink, Labelled, Mapped, Probe, ProbedOutcome,
    Proved, Result, Runs, Scored, with_commas,
};
use endlab_cli::text;
use pyo3::prelude::*;
use serde::Serialize;

use crate::error::{InputError, exception, internal};
use crate::options::ink;
use crate::stream::Stream;

/// A longer list is printed as its length.
const MOST_PRINTED_BOARDS: usize = 24;

/// An answer.
#[pyclass(frozen, module = "endlab._native")]
pub struct Answer(Box<Reply>);

/// It is serialised as the command's JSON.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Columns(endlab::Columns),
    Discovery(Box<Discovery>),
    Found(Found),
    FoundInFile(FoundInFile),
    Labelled {
        #[serde(flatten)]
        counts: Labelled,
        /// There are none if they went to a file.
        #[serde(skip)]
        held: Option<HeldRows>,
    },
    Mapped(Mapped),
    Outcome(ProbedOutcome),
    Probe(Probe),
    Proved(Proved),
    Runs(Runs),
    Scored {
        #[serde(flatten)]
        scored: Scored,
        #[serde(skip)]
        filter: Option<String>,
    },
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Self {
        Self(Box::new(reply))
    }
}

#[pymethods]
impl Answer {
    fn json(&self, py: Python) -> PyResult<String> {
        guarded(py, || {
            Ok(serde_json::to_string(&self.0).expect("an answer's keys are texts"))
        })
    }

    fn text(&self, py: Python) -> PyResult<String> {
        guarded(py, || self.0.text())
    }

    fn html(&self, py: Python) -> PyResult<Option<String>> {
        guarded(py, || self.0.drawn().map(Drawn::html).transpose())
    }

    fn svg(&self, in_colour: bool, with_man: bool) -> Option<String> {
        let Reply::Mapped(map) = &*self.0 else {
            return None;
        };
        match with_man {
            true => Some(map.svg_with_man(ink(in_colour))),
            false => Some(map.svg(ink(in_colour))),
        }
    }

    fn stream(&self) -> PyResult<Stream> {
        match &*self.0 {
            Reply::Found(found) => Ok(found.held().into()),
            Reply::Labelled {
                held: Some(held), ..
            } => Ok(held.clone().into()),
            _ => Err(InputError::new_err(
                "the rows went to the file that output= names",
            )),
        }
    }
}

/// Runs short work without the GIL, and turns a panic into an ordinary exception.
fn guarded<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    let result = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    result
        .map_err(|panic| internal(&*panic))?
        .map_err(exception)
}

impl Reply {
    fn drawn(&self) -> Option<&dyn Drawn> {
        match self {
            Self::Discovery(found) => Some(&**found),
            Self::Found(found) => Some(found),
            Self::Mapped(map) => Some(map),
            Self::Probe(probe) => Some(probe),
            Self::Proved(proved) => Some(proved),
            Self::Scored { scored, .. } => Some(scored),
            _ => None,
        }
    }

    fn text(&self) -> Result<String> {
        Ok(match self {
            Self::Columns(columns) => text::columns::in_full(columns),
            Self::Discovery(found) => text::discover::in_full(found),
            Self::Found(found) if found.listed > MOST_PRINTED_BOARDS as u64 => {
                text::find::how_many(found.listed, found.rows)
            }
            Self::Found(found) => text::find::boards(found).to_string(),
            Self::FoundInFile(found) => text::find::in_file(found),
            Self::Labelled { counts, .. } => {
                let [labelled, rows] = [counts.labelled, counts.rows].map(with_commas);
                format!("{labelled} of {rows} rows labelled")
            }
            Self::Mapped(map) => text::map::board(map, Ink::BlackAndWhite),
            Self::Outcome(probed) => probed.verdict.in_words(),
            Self::Probe(probe) => text::probe::in_full(probe),
            Self::Proved(proved) => text::prove::in_full(proved),
            Self::Runs(runs) => Vec::from_iter(runs.studies.iter().map(text::run::line)).join("\n"),
            Self::Scored { scored, filter } => text::score::all_rules(filter.as_deref(), scored)?
                .replace(text::score::NO_SCORE, "Add predicts= for a score."),
        })
    }
}
