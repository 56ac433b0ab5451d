//! A function for each question. The package's functions of the same names say what they mean.

use std::path::PathBuf;

use endlab::{
    Amount, Counting, Destination, ErrorFile, Finding, Goal, HeldRows, LabelRequest, MAX_BUDGET,
    MAX_EXAMPLES, MAX_MEN, MAX_RULES, MapRequest, Order, PictureFile, RunRequest, ScoreRequest,
    Scoring, Search, Shown, Side, Step, Strategy, Text,
};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::error::InputError;
use crate::options::{GivenRule, Rows, ink, text, texts, within};
use crate::task::ask;

#[pyfunction]
pub fn columns(py: Python, rows: Rows) -> PyResult<Answer> {
    ask(py, move |lab, _| {
        let columns = lab.columns(&rows.select(lab)?.selection)?;
        Ok(Answer::new(columns))
    })
}

/// What `score` is to measure besides the usual.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Measuring {
    predicts: Vec<String>,
    by: Vec<String>,
    examples: i64,
    sample: Option<i64>,
    seed: i64,
    games: Vec<PathBuf>,
    errors: Option<PathBuf>,
}

/// The size and the seed of a sample, if one is asked for.
fn sample(size: Option<i64>, seed: i64) -> PyResult<Option<(usize, u64)>> {
    let seed = within("seed", seed, 0..=usize::MAX)? as u64;
    let with_seed = |size| Ok((within("sample", size, 1..=usize::MAX)?, seed));
    size.map(with_seed).transpose()
}

/// Scores some rules, or with none, those of the file.
#[pyfunction]
pub fn score(py: Python, rows: Rows, rules: Vec<GivenRule>, asked: Measuring) -> PyResult<Answer> {
    let examples = within("examples", asked.examples, 0..=MAX_EXAMPLES)?;
    let sample = sample(asked.sample, asked.seed)?;

    let as_function = |rule: &GivenRule| rule.function.as_ref().map(|_| rule.text.clone());
    let function_names: Vec<_> = rules.iter().map(as_function).collect();

    ask(py, move |lab, caller| {
        let mut selected = rows.select(lab)?;
        let rules = match rules.is_empty() {
            true => selected.all_rules(lab, &texts("predicts", &asked.predicts)),
            false => rules
                .into_iter()
                .map(|rule| rule.on(&mut selected, lab, caller))
                .collect(),
        };
        let request = ScoreRequest {
            scoring: Scoring {
                rules: rules?,
                by: texts("by", &asked.by),
                examples,
            },
            sample,
            games: asked.games,
            errors: asked.errors.as_deref().map(ErrorFile::at).transpose()?,
            needs_predictions: false,
        };

        let mut scored = lab.score(&selected.selection, &request)?;
        for (rule, name) in scored.rules.iter_mut().zip(function_names) {
            if let Some(name) = name {
                rule.sql = name;
            }
        }
        Ok(Answer::new(scored))
    })
}

#[pyfunction]
pub fn probe(py: Python, position: String, outcome_only: bool) -> PyResult<Answer> {
    ask(py, move |lab, _| match outcome_only {
        true => lab.probe_outcome(&position).map(Answer::new),
        false => lab.probe(&position).map(Answer::new),
    })
}

/// `rows` has the user's own, and no table.
#[pyfunction]
pub fn label(
    py: Python,
    rows: Rows,
    by: Option<String>,
    max_men: i64,
    output: Option<PathBuf>,
) -> PyResult<Answer> {
    let asked = rows.request();
    let input = asked.from.expect("label is always given rows");
    let request = LabelRequest {
        columns: asked.columns,
        filter: asked.filter,
        features: asked.features,
        by: text("by", &by),
        options: asked.options,
        max_men: within("max_men", max_men, 2..=MAX_MEN)?,
    };

    ask(py, move |lab, _| {
        if let Some(path) = output {
            return lab.label_to_file(input, &request, &path).map(Answer::new);
        }
        let mut rows = HeldRows::default();
        let counts = lab.label(input, &request, Destination::Held(&mut rows))?;
        Ok(Answer::with_rows(rows, counts))
    })
}

/// Which rows `find` is to list.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Listing {
    order_by: Option<String>,
    descending: bool,
    limit: Option<i64>,
    sample: Option<i64>,
    seed: i64,
}

#[pyfunction]
pub fn find(py: Python, rows: Rows, asked: Listing, output: Option<PathBuf>) -> PyResult<Answer> {
    let amount = match (sample(asked.sample, asked.seed)?, asked.limit) {
        (Some((size, seed)), _) => Amount::Sample { size, seed },
        (None, Some(limit)) => Amount::First(within("limit", limit, 0..=usize::MAX)?),
        (None, None) => Amount::All,
    };
    let descending = asked.descending;
    let order = text("order_by", &asked.order_by).map(|sql| Order { sql, descending });
    let finding = Finding { order, amount };

    ask(py, move |lab, _| {
        let selection = rows.select(lab)?.selection;

        if let Some(path) = output {
            let found = lab.find_to_file(&selection, &finding, Counting::Always, &path)?;
            return Ok(Answer::new(found));
        }
        let found = lab.find(&selection, &finding, Counting::Always)?;
        Ok(Answer::with_rows(found.held(), found))
    })
}

