//! Finding a pipeline's discovered rules anew.

use std::ops::Range;

use endlab_discover::{DEFAULT_BUDGET, MAX_BUDGET, MAX_RULES};
use endlab_table::{Error, Result};

use super::Pipeline;
use super::datasets::Datasets;
use super::scored_rule::ScoredRule;
use super::spec::{RuleSpec, SearchSpec};
use crate::{Context, Discovery, Question};

/// A rule that was searched for again.
pub struct Refound {
    /// Its name.
    pub name: String,
    /// What the search gave.
    pub discovery: Discovery,
    /// The parts of the pipeline's text that say something else, and what they should say.
    pub changes: Vec<(Range<usize>, String)>,
}

impl Pipeline {
    /// Checks the `search` of a rule.
    pub(super) fn question(&self, rule: &RuleSpec, search: &SearchSpec) -> Result<Question> {
        let within = |value: &Option<toml::Spanned<u32>>, most: u32| match value {
            Some(value) if !(1..=most).contains(value.get_ref()) => {
                Err(Error::bad_input(format!("this must be from 1 to {most}")).at(self.place(value)))
            }
            _ => Ok(value.as_ref().map(|value| *value.get_ref())),
        };
        Ok(Question {
            predicts: self.list(&rule.predicts),
            max_rules: within(&search.max_rules, MAX_RULES as u32)?.map(|rules| rules as usize),
            repair: search.repair.as_ref().map(|rule| self.text(rule)),
            features: self.list(&search.features),
            budget: within(&search.budget, MAX_BUDGET)?.unwrap_or(DEFAULT_BUDGET),
        })
    }

    /// The names of the rules that have a `search`.
    pub fn searched_rules(&self) -> impl Iterator<Item = &str> {
        self.spec.rule.iter().filter(|rule| rule.search.is_some()).map(|rule| rule.name.get_ref().as_str())
    }

    /// Runs the search of the rule at a place among [`Pipeline::searched_rules`].
    pub fn rediscover(&self, context: &Context, place: usize) -> Result<Refound> {
        let searched = self.spec.rule.iter().filter_map(|rule| Some((rule, rule.search.as_ref()?))).nth(place);
        let (rule, search) = searched.ok_or_else(|| Error::failure("there is no such search"))?;
        let mut datasets = Datasets::new(context, self, None)?;
        self.spec.rule.iter().try_for_each(|rule| ScoredRule::define(&mut datasets, rule))?;
        let dataset = datasets.find(rule.dataset.as_ref())?;
        let rows = datasets.rows(dataset, &[search.filter.as_ref().or(rule.filter.as_ref())], None)?;
        let selection = datasets.selection(dataset).narrowed(rows.condition.as_ref(), self.text(&rule.name));
        let discovery = selection
            .discover(&self.question(rule, search)?, &*context.monitor)
            .map_err(|error| error.at(self.place(&rule.name)))?;

        let texts = [(Some(&rule.sql), discovery.found.sql(true)?), (search.words.as_ref(), discovery.found.english())];
        let changes = texts.into_iter().filter_map(|(written, text)| {
            let quoted = format!("\"\"\"\n{}\"\"\"", text.replace('\\', "\\\\").replace('"', "\\\""));
            written.filter(|written| written.get_ref().trim() != text).map(|written| (written.span(), quoted))
        });
        Ok(Refound { name: rule.name.get_ref().clone(), changes: changes.collect(), discovery })
    }

    /// The pipeline's text, after some changes.
    pub fn changed(&self, mut changes: Vec<(Range<usize>, String)>) -> String {
        let mut text = self.source.text.clone();
        changes.sort_by_key(|(span, _)| span.start);
        changes.into_iter().rev().for_each(|(span, new)| text.replace_range(span, &new));
        text
    }
}
