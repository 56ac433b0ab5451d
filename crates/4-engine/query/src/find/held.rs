//! Rows on their way to a list, and as they are handed on.

use std::iter::repeat_n;
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema, SchemaRef};
use endlab_rules::Expression;
use endlab_table::arrays::{self, ArrayView};
use endlab_table::{ArrayRef, Column, Diagram, Key, Kind, RecordBatch, Result, Role, Table};
use rayon::prelude::*;

use crate::pass::Evaluated;
use crate::projection::{Projected, Projection, Wanted, field_of};
use crate::query::Query;
use crate::rows::Relation;
use crate::selection::Selection;
use endlab_table::{MOVE, Scalar};

/// The rows that get their texts together.
const PUBLISHED_ROWS: usize = 1 << 16;

/// Which arrays some held rows have:
///
/// ```text
///   the table's place │ the key columns │ the columns that are listed │ the order's key, if any
/// ```
#[derive(Clone)]
pub struct Layout {
    relation: Arc<Relation>,
    keys: Vec<Column>,
    key_places: KeyPlaces,
    listed: Arc<Wanted>,
    order_key: Option<Expression>,
}

/// For each table, the held arrays that make its key. Tables may order the same columns otherwise.
type KeyPlaces = Arc<[Vec<usize>]>;

/// Some rows, with the arrays that a [`Layout`] says.
pub struct Held(Vec<ArrayRef>);

/// Some rows of a list.
pub struct FoundRows {
    /// `table`, the position in writing, and the other columns, with the types that users get.
    pub batch: RecordBatch,
    relation: Arc<Relation>,
    held: Held,
    key_places: KeyPlaces,
}

impl FoundRows {
    /// A picture of a row.
    pub fn diagram(&self, row: usize) -> Diagram {
        let (table, key) = self.held.position(&self.relation, &self.key_places, row);
        table.diagram(&key)
    }
}

impl FoundRows {
    /// Each row's table, by its place, with the row's key and its move or NULL.
    pub(super) fn keys(&self) -> impl Iterator<Item = (usize, (Key, Scalar))> {
        let moves = self
            .batch
            .column_by_name(MOVE)
            .filter(|_| self.relation.is_by_move());
        (0..self.held.len()).map(move |row| {
            let (_, key) = self.held.position(&self.relation, &self.key_places, row);
            let step = moves.map_or(Scalar::Null, |it| arrays::scalar(it, &Kind::Text, row));
            (
                ArrayView::of(&self.held.0[0]).int(row) as usize,
                (key, step),
            )
        })
    }
}

impl Layout {
    /// A list has the side to move, the answers, and what the selection or the order names.
    pub fn new(
        query: &mut Query,
        selection: &Selection,
        order: Option<&Expression>,
    ) -> Result<Self> {
        let mut projection = Projection::new(query, selection)?;
        let mut named = projection.used.clone();
        for feature in &selection.features {
            projection.add_feature(query, feature)?;
        }
        if let Some(order) = order {
            let is_answer = |column: &&Column| matches!(column.role, Role::Answer | Role::Depth);
            let answers = query.scope.columns_of(order).filter(is_answer);
            named.extend(answers.map(|column| column.name.clone()));
            projection.used.extend(named.iter().cloned());
        }

        let relation = query.shared_relation();
        let mut listed = projection.columns(query);
        listed.retain(|Projected { column, expression }| {
            let is_named = named.contains(&column.name);
            match relation.rows_taken() {
                Some(_) => is_named || !matches!(column.role, Role::Square(_) | Role::RowNumber),
                None => expression.is_some() || is_listed(column, is_named),
            }
        });

        let mut keys = relation.columns().to_vec();
        keys.retain(Column::is_key);
        Ok(Self {
            key_places: key_places(&relation, &keys),
            relation,
            keys,
            listed: Arc::new(Wanted::of(listed)),
            order_key: order.cloned(),
        })
    }

    /// The columns that a pass must have.
    pub fn names(&self) -> Vec<String> {
        [self.relation.key_names(), self.listed.names.clone()].concat()
    }

    /// The expressions that a pass must work out. The order's key is the last.
    pub fn expressions(&self) -> Vec<Expression> {
        let features = self.listed.expressions.iter();
        features.chain(&self.order_key).cloned().collect()
    }

    /// The kind of each held array.
    pub fn kinds(&self) -> Vec<Kind> {
        let columns = self.keys.iter().chain(&self.listed.columns);

        let mut kinds = vec![self.table_kind()];
        kinds.extend(columns.map(|column| column.kind.clone()));
        kinds.extend(self.order_key.iter().map(|key| key.kind.clone()));
        kinds
    }

    fn table_kind(&self) -> Kind {
        let names = self.relation.tables().iter().map(|table| table.name());
        Kind::Label(names.collect())
    }

    /// A user's own rows have columns for their table and their position already.
    fn writes_positions(&self) -> bool {
        self.relation.rows_taken().is_none()
    }

