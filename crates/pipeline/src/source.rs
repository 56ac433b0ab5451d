//! The rows of one or more tables, under one schema.

use std::collections::BTreeSet;
use std::sync::Arc;

use endlab_table::{
    ArrayRef, BooleanBuffer, Column, Error, Kind, Outcome, Prefilter, RecordBatch, Request, Result,
    Role, Scan, Table, Text, arrays, near_names,
};
use rayon::prelude::*;

use crate::moves;

/// Tables smaller than this are solved side by side, since each keeps only one thread busy.
const SMALL_TABLE: usize = 1 << 20;

/// Columns that are joined to a table's rows.
pub trait Attachment: Send + Sync {
    /// The columns that it adds.
    fn columns(&self) -> Vec<Column>;
    /// The columns that it needs.
    fn inputs(&self) -> Vec<String>;
    /// Does whatever takes long, before any batch is made.
    fn prepare(&self) -> Result<()> {
        Ok(())
    }
    /// For rows that lack some of its inputs: those in which its columns are known all the same, and the columns.
    fn foresee(&self, _partial: &RecordBatch) -> Option<Foreseen> {
        None
    }
    /// Its columns, for these rows.
    fn arrays(&self, batch: &RecordBatch) -> Vec<ArrayRef>;
}

/// What an [`Attachment`] knows of rows that lack some of its inputs.
pub struct Foreseen {
    /// The rows that it knows of.
    pub known: BooleanBuffer,
    /// Its columns, which are arbitrary in the other rows.
    pub arrays: Vec<ArrayRef>,
}

/// Where rows come from.
#[derive(Clone)]
pub struct Source {
    /// The tables.
    pub tables: Vec<Arc<dyn Table>>,
    /// Their columns, and those that are added.
    pub columns: Vec<Column>,
    /// Whether to keep one row of each symmetry class.
    pub canonical: bool,
    /// The column that says which table a row is from, if there are several.
    pub table_column: Option<String>,
    /// Whether there is a row for each move, rather than for each position.
    pub by_move: bool,
    /// How often games reached the rows, if they were counted.
    pub occurrences: Option<Arc<endlab_games::Occurrences>>,
    attachments: Vec<Arc<dyn Attachment>>,
    /// The tables' columns whose names the user has taken for something else.
    shadowed: BTreeSet<String>,
}

/// What tells a table from others of its game: its name after the colon.
pub fn variant_of(table: &dyn Table) -> String {
    table
        .name()
        .rsplit(':')
        .next()
        .unwrap_or_default()
        .to_owned()
}

impl Source {
    /// `own_names` are those of the user's features, rules and lookups, which some columns give way to.
    pub fn new(
        tables: Vec<Arc<dyn Table>>,
        canonical: bool,
        table_column: Option<String>,
        own_names: &[Text],
    ) -> Result<Self> {
        let mut columns = merge_columns(&tables)?;
        let is_taken = |name: &str| {
            table_column.as_deref() == Some(name)
                || own_names
                    .iter()
                    .any(|own| own.as_str().eq_ignore_ascii_case(name))
        };
        let shadowed = columns.extract_if(.., |column| {
            column.can_be_shadowed && is_taken(&column.name)
        });
        let shadowed = shadowed.map(|column| column.name).collect();

        columns
            .iter_mut()
            .filter(|column| column.name == "weight")
            .for_each(|weight| weight.by_default = canonical);
        let table_column = table_column.or((tables.len() > 1).then(|| "variant".to_owned()));
        let mut source = Self {
            tables,
            columns,
            canonical,
            table_column,
            by_move: false,
            occurrences: None,
            attachments: Vec::new(),
            shadowed,
        };
        if let Some(name) = source.table_column.clone() {
            let labels = source
                .tables
                .iter()
                .map(|table| variant_of(&**table))
                .collect();
            source.add_columns(vec![Column::new(
                name,
                Kind::Label(labels),
                Role::Parameter,
                "The table that the row is from",
            )])?;
        }
        Ok(source)
    }

    fn add_columns(&mut self, columns: Vec<Column>) -> Result<()> {
        if let Some(taken) = columns.iter().find(|new| self.column(&new.name).is_some()) {
            return Err(Error::bad_input(format!(
                "there is already a column named `{}`",
                taken.name
            )));
        }
        self.columns.extend(columns);
        Ok(())
    }

    pub fn attach(&mut self, attachment: Arc<dyn Attachment>) -> Result<()> {
        self.add_columns(attachment.columns())?;
        self.attachments.push(attachment);
        Ok(())
    }

