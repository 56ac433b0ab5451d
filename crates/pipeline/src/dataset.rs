//! Writing a selection as a dataset.
//!
//! The batches are cut into *units* by their sizes alone. A unit's files depend on nothing else, so threads, shares
//! and restarts all give the same bytes.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use endlab_rules::{Expression, Grouping, Outputs, Tally};
use endlab_store::{
    ColumnEntry, DatasetEntry, EncodedFile, FileEntry, PartitionKey, PartitionedUnit, Receipt,
    Staging, free_bytes,
};
use endlab_table::{
    Column, Error, Kind, Monitor, Result, Role, Text, Work, near_names, with_commas,
};
use rayon::prelude::*;

use crate::Share;
use crate::selection::{Asked, Counted, Pass, Selection, sql};

/// A dataset has about this many units, each of a size within these bounds.
const UNITS: usize = 32;
const UNIT_SIZES: (usize, usize) = (1 << 21, 1 << 25);
/// From this size on, a run first says how much it will write.
const LARGE: usize = 1 << 26;
const SAMPLED_BATCHES: usize = 16;

/// A selection, and the columns that its files get.
pub struct Dataset {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) selection: Selection,
    /// The source's columns to write, besides the default ones, and the features that are used.
    pub(crate) names: BTreeSet<String>,
    pub(crate) derived: Vec<(Column, Expression)>,
    partition_by: Vec<String>,
    partition_keys: Vec<PartitionKey>,
    partition: Option<Grouping>,
    outcomes: Asked,
}

/// What a run of some units has made.
pub struct Written {
    pub files: Vec<FileEntry>,
    pub counted: Counted,
}

impl Dataset {
    pub(crate) fn new(
        name: String,
        description: String,
        mut selection: Selection,
        columns: &[Text],
    ) -> Result<Self> {
        let names = selection
            .source
            .named_columns(columns)?
            .into_iter()
            .map(|column| column.name)
            .collect();
        let outcome = selection.scope.expression(&sql("outcome"))?;
        let outcomes = selection.ask(None, &[&outcome], 0);
        Ok(Self {
            name,
            description,
            selection,
            names,
            derived: Vec::new(),
            partition_by: Vec::new(),
            partition_keys: Vec::new(),
            partition: None,
            outcomes,
        })
    }

    /// Makes a feature a column, and with it the columns that it is made from.
    pub(crate) fn add_feature(&mut self, name: &Text, meaning: &str) -> Result<()> {
        let feature = self.selection.scope.feature(name)?;
        let meaning = if meaning.is_empty() {
            &feature.sql
        } else {
            meaning
        };
        let column = Column::new(
            name.as_str().to_lowercase(),
            feature.kind.clone(),
            Role::Detail,
            meaning,
        );
        self.names.extend(feature.names.iter().cloned());
        self.derived.push((
            Column {
                nullable: feature.nullable,
                ..column
            },
            feature,
        ));
        Ok(())
    }

    /// Sets the partition keys, once every column is there.
    pub(crate) fn partition_by(&mut self, keys: &[Text]) -> Result<()> {
        let mut expressions = Vec::new();
        for key in keys {
            let name = key.as_str().trim().to_lowercase();
            if !self.selection.scope.has(&name) {
                let names = self
                    .columns()
                    .into_iter()
                    .map(|(column, _)| column.name)
                    .collect::<Vec<_>>();
                return Err(key
                    .error(format!("there is no column or feature `{name}`"))
                    .help(near_names(&name, names.iter().map(String::as_str))));
            }
            let expression = self.selection.scope.expression(key)?;
            if !matches!(expression.kind, Kind::Int(..) | Kind::Label(_))
                || self.partition_by.contains(&name)
            {
                let help = "use each key once, and make it a whole number or one of a few texts: CASE WHEN … THEN 'white' ELSE 'black' END";
                return Err(key
                    .error(format!("`{name}` cannot be a partition key"))
                    .help(help));
            }

            let partition_key = match expression.kind {
                Kind::Label(_) => {
                    PartitionKey::of_texts(&name, &self.selection.scope.possible_texts(&expression))
                }
                _ => Ok(PartitionKey::of_numbers(&name)),
            };
            self.partition_keys
                .push(partition_key.map_err(|error| error.at(key.place()))?);
            self.names.insert(name.clone());
            self.partition_by.push(name);
            expressions.push(expression);
        }
        if self.partition_by.len() == self.columns().len() {
            return Err(Error::bad_input(
                "every column is a partition key, which leaves none for the files",
            ));
        }
        let filter = self.selection.filter().cloned();
        let partition = self
            .selection
            .scope
            .partition(filter.as_ref(), &expressions.iter().collect::<Vec<_>>());
        self.partition = Some(
            partition
                .map_err(|error| keys.iter().fold(error, |error, key| error.at(key.place())))?,
        );
        Ok(())
    }

