//! Some rows, and the tallies that are asked of them.

use std::collections::BTreeSet;

use endlab_rules::{
    Evaluation, Example, Expression, Grouping, Outputs, Program, Sampling, Scope, Spelling, Tally,
};
use endlab_table::{
    Diagram, Error, Monitor, Outcome, RecordBatch, Result, Scalar, Table, Text, Work,
};
use rayon::prelude::*;

use crate::Context;
use crate::source::{OwnedPrefilter, Source, Stream, variant_of};

/// A table as the command line narrows it.
#[derive(Clone)]
pub struct Narrowing {
    /// The table's name.
    pub table: String,
    /// `--where`.
    pub filter: Option<Text>,
    /// `--canonical`.
    pub canonical: bool,
    /// Names and their SQL.
    pub features: Vec<(Text, Text)>,
    /// Other names that the user's pipeline has taken, which must not be read as columns.
    pub lookups: Vec<Text>,
    /// `--games`.
    pub occurrences: Option<std::sync::Arc<endlab_games::Occurrences>>,
}

/// The rows of a source that pass a filter.
pub struct Selection {
    pub(crate) source: Source,
    pub(crate) scope: Scope,
    pub(crate) filter: Option<(Expression, Text)>,
    tallies: Vec<(Grouping, usize)>,
}

/// Stands for a tally until it is counted.
#[derive(Clone, Copy)]
pub struct Asked(usize);

/// The tallies of a selection.
pub struct Counted {
    pub tallies: Vec<Tally>,
    /// The table that each batch is from.
    pub tables: Vec<usize>,
}

impl std::ops::Index<Asked> for Counted {
    type Output = Tally;

    fn index(&self, asked: Asked) -> &Tally {
        &self.tallies[asked.0]
    }
}

/// An expression that endlab writes itself.
pub fn sql(text: impl Into<String>) -> Text {
    Text::new("expression", text)
}

impl Narrowing {
    pub(crate) fn source(&self, context: &Context) -> Result<Source> {
        let features = self.features.iter().map(|(name, _)| name);
        let own_names: Vec<_> = features.chain(&self.lookups).cloned().collect();
        let mut source = Source::new(
            vec![context.table(&self.table)?],
            self.canonical,
            None,
            &own_names,
        )?;
        self.occurrences
            .iter()
            .try_for_each(|occurrences| source.count_occurrences(occurrences.clone()))?;
        Ok(source)
    }

    /// The rows that it picks.
    pub fn select(&self, context: &Context) -> Result<Selection> {
        Selection::new(
            self.source(context)?,
            &self.features,
            self.filter.as_ref(),
            Spelling::Strict,
        )
    }
}

impl Selection {
    pub(crate) fn new(
        source: Source,
        features: &[(Text, Text)],
        filter: Option<&Text>,
        spelling: Spelling,
    ) -> Result<Self> {
        let mut scope =
            Scope::new(&source.columns, source.tables[0].functions()).with_spelling(spelling);
        features
            .iter()
            .try_for_each(|(name, sql)| scope.define(name, sql))?;
        let filter = filter
            .map(|text| scope.condition(text).map(|filter| (filter, text.clone())))
            .transpose()?;
        Ok(Self {
            source,
            scope,
            filter,
            tallies: Vec::new(),
        })
    }

    /// The first table.
    pub fn table(&self) -> &dyn Table {
        &*self.source.tables[0]
    }

    /// Every column that rules may use, features aside.
    pub fn columns(&self) -> &[endlab_table::Column] {
        &self.source.columns
    }

    pub(crate) fn filter(&self) -> Option<&Expression> {
        self.filter.as_ref().map(|(filter, _)| filter)
    }

