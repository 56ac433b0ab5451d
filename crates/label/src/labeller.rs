//! Filtering a chunk's rows, and giving them their answers.

use std::sync::Arc;

use arrow_schema::{Field, FieldRef, Schema, SchemaRef};
use endlab_chess::{AnyEnding, FUNCTIONS};
use endlab_exchange::TextKind;
use endlab_rules::{Expression, Outputs, Program, Sampling, Scope, split_list};
use endlab_table::{ArrayRef, Kind, OUTCOME, RecordBatch, Result, Text, arrays, near_names};

use crate::chunk::Chunk;
use crate::error::LabelError;
use crate::names::{self, ENDING, HOLDING_MOVES, LABEL_ERROR, MOVE_OUTCOME, Named, Origin, TABLE};
use crate::request::LabelRequest;
use crate::values::{Chosen, Misfits};

/// A request that has been checked against the user's columns.
pub struct Labeller<'a> {
    chess: &'a AnyEnding,
    columns: Vec<Named>,
    filter: Option<Program>,
    /// The answers that rows get, or else the keys that they are counted by.
    outputs: Vec<Output>,
    /// Works out those of the outputs that are expressions.
    program: Program,
    pub misfits: Misfits,
}

/// A column to give.
pub struct Output {
    pub field: Field,
    pub kind: Kind,
    source: OutputSource,
}

enum OutputSource {
    /// Its place among all the columns.
    Column(usize),
    Expression(Expression),
}

/// The names that a request may use, while it is checked.
struct Checker<'a> {
    scope: Scope,
    columns: &'a [Named],
}

impl<'a> Labeller<'a> {
    /// `first` is the first of the user's rows, if there are any.
    pub fn new(
        chess: &'a AnyEnding,
        request: &LabelRequest,
        first: &RecordBatch,
        has_moves: bool,
    ) -> Result<Self> {
        let features = request.features.iter();
        let feature_names: Vec<_> = features.map(|it| it.name.as_str().to_lowercase()).collect();
        let columns = names::all_columns(chess, first, has_moves, &feature_names);
        let mut checker = Checker::new(&columns, request, has_moves)?;

        let filter = request.filter.as_ref();
        let filter = filter.map(|sql| checker.scope.condition(sql)).transpose()?;
        let outputs = match &request.by {
            Some(list) => checker.keys(list)?,
            None => checker.answers(request, has_moves)?,
        };

        let program_for = |columns| {
            checker.scope.program(Outputs {
                columns,
                ..Outputs::default()
            })
        };
        let expressions = outputs.iter().filter_map(|output| match &output.source {
            OutputSource::Expression(expression) => Some(expression.clone()),
            OutputSource::Column(_) => None,
        });
        Ok(Self {
            filter: filter.map(|filter| program_for(vec![filter])),
            program: program_for(expressions.collect()),
            chess,
            columns,
            outputs,
            misfits: Misfits::new(),
        })
    }

    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// The user's columns, and then the answers.
    pub fn schema_after(&self, own: &Schema) -> SchemaRef {
        let answers = self
            .outputs
            .iter()
            .map(|it| FieldRef::new(it.field.clone()));
        let fields: Vec<_> = own.fields().iter().cloned().chain(answers).collect();
        Arc::new(Schema::new_with_metadata(fields, own.metadata().clone()))
    }

    /// The rows of a chunk that meet the filter.
    pub fn passing(&mut self, chunk: &Chunk) -> Result<Vec<usize>> {
        let mut rows: Vec<_> = (0..chunk.len()).collect();
        let Some(filter) = &self.filter else {
            return Ok(rows);
        };

        let inputs = columns_named(&self.columns, filter.inputs());
        let batch = self
            .choose(chunk, &rows)
            .batch(&inputs, &mut self.misfits)?;
        let holds = filter.evaluate(&batch, Sampling::NONE).columns.remove(0);

        let truths = arrays::ArrayView::of(&holds);
        rows.retain(|&row| holds.is_valid(row) && truths.int(row) == 1);
        Ok(rows)
    }

    /// The outputs for some rows, with codes for labels.
    pub fn values(&mut self, chunk: &Chunk, rows: &[usize]) -> Result<Vec<ArrayRef>> {
        let name_of = |place: usize| self.columns[place].column.name.as_str();
        let given = self
            .outputs
            .iter()
            .filter_map(|output| match output.source {
                OutputSource::Column(place) => Some(name_of(place)),
                OutputSource::Expression(_) => None,
            });
        let inputs = columns_named(&self.columns, self.program.inputs().chain(given));

        let batch = self.choose(chunk, rows).batch(&inputs, &mut self.misfits)?;
        let mut worked_out = self
            .program
            .evaluate(&batch, Sampling::NONE)
            .columns
            .into_iter();

        let array = |output: &Output| match output.source {
            OutputSource::Column(place) => Some(batch[name_of(place)].clone()),
            OutputSource::Expression(_) => worked_out.next(),
        };
        Ok(self.outputs.iter().filter_map(array).collect())
    }

