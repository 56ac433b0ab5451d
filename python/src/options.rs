//! The arguments that several questions share, as the package hands them over.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::{RecordBatch, make_array};
use arrow_data::ArrayData;
use endlab::{FileRule, Ink, Lab, Model, Result, Rule, Selection, Text};
use pyo3::prelude::*;

use crate::caller::Caller;
use crate::error::InputError;
use crate::exchange::{pyarrow_batch, take_from};
use crate::interpreter::call;

/// Which rows of some tables are meant.
#[derive(FromPyObject)]
pub struct Rows {
    pub tables: Vec<String>,
    #[pyo3(attribute("where"))]
    pub filter: Option<String>,
    pub columns: Vec<String>,
    /// Each name, with its SQL.
    features: Vec<(String, String)>,
    file: Option<PathBuf>,
    canonical: bool,
    moves: bool,
}

pub struct Selected {
    pub selection: Selection,
    /// The rules of `file=`.
    pub file_rules: Vec<FileRule>,
}

impl Rows {
    /// Several tables have the column `table`.
    pub fn select(&self, lab: &Lab) -> Result<Selected> {
        let tables = lab.select_all(&texts("table", &self.tables))?;
        match tables.tables() {
            [only] => self.narrow(lab, Selection::of(only.clone())),
            _ => self.narrow(lab, tables),
        }
    }

    pub fn narrow(&self, lab: &Lab, mut selection: Selection) -> Result<Selected> {
        selection.filter = text("where", &self.filter);
        selection.columns = texts("columns", &self.columns);
        selection.canonical = self.canonical;
        selection.moves = self.moves;

        let file_rules = match &self.file {
            Some(file) => lab.add_definitions(&mut selection, file)?,
            None => Vec::new(),
        };
        for (name, sql) in &self.features {
            let place = format!("features[{name:?}]");
            selection = selection.with_feature(Text::new("features", name), Text::new(&place, sql));
        }
        Ok(Selected {
            selection,
            file_rules,
        })
    }

    pub fn file(&self) -> Option<&PathBuf> {
        self.file.as_ref()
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

impl Selected {
    pub fn rule<T: Send + 'static>(
        &mut self,
        lab: &Lab,
        caller: &Arc<Caller<T>>,
        given: GivenRule,
    ) -> Result<Rule> {
        let predicts = texts("predicts", &given.predicts);
        if let Some(function) = given.function {
            let model = model(given.text, predicts, function, caller.clone());
            let rule = self.selection.add_model(model)?;
            return Ok(Rule {
                name: given.name,
                ..rule
            });
        }

        let mut rule = match self.file_rules.iter().find(|it| it.rule.name == given.text) {
            Some(named) => take_rule(lab, named),
            None => Rule {
                name: given.name,
                ..Rule::new(Text::new("rule", given.text))
            },
        };
        if !predicts.is_empty() {
            rule.predicts = predicts;
        }
        Ok(rule)
    }
}

/// A rule of `file=`, for use outside its study.
pub fn take_rule(lab: &Lab, FileRule { rule, filter }: &FileRule) -> Rule {
    if let Some(filter) = filter {
        let own = filter.as_str().trim();
        lab.monitor().warn(&format!(
            "only where= narrows the rows here, and not the rule `{}`'s own: {own}",
            rule.name
        ));
    }
    rule.clone()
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
