//! A function for each question. The package's functions of the same names say what they mean.

use std::path::PathBuf;

use endlab::{
    Amount, Counting, Destination, Finding, Goal, HeldRows, LabelRequest, MAX_BUDGET, MAX_EXAMPLES,
    MAX_RULES, MAX_SYZYGY_MEN, MapRequest, NamedEngine, Order, ScoreRequest, Scoring, Search,
    Shown, Side, Step, Strategy, StrategySearch, Text, check_picture_file,
};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::at_hand;
use crate::options::{GivenRule, Keywords, Rows, engine_request, within};
use crate::settings::Resources;
use crate::task::{ask, ask_with};

#[pyfunction]
pub fn columns(py: Python, rows: Rows) -> PyResult<Answer> {
    ask(py, move |lab, _| {
        lab.columns(&lab.rows(&rows.0)?.selection).map(Answer::new)
    })
}

/// Scores some rules, or with none, those of the file.
#[pyfunction]
pub fn score(py: Python, rows: Rows, rules: Vec<GivenRule>, asked: Keywords) -> PyResult<Answer> {
    let predicts = asked.texts("predicts")?;
    let function_names: Vec<_> = rules.iter().map(GivenRule::function_name).collect();
    let mut request = ScoreRequest {
        scoring: Scoring {
            rules: Vec::new(),
            by: asked.texts("by")?,
            examples: within("examples", asked.get("examples")?, 0..=MAX_EXAMPLES)?,
        },
        sample: asked.sample()?,
        games: asked.get("games")?,
        errors: asked.get("errors")?,
        needs_predictions: false,
    };

    ask(py, move |lab, caller| {
        let mut selected = lab.rows(&rows.0)?;
        if rules.is_empty() {
            request.scoring.rules = selected.all_rules(lab, &predicts)?;
        }
        for given in rules {
            let rule = given.on(&mut selected, lab, caller)?;
            request.scoring.rules.push(rule);
        }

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
pub fn probe(py: Python, position: String, asked: Keywords) -> PyResult<Answer> {
    let outcome_only = asked.get("outcome_only")?;
    let with_depths = asked.get("depths")?;

    let resources = Resources::for_lone_positions(&asked)?;
    if outcome_only && let Some(probed) = at_hand::outcome(py, &position, &resources) {
        return Ok(Answer::new(probed));
    }
    ask_with(py, resources, move |lab, _| match outcome_only {
        true => lab.probe_outcome(&position).map(Answer::new),
        false => lab
            .probe_telling(&position, with_depths, |_| {})
            .map(Answer::new),
    })
}

/// `rows` has the user's own, and no table.
#[pyfunction]
pub fn label(py: Python, rows: Rows, asked: Keywords) -> PyResult<Answer> {
    let Rows(rows) = rows;
    let input = rows.from.expect("label is always given rows");
    let output: Option<PathBuf> = asked.get("output")?;
    let annotates = asked.get("annotate")?;
    let request = LabelRequest {
        columns: rows.columns,
        filter: rows.filter,
        features: rows.features,
        by: asked.text("by")?,
        options: rows.options,
        max_men: asked.number("max_men", 2..=MAX_SYZYGY_MEN)?,
        engine: rows.engine,
    };

    let resources = Resources::for_lone_positions(&asked)?;
    ask_with(py, resources, move |lab, _| {
        if let Some(path) = output {
            return match annotates {
                true => lab.annotate(input, &request, &path).map(Answer::new),
                false => lab.label_to_file(input, &request, &path).map(Answer::new),
            };
        }
        let mut rows = HeldRows::default();
        let counts = lab.label(input, &request, Destination::Held(&mut rows))?;
        Ok(Answer::with_rows(rows, counts))
    })
}

#[pyfunction]
pub fn find(py: Python, rows: Rows, asked: Keywords, output: Option<PathBuf>) -> PyResult<Answer> {
    let amount = match (asked.sample()?, asked.number("limit", 0..=usize::MAX)?) {
        (Some((size, seed)), _) => Amount::Sample { size, seed },
        (None, Some(limit)) => Amount::First(limit),
        (None, None) => Amount::All,
    };
    let descending = asked.get("descending")?;
    let order = asked.text("order_by")?.map(|sql| Order { sql, descending });
    let finding = Finding { order, amount };
    let counting = if asked.get("count")? {
        Counting::Always
    } else {
        Counting::IfQuick
    };

    ask(py, move |lab, _| {
        let selection = lab.rows(&rows.0)?.selection;

        if let Some(path) = output {
            let found = lab.find_to_file(&selection, &finding, counting, &path)?;
            return Ok(Answer::new(found));
        }
        let found = lab.find(&selection, &finding, counting)?;
        Ok(Answer::with_rows(found.held(), found))
    })
}

#[pyfunction]
pub fn map(py: Python, rows: Rows, asked: Keywords) -> PyResult<Answer> {
    let rule: Option<GivenRule> = asked.get("rule")?;
    let function_name = rule.as_ref().and_then(GivenRule::function_name);
    let output: Option<PathBuf> = asked.get("output")?;
    let in_colour = asked.get("in_colour")?;
    let mut request = MapRequest {
        position: asked.get("position")?,
        man: Text::new("man", asked.get::<String>("man")?),
        shown: asked.text("value")?.map_or(Shown::Outcome, Shown::Value),
    };

    ask(py, move |lab, caller| {
        output.as_deref().map_or(Ok(()), check_picture_file)?;
        let mut selected = lab.rows_around(&request.position, &rows.0)?;
        if let Some(rule) = rule {
            request.shown = Shown::Rule(rule.on(&mut selected, lab, caller)?);
        }

        let mut map = lab.map(&selected.selection, &request)?;
        if let Some(name) = function_name {
            map.0.sql = name;
        }
        if let Some(path) = output {
            map.save(&path, in_colour)?;
        }
        Ok(Answer::new(map))
    })
}

#[pyfunction]
pub fn diagram(
    py: Python,
    position: String,
    output: Option<PathBuf>,
    in_colour: bool,
) -> PyResult<Answer> {
    ask(py, move |lab, _| {
        let diagram = lab.diagram(&position)?;
        if let Some(path) = output {
            diagram.save(&path, in_colour)?;
        }
        Ok(Answer::new(diagram))
    })
}

#[derive(FromPyObject)]
struct GivenStep {
    name: String,
    sql: String,
    prefer: Option<String>,
}

/// `given` has the strategy's steps, or its name in the file.
#[pyfunction]
pub fn prove(py: Python, rows: Rows, given: Keywords, examples: i64) -> PyResult<Answer> {
    let examples = within("examples", examples, 0..=MAX_EXAMPLES)?;
    let (side, goal) = side_and_goal(&given)?;
    let name_in_file = given.text("strategy")?;

    let mut strategy = Strategy::default();
    for GivenStep { name, sql, prefer } in given.get::<Vec<_>>("steps")? {
        strategy.steps.push(Step {
            sql: Text::new(&name, sql),
            prefer: prefer.map(|sql| Text::new(&name, sql)),
            name: Text::new("steps", name),
        });
    }

    ask(py, move |lab, _| {
        let selection = lab.rows(&rows.0)?.selection;
        if let (Some(name), Some(file)) = (name_in_file, &rows.0.file) {
            strategy = lab.strategy_in(file, &name)?;
        }
        strategy.side = side.unwrap_or(strategy.side);
        strategy.goal = goal.unwrap_or(strategy.goal);

        lab.prove(&selection, &strategy, examples).map(Answer::new)
    })
}

#[pyfunction]
pub fn discover(py: Python, rows: Rows, asked: Keywords) -> PyResult<Answer> {
    let mut search = Search {
        predicts: asked.texts("predicts")?,
        max_rules: asked.number("max_rules", 1..=MAX_RULES)?,
        repair: asked.text("repair")?,
        budget: asked
            .number("budget", 1..=MAX_BUDGET as usize)?
            .map(|units| units as u32),
        teaches: asked.get("teach")?,
        function: asked.text("name")?,
        ..Search::default()
    };

    let (side, goal) = side_and_goal(&asked)?;
    let task = asked.get::<bool>("strategy")?.then(|| Strategy {
        side: side.unwrap_or_default(),
        goal: goal.unwrap_or_default(),
        ..Strategy::default()
    });

    ask(py, move |lab, _| {
        let mut selected = lab.rows(&rows.0)?;
        selected.offer_to(lab, &mut search);
        let rows = &selected.selection;
        match task {
            Some(task) => {
                let search = StrategySearch::of(task, search);
                lab.discover_strategy(rows, &search).map(Answer::new)
            }
            None => lab.discover(rows, &search).map(Answer::new),
        }
    })
}

fn side_and_goal(given: &Keywords) -> PyResult<(Option<Side>, Option<Goal>)> {
    let side = given.either("side", ["white", "black"], [Side::White, Side::Black])?;
    let goal = given.either("goal", ["win", "hold"], [Goal::Win, Goal::Hold])?;
    Ok((side, goal))
}

#[pyfunction]
pub fn run(py: Python, asked: Keywords) -> PyResult<Answer> {
    let pipelines: Vec<PathBuf> = asked.get("pipelines")?;
    let output: PathBuf = asked.get("output")?;
    let games: Vec<PathBuf> = asked.get("games")?;

    let mut engines = Vec::new();
    for (name, engine) in asked.get::<Vec<(String, Bound<PyAny>)>>("engines")? {
        let request = engine_request(&engine)?;
        engines.push(NamedEngine { name, request });
    }

    ask(py, move |lab, _| {
        let runs = lab.run(&pipelines, &output, &games, &engines, |_| Ok(()))?;
        Ok(Answer::new(runs))
    })
}
