//! A dataset that is being built. Each finished unit leaves a receipt, so a later run, or another process with
//! another share, knows what is done.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use endlab_table::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::disk::{
    create_parent, files_below, link_or_copy, names_in, remove_empty_parents, remove_tree,
    unless_absent, write_atomically,
};
use crate::manifest::{dataset_folder, stays_inside};
use crate::shares::{TURN, shown_marker};
use crate::{EncodedFile, FileEntry, Folder};

/// Holds a folder for each unfinished dataset, and in that one for each fingerprint.
pub const WORK: &str = ".endlab/work";
/// Beside a study's staged files, the name of the study.
const OWNER: &str = "study";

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
    /// Its own folder, from the output folder.
    pub(crate) work: String,
}

/// Work on a dataset that has not entered the manifest.
pub struct Unfinished {
    /// The dataset's name.
    pub dataset: String,
    /// The study that it is for, unless it is an export.
    pub study: Option<String>,
    work: PathBuf,
}

impl Unfinished {
    /// Removes it, but for the shares that readers can already see.
    pub fn discard(&self) -> Result<()> {
        remove_tree(&self.work).map_err(Error::io("remove", &self.work))
    }
}

impl Folder {
    /// The place to build a dataset, with whatever an earlier run of the same fingerprint finished.
    pub fn stage(&self, name: &str, study: Option<&str>, fingerprint: &str) -> Result<Staging> {
        let work = format!("{WORK}/{name}/{}", &fingerprint[..16]);
        if let Some(study) = study {
            self.write_note(&format!("{work}/{OWNER}"), study.as_bytes())?;
        }

        Ok(Staging {
            root: self.root().to_owned(),
            name: name.to_owned(),
            fingerprint: fingerprint.to_owned(),
            work,
        })
    }

    /// All that is staged.
    pub fn unfinished(&self) -> Vec<Unfinished> {
        let mut unfinished = Vec::new();

        for dataset in names_in(&self.root().join(WORK)) {
            let folder = self.root().join(WORK).join(&dataset);
            for work in names_in(&folder)
                .into_iter()
                .map(|version| folder.join(version))
            {
                if work.is_dir() {
                    let study = fs::read_to_string(work.join(OWNER)).ok();
                    unfinished.push(Unfinished {
                        dataset: dataset.clone(),
                        study,
                        work,
                    });
                }
            }
        }

        unfinished
    }

    /// Removes all that was staged for a dataset, of any fingerprint. No other run may be in the folder.
    pub fn discard_staged(&self, name: &str) -> Result<()> {
        self.unfinished()
            .iter()
            .filter(|work| work.dataset == name)
            .try_for_each(Unfinished::discard)?;

        // Shares that readers can see stay accounted for.
        if !self.root().join(shown_marker(name)).exists() {
            let folder = self.root().join(WORK).join(name);
            remove_tree(&folder).map_err(Error::io("remove", &folder))?;
        }

        _ = fs::remove_file(self.root().join(TURN));
        _ = fs::remove_dir(self.root().join(WORK));
        Ok(())
    }
}

impl Staging {
    /// The dataset's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn final_folder(&self) -> String {
        dataset_folder(&self.name)
    }

    /// Where a file is until its dataset is swapped in.
    pub(crate) fn staged(&self, path: &str) -> PathBuf {
        self.root.join(&self.work).join(path)
    }

    fn receipt_path(&self, unit: usize) -> PathBuf {
        self.staged(&format!("receipts/{unit}.json"))
    }

    /// The receipt of a unit, if it is finished and its files are whole.
    pub fn receipt<T: DeserializeOwned>(&self, unit: usize) -> Option<Receipt<T>> {
        let receipt: Receipt<T> =
            serde_json::from_slice(&fs::read(self.receipt_path(unit)).ok()?).ok()?;
        let is_whole = |file: &FileEntry| {
            stays_inside(&file.path)
                && (file.matches(&self.staged(&file.path))
                    || file.matches(&self.root.join(&file.path)))
        };
        receipt.files.iter().all(is_whole).then_some(receipt)
    }

    /// Writes a unit's files, and then its receipt.
    pub fn write_unit<T: Serialize>(
        &self,
        unit: usize,
        files: Vec<EncodedFile>,
        counted: T,
    ) -> Result<Receipt<T>> {
        let scratch = self.staged("scratch");
        let write = |EncodedFile { path, bytes, rows }| {
            let entry = FileEntry::of(
                format!("{}/{path}", self.final_folder()),
                &bytes,
                Some(rows),
            );
            write_atomically(&self.staged(&entry.path), &bytes, &scratch).map(|()| entry)
        };
        let receipt = Receipt {
            files: files.into_iter().map(write).collect::<Result<_>>()?,
            counted,
        };
        let path = self.receipt_path(unit);
        write_atomically(
            &path,
            &serde_json::to_vec(&receipt).map_err(Error::io("write", &path))?,
            &scratch,
        )?;
        Ok(receipt)
    }

    /// Makes the staged folder hold just these files, some of which may already be in their final place.
    pub(crate) fn gather(&self, files: &[FileEntry]) -> Result<()> {
        for file in files {
            let staged = self.staged(&file.path);
            if !file.matches(&staged) {
                unless_absent(fs::remove_file(&staged))
                    .and_then(|()| create_parent(&staged))
                    .and_then(|()| link_or_copy(&self.root.join(&file.path), &staged))
                    .map_err(Error::io("write", &staged))?;
            }
        }

        // A run that was killed just after its swap left the dataset before here.
        let work = self.root.join(&self.work);
        let wanted: BTreeSet<_> = files.iter().map(|file| &file.path).collect();
        for stale in files_below(&work, &self.final_folder())?
            .iter()
            .filter(|path| !wanted.contains(path))
        {
            let path = work.join(stale);
            fs::remove_file(&path).map_err(Error::io("remove", &path))?;
            remove_empty_parents(&work, stale);
        }

        Ok(())
    }
}
