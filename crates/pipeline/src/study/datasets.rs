//! The datasets of a study, while its rules, claims, maps and charts ask their questions of them.

use std::sync::Arc;

use endlab_games::Occurrences;
use endlab_rules::{Expression, Spelling, check_name};
use endlab_store::check_folder_name;
use endlab_table::{Error, Result, Text, near_names};

use super::spec::{DatasetSpec, Pipeline, Written};
use crate::breakdown::GroupKey;
use crate::descriptions::identifier;
use crate::lookup::{Lookup, LookupRequest};
use crate::selection::{Asked, Selection};
use crate::source::Source;
use crate::{Context, Dataset, Reached};

pub struct Datasets<'a> {
    pub pipeline: &'a Pipeline,
    all: Vec<Entry<'a>>,
}

struct Entry<'a> {
    dataset: Dataset,
    spec: &'a DatasetSpec,
    reported: Option<Expression>,
    /// The columns of the rules' verdicts, and their meanings.
    verdicts: Vec<(Text, String)>,
}

/// Some rows of one dataset.
#[derive(Clone)]
pub struct Rows {
    pub dataset: usize,
    pub condition: Option<Expression>,
}

impl<'a> Datasets<'a> {
    pub fn new(context: &Context, pipeline: &'a Pipeline, games: Option<&Reached>) -> Result<Self> {
        pipeline.name()?;
        let mut all: Vec<Entry> = Vec::new();
        for spec in &pipeline.spec.dataset {
            let name = pipeline.text(&spec.name);
            check_folder_name(&name)?;
            if all
                .iter()
                .any(|other| other.dataset.name.eq_ignore_ascii_case(name.as_str()))
            {
                return Err(name.error("there is already a dataset of this name"));
            }
            let selection =
                select(context, pipeline, spec, games).map_err(|error| error.at(name.place()))?;
            let dataset = Dataset::new(
                name.as_str().to_owned(),
                spec.description.trim().to_owned(),
                selection,
                &pipeline.list(&spec.columns),
            )?;
            all.push(Entry {
                dataset,
                spec,
                reported: None,
                verdicts: Vec::new(),
            });
        }
        if all.is_empty() {
            return Err(
                Error::bad_input(format!("{} has no [[dataset]]", pipeline.source.name))
                    .help("`endlab init KPvK` writes a pipeline to start from"),
            );
        }
        Ok(Self { pipeline, all })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Dataset> {
        self.all.iter().map(|entry| &entry.dataset)
    }

    pub fn get(&self, dataset: usize) -> &Dataset {
        &self.all[dataset].dataset
    }

    pub fn spec(&self, dataset: usize) -> &'a DatasetSpec {
        self.all[dataset].spec
    }

    pub fn selection(&mut self, dataset: usize) -> &mut Selection {
        &mut self.all[dataset].dataset.selection
    }

    /// The dataset with this name, or else the first.
    pub fn find(&self, name: Option<&Written>) -> Result<usize> {
        let Some(name) = name else { return Ok(0) };
        self.iter()
            .position(|dataset| dataset.name.eq_ignore_ascii_case(name.get_ref()))
            .ok_or_else(|| {
                let help = near_names(name.get_ref(), self.iter().map(|dataset| &*dataset.name));
                self.pipeline
                    .text(name)
                    .error(format!("there is no dataset `{}`", name.get_ref()))
                    .help(help)
            })
    }

    /// Makes a rule's verdict a column.
    pub fn add_verdict(
        &mut self,
        dataset: usize,
        column: Text,
        sql: &Text,
        meaning: String,
    ) -> Result<()> {
        self.selection(dataset).scope.define(&column, sql)?;
        self.all[dataset].verdicts.push((column, meaning));
        Ok(())
    }

    /// Whatever a report's query names must be in the files.
    pub fn keep(&mut self, dataset: usize, expression: Expression) -> Expression {
        self.all[dataset]
            .dataset
            .names
            .extend(expression.names.iter().cloned());
        expression
    }

    pub fn expression(&mut self, dataset: usize, text: &Text) -> Result<Expression> {
        self.selection(dataset)
            .scope
            .expression(text)
            .map(|expression| self.keep(dataset, expression))
    }

    pub fn condition(&mut self, dataset: usize, text: &Text) -> Result<Expression> {
        self.selection(dataset)
            .scope
            .condition(text)
            .map(|expression| self.keep(dataset, expression))
    }

    pub fn group_keys(&mut self, dataset: usize, text: &Text) -> Result<Vec<GroupKey>> {
        let keys = self.selection(dataset).group_keys(text)?;
        for key in &keys {
            self.keep(dataset, key.expression.clone());
        }
        Ok(keys)
    }

    /// The rows that meet the filters, among those that the report is about; or at one position, wherever it is.
    pub fn rows(
        &mut self,
        dataset: usize,
        filters: &[Option<&Written>],
        position: Option<&Text>,
    ) -> Result<Rows> {
        if let (None, Some(reported)) = (
            &self.all[dataset].reported,
            &self.all[dataset].spec.report_where,
        ) {
            self.all[dataset].reported =
                Some(self.condition(dataset, &self.pipeline.text(reported))?);
        }
        let mut conditions: Vec<_> = match position {
            Some(position) => vec![self.selection(dataset).at_position(position)?],
            None => self.all[dataset].reported.iter().cloned().collect(),
        };
        for filter in filters.iter().flatten() {
            conditions.push(self.condition(dataset, &self.pipeline.text(filter))?);
        }
        Ok(Rows {
            dataset,
            condition: self.selection(dataset).all_of(&conditions),
        })
    }

