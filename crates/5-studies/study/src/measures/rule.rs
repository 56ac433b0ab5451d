//! A pipeline's rule, from its tallies to its score.

use endlab_discover::{AskedList, MAX_BUDGET, MAX_RULES, Search};
use endlab_frames::{Judgement, Score};
use endlab_query::{AskedRule, Counterexample, RuleScore, parse_outcomes};
use endlab_rules::{Expression, RuleSize};
use endlab_table::{Outcome, Result, Text};
use toml::Spanned;

use super::rule_expectations;
use crate::datasets::{AskedTally, Datasets, Results, Rows, StudyDataset};
use crate::error::StudyError;
use crate::expectations::Checks;
use crate::pipeline::Pipeline;
use crate::pipeline::spec::{RuleSpec, SearchSpec};

const COUNTEREXAMPLES: usize = 3;

pub struct StudyRule<'a> {
    pub spec: &'a RuleSpec,
    /// The column of the rule's verdicts.
    pub column: String,
    /// The rows that the rule is scored on.
    pub rows: Rows,
    /// The rule's own `where`, which is a part of the condition of `rows`.
    pub own_filter: Option<Expression>,
    pub asked: AskedRule,
    /// Measured only in a study that sets discovered rules beside the others.
    pub size: Option<RuleSize>,
    /// The rules within this one, if it is a discovered list with words.
    pub list: Option<AskedList>,
    /// Each position where the rule is said to be wrong, with a tally of its rows.
    wrong_at: Vec<(Text, AskedTally)>,
}

pub struct ScoredRule<'a> {
    pub rule: &'a StudyRule<'a>,
    pub answer: RuleScore,
    /// The positions of the rule's `wrong_at`.
    pub pinned: Vec<Counterexample>,
}

/// Names each rule's verdict. It comes before any expression is checked, since any may use them.
pub fn define_verdicts(datasets: &mut Datasets) -> Result<()> {
    let pipeline = datasets.pipeline;

    for spec in &pipeline.spec.rule {
        let dataset = datasets.find(spec.dataset.as_ref())?;
        let possible = dataset.query().relation().outcomes();
        let predicts = parse_outcomes(&pipeline.list(&spec.predicts), possible)?;

        dataset.add_verdict(pipeline.verdict_of(spec, meaning_of(spec, &predicts)))?;
    }
    Ok(())
}

fn meaning_of(spec: &RuleSpec, predicts: &[Outcome]) -> String {
    let title = spec.title();
    if predicts.is_empty() {
        return format!("The outcome that the rule “{title}” gives; NULL for no opinion");
    }
    format!(
        "Whether the rule “{title}” fires, predicting {}",
        Outcome::any_of(predicts)
    )
}

/// Checks the `search` of a rule.
pub fn search_of(pipeline: &Pipeline, rule: &RuleSpec, spec: &SearchSpec) -> Result<Search> {
    Ok(Search {
        predicts: pipeline.list(&rule.predicts),
        repair: pipeline.optional_text(&spec.repair),
        features: pipeline.list(&spec.features),
        teaches: spec.teach,
        ..search_within(pipeline, &spec.max_rules, &spec.budget)?
    })
}

/// A search that has only its limits.
pub fn search_within(
    pipeline: &Pipeline,
    max_rules: &Option<Spanned<u32>>,
    budget: &Option<Spanned<u32>>,
) -> Result<Search> {
    let at_most = |most: u32, value: &Option<Spanned<u32>>| match value {
        Some(value) if !(1..=most).contains(value.get_ref()) => {
            Err(pipeline.blame(value, StudyError::OutOfRange { most }))
        }
        _ => Ok(value.as_ref().map(|value| *value.get_ref())),
    };

    Ok(Search {
        max_rules: at_most(MAX_RULES as u32, max_rules)?.map(|rules| rules as usize),
        budget: at_most(MAX_BUDGET, budget)?,
        ..Search::default()
    })
}