    /// Every column, with its expression if it is derived.
    fn columns(&self) -> Vec<(Column, Option<&Expression>)> {
        let own = self
            .selection
            .source
            .columns
            .iter()
            .filter(|column| column.by_default || self.names.contains(&column.name));
        own.map(|column| (column.clone(), None))
            .chain(
                self.derived
                    .iter()
                    .map(|(column, feature)| (column.clone(), Some(feature))),
            )
            .collect()
    }

    /// What the files depend on, apart from endlab itself.
    pub(crate) fn recipe(&self) -> String {
        format!("{:?}", self.describe())
    }

    /// Whether an entry is of these rows and columns.
    pub(crate) fn is_described_by(&self, entry: &DatasetEntry) -> bool {
        let DatasetEntry {
            rows,
            outcomes,
            files,
            ..
        } = entry.clone();
        *entry
            == DatasetEntry {
                rows,
                outcomes,
                files,
                ..self.describe()
            }
    }

    /// Its entry in the manifest, but for what only its rows tell.
    pub(crate) fn describe(&self) -> DatasetEntry {
        let source = &self.selection.source;
        let column = |(column, feature): (Column, Option<&Expression>)| ColumnEntry {
            sql_type: column.kind.sql_type().to_owned(),
            nullable: column.nullable && !self.partition_by.contains(&column.name),
            sql: feature.map(|feature| feature.sql.clone()),
            name: column.name,
            meaning: column.meaning,
        };
        DatasetEntry {
            description: self.description.clone(),
            tables: source.tables.iter().map(|table| table.name()).collect(),
            filter: self.selection.filter().map(|filter| filter.sql.clone()),
            canonical: source.canonical,
            key: source
                .table_column
                .iter()
                .cloned()
                .chain(source.key_names())
                .chain(source.by_move.then(|| "move".to_owned()))
                .collect(),
            partition_by: self.partition_by.clone(),
            columns: self.columns().into_iter().map(column).collect(),
            ..DatasetEntry::default()
        }
    }

    /// The manifest's entry for the whole dataset.
    pub(crate) fn entry(&self, written: &Written) -> Result<DatasetEntry> {
        let outcomes = &written.counted[self.outcomes];
        if outcomes.rows() == 0 {
            return Err(self.selection.no_rows());
        }
        self.partition_keys
            .iter()
            .try_for_each(|key| key.check_files(&written.files))?;

        let by_name = outcomes
            .0
            .iter()
            .map(|(key, cell)| (key[0].to_string(), cell.rows))
            .collect();
        Ok(DatasetEntry {
            rows: outcomes.rows(),
            outcomes: by_name,
            files: written.files.clone(),
            ..self.describe()
        })
    }

    pub(crate) fn writer(&self) -> Result<Writer<'_>> {
        let (mut columns, mut own, mut derived) = (Vec::new(), Vec::new(), Vec::new());
        for (column, feature) in self
            .columns()
            .into_iter()
            .filter(|(column, _)| !self.partition_by.contains(&column.name))
        {
            match feature {
                Some(feature) => derived.push(feature.clone()),
                None => own.push(column.name.clone()),
            }
            columns.push(column);
        }
        let pass = self.selection.pass(
            Outputs {
                columns: derived,
                partition: self.partition.clone(),
                ..Outputs::default()
            },
            own.clone(),
        )?;
        let unit_size = (pass.stream.size() / UNITS).clamp(UNIT_SIZES.0, UNIT_SIZES.1);
        let (mut units, mut start, mut size) = (Vec::new(), 0, 0);
        for (index, batch) in pass.stream.batches.iter().enumerate() {
            size += batch.size;
            if size >= unit_size || index + 1 == pass.stream.batches.len() {
                units.push(start..index + 1);
                (start, size) = (index + 1, 0);
            }
        }
        Ok(Writer {
            dataset: self,
            pass,
            columns,
            own,
            units,
        })
    }
}

/// Writes the units of a dataset.
pub struct Writer<'a> {
    dataset: &'a Dataset,
    pass: Pass<'a>,
    /// The columns in the files: first the source's `own`, then the derived ones.
    columns: Vec<Column>,
    own: Vec<String>,
    units: Vec<Range<usize>>,
}

type Receipts = Vec<Option<Receipt<Vec<Tally>>>>;