    pub fn schema(&self) -> SchemaRef {
        let is_fen = |column: &Column| matches!(column.role, Role::Square(_));
        let position = match self.keys.iter().any(is_fen) {
            true => "fen",
            false => "position",
        };

        let mut texts = vec!["table", position];
        texts.retain(|_| self.writes_positions());
        let texts = texts
            .into_iter()
            .map(|name| Field::new(name, DataType::Utf8, false));
        let listed = self.listed.columns.iter().map(field_of);
        Arc::new(Schema::new(
            texts.into_iter().chain(listed).collect::<Vec<_>>(),
        ))
    }

    /// Some rows of a batch.
    pub fn hold(&self, batch: &Evaluated, rows: &[usize]) -> Held {
        let table = repeat_n(Some(batch.table as i32), rows.len());
        let keys = self.keys.iter().map(|key| batch.array(&key.name));
        let others = keys.chain(self.listed.arrays(batch));

        let pick = |array: ArrayRef| arrays::pick(&array, rows.iter().map(|&row| Some(row as u32)));
        let mut held = vec![arrays::of_ints(&Kind::Int(0, i32::MAX.into()), table)];
        held.extend(others.map(pick));
        Held(held)
    }

    /// The held rows with their texts, some at a time.
    pub fn publish(&self, held: &Held) -> impl Iterator<Item = FoundRows> {
        let starts = (0..held.len()).step_by(PUBLISHED_ROWS);
        starts.map(|start| self.with_texts(held.slice(start, PUBLISHED_ROWS)))
    }

    fn with_texts(&self, held: Held) -> FoundRows {
        let key_count = self.keys.len();
        let write = |row| {
            let (table, key) = held.position(&self.relation, &self.key_places, row);
            Some(table.write_position(&key))
        };
        let mut columns = Vec::new();
        if self.writes_positions() {
            let positions: Vec<_> = (0..held.len()).into_par_iter().map(write).collect();
            columns.push(arrays::to_public(&held.0[0], &self.table_kind()));
            columns.push(arrays::of_texts(positions.into_iter()));
        }
        let listed = self.listed.columns.iter().zip(&held.0[1 + key_count..]);
        columns.extend(listed.map(|(column, array)| arrays::to_public(array, &column.kind)));

        FoundRows {
            batch: RecordBatch::try_new(self.schema(), columns).expect("they fit the schema"),
            relation: self.relation.clone(),
            held,
            key_places: self.key_places.clone(),
        }
    }
}

fn key_places(relation: &Relation, keys: &[Column]) -> KeyPlaces {
    let place_of = |column: &Column| {
        let place = keys.iter().position(|key| key.name == column.name);
        1 + place.expect("a relation has the keys of all its tables")
    };
    let places_of =
        |table: &Arc<dyn Table>| table.key_columns().into_iter().map(place_of).collect();
    relation.tables().iter().map(places_of).collect()
}

/// The position in writing stands for the squares, and every list has it and the table.
fn is_listed(column: &Column, is_named: bool) -> bool {
    let is_usual = matches!(column.role, Role::Turn | Role::Answer | Role::Depth)
        || [MOVE, "weight"].contains(&column.name.as_str());
    let is_always_there = column.role == Role::Written || column.name == "table";

    !is_always_there && (is_named || is_usual && column.by_default)
}

impl Held {
    /// Some pieces, one after another.
    pub fn joined(kinds: &[Kind], pieces: &[Self]) -> Self {
        let join = |(place, kind): (usize, &Kind)| {
            let pieces: Vec<_> = pieces.iter().map(|piece| piece.0[place].clone()).collect();
            arrays::joined(kind, &pieces)
        };
        Self(kinds.par_iter().enumerate().map(join).collect())
    }

    pub fn len(&self) -> usize {
        self.0[0].len()
    }

    /// At most so many rows, from `start` on.
    pub fn slice(&self, start: usize, most: usize) -> Self {
        let length = most.min(self.len() - start);
        Self(
            self.0
                .iter()
                .map(|array| array.slice(start, length))
                .collect(),
        )
    }

    pub fn pick(&self, rows: &[usize]) -> Self {
        let rows = || rows.iter().map(|&row| Some(row as u32));
        Self(
            self.0
                .iter()
                .map(|array| arrays::pick(array, rows()))
                .collect(),
        )
    }

    /// The values to order by, which only rows that are listed in order have.
    pub fn order_key(&self) -> &ArrayRef {
        &self.0[self.0.len() - 1]
    }

    fn position<'a>(
        &self,
        relation: &'a Relation,
        key_places: &KeyPlaces,
        row: usize,
    ) -> (&'a dyn Table, Key) {
        let int = |&place: &usize| ArrayView::of(&self.0[place]).int(row) as i32;

        let table = int(&0) as usize;
        let key = key_places[table].iter().map(int).collect();
        (&*relation.tables()[table], key)
    }
}
