//! A dataset that is being built. Each finished unit leaves a receipt, so a later run, or another process with
//! another share, knows what is done.

use std::fs;
use std::path::PathBuf;

use endlab_table::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::disk::{create_parent, unless_absent, write_atomically};
use crate::manifest::stays_inside;
use crate::{EncodedFile, FileEntry};

/// What one unit wrote, and what it counted.
#[derive(Serialize, Deserialize)]
pub struct Receipt<T> {
    /// Its files, by their final paths.
    pub files: Vec<FileEntry>,
    /// Whatever the caller keeps.
    pub counted: T,
}

/// The place where one version of one dataset is built.
pub struct Staging {
    pub(crate) root: PathBuf,
    pub(crate) name: String,
    pub(crate) fingerprint: String,
    pub(crate) work: PathBuf,
}

impl Staging {
    /// The dataset's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn final_folder(&self) -> String {
        format!("data/{}", self.name)
    }

    /// Where a file is until its dataset is swapped in.
    pub(crate) fn staged(&self, path: &str) -> PathBuf {
        self.work.join(path)
    }

    fn receipt_path(&self, unit: usize) -> PathBuf {
        self.work.join(format!("receipts/{unit}.json"))
    }

    /// The receipt of a unit, if it is finished and its files are whole.
    pub fn receipt<T: DeserializeOwned>(&self, unit: usize) -> Option<Receipt<T>> {
        let receipt: Receipt<T> = serde_json::from_slice(&fs::read(self.receipt_path(unit)).ok()?).ok()?;
        let is_whole = |file: &FileEntry| {
            stays_inside(&file.path)
                && (file.matches(&self.staged(&file.path)) || file.matches(&self.root.join(&file.path)))
        };
        receipt.files.iter().all(is_whole).then_some(receipt)
    }

    /// Writes a unit's files, and then its receipt.
    pub fn write_unit<T: Serialize>(&self, unit: usize, files: Vec<EncodedFile>, counted: T) -> Result<Receipt<T>> {
        let scratch = self.work.join("scratch");
        let write = |EncodedFile { path, bytes, rows }| {
            let entry = FileEntry::of(format!("{}/{path}", self.final_folder()), &bytes, Some(rows));
            write_atomically(&self.staged(&entry.path), &bytes, &scratch).map(|()| entry)
        };
        let receipt = Receipt { files: files.into_iter().map(write).collect::<Result<_>>()?, counted };
        let path = self.receipt_path(unit);
        write_atomically(&path, &serde_json::to_vec(&receipt).map_err(Error::io("write", &path))?, &scratch)?;
        Ok(receipt)
    }

    /// Brings back the files that are already in their final place, so that the staged folder is complete.
    pub(crate) fn gather(&self, files: &[FileEntry]) -> Result<()> {
        for file in files {
            let (staged, placed) = (self.staged(&file.path), self.root.join(&file.path));
            if !file.matches(&staged) {
                let link = || fs::hard_link(&placed, &staged).or_else(|_| fs::copy(&placed, &staged).map(drop));
                unless_absent(fs::remove_file(&staged))
                    .and_then(|()| create_parent(&staged))
                    .and_then(|()| link())
                    .map_err(Error::io("write", &staged))?;
            }
        }
        Ok(())
    }
}
