//! A pipeline's rule: its tallies, and what is expected of them.

use endlab_report::Judgement;
use endlab_table::{Outcome, Result, Text};

use super::datasets::{Datasets, Rows};
use super::expectation::{Checks, Computed};
use super::page::Page;
use super::spec::RuleSpec;
use crate::rule::{Rule, parse_outcomes};
use crate::selection::Asked;
use crate::{Counterexample, RuleResult};

const COUNTEREXAMPLES: usize = 3;

pub struct ScoredRule<'a> {
    pub spec: &'a RuleSpec,
    /// The column of its verdicts.
    pub column: String,
    pub rows: Rows,
    /// Its own `where`, on one line.
    pub own_filter: Option<String>,
    pub rule: Rule,
    /// Its rules and its conditions, in a study that has discovered rules.
    pub size: [usize; 2],
    /// Positions where it is said to be wrong.
    wrong_at: Vec<(Text, Asked)>,
}

pub struct RuleReport<'a> {
    pub scored: &'a ScoredRule<'a>,
    pub result: RuleResult,
    pub pinned: Vec<Counterexample>,
}

impl<'a> ScoredRule<'a> {
    /// Names the rule's verdict, so that any expression can use it.
    pub fn define(datasets: &mut Datasets, spec: &RuleSpec) -> Result<()> {
        let (pipeline, dataset) = (datasets.pipeline, datasets.find(spec.dataset.as_ref())?);
        let predicts = parse_outcomes(
            &pipeline.list(&spec.predicts),
            datasets.get(dataset).selection.source.outcomes(),
        )?;
        let names: Vec<_> = predicts.iter().map(|outcome| outcome.name()).collect();
        let meaning = match names.as_slice() {
            [] => format!(
                "The outcome that the rule “{}” gives; NULL for no opinion",
                title(spec)
            ),
            _ => format!(
                "Whether the rule “{}” fires, predicting {}",
                title(spec),
                names.join(" or ")
            ),
        };
        datasets.add_verdict(
            dataset,
            pipeline.column_of(spec),
            &pipeline.text(&spec.sql),
            meaning,
        )
    }

    pub fn ask(datasets: &mut Datasets, spec: &'a RuleSpec) -> Result<Self> {
        let (pipeline, dataset) = (datasets.pipeline, datasets.find(spec.dataset.as_ref())?);
        let rows = datasets.rows(dataset, &[spec.filter.as_ref()], None)?;
        let by = pipeline.list(
            spec.breakdowns
                .as_ref()
                .or(datasets.spec(dataset).breakdowns.as_ref()),
        );
        let by: Vec<_> = by
            .iter()
            .map(|by| datasets.group_keys(dataset, by))
            .collect::<Result<_>>()?;
        let text = pipeline.text(&spec.sql);
        let scope = &mut datasets.selection(dataset).scope;
        if let Some(predicts) = &spec.predicts
            && scope.expression(&text)?.kind.labels().is_some()
        {
            return Err(endlab_table::Error::bad_input(
                "a rule that gives an outcome needs no `predicts`",
            )
            .at(pipeline.place(predicts)));
        }
        let rule = Rule::ask(
            datasets.selection(dataset),
            &text,
            &pipeline.list(&spec.predicts),
            rows.condition.as_ref(),
            &by,
            true,
        )?;
        if !rule.makes_predictions() {
            return Err(text
                .error("a condition needs the outcomes that it predicts")
                .help("add a line such as: predicts = \"white_wins\""));
        }
        let mut wrong_at = Vec::new();
        for position in pipeline.list(&spec.wrong_at) {
            let rows = datasets.rows(dataset, &[], Some(&position))?;
            let asked = datasets.ask(&rows, &rule.example_keys(), 1);
            wrong_at.push((position, asked));
        }
        spec.search
            .iter()
            .try_for_each(|search| pipeline.question(spec, search).map(drop))?;
        let (scope, mut size) = (&datasets.get(dataset).selection.scope, [0; 2]);
        if pipeline.searched_rules().next().is_some() {
            size = [
                endlab_rules::rules_in(&rule.expression.sql)?,
                scope.conditions_in(&scope.inlined(&rule.expression)?)?,
            ];
        }
        let own_filter = spec
            .filter
            .as_ref()
            .map(|filter| datasets.condition(dataset, &pipeline.text(filter)))
            .transpose()?;
        Ok(Self {
            spec,
            size,
            own_filter: own_filter.map(|filter| filter.sql),
            column: pipeline.column_of(spec).as_str().to_owned(),
            rows,
            rule,
            wrong_at,
        })
    }

