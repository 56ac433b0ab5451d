//! A small output folder for tests: a README, and one dataset of one file with one column.

use std::path::Path;
use std::slice;

use endlab_table::{Column, Kind, Role, Scalar, arrays};
use tempfile::TempDir;

use crate::disk::sha256;
use crate::manifest::Manifest;
use crate::manifest::entries::{ColumnEntry, DatasetEntry, FileEntry};
use crate::output::change::{Change, NewFile};
use crate::output::folder::Folder;
use crate::output::lock::Access;
use crate::output::staging::Staging;
use crate::partition::unit::PartitionedUnit;
use crate::verify::{Findings, verify};

pub const DATASET: &str = "kpk";
pub const README: &str = "README.md";

const COLUMN: &str = "outcome";
const MEANING: &str = "Who wins";

/// An open folder that is removed when this is dropped.
pub struct Sandbox {
    pub folder: Folder<'static>,
    root: TempDir,
}

/// A version of the dataset that is ready to be swapped in.
pub struct Staged {
    pub staging: Staging,
    pub files: Vec<FileEntry>,
    outcomes: Vec<String>,
}

impl Sandbox {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let folder = Folder::open(root.path(), Access::Publish, &()).unwrap();
        Self { folder, root }
    }

    /// A folder whose dataset has these rows.
    pub fn published(outcomes: &[&str]) -> Self {
        let mut sandbox = Self::new();
        let staged = sandbox.stage(outcomes);
        sandbox.folder.apply(staged.change("first")).unwrap();
        sandbox
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn verify(&self) -> Findings {
        verify(self.root()).unwrap()
    }

    /// Stages these rows as unit 0, under a fingerprint of their own.
    pub fn stage(&self, outcomes: &[&str]) -> Staged {
        let outcomes: Vec<_> = outcomes.iter().map(|&text| text.to_owned()).collect();
        let kind = Kind::Label(["win", "draw", "loss"].map(str::to_owned).into());
        let values: Vec<_> = outcomes.iter().cloned().map(Scalar::Text).collect();
        let array = arrays::of_scalars(&kind, values.iter());

        let columns = [Column::new(COLUMN, kind, Role::Detail, MEANING)];
        let mut unit = PartitionedUnit::new(0, &columns, &[]);
        let rows = 0..outcomes.len();
        unit.append(&[], &[array], slice::from_ref(&rows)).unwrap();

        let fingerprint = sha256(outcomes.concat().as_bytes());
        let staging = self.folder.stage(DATASET, None, &fingerprint).unwrap();
        let receipt = staging.write_unit(0, unit.finish().unwrap(), ()).unwrap();
        Staged {
            staging,
            files: receipt.files,
            outcomes,
        }
    }
}

impl Staged {
    /// The change to a folder of this dataset and this README.
    pub fn change(&self, readme: &str) -> Change<'_> {
        let readme = NewFile::text(README, readme.to_owned());
        let mut manifest = Manifest::default();
        manifest.datasets.insert(DATASET.to_owned(), self.entry());
        manifest.files.push(readme.entry.clone());

        Change {
            datasets: vec![&self.staging],
            files: vec![readme],
            ..Change::to(manifest)
        }
    }

    fn entry(&self) -> DatasetEntry {
        let column = ColumnEntry {
            name: COLUMN.to_owned(),
            sql_type: "VARCHAR".to_owned(),
            nullable: false,
            meaning: MEANING.to_owned(),
            sql: None,
        };
        let mut entry = DatasetEntry {
            columns: vec![column],
            rows: self.outcomes.len() as u64,
            files: self.files.clone(),
            ..DatasetEntry::default()
        };

        for outcome in &self.outcomes {
            *entry.outcomes.entry(outcome.clone()).or_default() += 1;
        }
        entry
    }
}