    /// Some rows as they are written: the user's columns, and then the answers.
    pub fn labelled(&mut self, chunk: &Chunk, rows: &[usize]) -> Result<Vec<ArrayRef>> {
        let chosen = self.choose(chunk, rows);
        let own = (0..chunk.own.num_columns()).map(|place| chosen.own_as_read(place));
        let mut columns: Vec<_> = own.collect();

        let answers = self.values(chunk, rows)?;
        let each = answers.iter().zip(&self.outputs);
        columns.extend(each.map(|(array, output)| arrays::to_public(array, &output.kind)));
        Ok(columns)
    }

    fn choose<'c>(&self, chunk: &'c Chunk, rows: &'c [usize]) -> Chosen<'c>
    where
        'a: 'c,
    {
        Chosen {
            chess: self.chess,
            chunk,
            rows,
        }
    }
}

/// Each once, though a name may come twice.
fn columns_named<'c, 'n>(
    columns: &'c [Named],
    names: impl Iterator<Item = &'n str>,
) -> Vec<&'c Named> {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names.dedup();

    let find = |name| columns.iter().find(|named| named.column.name == name);
    names.into_iter().filter_map(find).collect()
}

impl<'a> Checker<'a> {
    fn new(columns: &'a [Named], request: &LabelRequest, has_moves: bool) -> Result<Self> {
        let plain: Vec<_> = columns.iter().map(|named| named.column.clone()).collect();
        let mut scope = Scope::new(&plain, FUNCTIONS);
        if has_moves {
            scope = scope.with_moves();
        }

        for feature in &request.features {
            scope.define(&feature.name, &feature.sql)?;
        }
        Ok(Self { scope, columns })
    }

    fn answers(&mut self, request: &LabelRequest, has_moves: bool) -> Result<Vec<Output>> {
        let mut wanted = vec![TABLE, OUTCOME];
        if has_moves {
            wanted.extend([MOVE_OUTCOME, HOLDING_MOVES]);
        }
        let mut outputs: Vec<_> = wanted
            .into_iter()
            .filter_map(|name| self.answer(name))
            .collect();

        for list in &request.columns {
            for word in list.as_str().split(',') {
                let output = self.asked_for(&word.trim().to_lowercase());
                outputs.push(output.map_err(|error| error.at(list.place()))?);
            }
        }
        for feature in &request.features {
            let expression = self.scope.feature(&feature.name)?;
            outputs.push(Output::of_expression(
                &feature.name.as_str().to_lowercase(),
                expression,
            ));
        }

        let error = self
            .answer(LABEL_ERROR)
            .expect("no feature takes its place");
        let mut seen = vec![error.field.name().clone()];
        outputs.retain(|output| {
            let is_new = !seen.contains(output.field.name());
            seen.push(output.field.name().clone());
            is_new
        });
        outputs.push(error);
        Ok(outputs)
    }

    /// One of endlab's columns, by its name with or without a prefix.
    fn answer(&self, name: &str) -> Option<Output> {
        let is_wanted = |named: &Named| {
            let is_own = matches!(named.origin, Origin::Own(_));
            !is_own && (named.usual_name == name || named.column.name == name)
        };
        let place = self.columns.iter().position(is_wanted)?;

        let Named { column, .. } = &self.columns[place];
        Some(Output {
            field: Field::new(&column.name, arrays::public_type(&column.kind), true),
            kind: column.kind.clone(),
            source: OutputSource::Column(place),
        })
    }

    fn asked_for(&mut self, name: &str) -> Result<Output> {
        if let Some(output) = self.answer(name) {
            return Ok(output);
        }
        if self.scope.feature_before(name).is_some() {
            return Ok(Output::of_expression(name, self.scope.named(name)?));
        }

        let answers = self
            .columns
            .iter()
            .filter(|it| !matches!(it.origin, Origin::Own(_)));
        Err(LabelError::NoSuchColumn {
            name: name.to_owned(),
            near: near_names(name, answers.map(|named| named.usual_name.as_str())),
        }
        .into())
    }

    /// What rows are counted by. `table` stands for `ending`, so that both colours count together.
    fn keys(&mut self, list: &Text) -> Result<Vec<Output>> {
        let mut keys = Vec::new();

        for sql in split_list(list)? {
            let name = sql.as_str().trim().trim_matches('"');
            let is_table = |it: &Named| {
                it.origin == Origin::Table && it.column.name.eq_ignore_ascii_case(name)
            };
            keys.push(match self.answer(ENDING) {
                Some(ending) if self.columns.iter().any(is_table) => Output {
                    field: ending.field.with_name(name.to_lowercase()),
                    ..ending
                },
                _ => Output::of_expression(name, self.scope.expression(&sql)?),
            });
        }
        Ok(keys)
    }
}

impl Output {
    fn of_expression(name: &str, expression: Expression) -> Self {
        let field = match expression.kind {
            // It may pass a game's tags on.
            Kind::Text => TextKind::Untrusted.field(name),
            _ => Field::new(name, arrays::public_type(&expression.kind), true),
        };
        Self {
            field,
            kind: expression.kind.clone(),
            source: OutputSource::Expression(expression),
        }
    }
}
