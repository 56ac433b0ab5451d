//! Scoring rules on a table without writing a dataset.

use std::collections::BTreeMap;

use endlab_store::ParquetFile;
use endlab_table::arrays::ArrayView;
use endlab_table::{
    ArrayRef, Column, Diagram, Error, Key, Outcome, Result, Role, Scalar, Text, arrays,
};
use rayon::prelude::*;

use crate::rule::Rule;
use crate::selection::{Selection, sql};
use crate::{Context, Narrowing, RuleResult};

/// The batches that are worked out before any of their counterexamples is handed on.
const WINDOW: usize = 16;

/// A rule to score.
#[derive(Clone)]
pub struct AuditedRule {
    /// What to call it.
    pub name: String,
    /// The rule.
    pub sql: Text,
    /// The outcomes that it predicts, if it is a condition.
    pub predicts: Vec<Text>,
    /// The `where` that it has in a pipeline. An audit does not apply it, since all its rules share their rows.
    pub own_filter: Option<Text>,
}

impl AuditedRule {
    /// Says that its own `where` is not applied, if it has one.
    pub fn warn_of_filter(&self, monitor: &dyn endlab_table::Monitor) {
        if let Some(filter) = &self.own_filter {
            monitor.warn(&format!(
                "only --where narrows the rows here, and not the rule `{}`'s own: {}",
                self.name,
                filter.as_str().trim()
            ));
        }
    }
}

/// What to score, and how.
pub struct AuditRequest {
    /// The rows.
    pub narrowing: Narrowing,
    /// The rules.
    pub rules: Vec<AuditedRule>,
    /// The expressions to break the scores down by.
    pub by: Vec<Text>,
    /// How many counterexamples to show of each rule.
    pub examples: usize,
}

/// Rules that have been checked against a table.
pub struct Audit<'a> {
    context: &'a Context,
    request: &'a AuditRequest,
    selection: Selection,
    rules: Vec<Rule>,
}

/// Rows of one batch where one rule is wrong: the table's columns, then the verdict and the rule's name.
struct Errors {
    arrays: Vec<ArrayRef>,
    stretches: Vec<std::ops::Range<usize>>,
}

impl<'a> Audit<'a> {
    /// Checks every rule. Nothing is solved yet.
    pub fn new(context: &'a Context, request: &'a AuditRequest) -> Result<Self> {
        let mut selection = request.narrowing.select(context)?;
        let by: Vec<_> = request
            .by
            .iter()
            .map(|by| selection.group_keys(by))
            .collect::<Result<_>>()?;
        let ask = |rule: &AuditedRule| {
            Rule::ask(
                &mut selection,
                &rule.sql,
                &rule.predicts,
                None,
                &by,
                request.examples > 0,
            )
        };
        let rules = request.rules.iter().map(ask).collect::<Result<_>>()?;
        Ok(Self {
            context,
            request,
            selection,
            rules,
        })
    }

    /// The table's name, in its usual spelling.
    pub fn table(&self) -> String {
        self.selection.table().name()
    }

    /// Refuses a condition that predicts nothing, since it cannot be wrong.
    pub fn require_predictions(&self) -> Result<()> {
        match self
            .rules
            .iter()
            .zip(&self.request.rules)
            .find(|(rule, _)| !rule.makes_predictions())
        {
            Some((_, rule)) => Err(rule
                .sql
                .error("a condition can be wrong only about what it predicts")
                .help("add --predicts, such as --predicts draw")),
            None => Ok(()),
        }
    }

    /// Scores the rules, in one pass.
    pub fn run(&self) -> Result<Vec<RuleResult>> {
        let counted = self.selection.count(&*self.context.monitor)?;
        self.rules
            .iter()
            .map(|rule| rule.result(&self.selection, &counted, self.request.examples))
            .collect()
    }

