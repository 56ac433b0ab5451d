//! Finding a pipeline's discovered rules anew.

use endlab_discover::{DEFAULT_BUDGET, MAX_BUDGET, MAX_RULES};
use endlab_table::{Error, Result};
use toml_edit::{DocumentMut, Item, Value};

use super::Pipeline;
use super::datasets::Datasets;
use super::scored_rule::ScoredRule;
use super::spec::{RuleSpec, SearchSpec, Written};
use crate::{Context, Discovery, Question};

/// A rule that was searched for again.
pub struct Refound {
    /// Its name.
    pub name: String,
    /// What the search gave.
    pub discovery: Discovery,
    /// The keys of the pipeline that say something else.
    pub changes: Vec<Change>,
}

/// A new text for one key of a rule.
pub struct Change {
    /// The rule's place among all of the pipeline's.
    rule: usize,
    /// The path to the key, from the rule.
    keys: &'static [&'static str],
    text: String,
}

impl Pipeline {
    /// Checks the `search` of a rule.
    pub(super) fn question(&self, rule: &RuleSpec, search: &SearchSpec) -> Result<Question> {
        let within = |value: &Option<toml::Spanned<u32>>, most: u32| match value {
            Some(value) if !(1..=most).contains(value.get_ref()) => {
                Err(Error::bad_input(format!("this must be from 1 to {most}"))
                    .at(self.place(value)))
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
        self.spec
            .rule
            .iter()
            .filter(|rule| rule.search.is_some())
            .map(|rule| rule.name.get_ref().as_str())
    }

    /// Runs the search of the rule at a place among [`Pipeline::searched_rules`].
    pub fn rediscover(&self, context: &Context, place: usize) -> Result<Refound> {
        let rules = self.spec.rule.iter().enumerate();
        let searched = rules
            .filter_map(|(index, rule)| Some((index, rule, rule.search.as_ref()?)))
            .nth(place);
        let (index, rule, search) =
            searched.ok_or_else(|| Error::failure("there is no such search"))?;
        let mut datasets = Datasets::new(context, self, None)?;
        self.spec
            .rule
            .iter()
            .try_for_each(|rule| ScoredRule::define(&mut datasets, rule))?;
        let dataset = datasets.find(rule.dataset.as_ref())?;
        let rows = datasets.rows(
            dataset,
            &[search.filter.as_ref().or(rule.filter.as_ref())],
            None,
        )?;
        let selection = datasets
            .selection(dataset)
            .narrowed(rows.condition.as_ref(), self.text(&rule.name));
        let discovery = selection
            .discover(&self.question(rule, search)?, &*context.monitor)
            .map_err(|error| error.at(self.place(&rule.name)))?;

        let mut changes = Vec::new();
        let mut compare = |keys, written: &Written, text: String| {
            if written.get_ref().trim() != text {
                changes.push(Change {
                    rule: index,
                    keys,
                    text,
                });
            }
        };
        compare(&["sql"], &rule.sql, discovery.found.sql(true)?);
        if let Some(words) = &search.words {
            compare(&["search", "words"], words, discovery.found.english());
        }
        Ok(Refound {
            name: rule.name.get_ref().clone(),
            changes,
            discovery,
        })
    }

    /// The pipeline's text after some changes, with its comments and its layout.
    pub fn changed(&self, changes: &[Change]) -> Result<String> {
        let mut document: DocumentMut = self.source.text.parse().map_err(Error::failure)?;
        for change in changes {
            let rule = &mut document["rule"][change.rule];
            if let Item::Value(value) = change.keys.iter().fold(rule, |item, key| &mut item[key]) {
                let comments = value.decor().clone();
                *value = Value::from(&change.text);
                *value.decor_mut() = comments;
            }
        }
        Ok(document.to_string())
    }
}
