//! Finding a pipeline's discovered rules and strategies anew.

use endlab_discover::{FoundStep, SqlForm, StrategySearch, discover, discover_strategy};
use endlab_query::Context;
use endlab_table::{Result, count_in_words, near_names};

use crate::datasets::{Datasets, select};
use crate::error::StudyError;
use crate::measures::rule::{define_verdicts, search_of, search_within};
use crate::pipeline::spec::{DatasetSpec, StepSpec, StrategySpec, Written};
use crate::pipeline::{Edit, Pipeline, WrittenStrategy};

/// A section that has a `search`, by its place among those of its kind.
#[derive(Clone, Copy)]
pub enum Searched {
    /// A `[[rule]]`.
    Rule(usize),
    /// A `[[strategy]]`.
    Strategy(usize),
}

/// What a search gave this time.
pub struct Refound {
    /// The list, or each step's condition on a line.
    pub sql: String,
    /// How good that is, in a sentence.
    pub headline: String,
    /// Whether the pipeline has it, in whatever words.
    pub is_same: bool,
    /// What would make the pipeline say the same.
    pub edits: Vec<Edit>,
}

impl Pipeline {
    /// Each rule and strategy that has a `search`, with its name.
    pub fn searches(&self) -> impl Iterator<Item = (Searched, &str)> {
        let rules = self.spec.rule.iter().enumerate();
        let rules = rules.filter(|(_, spec)| spec.is_discovered());
        let rules = rules.map(|(place, spec)| (Searched::Rule(place), &spec.name));

        let strategies = self.spec.strategy.iter().enumerate();
        let strategies = strategies.filter(|(_, spec)| spec.search.is_some());
        let strategies = strategies.map(|(place, spec)| (Searched::Strategy(place), &spec.name));

        let all = strategies.chain(rules);
        all.map(|(searched, name)| (searched, name.get_ref().as_str()))
    }

    /// Runs one of the [`Pipeline::searches`].
    pub fn rediscover(&self, context: &Context, searched: Searched) -> Result<Refound> {
        match searched {
            Searched::Rule(place) => self.rediscover_rule(context, place),
            Searched::Strategy(place) => {
                let refound = self.rediscover_strategy(context, place);
                refound.map_err(|error| self.blame(&self.spec.strategy[place].name, error))
            }
        }
    }

    fn rediscover_rule(&self, context: &Context, place: usize) -> Result<Refound> {
        let spec = &self.spec.rule[place];
        let written = spec.search.as_ref().expect("the rule has a search");
        let name = self.text(&spec.name);

        let mut datasets = Datasets::new(context, self, None, &[])?;
        define_verdicts(&mut datasets)?;
        let dataset = datasets.find(spec.dataset.as_ref())?;

        // A list may be learnt on other rows than those that it is scored on.
        let rows = dataset.reported_rows(written.filter.as_ref().or(spec.filter.as_ref()))?;
        let query = dataset.query().narrowed(rows.condition.as_ref(), &name);

        let search = search_of(self, spec, written)?;
        let discovery = discover(query, &dataset.features, &search, &*context.monitor)
            .map_err(|error| name.blame(error))?;

        // A key needs no edit if it has its new text already.
        let edit = |keys: &'static [&str], old: &Written, text: String| {
            (old.get_ref().trim() != text).then_some(Edit::Rule { place, keys, text })
        };
        let sql = discovery.found.sql(SqlForm::Condition)?;
        let mut edits = Vec::from_iter(edit(&["sql"], &spec.sql, sql));
        let is_same = edits.is_empty();
        if let Some(words) = &written.words {
            edits.extend(edit(&["search", "words"], words, discovery.found.english()));
        }
        Ok(Refound {
            sql: discovery.sql,
            headline: discovery.headline,
            is_same,
            edits,
        })
    }

    fn rediscover_strategy(&self, context: &Context, place: usize) -> Result<Refound> {
        let spec = &self.spec.strategy[place];
        let written = spec.search.as_ref().expect("the strategy has a search");
        let rows = select(context, self, self.dataset_of(spec)?)?;

        let limits = search_within(self, &written.max_rules, &written.budget)?;
        let search = StrategySearch {
            features: self.list(&written.features),
            ..StrategySearch::of(self.strategy(spec), limits)
        };
        let found = discover_strategy(&rows, &search, context.monitor.clone())?;

        let old_steps = Vec::from_iter(spec.step.iter().map(as_found));
        let moves_of = |step: &FoundStep| (step.sql.clone(), step.prefer.clone());
        let old_features = &search.task.features;
        let has_same_ideas = found.ideas.iter().all(|idea| {
            let mut named = old_features
                .iter()
                .filter(|it| it.name.as_str() == idea.name.as_str());
            named.any(|old| old.sql.as_str().trim() == idea.sql.as_str())
        });
        let is_same = has_same_ideas
            && old_steps
                .iter()
                .map(moves_of)
                .eq(found.steps.iter().map(moves_of));

        let edit = Edit::Strategy(place, WrittenStrategy::of(&found));
        let steps = count_in_words(found.steps.len() as u64, "step");
        let figures = found.prover.proof()?.total().in_words();
        Ok(Refound {
            sql: Vec::from_iter(found.steps.iter().map(|it| it.sql.as_str())).join("\n"),
            headline: format!("{steps}, {figures}."),
            edits: Vec::from_iter((!is_same || old_steps != found.steps).then_some(edit)),
            is_same,
        })
    }

    /// Looks a strategy's dataset up without checking the others, since a strategy may lack its steps.
    fn dataset_of(&self, strategy: &StrategySpec) -> Result<&DatasetSpec> {
        let all = &self.spec.dataset;
        let is_own = |spec: &&DatasetSpec| self.belongs_to(Some(spec), &strategy.dataset);

        let missing = || match &strategy.dataset {
            Some(written) => {
                let name = written.get_ref().clone();
                let near = near_names(&name, all.iter().map(|it| it.name.get_ref().as_str()));
                self.blame(written, StudyError::NoSuchDataset { name, near })
            }
            None => {
                let file = self.source.name.clone();
                StudyError::NoDataset { file }.into()
            }
        };
        all.iter().find(is_own).ok_or_else(missing)
    }
}

fn as_found(step: &StepSpec) -> FoundStep {
    let trimmed = |text: &Written| text.get_ref().trim().to_owned();
    FoundStep {
        name: trimmed(&step.name),
        sql: trimmed(&step.sql),
        prefer: step.prefer.as_ref().map(trimmed),
        words: step.text.trim().to_owned(),
    }
}