    pub fn title(&self) -> &str {
        title(self.spec)
    }

    pub fn score(&'a self, page: &Page, checks: &mut Checks) -> Result<RuleReport<'a>> {
        let (dataset, pipeline) = (self.rows.dataset, page.datasets.pipeline);
        let result = self.rule.result(
            &page.datasets.get(dataset).selection,
            &page.counted[dataset],
            COUNTEREXAMPLES,
        );
        let result = result.map_err(|error| {
            error.at(pipeline.place(self.spec.filter.as_ref().unwrap_or(&self.spec.name)))
        })?;
        self.check(page, &result, checks)?;
        let mut pinned = Vec::new();
        for (position, asked) in &self.wrong_at {
            // A position has several rows if they are of its moves.
            let rows = self.rule.examples_in(
                &page.datasets.get(dataset).selection,
                &page.counted[dataset],
                *asked,
            );
            if rows.is_empty() {
                return Err(position.error("this position is not in the rule's dataset"));
            }
            let judged = |judgement| rows.iter().find(|row| row.judgement == judgement);
            let fault = judged(Judgement::Wrong).or_else(|| judged(Judgement::Missed));
            let difference = || {
                format!(
                    "the rule “{}” is not wrong at {}",
                    self.title(),
                    position.as_str()
                )
            };
            checks.require(fault.is_some(), difference, position.place());
            pinned.extend(fault.cloned());
        }
        Ok(RuleReport {
            scored: self,
            result,
            pinned,
        })
    }

    fn check(&self, page: &Page, result: &RuleResult, checks: &mut Checks) -> Result<()> {
        let (expect, pipeline, score) = (
            &self.spec.expect,
            page.datasets.pipeline,
            result.score.unwrap_or_default(),
        );
        let mut compare = |what: &str, computed, expected| {
            checks.compare(
                pipeline,
                || format!("for the rule “{}”, {what}", self.title()),
                &computed,
                expected,
            )
        };
        for (what, count, expected) in [
            ("rows", score.rows, &expect.rows),
            ("fires", score.fires, &expect.fires),
            ("wrong", score.wrong, &expect.wrong),
            ("missed", score.missed, &expect.missed),
        ] {
            compare(what, Computed::count(count), expected.as_ref());
        }
        let shares = [
            ("accuracy", score.accuracy, &expect.accuracy),
            ("baseline", score.baseline, &expect.baseline),
            ("precision", score.precision, &expect.precision),
            ("coverage", score.coverage, &expect.coverage),
        ];
        for (what, share, expected) in shares {
            compare(what, Computed::Share(share), expected.as_ref());
        }
        for (verdict, by_outcome) in &expect.matrix {
            let name = verdict.get_ref().to_lowercase();
            if !["true", "false", "null"].contains(&name.as_str())
                && Outcome::from_name(&name).is_none()
            {
                return Err(pipeline
                    .text(verdict)
                    .error("a verdict is true, false, null or an outcome"));
            }
            for (outcome, expected) in by_outcome {
                let outcomes = parse_outcomes(&[pipeline.text(outcome)], &Outcome::ALL)?;
                let cells = result.matrix.iter().filter(|cell| {
                    cell.verdict.to_string().eq_ignore_ascii_case(&name)
                        && outcomes.contains(&cell.outcome)
                });
                compare(
                    &format!("the count of {name} and {}", outcome.get_ref()),
                    Computed::count(cells.map(|cell| cell.rows).sum()),
                    Some(expected),
                );
            }
        }
        for (by, expected) in &expect.accuracy_by {
            let breakdown = result
                .breakdowns
                .iter()
                .find(|breakdown| breakdown.by().eq_ignore_ascii_case(by.get_ref()));
            let breakdown = breakdown.ok_or_else(|| {
                pipeline
                    .text(by)
                    .error("the rule is not broken down by this")
                    .help("add it to `breakdowns`")
            })?;
            let shares = breakdown
                .groups
                .iter()
                .map(|group| Computed::Share(group.score.accuracy));
            compare(
                &format!("accuracy by {}", by.get_ref()),
                Computed::List(shares.collect()),
                Some(expected),
            );
        }
        Ok(())
    }
}

fn title(spec: &RuleSpec) -> &str {
    spec.title.as_ref().unwrap_or(spec.name.get_ref())
}