    /// The condition that all of these hold.
    pub(crate) fn all_of<'a>(
        &mut self,
        conditions: impl IntoIterator<Item = &'a Expression>,
    ) -> Option<Expression> {
        conditions
            .into_iter()
            .cloned()
            .reduce(|all, next| self.scope.both(&all, &next))
    }

    /// Those of its rows that meet a condition, with nothing asked of them. `blamed` is where an error points.
    pub(crate) fn narrowed(&self, condition: Option<&Expression>, blamed: Text) -> Self {
        let mut narrowed = Self {
            source: self.source.clone(),
            scope: self.scope.clone(),
            filter: None,
            tallies: Vec::new(),
        };
        narrowed.filter = narrowed
            .all_of(self.filter().into_iter().chain(condition))
            .map(|filter| (filter, blamed));
        narrowed
    }

    /// The condition that a rule which gives outcomes gives one of these.
    pub(crate) fn names_one_of(
        &mut self,
        rule: &Expression,
        outcomes: &[Outcome],
    ) -> Result<Expression> {
        let names: Vec<_> = outcomes
            .iter()
            .map(|&outcome| Scalar::from(outcome).to_sql())
            .collect();
        self.scope.condition(&sql(format!(
            "coalesce(({}) IN ({}), false)",
            rule.sql,
            names.join(", ")
        )))
    }

    /// Asks for the rows that also meet `condition`, counted by `keys`, with so many examples of each group.
    pub(crate) fn ask(
        &mut self,
        condition: Option<&Expression>,
        keys: &[&Expression],
        examples: usize,
    ) -> Asked {
        let filter = self.filter().cloned();
        let condition = self.all_of(filter.iter().chain(condition));
        self.tallies
            .push((self.scope.grouping(condition.as_ref(), keys), examples));
        Asked(self.tallies.len() - 1)
    }

    /// The condition that picks one position.
    pub(crate) fn at_position(&mut self, position: &Text) -> Result<Expression> {
        let mut parsed = self.source.tables.iter().map(|table| {
            table
                .parse_position(position.as_str())
                .map(|key| (table, key))
        });
        let first = parsed
            .next()
            .unwrap_or_else(|| Err(Error::bad_input("there is no table")));
        let (table, key) = first
            .or_else(|error| parsed.find(Result::is_ok).unwrap_or(Err(error)))
            .map_err(|error| error.at(position.place()))?;
        let columns = table.columns().iter().filter(|column| column.is_key());
        let terms = columns.zip(key).map(|(column, value)| match column.kind {
            endlab_table::Kind::Bool => {
                format!("{}{}", if value == 0 { "NOT " } else { "" }, column.name)
            }
            _ => format!("{} = {value}", column.name),
        });
        let variant =
            self.source.table_column.iter().map(|column| {
                format!("{column} = {}", Scalar::Text(variant_of(&**table)).to_sql())
            });
        self.scope
            .condition(&sql(variant.chain(terms).collect::<Vec<_>>().join(" AND ")))
    }

    /// Readies one pass over the rows, which counts all that was asked and works out `plan`.
    pub(crate) fn pass(
        &self,
        plan: Outputs,
        more_columns: impl IntoIterator<Item = String>,
    ) -> Result<Pass<'_>> {
        let program = self.scope.program(Outputs {
            tallies: self.tallies.clone(),
            ..plan
        });
        let names: BTreeSet<_> = program
            .inputs()
            .map(str::to_owned)
            .chain(more_columns)
            .collect();
        let prefilter = self.filter().map(|filter| {
            Box::new(move |rows: &RecordBatch| self.scope.may_pass(filter, rows))
                as Box<OwnedPrefilter>
        });
        let stream = self.source.stream(names, prefilter)?;
        if stream.batches.is_empty() {
            return Err(self.no_rows());
        }
        Ok(Pass {
            scan_rows: stream.size(),
            stream,
            program,
        })
    }

    /// Solves for a pass that finds the rows which also meet `condition`, grouped by `keys`, and works out `columns`.
    pub(crate) fn find_rows(
        &mut self,
        condition: Option<&Expression>,
        keys: &[&Expression],
        columns: Vec<Expression>,
        more_columns: impl IntoIterator<Item = String>,
    ) -> Result<Pass<'_>> {
        let filter = self.filter().cloned();
        let filter = self.all_of(filter.iter().chain(condition));
        let partition = Some(self.scope.partition(filter.as_ref(), keys)?);
        let mut pass = self.pass(
            Outputs {
                columns,
                partition,
                ..Outputs::default()
            },
            more_columns,
        )?;
        pass.stream.solve_all()?;
        Ok(pass)
    }

    /// Solves, and counts all that was asked.
    pub(crate) fn count(&self, monitor: &dyn Monitor) -> Result<Counted> {
        let mut pass = self.pass(Outputs::default(), [])?;
        pass.stream.solve_all()?;
        let work = Work::begin(monitor, "counting", pass.stream.batches.len() as u64);
        let count = |batch| {
            pass.evaluate(batch)
                .map(|(_, evaluation)| evaluation.tallies)
                .inspect(|_| work.step())
        };
        let batches = (0..pass.stream.batches.len())
            .into_par_iter()
            .with_max_len(16);
        Ok(pass.counted(
            batches
                .map(count)
                .try_reduce(Vec::new, |all, more| Ok(pass.program.merge(all, more)))?,
        ))
    }

    pub(crate) fn no_rows(&self) -> Error {
        let error = Error::bad_input(format!(
            "no row of {} meets the filter",
            self.table().name()
        ));
        self.filter
            .iter()
            .fold(error, |error, (_, text)| error.at(text.place()))
    }

    /// The table that an example is from.
    pub(crate) fn table_of(&self, counted: &Counted, example: &Example) -> &dyn Table {
        &*self.source.tables[counted.tables[example.batch]]
    }

    pub(crate) fn diagram(&self, counted: &Counted, example: &Example) -> Diagram {
        self.table_of(counted, example).diagram(&example.key)
    }
}

/// A stream of batches and what to work out on each.
pub struct Pass<'a> {
    pub stream: Stream<'a>,
    pub program: Program,
    scan_rows: usize,
}

impl Pass<'_> {
    pub fn evaluate(&self, batch: usize) -> Result<(RecordBatch, Evaluation)> {
        let rows = self.stream.batch(batch)?;
        let evaluation = self.program.evaluate(
            &rows,
            Sampling {
                batch,
                scan_rows: self.scan_rows,
            },
        );
        Ok((rows, evaluation))
    }

    pub fn counted(&self, tallies: Vec<Tally>) -> Counted {
        Counted {
            tallies,
            tables: self
                .stream
                .batches
                .iter()
                .map(|batch| batch.table)
                .collect(),
        }
    }
}
