//! Finding rules for some rows, and scoring what was found as any other rule.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use endlab_discover::{Batches, Found, Goal, Vocabulary, objection, search};
use endlab_rules::Expression;
use endlab_table::{Column, Error, Kind, Monitor, RecordBatch, Result, Text, arrays};

use crate::Domain;
use crate::rule::{Rule, RuleResult, parse_outcomes};
use crate::selection::{Pass, Selection, sql};

/// Rows beyond this many bytes are made again for each check, and not kept.
const MEMORY: usize = 1 << 30;

/// What to search for.
#[derive(Clone, Default)]
pub struct Question {
    /// The outcomes of a recogniser.
    pub predicts: Vec<Text>,
    /// The most rules.
    pub max_rules: Option<usize>,
    /// A rule to find exceptions to.
    pub repair: Option<Text>,
    /// The features that conditions may use.
    pub features: Vec<Text>,
    /// The units of work.
    pub budget: u32,
}

/// A list of rules, and how its SQL fares on all the rows.
pub struct Discovery {
    /// The list.
    pub found: Found,
    /// What it answers.
    pub goal: Goal,
    /// The rows that it speaks of.
    pub domain: Domain,
    /// Its SQL.
    pub sql: String,
    /// The score of that SQL.
    pub result: RuleResult,
    /// The score of the rule that it repairs.
    pub before: Option<RuleResult>,
}

/// The rows that pass a filter, with few columns.
struct Filtered<'a> {
    pass: Pass<'a>,
    columns: Vec<Column>,
    kept: Vec<OnceLock<RecordBatch>>,
    bytes: AtomicUsize,
}

impl Batches for Filtered<'_> {
    fn count(&self) -> usize {
        self.kept.len()
    }

    fn batch(&self, index: usize) -> RecordBatch {
        if let Some(batch) = self.kept[index].get() {
            return batch.clone();
        }
        let (rows, evaluation) = self
            .pass
            .evaluate(index)
            .expect("only a listing of moves can fail");
        let stretches: Vec<_> = evaluation
            .partitions
            .into_iter()
            .flat_map(|(_, stretches)| stretches)
            .collect();
        let columns = self.columns.iter().map(|column| {
            (
                &*column.name,
                arrays::stretches(&rows[&*column.name], &column.kind, &stretches),
            )
        });
        let batch = arrays::batch(stretches.iter().map(|rows| rows.len()).sum(), columns);
        if self
            .bytes
            .fetch_add(batch.get_array_memory_size(), Ordering::Relaxed)
            < MEMORY
        {
            _ = self.kept[index].set(batch.clone());
        }
        batch
    }
}

impl Selection {
    fn goal(&mut self, question: &Question) -> Result<Goal> {
        let outcomes = self.source.outcomes();
        let mut goal = Goal {
            predicts: parse_outcomes(&question.predicts, outcomes)?,
            max_rules: question.max_rules,
            repairs: None,
        };
        let Some(text) = &question.repair else {
            return Ok(goal);
        };
        let rule = self.scope.rule(text, outcomes)?;
        if goal.predicts.is_empty() {
            return Err(text
                .error("a rule to repair needs the outcomes that it predicts")
                .help("add --predicts, such as --predicts draw"));
        }
        let rule = if rule.kind == Kind::Bool {
            rule
        } else {
            self.names_one_of(&rule, &goal.predicts)?
        };
        if let Some(objection) = self.scope.columns_of(&rule).find_map(objection) {
            return Err(text.error(format!("this rule cannot be repaired: {objection}")));
        }
        goal.repairs = Some(rule);
        Ok(goal)
    }

    fn filtered(
        &mut self,
        condition: Option<&Expression>,
        vocabulary: &Vocabulary,
    ) -> Result<Filtered<'_>> {
        let columns: Vec<_> = vocabulary
            .inputs()
            .into_iter()
            .chain(self.source.column("outcome"))
            .cloned()
            .collect();
        let pass = self.find_rows(
            condition,
            &[],
            Vec::new(),
            columns.iter().map(|column| column.name.clone()),
        )?;
        Ok(Filtered {
            kept: vec![OnceLock::new(); pass.stream.batches.len()],
            pass,
            columns,
            bytes: AtomicUsize::new(0),
        })
    }

    /// Searches among these rows, and scores the SQL of the result on all of them.
    pub fn discover(mut self, question: &Question, monitor: &dyn Monitor) -> Result<Discovery> {
        if self.source.by_move {
            return Err(Error::bad_input(
                "rules are found for positions, not for moves",
            ));
        }
        let goal = self.goal(question)?;
        let mut vocabulary = Vocabulary::new(&self.scope, &self.source.columns)?;
        for feature in &question.features {
            if let Some(objection) = vocabulary.add_feature(feature)? {
                monitor.note(&format!(
                    "the feature `{}` is left out: {objection}",
                    feature.as_str()
                ));
            }
        }
        let rows = self.filtered(goal.repairs.as_ref(), &vocabulary)?;
        let found = search(&rows, vocabulary, &goal, question.budget, monitor)?;
        drop(rows);
        let found = found.ok_or_else(|| {
            question.repair.as_ref().map_or(self.no_rows(), |rule| {
                rule.error("this rule fires in none of the rows")
            })
        })?;

        let text = found.sql(false)?;
        let mut ask =
            |rule: &Text| Rule::ask(&mut self, rule, &question.predicts, None, &[], false);
        let (rule, before) = (
            ask(&sql(&text))?,
            question.repair.as_ref().map(ask).transpose()?,
        );
        let counted = self.count(monitor)?;
        let before = before
            .map(|rule| rule.result(&self, &counted, 0))
            .transpose()?;
        let domain = Domain::of(&self, self.filter());
        Ok(Discovery {
            result: rule.result(&self, &counted, 0)?,
            found,
            goal,
            domain,
            sql: text,
            before,
        })
    }
}