    pub fn ask(&mut self, rows: &Rows, keys: &[&Expression], examples: usize) -> Asked {
        self.selection(rows.dataset)
            .ask(rows.condition.as_ref(), keys, examples)
    }

    /// The end of a query for these rows.
    pub fn sql_from(&self, rows: &Rows) -> String {
        let filter = rows.condition.as_ref().map_or(String::new(), |condition| {
            format!(" WHERE {}", condition.sql)
        });
        format!("FROM {}{filter}", identifier(&self.get(rows.dataset).name))
    }

    /// Fixes each dataset's columns. A shared feature goes where it is used, or to the first dataset if nowhere.
    pub fn settle_columns(&mut self) -> Result<()> {
        let pipeline = self.pipeline;
        let lower = |name: &Text| name.as_str().to_lowercase();
        for index in 0..self.all.len() {
            self.rows(index, &[], None)?;
            let (spec, verdicts) = (self.all[index].spec, self.all[index].verdicts.clone());
            let own = pipeline
                .features(&spec.features)
                .into_iter()
                .map(|(name, ..)| name)
                .chain(verdicts.into_iter().map(|(name, _)| name));
            let keys = pipeline.list(&spec.partition_by);
            let used = own
                .chain(keys)
                .chain(spec.filter.iter().map(|filter| pipeline.text(filter)));
            used.collect::<Vec<_>>()
                .iter()
                .try_for_each(|text| self.expression(index, text).map(drop))?;
            for breakdown in pipeline.list(&spec.breakdowns) {
                self.group_keys(index, &breakdown)?;
            }
        }
        for (name, ..) in pipeline.features(&pipeline.spec.features) {
            if self
                .iter()
                .all(|dataset| !dataset.names.contains(&lower(&name)))
            {
                self.expression(0, &name)?;
            }
        }
        for Entry {
            dataset,
            spec,
            verdicts,
            ..
        } in &mut self.all
        {
            let features = pipeline
                .features_of(Some(spec))
                .into_iter()
                .map(|(name, _, meaning)| (name, meaning));
            for (name, meaning) in features.chain(verdicts.iter().cloned()) {
                if dataset.names.contains(&lower(&name)) {
                    dataset.add_feature(&name, &meaning)?;
                }
            }
            dataset.partition_by(&pipeline.list(&spec.partition_by))?;
        }
        Ok(())
    }
}

fn select(
    context: &Context,
    pipeline: &Pipeline,
    spec: &DatasetSpec,
    games: Option<&Reached>,
) -> Result<Selection> {
    let tables = |list| match context.tables(&pipeline.list(list))? {
        tables if tables.is_empty() => {
            Err(Error::bad_input("this names no table").at(pipeline.place(list)))
        }
        tables => Ok(tables),
    };
    let table_column = spec.table_column.as_ref().map(|name| pipeline.text(name));
    table_column.iter().try_for_each(check_name)?;
    let table_column = table_column.map(|name| name.as_str().to_lowercase());
    let mut source = Source::new(
        tables(&spec.table)?,
        spec.canonical,
        table_column,
        &pipeline.own_names(spec),
    )?;
    let ending = source.ending().filter(|_| !spec.moves);
    match (
        &ending,
        games,
        spec.occurrences.as_ref().map(|file| pipeline.text(file)),
    ) {
        (Some(ending), Some(games), _) => {
            source.count_occurrences(games.get(&ending.to_string()).cloned().unwrap_or_default())?
        }
        (Some(ending), None, Some(file)) => {
            let counts =
                (pipeline.beside)(file.as_str()).map_err(|error| error.at(file.place()))?;
            source.count_occurrences(Arc::new(Occurrences::from_csv(counts, ending)?))?;
        }
        (None, _, Some(file)) => {
            return Err(file.error("occurrences go with the positions of one chess ending"));
        }
        _ => {}
    }
    let features: Vec<_> = pipeline
        .features_of(Some(spec))
        .into_iter()
        .map(|(name, sql, _)| (name, sql))
        .collect();
    let mut before_lookups = Selection::new(source.clone(), &features, None, Spelling::Lenient)?;
    for (name, lookup) in &spec.lookups {
        let request = LookupRequest {
            name: pipeline.text(name),
            column: pipeline.text(&lookup.column),
            at: lookup
                .at
                .iter()
                .map(|(key, sql)| (pipeline.text(key), pipeline.text(sql)))
                .collect(),
            meaning: lookup.meaning.clone(),
        };
        check_name(&request.name)?;
        let other = Source::new(
            lookup
                .table
                .as_ref()
                .map_or(Ok(source.tables.clone()), tables)?,
            false,
            None,
            &[],
        )?;
        source
            .attach(Arc::new(Lookup::new(
                &request,
                &mut before_lookups.scope,
                other,
            )?))
            .map_err(|error| error.at(request.name.place()))?;
    }
    if spec.moves {
        source.list_moves()?;
    }
    Selection::new(
        source,
        &features,
        spec.filter
            .as_ref()
            .map(|filter| pipeline.text(filter))
            .as_ref(),
        Spelling::Lenient,
    )
}