impl<'a> StudyRule<'a> {
    pub fn ask(dataset: &mut StudyDataset, spec: &'a RuleSpec) -> Result<Self> {
        let pipeline = dataset.pipeline;
        let rows = dataset.reported_rows(&spec.filter)?;
        let asked = ask_tallies(dataset, spec, &rows)?;
        let rows = dataset.only_settled(rows, asked.settled.clone());

        let mut wrong_at = Vec::new();
        for position in pipeline.list(&spec.wrong_at) {
            let rows = dataset.rows_at(&position, [])?;
            let tally = dataset.ask(&rows, &asked.example_keys(), 1);
            wrong_at.push((position, tally));
        }

        // A run does not search, but it should refuse a search that `rediscover` would.
        let mut list = None;
        if let Some(search) = &spec.search {
            search_of(pipeline, spec, search)?;

            if let Some(words) = &search.words {
                let arms = dataset.expression(&spec.sql)?;
                let query = &mut dataset.dataset.query;
                let condition = rows.condition.as_ref();
                list = AskedList::ask(query, &arms, &asked, words.get_ref(), condition)?;
            }
        }

        let needs_size = pipeline.spec.rule.iter().any(RuleSpec::is_discovered);
        let size = needs_size
            .then(|| dataset.scope().size_of(&asked.verdict))
            .transpose()?;

        Ok(Self {
            spec,
            column: pipeline.column_of(spec).as_str().to_owned(),
            rows,
            own_filter: dataset.optional_condition(&spec.filter)?,
            asked,
            size,
            list,
            wrong_at,
        })
    }

    pub fn score(&'a self, results: &Results, checks: &mut Checks) -> Result<ScoredRule<'a>> {
        let dataset = self.rows.dataset;
        let blamed = self.spec.filter.as_ref().unwrap_or(&self.spec.name);

        let answer = self
            .asked
            .score(results.datasets[dataset].query(), results.counted(dataset))
            .map_err(|error| results.pipeline.blame(blamed, error))?;
        rule_expectations::check(results.pipeline, self.spec, &answer, checks)?;

        let mut pinned = Vec::new();
        for (position, tally) in &self.wrong_at {
            let fault = self.fault_at(position, *tally, results)?;
            let title = self.spec.title();
            let otherwise = format!("the rule “{title}” is not wrong at {}", position.as_str());

            checks.require(fault.is_some(), otherwise, position.place());
            pinned.extend(fault);
        }
        Ok(ScoredRule {
            rule: self,
            answer,
            pinned,
        })
    }

    /// The rule's error at a position, or else its miss.
    fn fault_at(
        &self,
        position: &Text,
        tally: AskedTally,
        results: &Results,
    ) -> Result<Option<Counterexample>> {
        // A position has several rows if they are of its moves.
        let rows = self
            .asked
            .judge_examples(results.counted(tally.dataset), tally.asked);
        if rows.is_empty() {
            return Err(position.blame(StudyError::PositionNotInRulesDataset));
        }

        let judged = |judgement| rows.iter().find(|row| row.judgement == judgement).cloned();
        Ok(judged(Judgement::Wrong).or_else(|| judged(Judgement::Missed)))
    }
}

fn ask_tallies(dataset: &mut StudyDataset, spec: &RuleSpec, rows: &Rows) -> Result<AskedRule> {
    let pipeline = dataset.pipeline;
    let rule = pipeline.rule(spec);

    let of_dataset = dataset.spec.breakdowns.as_ref();
    let mut by = Vec::new();
    for list in pipeline.list(spec.breakdowns.as_ref().or(of_dataset)) {
        by.push(dataset.group_keys(&list)?);
    }

    if let Some(predicts) = &spec.predicts {
        let verdict = dataset.scope().expression(&rule.sql)?;
        if verdict.kind.labels().is_some() {
            return Err(pipeline.blame(predicts, StudyError::NeedlessPredicts));
        }
    }

    let query = &mut dataset.dataset.query;
    let asked = AskedRule::ask(query, &rule, rows.condition.as_ref(), &by, COUNTEREXAMPLES)?;
    if !asked.makes_predictions() {
        return Err(rule.sql.blame(StudyError::MissingPredicts));
    }
    Ok(asked)
}

impl ScoredRule<'_> {
    /// A study's rules all predict something, and so have one.
    pub fn score(&self) -> Score {
        self.answer.score.unwrap_or_default()
    }
}
