//! Labelled rows, counted by some keys.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use arrow_array::Int64Array;
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use endlab_table::{ArrayRef, Scalar, arrays};

use crate::chunk::Chunk;
use crate::labeller::Output;

/// The counts so far.
pub struct Groups {
    counts_games: bool,
    counts: BTreeMap<Vec<Scalar>, Count>,
}

#[derive(Default)]
struct Count {
    rows: i64,
    games: i64,
    /// A game's rows come together, so this is enough to count it once.
    last_game: Option<u64>,
}

impl Groups {
    pub fn new(counts_games: bool) -> Self {
        Self {
            counts_games,
            counts: BTreeMap::new(),
        }
    }

    /// The keys, `rows`, and for rows of games `games`.
    pub fn schema(&self, keys: &[Output]) -> SchemaRef {
        let count = |name| Field::new(name, DataType::Int64, false);

        let mut fields: Vec<_> = keys.iter().map(|key| key.field.clone()).collect();
        fields.push(count("rows"));
        fields.extend(self.counts_games.then(|| count("games")));
        Arc::new(Schema::new(fields))
    }

    /// `values` has each key's array for these rows of the chunk.
    pub fn add(&mut self, chunk: &Chunk, rows: &[usize], keys: &[Output], values: &[ArrayRef]) {
        for (place, &row) in rows.iter().enumerate() {
            let value =
                |(key, array): (&Output, &ArrayRef)| arrays::scalar(array, &key.kind, place);
            let key = keys.iter().zip(values).map(value).collect();
            let game = chunk.plays.get(row).map(|play| play.game);

            let count = self.counts.entry(key).or_default();
            count.rows += 1;
            count.games += i64::from(count.last_game != game);
            count.last_game = game;
        }
    }

    /// The columns of its schema, with the commonest group first.
    pub fn columns(&self, keys: &[Output]) -> Vec<ArrayRef> {
        let mut groups: Vec<_> = self.counts.iter().collect();
        groups.sort_by_key(|(_, count)| Reverse((count.games, count.rows)));

        let key_array = |(place, key): (usize, &Output)| {
            let values = groups.iter().map(|(values, _)| &values[place]);
            arrays::to_public(&arrays::of_scalars(&key.kind, values), &key.kind)
        };
        let count_array = |figure: fn(&Count) -> i64| -> ArrayRef {
            let figures = groups.iter().map(|(_, count)| figure(count));
            Arc::new(Int64Array::from_iter_values(figures))
        };

        let mut columns: Vec<_> = keys.iter().enumerate().map(key_array).collect();
        columns.push(count_array(|count| count.rows));
        columns.extend(self.counts_games.then(|| count_array(|count| count.games)));
        columns
    }
}
