//! The answer to any question: its JSON, its text and its picture, each made when it is wanted.

use std::sync::Arc;

use endlab::{
    Discovery, Drawn, Found, FoundInFile, HeldRows, Ink, Labelled, Mapped, Probe, ProbedOutcome,
    Proved, Result, Runs, Scored, with_commas,
};
use endlab_cli::text;
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde::Serialize;

use crate::options::ink;
use crate::stream::Stream;
use crate::task::set_aside;

/// A longer list is printed as its length.
const MOST_PRINTED_BOARDS: usize = 24;

/// An answer.
#[pyclass(frozen, module = "endlab._native")]
pub struct Answer(Arc<Reply>);

/// A reply is serialised as the command's JSON, but for the positions of a list.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Columns(endlab::Columns),
    Discovery(Box<Discovery>),
    Found {
        rows: Option<u64>,
        #[serde(skip)]
        found: Found,
    },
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
        Self(Arc::new(reply))
    }
}

#[pymethods]
impl Answer {
    fn json<'py>(&self, py: Python<'py>) -> PyResult<Written<'py>> {
        self.write(py, |reply| Ok(Some(as_json(reply))))
    }

    fn text<'py>(&self, py: Python<'py>) -> PyResult<Written<'py>> {
        self.write(py, |reply| reply.text().map(Some))
    }

    fn html<'py>(&self, py: Python<'py>) -> PyResult<Written<'py>> {
        self.write(py, |reply| reply.drawn().map(Drawn::html).transpose())
    }

    /// How many positions it lists.
    fn listed(&self) -> u64 {
        self.0.found().map_or(0, |found| found.listed)
    }

    /// Some of the positions that it lists, as JSON.
    fn positions<'py>(
        &self,
        py: Python<'py>,
        start: usize,
        count: usize,
    ) -> PyResult<Written<'py>> {
        self.write(py, move |reply| {
            let rest = reply
                .found()
                .into_iter()
                .flat_map(|it| it.positions_from(start));
            let positions: Vec<_> = rest.take(count).map(|it| as_json(&it)).collect();
            Ok(Some(format!("[{}]", positions.join(","))))
        })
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

    fn stream(&self) -> Option<Stream> {
        match &*self.0 {
            Reply::Found { found, .. } => Some(found.held().into()),
            Reply::Labelled {
                held: Some(held), ..
            } => Some(held.clone().into()),
            _ => None,
        }
    }
}

type Written<'py> = Option<Bound<'py, PyString>>;

impl Answer {
    fn write<'py>(
        &self,
        py: Python<'py>,
        write: impl FnOnce(&Reply) -> Result<Option<String>> + Send + 'static,
    ) -> PyResult<Written<'py>> {
        let reply = self.0.clone();
        let text = set_aside(py, move || write(&reply))?;

        // The usual conversion panics when Python has no memory for the text.
        text.map(|text| PyString::from_bytes(py, text.as_bytes()))
            .transpose()
    }
}

fn as_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("an answer's keys are texts")
}

impl Reply {
    fn found(&self) -> Option<&Found> {
        match self {
            Self::Found { found, .. } => Some(found),
            _ => None,
        }
    }

    fn drawn(&self) -> Option<&dyn Drawn> {
        match self {
            Self::Discovery(found) => Some(&**found),
            Self::Found { found, .. } => Some(found),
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
            Self::Found { found, .. } if found.listed > MOST_PRINTED_BOARDS as u64 => {
                text::find::how_many(found.listed, found.rows)
            }
            Self::Found { found, .. } => text::find::boards(found).to_string(),
            Self::FoundInFile(found) => text::find::in_file(found),
            Self::Labelled { counts, .. } => {
                let [labelled, rows] = [counts.read.labelled, counts.read.rows].map(with_commas);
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
