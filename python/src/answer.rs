//! The answer to any question: its JSON, its text and its picture, each made when it is wanted.

use std::any::Any;
use std::sync::Arc;

use endlab::{Found, HeldRows, Mapped, PlainDiagram, Probe, ProbedOutcome, Result};
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde::Serialize;
use serde_json::json;

use crate::stream::Stream;
use crate::task::set_aside;

/// An answer.
#[pyclass(frozen, module = "endlab._native")]
pub struct Answer {
    reply: Arc<dyn Reply>,
    /// The rows of a list or of `label`, unless they went to a file.
    rows: Option<HeldRows>,
}

/// Any answer of the facade.
pub trait Reply: endlab::Answer + Any + Send + Sync {
    /// The command's JSON.
    fn json(&self) -> String;
}

impl<T: endlab::Answer + Serialize + Any + Send + Sync> Reply for T {
    fn json(&self) -> String {
        as_json(self)
    }
}

impl Answer {
    pub fn new(reply: impl Reply) -> Self {
        Self {
            reply: Arc::new(reply),
            rows: None,
        }
    }

    pub fn with_rows(rows: HeldRows, reply: impl Reply) -> Self {
        Self {
            rows: Some(rows),
            ..Self::new(reply)
        }
    }

    fn write<'py>(
        &self,
        py: Python<'py>,
        write: impl FnOnce(&dyn Reply) -> Result<String> + Send + 'static,
    ) -> Written<'py> {
        let reply = self.reply.clone();
        let text = set_aside(py, move || write(&*reply))?;

        // The usual conversion panics when Python has no memory for the text.
        PyString::from_bytes(py, text.as_bytes())
    }
}

type Written<'py> = PyResult<Bound<'py, PyString>>;

#[pymethods]
impl Answer {
    /// The command's JSON, but for the positions of a list, which may be millions.
    fn json<'py>(&self, py: Python<'py>) -> Written<'py> {
        // A probe's text is so short that a task would take far longer to start than to write it.
        if downcast::<ProbedOutcome>(&*self.reply).is_some()
            || downcast::<Probe>(&*self.reply).is_some()
        {
            return PyString::from_bytes(py, self.reply.json().as_bytes());
        }
        self.write(py, |reply| match downcast::<Found>(reply) {
            Some(found) => Ok(json!({ "rows": found.rows }).to_string()),
            None => Ok(reply.json()),
        })
    }

    fn text<'py>(&self, py: Python<'py>) -> Written<'py> {
        self.write(py, |reply| reply.text())
    }

    fn html<'py>(&self, py: Python<'py>) -> Written<'py> {
        self.write(py, |reply| reply.html())
    }

    /// How many positions the answer lists.
    fn listed(&self) -> u64 {
        downcast::<Found>(&*self.reply).map_or(0, |found| found.listed)
    }

    /// Some of the listed positions, as JSON.
    fn positions<'py>(&self, py: Python<'py>, start: usize, count: usize) -> Written<'py> {
        self.write(py, move |reply| {
            let found = downcast::<Found>(reply).into_iter();
            let rest = found.flat_map(|it| it.positions_from(start));
            let positions: Vec<_> = rest.take(count).map(|it| as_json(&it)).collect();
            Ok(format!("[{}]", positions.join(",")))
        })
    }

    fn svg(&self, in_colour: bool, with_man: bool) -> Option<String> {
        if let Some(diagram) = downcast::<PlainDiagram>(&*self.reply) {
            return Some(diagram.svg(in_colour));
        }

        let map = downcast::<Mapped>(&*self.reply)?;
        match with_man {
            true => Some(map.svg_with_man(in_colour)),
            false => Some(map.svg(in_colour)),
        }
    }

    fn stream(&self) -> Option<Stream> {
        self.rows.clone().map(Stream::from)
    }
}

/// The reply, if it is of this type.
fn downcast<T: Reply>(reply: &dyn Reply) -> Option<&T> {
    (reply as &dyn Any).downcast_ref()
}

fn as_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("an answer's keys are texts")
}