/// What `map` is to show, and where.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Mapping {
    position: String,
    man: String,
    value: Option<String>,
    rule: Option<GivenRule>,
    output: Option<PathBuf>,
    in_colour: bool,
}

#[pyfunction]
pub fn map(py: Python, rows: Rows, asked: Mapping) -> PyResult<Answer> {
    ask(py, move |lab, caller| {
        let file = asked.output.as_deref().map(PictureFile::at).transpose()?;
        let mut selected = lab.rows_around(&asked.position, &rows.request())?;

        let function = asked.rule.as_ref().filter(|rule| rule.function.is_some());
        let function_name = function.map(|rule| rule.text.clone());
        let shown = match asked.rule {
            Some(rule) => Shown::Rule(rule.on(&mut selected, lab, caller)?),
            None => text("value", &asked.value).map_or(Shown::Outcome, Shown::Value),
        };
        let request = MapRequest {
            position: asked.position,
            man: Text::new("man", asked.man),
            shown,
        };

        let mut map = lab.map(&selected.selection, &request)?;
        if let Some(name) = function_name {
            map.0.sql = name;
        }
        if let Some(file) = file {
            file.write(map.svg(ink(asked.in_colour)))?;
        }
        Ok(Answer::new(map))
    })
}

/// The strategy that `prove` is to try: its steps, or its name in the file.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct GivenStrategy {
    steps: Vec<GivenStep>,
    name: Option<String>,
    side: Option<String>,
    goal: Option<String>,
}

#[derive(FromPyObject)]
pub struct GivenStep {
    name: String,
    sql: String,
    prefer: Option<String>,
}

#[pyfunction]
pub fn prove(py: Python, rows: Rows, given: GivenStrategy, examples: i64) -> PyResult<Answer> {
    let examples = within("examples", examples, 0..=MAX_EXAMPLES)?;
    let side = either(
        "side",
        given.side,
        [("white", Side::White), ("black", Side::Black)],
    )?;
    let goal = either(
        "goal",
        given.goal,
        [("win", Goal::Win), ("hold", Goal::Hold)],
    )?;

    let step = |GivenStep { name, sql, prefer }| Step {
        sql: Text::new(&name, sql),
        prefer: text(&name, &prefer),
        name: Text::new("steps", name),
    };

    ask(py, move |lab, _| {
        let selection = rows.select(lab)?.selection;
        let mut strategy = match text("strategy", &given.name).zip(rows.file.as_ref()) {
            Some((name, file)) => lab.strategy_in(file, &name)?,
            None => Strategy {
                steps: given.steps.into_iter().map(step).collect(),
                ..Strategy::default()
            },
        };
        strategy.side = side.unwrap_or(strategy.side);
        strategy.goal = goal.unwrap_or(strategy.goal);

        Ok(Answer::new(lab.prove(&selection, &strategy, examples)?))
    })
}

/// The value of a keyword that takes one of two words.
fn either<T: Copy>(
    keyword: &str,
    word: Option<String>,
    choices: [(&str, T); 2],
) -> PyResult<Option<T>> {
    let Some(word) = word else { return Ok(None) };

    match choices
        .iter()
        .find(|(name, _)| word.eq_ignore_ascii_case(name))
    {
        Some(&(_, value)) => Ok(Some(value)),
        None => {
            let [first, second] = choices.map(|(name, _)| name);
            let message = format!("{keyword} must be {first:?} or {second:?}, not {word:?}");
            Err(InputError::new_err(message))
        }
    }
}

/// What `discover` is to search for.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Searching {
    predicts: Vec<String>,
    max_rules: Option<i64>,
    repair: Option<String>,
    budget: i64,
    teach: bool,
    name: Option<String>,
}

#[pyfunction]
pub fn discover(py: Python, rows: Rows, asked: Searching) -> PyResult<Answer> {
    let max_rules = asked.max_rules;
    let max_rules = max_rules.map(|most| within("max_rules", most, 1..=MAX_RULES));
    let mut search = Search {
        predicts: texts("predicts", &asked.predicts),
        max_rules: max_rules.transpose()?,
        repair: text("repair", &asked.repair),
        budget: within("budget", asked.budget, 1..=MAX_BUDGET as usize)? as u32,
        teaches: asked.teach,
        function: text("name", &asked.name),
        ..Search::default()
    };

    ask(py, move |lab, _| {
        let mut selected = rows.select(lab)?;
        selected.offer_to(lab, &mut search);
        lab.discover(&selected.selection, &search).map(Answer::new)
    })
}

#[pyfunction]
pub fn run(
    py: Python,
    pipelines: Vec<PathBuf>,
    output: PathBuf,
    games: Vec<PathBuf>,
) -> PyResult<Answer> {
    let request = RunRequest {
        pipelines,
        output,
        games,
    };
    ask(py, move |lab, _| {
        Ok(Answer::new(lab.run(&request, |_| Ok(()))?))
    })
}
