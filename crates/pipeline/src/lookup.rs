//! A column that holds a value of another row, so that a claim that compares two rows is a tally like any other.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use endlab_rules::{Outputs, Program, Sampling, Scope};
use endlab_table::arrays::{self, ArrayView};
use endlab_table::{
    ArrayRef, Column, Error, Kind, RecordBatch, Result, Role, Scalar, Text, near_names,
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::source::{Attachment, Source};

/// The other rows are held in memory.
const MAX_POSITIONS: usize = 1 << 25;

/// What a pipeline says of a lookup.
pub struct LookupRequest {
    pub name: Text,
    pub column: Text,
    /// Key columns of the other row, where they differ from this row's.
    pub at: Vec<(Text, Text)>,
    pub meaning: Option<String>,
}

pub struct Lookup {
    column: Column,
    other: Source,
    wanted: Column,
    /// The columns that pick the other row, and the program that gives their values for this one.
    keys: Vec<Column>,
    program: Program,
    index: OnceLock<Result<Index>>,
}

struct Index {
    batches: Vec<ArrayRef>,
    rows: FxHashMap<u128, (u32, u32)>,
}

impl Lookup {
    /// `scope` is that of the rows that look, and `other` has the rows that they look at.
    pub fn new(request: &LookupRequest, scope: &mut Scope, other: Source) -> Result<Self> {
        let unknown = |name: &Text, among: &[Column], what| {
            name.error(format!("there is no {what} `{}`", name.as_str()))
                .help(near_names(
                    name.as_str(),
                    among.iter().map(|column| &*column.name),
                ))
        };
        let wanted = other
            .column(request.column.as_str())
            .cloned()
            .ok_or_else(|| unknown(&request.column, &other.columns, "column"))?;
        let picks_row = |column: &&Column| {
            (column.is_key() || column.role == Role::Parameter)
                && Some(&column.name) != other.table_column.as_ref()
        };
        let keys: Vec<_> = other.columns.iter().filter(picks_row).cloned().collect();
        if let Some((name, _)) = request
            .at
            .iter()
            .find(|(name, _)| keys.iter().all(|key| key.name != name.as_str()))
        {
            return Err(unknown(name, &keys, "key column"));
        }
        let at: BTreeMap<_, _> = request
            .at
            .iter()
            .map(|(name, sql)| (name.as_str(), sql))
            .collect();
        let mut columns = Vec::new();
        for key in &keys {
            let text = at
                .get(&*key.name)
                .map_or(Text::written_at(request.name.place(), &key.name), |&sql| {
                    sql.clone()
                });
            let value = scope.expression(&text)?;
            if value.kind.sql_type() != key.kind.sql_type() {
                return Err(text.error(format!(
                    "`{}` is {}, but this is {}",
                    key.name,
                    key.kind.sql_type(),
                    value.kind.sql_type()
                )));
            }
            columns.push(value);
        }
        let changes: Vec<_> = keys
            .iter()
            .zip(&columns)
            .filter(|(key, _)| at.contains_key(&*key.name))
            .map(|(key, value)| format!(", {} = {}", key.name, value.sql))
            .collect();
        let meaning = request.meaning.clone().unwrap_or(format!(
            "`{}` of the row with the same key{}",
            wanted.name,
            changes.concat()
        ));
        let column = Column::new(
            request.name.as_str().to_lowercase(),
            wanted.kind.clone(),
            Role::Answer,
            meaning,
        )
        .or_null();
        Ok(Self {
            column,
            other,
            wanted,
            keys,
            program: scope.program(Outputs {
                columns,
                ..Outputs::default()
            }),
            index: OnceLock::new(),
        })
    }

    /// Each row's key as one number; none if it is outside the other table.
    fn packed(&self, arrays: &[ArrayRef], rows: usize) -> Vec<Option<u128>> {
        let mut packed = vec![Some(0u128); rows];
        for (key, array) in self.keys.iter().zip(arrays) {
            let (least, most) = if let Kind::Int(least, most) = key.kind {
                (least, most)
            } else {
                (0, 1)
            };
            let values = ArrayView::of(array);
            for (row, packed) in packed.iter_mut().enumerate() {
                let value = values.int(row);
                let digit = if array.is_null(row) {
                    Some(0)
                } else {
                    (least..=most)
                        .contains(&value)
                        .then(|| (value - least + 1) as u128)
                };
                *packed = packed
                    .zip(digit)
                    .map(|(packed, digit)| packed * (most - least + 2) as u128 + digit);
            }
        }
        packed
    }

    fn build_index(&self) -> Result<Index> {
        let names = self
            .keys
            .iter()
            .chain([&self.wanted])
            .map(|column| column.name.clone());
        let mut stream = self.other.stream(names.collect(), None)?;
        if stream.size() > MAX_POSITIONS {
            return Err(Error::bad_input(format!(
                "the lookup `{}` is into more than the limit of {MAX_POSITIONS} positions",
                self.column.name
            )));
        }
        stream.solve_all()?;
        let read = |number| {
            let batch = stream.batch(number)?;
            let column = |column: &Column| batch[column.name.as_str()].clone();
            Ok((
                self.packed(
                    &self.keys.iter().map(column).collect::<Vec<_>>(),
                    batch.num_rows(),
                ),
                column(&self.wanted),
            ))
        };
        let (keys, batches): (Vec<_>, _) = (0..stream.batches.len())
            .into_par_iter()
            .map(read)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .unzip();
        let mut rows = FxHashMap::with_capacity_and_hasher(
            keys.iter().map(Vec::len).sum(),
            Default::default(),
        );
        for (batch, keys) in (0..).zip(keys) {
            for (row, key) in (0..).zip(keys) {
                if key.is_some_and(|key| rows.insert(key, (batch, row)).is_some()) {
                    return Err(Error::bad_input(format!(
                        "the lookup `{}` finds two rows with one key",
                        self.column.name
                    ))
                    .help("name one `table` for it"));
                }
            }
        }
        Ok(Index { batches, rows })
    }
}

impl Attachment for Lookup {
    fn columns(&self) -> Vec<Column> {
        vec![self.column.clone()]
    }

    fn inputs(&self) -> Vec<String> {
        self.program.inputs().map(str::to_owned).collect()
    }

    fn prepare(&self) -> Result<()> {
        self.index
            .get_or_init(|| self.build_index())
            .as_ref()
            .map(drop)
            .map_err(Error::clone)
    }

    fn arrays(&self, batch: &RecordBatch) -> Vec<ArrayRef> {
        let keys = self
            .program
            .evaluate(
                batch,
                Sampling {
                    batch: 0,
                    scan_rows: 0,
                },
            )
            .columns;
        let index = self.index.get().and_then(|index| index.as_ref().ok());
        let value = |key: Option<u128>| {
            let &(batch, row) = index?.rows.get(&key?)?;
            Some(arrays::scalar(
                &index?.batches[batch as usize],
                &self.wanted.kind,
                row as usize,
            ))
        };
        let values: Vec<_> = self
            .packed(&keys, batch.num_rows())
            .into_iter()
            .map(|key| value(key).unwrap_or(Scalar::Null))
            .collect();
        vec![arrays::of_scalars(&self.column.kind, values.iter())]
    }
}
