//! A function for each question. The package's functions of the same names say what they mean.

use std::path::PathBuf;

use endlab::{
    Amount, Counting, Destination, ErrorFile, Finding, Goal, HeldRows, Ignored, Lab, LabelRequest,
    MAX_BUDGET, MAX_MEN, MAX_RULES, MapRequest, Order, PictureFile, RunRequest, ScoreRequest,
    Scoring, Search, Shown, Side, Step, Strategy, Text, with_commas,
};
use pyo3::prelude::*;

use crate::answer::{Answer, Reply};
use crate::error::InputError;
use crate::options::{GivenRule, Rows, ink, text, texts, within};
use crate::task::ask;

const MAX_EXAMPLES: usize = 100;

#[pyfunction]
pub fn columns(py: Python, rows: Rows) -> PyResult<Answer> {
    ask(py, move |lab, _| {
        let columns = lab.columns(&rows.select(lab)?.selection)?;
        Ok(Reply::Columns(columns).into())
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

/// With no rule, it scores those of the file.
#[pyfunction]
pub fn score(py: Python, rows: Rows, rules: Vec<GivenRule>, asked: Measuring) -> PyResult<Answer> {
    if rules.is_empty() && rows.file.is_none() {
        return Err(InputError::new_err(
            "give a rule, or a file= with rules for this table",
        ));
    }
    let examples = within("examples", asked.examples, 0..=MAX_EXAMPLES)?;
    let sample = sample(asked.sample, asked.seed)?;
    let errors = asked.errors.map(|path| {
        ErrorFile::at(&path).ok_or_else(|| {
            InputError::new_err("errors= needs a name that ends in .epd or .parquet")
        })
    });
    let errors = errors.transpose()?;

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
            errors,
            needs_predictions: false,
        };

        let mut scored = lab.score(&selected.selection, &request)?;
        for (rule, name) in scored.rules.iter_mut().zip(function_names) {
            if let Some(name) = name {
                rule.sql = name;
            }
        }
        if let Some(left_out) = scored.left_out_in_words() {
            lab.monitor().warn(&format!("where= leaves out {left_out}"));
        }

        let filter = rows.filter;
        Ok(Reply::Scored { scored, filter }.into())
    })
}

#[pyfunction]
pub fn probe(py: Python, position: String, outcome_only: bool) -> PyResult<Answer> {
    let tell = |lab: &Lab, ignored: &[Ignored]| {
        for what in ignored {
            lab.monitor().note(&format!("ignored: {}", what.in_words()));
        }
    };

    ask(py, move |lab, _| {
        if outcome_only {
            let probed = lab.probe_outcome(&position)?;
            tell(lab, &probed.ignored);
            return Ok(Reply::Outcome(probed).into());
        }

        let probe = lab.probe(&position)?;
        tell(lab, &probe.ignored);
        Ok(Reply::Probe(probe).into())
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
            let counts = lab.label_to_file(input, &request, &path)?;
            return Ok(Reply::Labelled { counts, held: None }.into());
        }
        let mut rows = HeldRows::default();
        let counts = lab.label(input, &request, Destination::Held(&mut rows))?;
        Ok(Reply::Labelled {
            counts,
            held: Some(rows),
        }
        .into())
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

        let reply = match output {
            None => {
                let found = lab.find(&selection, &finding, Counting::Always)?;
                Reply::Found {
                    rows: found.rows,
                    found,
                }
            }
            Some(path) => Reply::FoundInFile(lab.find_to_file(
                &selection,
                &finding,
                Counting::Always,
                &path,
            )?),
        };
        Ok(reply.into())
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
        Ok(Reply::Mapped(map).into())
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

        Ok(Reply::Proved(lab.prove(&selection, &strategy, examples)?).into())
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

        let found = lab.discover(&selected.selection, &search)?;
        if found.falls_short {
            lab.monitor().warn(&format!(
                "no exact list was found, and this one is wrong in {} rows; \
                 try a larger budget=, a narrower where=, or max_rules=",
                with_commas(found.score.wrong)
            ));
        }
        Ok(Reply::Discovery(Box::new(found)).into())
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
        Ok(Reply::Runs(lab.run(&request, |_| Ok(()))?).into())
    })
}