impl Writer<'_> {
    /// The units of a share: neighbours, so that it has few slices to solve.
    fn units_of(&self, share: Share) -> Range<usize> {
        let bound = |parts_before: usize| (self.units.len() * parts_before).div_ceil(share.parts);
        bound(share.part - 1)..bound(share.part)
    }

    fn receipts(&self, staging: &Staging, share: Share) -> Receipts {
        self.units_of(share)
            .into_par_iter()
            .map(|unit| staging.receipt(unit))
            .collect()
    }

    /// Writes the units of a share that are not yet written.
    pub fn write(
        &mut self,
        staging: &Staging,
        root: &Path,
        share: Share,
        monitor: &dyn Monitor,
    ) -> Result<Written> {
        let (units, mut receipts) = (self.units_of(share), self.receipts(staging, share));
        let unfinished = units
            .clone()
            .zip(&receipts)
            .filter(|(_, receipt)| receipt.is_none());
        let batches: Vec<_> = unfinished
            .flat_map(|(unit, _)| self.units[unit].clone())
            .collect();
        let finished = receipts.iter().flatten().count();
        if finished > 0 {
            monitor.note(&format!(
                "{}: resuming, with {finished} of {} units written",
                self.dataset.name,
                units.len()
            ));
        }
        self.pass.stream.solve(batches.iter().copied())?;
        self.check_room(&batches, root, monitor)?;
        let work = Work::begin(
            monitor,
            &format!("writing {}", self.dataset.name),
            batches.len() as u64,
        );
        receipts
            .par_iter_mut()
            .zip(units)
            .with_max_len(1)
            .filter(|(receipt, _)| receipt.is_none())
            .try_for_each(|(receipt, unit)| {
                let (files, tallies) =
                    self.encode(unit, self.units[unit].clone(), || work.step())?;
                staging
                    .write_unit(unit, files, tallies)
                    .map(|written| *receipt = Some(written))
            })?;
        Ok(self.join(receipts))
    }

    /// Gathers what all the shares have written.
    pub fn collect(&self, staging: &Staging, parts: usize) -> Result<Written> {
        let shares: Vec<_> = (1..=parts)
            .map(|part| self.receipts(staging, Share { part, parts }))
            .collect();
        let missing = (1..)
            .zip(&shares)
            .filter(|(_, receipts)| receipts.iter().any(Option::is_none));
        let missing: Vec<_> = missing.map(|(part, _)| format!("{part}/{parts}")).collect();
        if !missing.is_empty() {
            let help = "run each with --part, and with the same table, flags and version of endlab as here";
            return Err(Error::failure(format!(
                "these parts of {} are missing or unfinished: {}",
                self.dataset.name,
                missing.join(", ")
            ))
            .help(help));
        }
        Ok(self.join(shares.into_iter().flatten().collect()))
    }

    fn join(&self, receipts: Receipts) -> Written {
        let (mut files, mut tallies) =
            (Vec::new(), self.pass.program.merge(Vec::new(), Vec::new()));
        for receipt in receipts.into_iter().flatten() {
            files.extend(receipt.files);
            tallies = self.pass.program.merge(tallies, receipt.counted);
        }
        Written {
            files,
            counted: self.pass.counted(tallies),
        }
    }

    fn encode(
        &self,
        unit: usize,
        batches: impl Iterator<Item = usize>,
        step: impl Fn(),
    ) -> Result<(Vec<EncodedFile>, Vec<Tally>)> {
        let mut files = PartitionedUnit::new(unit, &self.columns, &self.dataset.partition_keys);
        let mut tallies = Vec::new();

        for batch in batches {
            let (rows, evaluation) = self.pass.evaluate(batch)?;
            let arrays: Vec<_> = self
                .own
                .iter()
                .map(|name| rows[name.as_str()].clone())
                .chain(evaluation.columns)
                .collect();
            evaluation
                .partitions
                .iter()
                .try_for_each(|(values, stretches)| files.append(values, &arrays, stretches))?;
            tallies = self.pass.program.merge(tallies, evaluation.tallies);
            step();
        }
        Ok((files.finish()?, tallies))
    }

    /// Before a large run, encodes a sample to tell its size, and refuses it if the disk is too small.
    fn check_room(&self, batches: &[usize], root: &Path, monitor: &dyn Monitor) -> Result<()> {
        let size = |batches: &[usize]| {
            batches
                .iter()
                .map(|&batch| self.pass.stream.batches[batch].size)
                .sum::<usize>()
        };
        if size(batches) < LARGE {
            return Ok(());
        }
        // Steps by the golden ratio fall in with none of the periods of a table.
        let sample: Vec<_> = (0..SAMPLED_BATCHES * 4)
            .map(|step| {
                batches[((step as f64 * 0.618_034).fract() * batches.len() as f64) as usize]
            })
            .collect();
        let encoded = sample
            .par_chunks(4)
            .map(|batches| self.encode(0, batches.iter().copied(), || ()))
            .collect::<Result<Vec<_>>>()?;
        let scaled = |measure: fn(&EncodedFile) -> u64| {
            (encoded
                .iter()
                .flat_map(|(files, _)| files)
                .map(measure)
                .sum::<u64>() as f64
                * size(batches) as f64
                / size(&sample) as f64) as u64
        };
        let (rows, bytes) = (
            scaled(|file| file.rows),
            scaled(|file| file.bytes.len() as u64),
        );
        let megabytes = |bytes: u64| with_commas(bytes.div_ceil(1_000_000));
        monitor.note(&format!(
            "{}: writing about {} million rows in about {} MB",
            self.dataset.name,
            megabytes(rows),
            megabytes(bytes)
        ));
        match free_bytes(root).filter(|&free| free < bytes) {
            Some(free) => {
                let message = format!(
                    "{} needs about {} MB, and {} has {} MB free",
                    self.dataset.name,
                    megabytes(bytes),
                    root.display(),
                    megabytes(free)
                );
                Err(Error::failure(message)
                    .help("free some space, or narrow it with --where or --canonical"))
            }
            None => Ok(()),
        }
    }
}
