//! `manifest.json`: what an output folder holds.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::{fs, io};

use endlab_table::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::sha256;

/// The version of the manifest, and of the datasets that it lists.
pub const FORMAT: u32 = 1;
pub const MANIFEST: &str = "manifest.json";

/// Everything that endlab has written to a folder.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// See [`FORMAT`].
    pub format: u32,
    /// The studies, by name.
    pub studies: BTreeMap<String, StudyEntry>,
    /// The datasets, by name.
    pub datasets: BTreeMap<String, DatasetEntry>,
    /// The files that serve all of them.
    pub files: Vec<FileEntry>,
}

/// One file.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct FileEntry {
    /// Its path from the output folder, with `/` between the parts.
    pub path: String,
    /// Its rows, if it is a table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rows: Option<u64>,
    /// Its size.
    pub bytes: u64,
    /// Its checksum, in hexadecimal.
    pub sha256: String,
}

/// One study's report.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct StudyEntry {
    /// Its title.
    pub title: String,
    /// What it found, in a few sentences.
    pub summary: String,
    /// Its claims.
    pub claims: Vec<ClaimEntry>,
    /// Its explorers.
    #[serde(default)]
    pub explorers: Vec<ExplorerEntry>,
    /// The report and all that goes with it.
    pub files: Vec<FileEntry>,
}

/// A page on which to move the men.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct ExplorerEntry {
    /// Its title.
    pub title: String,
    /// Its path from the output folder.
    pub path: String,
}

/// A claim and how it fared.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct ClaimEntry {
    /// What is claimed.
    pub statement: String,
    /// `holds`, `holds with exceptions` or `fails`.
    pub verdict: String,
}

/// One dataset.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct DatasetEntry {
    /// The study that it belongs to, unless it was exported by itself.
    pub study: Option<String>,
    /// What it is, in a sentence.
    pub description: String,
    /// The tables that its rows come from.
    pub tables: Vec<String>,
    /// The condition that they meet.
    #[serde(rename = "where")]
    pub filter: Option<String>,
    /// Whether it has only one row of each symmetry class.
    pub canonical: bool,
    /// The columns that tell its rows apart.
    pub key: Vec<String>,
    /// The columns that name its folders, and are not in its files.
    pub partition_by: Vec<String>,
    /// Its columns.
    pub columns: Vec<ColumnEntry>,
    /// Its rows.
    pub rows: u64,
    /// Its rows by outcome.
    pub outcomes: BTreeMap<String, u64>,
    /// Its files.
    pub files: Vec<FileEntry>,
}

/// One column of a dataset.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct ColumnEntry {
    /// Its name.
    pub name: String,
    /// Its type in DuckDB.
    #[serde(rename = "type")]
    pub sql_type: String,
    /// Whether it can be NULL.
    pub nullable: bool,
    /// What it says.
    pub meaning: String,
    /// How it follows from the other columns, if it is a feature or a rule's verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sql: Option<String>,
}

impl FileEntry {
    /// The entry of a file with these bytes.
    pub fn of(path: String, bytes: &[u8], rows: Option<u64>) -> Self {
        Self {
            path,
            rows,
            bytes: bytes.len() as u64,
            sha256: sha256(bytes),
        }
    }

    /// Whether the file at `path` has these bytes.
    pub fn matches(&self, path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|about| about.len() == self.bytes)
            && fs::read(path).is_ok_and(|bytes| sha256(&bytes) == self.sha256)
    }
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            format: FORMAT,
            studies: BTreeMap::new(),
            datasets: BTreeMap::new(),
            files: Vec::new(),
        }
    }
}

impl Manifest {
    /// The manifest of a folder, if it has one.
    pub fn read(root: &Path) -> Result<Option<Self>> {
        let path = root.join(MANIFEST);
        let bytes = match fs::read(&path) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                return Ok(None);
            }
            read => read.map_err(Error::io("read", &path))?,
        };
        let foreign = |cause: &dyn std::fmt::Display| {
            Error::failure(format!(
                "{} is not a manifest of endlab's: {cause}",
                path.display()
            ))
            .help("restore it, or choose another folder")
        };
        let json: serde_json::Value =
            serde_json::from_slice(&bytes).map_err(|error| foreign(&error))?;
        if let Some(format) = json["format"]
            .as_u64()
            .filter(|&format| format > FORMAT.into())
        {
            return Err(Error::failure(format!(
                "{} has format {format}, and this endlab reads up to {FORMAT}",
                path.display()
            ))
            .help("upgrade endlab"));
        }
        let manifest: Self = serde_json::from_value(json).map_err(|error| foreign(&error))?;
        let paths = manifest
            .all_files()
            .map(|file| &file.path)
            .chain(manifest.datasets.keys())
            .chain(manifest.studies.keys());
        let outside = { paths }
            .find(|path| !stays_inside(path))
            .map(|path| foreign(&format!("`{path}` leads out of the folder")));
        outside.map_or(Ok(Some(manifest)), Err)
    }

    /// Takes out a study and its datasets.
    pub fn remove_study(&mut self, study: &str) {
        self.studies.remove(study);
        self.datasets
            .retain(|_, dataset| dataset.study.as_deref() != Some(study));
    }

    /// The files of a study and of its datasets.
    pub fn files_of(&self, study: &str) -> Vec<&FileEntry> {
        let datasets = self
            .datasets
            .values()
            .filter(|dataset| dataset.study.as_deref() == Some(study));
        datasets
            .flat_map(|dataset| &dataset.files)
            .chain(
                self.studies
                    .get(study)
                    .into_iter()
                    .flat_map(|entry| &entry.files),
            )
            .collect()
    }

    /// Every file that it lists.
    pub fn all_files(&self) -> impl Iterator<Item = &FileEntry> {
        let of_studies = self.studies.values().flat_map(|study| &study.files);
        self.datasets
            .values()
            .flat_map(|dataset| &dataset.files)
            .chain(of_studies)
            .chain(&self.files)
    }
}

pub fn stays_inside(path: &str) -> bool {
    !path.is_empty()
        && Path::new(path)
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
}

/// Where a dataset's files are, from the output folder.
pub fn dataset_folder(name: &str) -> String {
    format!("data/{name}")
}