    /// Gives each position a row for each of its moves.
    pub fn list_moves(&mut self) -> Result<()> {
        self.by_move = true;
        self.add_columns(moves::columns(self.outcomes()))
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// Whether a column tells of a row's move, and not of its position.
    pub fn is_of_move(&self, column: &Column) -> bool {
        self.by_move && moves::columns(self.outcomes()).contains(column)
    }

    /// Whether the column of this name comes from `table`.
    fn takes_from(&self, table: &dyn Table, name: &str) -> bool {
        table.column(name).is_some() && !self.shadowed.contains(name)
    }

    /// The columns that a user names. Each text may be a list with commas.
    pub fn named_columns(&self, names: &[Text]) -> Result<Vec<Column>> {
        let words = names.iter().flat_map(|text| {
            text.as_str()
                .split(',')
                .map(move |word| (text, word.trim().to_lowercase()))
        });
        let find = |(text, name): (&Text, String)| {
            let help = || near_names(&name, self.columns.iter().map(|column| &*column.name));
            self.column(&name).cloned().ok_or_else(|| {
                text.error(format!("there is no column `{name}`"))
                    .help(help())
            })
        };
        words.map(find).collect()
    }

    /// The outcomes that a row can have.
    pub fn outcomes(&self) -> &'static [Outcome] {
        match self.column("outcome").map(|column| &column.kind) {
            Some(Kind::Outcome(outcomes)) => outcomes,
            _ => &Outcome::ALL,
        }
    }

    /// The columns that make a row's key within its table.
    pub fn key_names(&self) -> Vec<String> {
        self.columns
            .iter()
            .filter(|column| column.is_key())
            .map(|column| column.name.clone())
            .collect()
    }

    /// Fixes the batches that give these columns. Nothing is solved yet.
    pub fn stream<'a>(
        &'a self,
        mut names: BTreeSet<String>,
        prefilter: Option<Box<OwnedPrefilter<'a>>>,
    ) -> Result<Stream<'a>> {
        let is_wanted = |attachment: &&Arc<dyn Attachment>| {
            attachment
                .columns()
                .iter()
                .any(|column| names.contains(&column.name))
        };
        let attachments: Vec<_> = self
            .attachments
            .iter()
            .filter(is_wanted)
            .map(|attachment| &**attachment)
            .collect();
        names.extend(
            attachments
                .iter()
                .flat_map(|attachment| attachment.inputs()),
        );
        names.extend(if self.by_move {
            self.key_names()
        } else {
            Vec::new()
        });
        let sharpened = prefilter.as_deref().map(|prefilter| {
            let attachments = &attachments;
            move |partial: &RecordBatch| may_pass_with(attachments, prefilter, partial)
        });

        let (mut scans, mut batches) = (Vec::new(), Vec::new());
        for (index, table) in self.tables.iter().enumerate() {
            let columns: Vec<_> = names
                .iter()
                .filter(|name| self.takes_from(&**table, name))
                .cloned()
                .collect();
            let prefilter = sharpened.as_ref().map(|prefilter| prefilter as Prefilter);
            let scan = table.clone().scan(&Request {
                columns: &columns,
                canonical: self.canonical,
                prefilter,
            })?;
            batches.extend(
                scan.sizes()
                    .into_iter()
                    .enumerate()
                    .map(|(number, size)| BatchPlace {
                        table: index,
                        number,
                        size,
                    }),
            );
            scans.push(scan);
        }
        Ok(Stream {
            source: self,
            names,
            attachments,
            prefilter,
            scans,
            batches,
        })
    }
}

pub type OwnedPrefilter<'a> = dyn Fn(&RecordBatch) -> BooleanBuffer + Sync + 'a;

/// Which of some partial rows could pass a filter, given what the attachments foresee of them.
fn may_pass_with(
    attachments: &[&dyn Attachment],
    prefilter: &OwnedPrefilter,
    partial: &RecordBatch,
) -> BooleanBuffer {
    let mut may_pass = prefilter(partial);
    for attachment in attachments {
        if let Some(Foreseen { known, arrays }) = attachment.foresee(partial) {
            let passes_as_foreseen =
                prefilter(&with_columns(partial, &attachment.columns(), arrays));
            may_pass = &may_pass & &(&passes_as_foreseen | &!&known);
        }
    }
    may_pass
}

fn with_columns(batch: &RecordBatch, columns: &[Column], arrays: Vec<ArrayRef>) -> RecordBatch {
    let added = columns
        .iter()
        .map(|column| column.name.as_str())
        .zip(arrays);
    arrays::batch(batch.num_rows(), arrays::columns(batch).chain(added))
}

