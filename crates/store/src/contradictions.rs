//! What a manifest says, and its files do not bear out.
//!
//! No checksum covers the manifest itself. Only files whose checksums are right are heard against it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::partition_key::{keys_in, value_in};
use crate::read_back::StoredFile;
use crate::{ColumnEntry, DatasetEntry, FileEntry, Manifest, StudyEntry};

const OUTCOME: &str = "outcome";

/// One figure of the manifest that the files contradict.
#[derive(PartialEq, Serialize)]
pub struct Contradiction {
    /// The entry that has it: a file's path, `dataset NAME` or `study NAME`.
    pub entry: String,
    /// Its key in that entry, such as `rows`.
    pub field: String,
    /// What the manifest says.
    pub listed: Value,
    /// What the files say.
    pub found: Value,
}

/// What one file of a dataset holds.
struct Contents {
    rows: Option<u64>,
    columns: Vec<ColumnEntry>,
    outcomes: Option<BTreeMap<String, u64>>,
}

struct Comparison<'a> {
    root: &'a Path,
    damaged: &'a BTreeSet<&'a String>,
    contradictions: Vec<Contradiction>,
}

/// Compares a manifest with its files, of which some are `damaged`: missing or changed.
pub fn contradictions(
    root: &Path,
    manifest: &Manifest,
    damaged: &BTreeSet<&String>,
) -> Vec<Contradiction> {
    let mut comparison = Comparison {
        root,
        damaged,
        contradictions: Vec::new(),
    };

    for (name, dataset) in &manifest.datasets {
        let entry = format!("dataset {name}");
        let study = dataset
            .study
            .as_ref()
            .filter(|&study| manifest.studies.contains_key(study));
        comparison.compare(&entry, "study", dataset.study.as_ref(), study);
        comparison.dataset(&entry, dataset);
    }
    for (name, study) in &manifest.studies {
        comparison.study(name, study);
    }
    manifest
        .files
        .iter()
        .for_each(|file| comparison.file_rows(file));

    comparison.contradictions
}

impl Comparison<'_> {
    fn compare<T: PartialEq + Serialize>(&mut self, entry: &str, field: &str, listed: T, found: T) {
        if listed == found {
            return;
        }

        // A dataset's files mostly say the same.
        let contradiction = Contradiction {
            entry: entry.to_owned(),
            field: field.to_owned(),
            listed: json!(listed),
            found: json!(found),
        };
        if !self.contradictions.contains(&contradiction) {
            self.contradictions.push(contradiction);
        }
    }

    fn open(&self, file: &FileEntry) -> Option<StoredFile> {
        if self.damaged.contains(&file.path) {
            None
        } else {
            StoredFile::open(&self.root.join(&file.path))
        }
    }

    fn file_rows(&mut self, file: &FileEntry) {
        if !self.damaged.contains(&file.path) {
            let rows = self.open(file).and_then(|stored| stored.rows());
            self.compare(&file.path, "rows", file.rows, rows);
        }
    }

    fn study(&mut self, name: &str, study: &StudyEntry) {
        let entry = format!("study {name}");
        study.files.iter().for_each(|file| self.file_rows(file));

        let figures = study
            .files
            .iter()
            .find(|file| file.path == format!("summaries/{name}/figures.parquet"));
        let claims = figures
            .and_then(|file| self.open(file)?.claims())
            .unwrap_or_default();
        for claim in claims.iter().filter(|claim| !study.claims.contains(claim)) {
            let listed = study
                .claims
                .iter()
                .find(|listed| listed.statement == claim.statement);
            self.compare(&entry, "claims", listed, Some(claim));
        }

        for explorer in &study.explorers {
            let page = study
                .files
                .iter()
                .map(|file| &file.path)
                .find(|&path| *path == explorer.path);
            self.compare(&entry, "explorers", Some(&explorer.path), page);
        }
    }

    fn contents(&self, file: &FileEntry) -> Option<Contents> {
        let stored = self.open(file)?;
        let rows = stored.rows();
        let outcomes = match value_in(&file.path, OUTCOME) {
            Some(outcome) => rows.map(|rows| BTreeMap::from([(outcome, rows)])),
            None => stored.count_labels(OUTCOME),
        };

        Some(Contents {
            rows,
            columns: stored.columns(),
            outcomes,
        })
    }

    fn dataset(&mut self, entry: &str, dataset: &DatasetEntry) {
        let all: Vec<_> = dataset
            .files
            .par_iter()
            .map(|file| self.contents(file))
            .collect();
        let mut rows: u64 = 0;

        for (file, contents) in dataset.files.iter().zip(&all) {
            // Where a file cannot speak, the manifest must at least agree with itself.
            let file_rows = contents
                .as_ref()
                .map_or(file.rows, |contents| contents.rows);
            rows = rows.saturating_add(file_rows.unwrap_or(0));
            self.compare(&file.path, "rows", file.rows, file_rows);

            self.partition_keys(entry, dataset, &file.path);
            if let Some(contents) = contents {
                self.columns(entry, dataset, &file.path, &contents.columns);
            }
        }
        self.compare(entry, "rows", dataset.rows, rows);

        match total_outcomes(&all) {
            Some(outcomes) => self.compare(entry, "outcomes", &dataset.outcomes, &outcomes),
            None => {
                let listed = dataset
                    .outcomes
                    .values()
                    .copied()
                    .fold(0, u64::saturating_add);
                self.compare(entry, "outcomes", listed, rows);
            }
        }

        let is_column = |name: &&String| dataset.columns.iter().any(|column| column.name == **name);
        let key: Vec<_> = dataset.key.iter().collect();
        self.compare(
            entry,
            "key",
            key,
            dataset.key.iter().filter(is_column).collect(),
        );
    }

    fn partition_keys(&mut self, entry: &str, dataset: &DatasetEntry, path: &str) {
        let listed: Vec<_> = dataset.partition_by.iter().map(String::as_str).collect();
        self.compare(entry, "partition_by", listed, keys_in(path).collect());

        for key in
            keys_in(path).filter(|key| dataset.columns.iter().all(|column| column.name != *key))
        {
            self.compare(entry, "columns", None, Some(key));
        }
    }

    fn columns(&mut self, entry: &str, dataset: &DatasetEntry, path: &str, stored: &[ColumnEntry]) {
        let is_stored = |column: &&ColumnEntry| keys_in(path).all(|key| key != column.name);
        let listed: Vec<_> = dataset.columns.iter().filter(is_stored).collect();

        let listed_names: Vec<_> = listed.iter().map(|column| &column.name).collect();
        self.compare(
            entry,
            "columns",
            listed_names,
            stored.iter().map(|column| &column.name).collect(),
        );

        for column in listed {
            let Some(found) = stored.iter().find(|found| found.name == column.name) else {
                continue;
            };
            let field = |key: &str| format!("columns.{}.{key}", column.name);
            self.compare(entry, &field("type"), &column.sql_type, &found.sql_type);
            self.compare(entry, &field("nullable"), column.nullable, found.nullable);
            self.compare(entry, &field("meaning"), &column.meaning, &found.meaning);
        }
    }
}

/// `None` unless every file could be counted.
fn total_outcomes(files: &[Option<Contents>]) -> Option<BTreeMap<String, u64>> {
    let mut total = BTreeMap::new();
    for contents in files {
        for (outcome, rows) in contents.as_ref()?.outcomes.as_ref()? {
            *total.entry(outcome.clone()).or_default() += rows;
        }
    }
    Some(total)
}
