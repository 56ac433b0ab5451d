//! The arguments that several questions share, as the package hands them over.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_array::{RecordBatch, make_array};
use arrow_data::ArrayData;
use endlab::{
    Feature, Ink, Input, Lab, Model, Result, RowOptions, RowRequest, Rule, Selected, Text,
};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::caller::Caller;
use crate::error::InputError;
use crate::exchange::{pyarrow_batch, take_from};
use crate::interpreter::call;

/// Which rows of some tables are meant.
#[derive(FromPyObject)]
pub struct Rows {
    tables: Vec<String>,
    #[pyo3(attribute("where"))]
    filter: Option<String>,
    columns: Vec<String>,
    /// Each name, with its SQL.
    features: Vec<(String, String)>,
    pub file: Option<PathBuf>,
    canonical: bool,
    moves: bool,
    own: Option<OwnRows>,
}

/// The user's own rows, and how to read them.
#[derive(FromPyObject)]
struct OwnRows {
    #[pyo3(from_py_with = files_or_frame)]
    source: Input,
    fen_column: Option<String>,
    move_column: Option<String>,
    either_colour: bool,
}

fn files_or_frame(source: &Bound<PyAny>) -> PyResult<Input> {
    if source.is_instance_of::<PyList>() {
        return source.extract().map(Input::Files);
    }
    take_from::<RecordBatchStreamReader>(source, "__arrow_c_stream__").map(Input::frame)
}

impl Rows {
    pub fn request(&self) -> RowRequest {
        let feature = |(name, sql): &(String, String)| {
            let place = format!("features[{name:?}]");
            Feature::new(Text::new("features", name), Text::new(&place, sql))
        };
        let options = |own: &OwnRows| RowOptions {
            fen_column: own.fen_column.clone(),
            move_column: own.move_column.clone(),
            either_colour: own.either_colour,
        };

        RowRequest {
            tables: texts("table", &self.tables),
            filter: text("where", &self.filter),
            columns: texts("columns", &self.columns),
            features: self.features.iter().map(feature).collect(),
            file: self.file.clone(),
            canonical: self.canonical,
            moves: self.moves,
            from: self.own.as_ref().map(|own| own.source.clone()),
            options: self.own.as_ref().map(options).unwrap_or_default(),
        }
    }

    pub fn select(&self, lab: &Lab) -> Result<Selected> {
        lab.rows(&self.request())
    }
}

/// A rule as the user gave it.
#[derive(FromPyObject)]
pub struct GivenRule {
    name: String,
    /// SQL or the name of a rule in `file=`; for a function, what to call it.
    pub text: String,
    /// It takes a pyarrow batch, and gives a pyarrow array.
    pub function: Option<Py<PyAny>>,
    predicts: Vec<String>,
}

impl GivenRule {
    /// The rule, for some rows. A function becomes a column of theirs.
    pub fn on<T: Send + 'static>(
        self,
        selected: &mut Selected,
        lab: &Lab,
        caller: &Arc<Caller<T>>,
    ) -> Result<Rule> {
        let predicts = texts("predicts", &self.predicts);
        let Some(function) = self.function else {
            return Ok(selected.rule(lab, self.name, Text::new("rule", self.text), predicts));
        };

        let model = model(self.text, predicts, function, caller.clone());
        Ok(Rule {
            name: self.name,
            ..selected.selection.add_model(model)?
        })
    }
}

/// The function runs on the thread that asked, so it need not be safe for threads.
fn model<T: Send + 'static>(
    name: String,
    predicts: Vec<Text>,
    function: Py<PyAny>,
    caller: Arc<Caller<T>>,
) -> Model {
    let function = Arc::new(function);
    let judge = move |batch: RecordBatch| {
        let function = function.clone();
        caller.have_done(move |py| {
            let verdicts = call(function.bind(py), (pyarrow_batch(py, batch)?,))?;
            take_from::<ArrayData>(&verdicts, "__arrow_c_array__").map(make_array)
        })
    };

    Model {
        name,
        predicts,
        judge: Box::new(judge),
    }
}

/// The value of a keyword, if it has one.
pub fn text(keyword: &str, value: &Option<String>) -> Option<Text> {
    value.as_ref().map(|value| Text::new(keyword, value))
}

/// The values of a keyword.
pub fn texts(keyword: &str, values: &[String]) -> Vec<Text> {
    values
        .iter()
        .map(|value| Text::new(keyword, value))
        .collect()
}

/// A keyword's number, which must be in a range.
pub fn within(keyword: &str, number: i64, range: RangeInclusive<usize>) -> PyResult<usize> {
    let fitting = usize::try_from(number).ok().filter(|it| range.contains(it));

    fitting.ok_or_else(|| {
        let bounds = match range.into_inner() {
            (least, usize::MAX) => format!("at least {least}"),
            (least, most) => format!("from {least} to {most}"),
        };
        InputError::new_err(format!("{keyword} must be {bounds}, not {number}"))
    })
}

pub fn ink(in_colour: bool) -> Ink {
    match in_colour {
        true => Ink::Colour,
        false => Ink::BlackAndWhite,
    }
}