    /// Hands on every position where a rule is wrong, with the rule's name, its verdict and the truth.
    pub fn each_error(
        &self,
        mut found: impl FnMut(&Diagram, &str, &Scalar, Outcome) -> Result<()>,
    ) -> Result<()> {
        let (columns, table) = (self.error_columns(), self.selection.table());
        let position_of = |name: &str| {
            columns
                .iter()
                .position(|column| column.name == name)
                .unwrap_or(0)
        };
        let (outcome, verdict) = (position_of("outcome"), position_of("verdict"));
        self.stream_errors(&columns, |name, Errors { arrays, stretches }| {
            let keys: Vec<_> = columns
                .iter()
                .zip(&arrays)
                .filter(|(column, _)| column.is_key())
                .map(|(_, array)| ArrayView::of(array))
                .collect();
            stretches.into_iter().flatten().try_for_each(|row| {
                let key: Key = keys.iter().map(|values| values.int(row) as i32).collect();
                let truth = Outcome::ALL[ArrayView::of(&arrays[outcome]).int(row) as usize];
                found(
                    &table.diagram(&key),
                    name,
                    &arrays::scalar(&arrays[verdict], &columns[verdict].kind, row),
                    truth,
                )
            })
        })
    }

    /// Every position where a rule is wrong, as a Parquet file.
    pub fn errors_as_parquet(&self) -> Result<Vec<u8>> {
        let columns = self.error_columns();
        let mut file = ParquetFile::new(&columns)?;
        self.stream_errors(&columns, |_, errors| {
            file.append(&errors.arrays, &errors.stretches)
        })?;
        Ok(file.finish()?.0)
    }

    fn error_columns(&self) -> Vec<Column> {
        let own = self
            .selection
            .source
            .columns
            .iter()
            .filter(|column| column.by_default || column.name == "fen")
            .cloned();
        let verdicts = Outcome::ALL
            .iter()
            .map(|outcome| outcome.name())
            .chain(["true"])
            .map(str::to_owned)
            .collect();
        let names = self
            .request
            .rules
            .iter()
            .map(|rule| rule.name.clone())
            .collect();
        let added = |name, labels, meaning| {
            Column::new(
                name,
                endlab_table::Kind::Label(labels),
                Role::Detail,
                meaning,
            )
        };
        own.chain([
            added(
                "verdict",
                verdicts,
                "What the rule says: true, or an outcome",
            ),
            added("rule", names, "The rule that is wrong"),
        ])
        .collect()
    }

    fn stream_errors(
        &self,
        columns: &[Column],
        mut found: impl FnMut(&str, Errors) -> Result<()>,
    ) -> Result<()> {
        let [own @ .., verdict_column, rule_column] = columns else {
            return Err(Error::failure("a table has no columns"));
        };
        for (index, (rule, asked)) in self.rules.iter().zip(&self.request.rules).enumerate() {
            let mut selection = self.request.narrowing.select(self.context)?;
            let wrong = selection
                .scope
                .condition(&sql(rule.wrong_sql(&format!("({})", rule.expression.sql))))?;
            let verdict = selection
                .scope
                .rule(&sql(&rule.expression.sql), &Outcome::ALL)?;
            let pass = selection.find_rows(
                Some(&wrong),
                &[&verdict],
                Vec::new(),
                own.iter().map(|column| column.name.clone()),
            )?;
            let errors_of = |&batch: &usize| {
                let (rows, evaluation) = pass.evaluate(batch)?;
                let constant = |column: &Column, code: usize| {
                    arrays::of_ints(
                        &column.kind,
                        std::iter::repeat_n(Some(code as i32), rows.num_rows()),
                    )
                };
                let errors = |(key, stretches): (Vec<Scalar>, _)| {
                    let code = key[0]
                        .as_outcome()
                        .map_or(Outcome::ALL.len(), |outcome| outcome as usize);
                    let own = own.iter().map(|column| rows[column.name.as_str()].clone());
                    (
                        code,
                        Errors {
                            arrays: own
                                .chain([
                                    constant(verdict_column, code),
                                    constant(rule_column, index),
                                ])
                                .collect(),
                            stretches,
                        },
                    )
                };
                Ok(evaluation
                    .partitions
                    .into_iter()
                    .map(errors)
                    .collect::<BTreeMap<_, _>>())
            };
            for window in (0..pass.stream.batches.len())
                .collect::<Vec<_>>()
                .chunks(WINDOW)
            {
                let batches = window
                    .par_iter()
                    .map(errors_of)
                    .collect::<Result<Vec<_>>>()?;
                batches
                    .into_iter()
                    .flat_map(BTreeMap::into_values)
                    .try_for_each(|errors| found(&asked.name, errors))?;
            }
        }
        Ok(())
    }
}
