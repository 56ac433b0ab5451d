//! Telling that an explorer is too large before anything is solved.

use std::collections::BTreeSet;

use endlab_rules::Expression;
use endlab_table::{Column, Key, Kind, Table, arrays};
use fastrand::Rng;

use crate::selection::Selection;

/// The placements that are drawn from each table, and how many of those are set up on a board.
const DRAWN: usize = 1 << 14;
const SET_UP: usize = 1 << 10;

/// Whether the rows surely need more than `limit` cells: two for each combination of the squares that the men are on.
///
/// It looks for rows that show each man on many squares, so it never refuses an explorer that would fit. It cannot
/// tell if a filter asks for more than the position, or picks among canonical rows.
pub fn surely_exceeds(selection: &Selection, limit: usize) -> bool {
    let is_canonical = selection.source.canonical;
    let is_of_position =
        |filter: &Expression| selection.scope.columns_of(filter).all(Column::is_key);
    if selection
        .filter()
        .is_some_and(|filter| is_canonical || !is_of_position(filter))
    {
        return false;
    }

    let tables = &selection.source.tables;
    let values: Vec<_> = tables
        .iter()
        .map(|table| possible_values(selection, &**table))
        .collect();
    let placements = values
        .iter()
        .map(|values| product(values.iter().map(Vec::len)));
    if placements.fold(0, usize::saturating_add) <= limit {
        return false;
    }

    let mut cells: usize = 0;
    tables.iter().zip(&values).any(|(table, values)| {
        cells = cells.saturating_add(cells_seen(selection, &**table, values));
        // Which rows are canonical takes a scan to tell. They may leave out all but an eighth of the cells.
        cells / if is_canonical { 8 } else { 1 } > limit
    })
}

fn product(counts: impl Iterator<Item = usize>) -> usize {
    counts.fold(1, usize::saturating_mul)
}

fn key_columns(table: &dyn Table) -> impl Iterator<Item = &Column> {
    table.columns().iter().filter(|column| column.is_key())
}

/// Those of some partial keys that could pass the filter. Each has a value for each of `columns`.
fn passing(selection: &Selection, columns: &[&Column], keys: Vec<Key>) -> Vec<Key> {
    let Some(filter) = selection.filter() else {
        return keys;
    };
    let arrays = columns.iter().enumerate().map(|(place, column)| {
        let values = keys.iter().map(|key| Some(key[place]));
        (column.name.as_str(), arrays::of_ints(&column.kind, values))
    });
    let passes = selection
        .scope
        .may_pass(filter, &arrays::batch(keys.len(), arrays));
    passes.set_indices().map(|row| keys[row].clone()).collect()
}

/// For each key column, the values that the filter does not rule out.
fn possible_values(selection: &Selection, table: &dyn Table) -> Vec<Vec<i32>> {
    let of_column = |column: &Column| {
        let range = if let Kind::Int(least, most) = column.kind {
            least..=most
        } else {
            0..=1
        };
        let keys = range.map(|value| vec![value as i32]).collect();
        passing(selection, &[column], keys).concat()
    };
    key_columns(table).map(of_column).collect()
}

/// The cells that a sample of a table's rows needs.
fn cells_seen(selection: &Selection, table: &dyn Table, values: &[Vec<i32>]) -> usize {
    let mut random = Rng::with_seed(0);
    let draw = |_| {
        values
            .iter()
            .map(|values| random.choice(values).copied())
            .collect::<Option<Key>>()
    };
    let columns: Vec<_> = key_columns(table).collect();
    let keys = passing(selection, &columns, (0..DRAWN).filter_map(draw).collect());

    let mut squares_of_men: Vec<BTreeSet<_>> = Vec::new();
    for key in keys.iter().take(SET_UP) {
        let mut diagram = table.diagram(key);
        let is_row = table
            .parse_position(&diagram.text)
            .is_ok_and(|parsed| parsed == *key);
        if !is_row {
            continue;
        }

        diagram
            .men
            .sort_by_key(|man| (man.letter, man.rank, man.file));
        squares_of_men.resize_with(diagram.men.len(), BTreeSet::new);
        for (squares, man) in squares_of_men.iter_mut().zip(&diagram.men) {
            squares.insert((man.file, man.rank));
        }
    }
    product(squares_of_men.iter().map(BTreeSet::len)).saturating_mul(2)
}