/// The columns of all the tables. One that some table lacks is NULL there.
fn merge_columns(tables: &[Arc<dyn Table>]) -> Result<Vec<Column>> {
    let mut merged: Vec<Column> = Vec::new();
    for table in tables {
        let mut next = 0;
        for column in table.columns() {
            let at = merged
                .iter()
                .position(|known| known.name == column.name)
                .unwrap_or_else(|| {
                    merged.insert(next, column.clone());
                    next
                });
            let known = &mut merged[at];
            known.kind = match (&known.kind, &column.kind) {
                (Kind::Int(a, b), Kind::Int(c, d)) => Kind::Int(*a.min(c), *b.max(d)),
                (Kind::Outcome(a), Kind::Outcome(b)) if a != b => Kind::Outcome(&Outcome::ALL),
                (a, b) if a == b => a.clone(),
                _ => {
                    return Err(Error::bad_input(format!(
                        "`{}` in {} is not what it is in the tables before",
                        column.name,
                        table.name()
                    )));
                }
            };
            known.nullable |= column.nullable;
            next = at + 1;
        }
    }
    for column in &mut merged {
        column.nullable |= tables
            .iter()
            .any(|table| table.column(&column.name).is_none());
    }
    Ok(merged)
}

#[derive(Clone, Copy)]
pub struct BatchPlace {
    pub table: usize,
    number: usize,
    /// A bound on its positions.
    pub size: usize,
}

/// The batches of all the tables, one table after another.
pub struct Stream<'a> {
    source: &'a Source,
    names: BTreeSet<String>,
    attachments: Vec<&'a dyn Attachment>,
    prefilter: Option<Box<OwnedPrefilter<'a>>>,
    scans: Vec<Box<dyn Scan + 'a>>,
    pub batches: Vec<BatchPlace>,
}

impl Stream<'_> {
    /// A bound on the positions of all batches.
    pub fn size(&self) -> usize {
        self.batches.iter().map(|batch| batch.size).sum()
    }

    /// Solves what these batches need.
    pub fn solve(&mut self, batches: impl IntoIterator<Item = usize>) -> Result<()> {
        let mut wanted = vec![Vec::new(); self.scans.len()];
        batches
            .into_iter()
            .for_each(|batch| wanted[self.batches[batch].table].push(self.batches[batch].number));
        let scans = self
            .scans
            .iter_mut()
            .zip(&wanted)
            .filter(|(_, batches)| !batches.is_empty());
        let (small, large): (Vec<_>, Vec<_>) =
            scans.partition(|(scan, _)| scan.sizes().iter().sum::<usize>() < SMALL_TABLE);
        let solved: Vec<_> = small
            .into_par_iter()
            .with_max_len(1)
            .map(|(scan, batches)| scan.solve(batches))
            .collect();
        solved
            .into_iter()
            .chain(large.into_iter().map(|(scan, batches)| scan.solve(batches)))
            .collect::<Result<()>>()?;
        self.attachments
            .iter()
            .try_for_each(|attachment| attachment.prepare())
    }

    /// Solves everything.
    pub fn solve_all(&mut self) -> Result<()> {
        self.solve(0..self.batches.len())
    }

    /// A batch that is solved.
    pub fn batch(&self, index: usize) -> Result<RecordBatch> {
        let BatchPlace {
            table: table_index,
            number,
            ..
        } = self.batches[index];
        let (source, table) = (self.source, &*self.source.tables[table_index]);
        let own = self.scans[table_index].batch(number);
        let rows = own.num_rows();
        let lacks = |column: &&Column| {
            self.names.contains(&column.name) && !source.takes_from(table, &column.name)
        };
        let padding = source.columns.iter().filter(lacks).filter_map(|column| {
            let array = match source.table_column.as_ref() == Some(&column.name) {
                true => arrays::of_ints(
                    &column.kind,
                    std::iter::repeat_n(Some(table_index as i32), rows),
                ),
                false
                    if source
                        .tables
                        .iter()
                        .any(|other| source.takes_from(&**other, &column.name)) =>
                {
                    arrays::of_scalars(
                        &column.kind,
                        std::iter::repeat_n(&endlab_table::Scalar::Null, rows),
                    )
                }
                false => return None,
            };
            Some((column.name.as_str(), array))
        });
        let mut batch = arrays::batch(rows, arrays::columns(&own).chain(padding));
        for attachment in &self.attachments {
            batch = with_columns(&batch, &attachment.columns(), attachment.arrays(&batch));
        }
        match source.by_move {
            true => moves::expand(
                source,
                table,
                &batch,
                self.prefilter.as_ref().map(|prefilter| prefilter(&batch)),
            ),
            false => Ok(batch),
        }
    }
}
