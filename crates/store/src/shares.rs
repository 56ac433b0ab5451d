//! Shares of a new dataset, which readers see before the manifest has it.
//!
//! A share's paths enter the journal before its files are moved, and leave it once the manifest has them. So a run
//! that is killed leaves no file unaccounted for.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use endlab_table::{Error, Result};

use crate::disk::{create_parent, files_below, names_in, unless_absent};
use crate::folder::open_lock;
use crate::manifest::{dataset_folder, stays_inside};
use crate::staging::WORK;
use crate::{FileEntry, Folder, Staging};

const JOURNAL: &str = ".endlab/journal";
/// Shares work side by side, and lock this to touch the journal.
pub const TURN: &str = ".endlab/work/.turn";

/// The note that a dataset's folder holds shares, with their fingerprint.
pub fn shown_marker(dataset: &str) -> String {
    format!("{WORK}/{dataset}/shown")
}

pub fn read_journal(root: &Path) -> BTreeSet<String> {
    let journal = fs::read_to_string(root.join(JOURNAL)).unwrap_or_default();
    journal
        .lines()
        .filter(|path| stays_inside(path))
        .map(str::to_owned)
        .collect()
}

fn unjoined_datasets(root: &Path) -> Vec<String> {
    let mut datasets = names_in(&root.join(WORK));
    datasets.retain(|dataset| root.join(shown_marker(dataset)).exists());
    datasets
}

/// The paths of the shares that wait for their join.
pub fn unjoined_files(root: &Path) -> BTreeSet<String> {
    let folders: Vec<_> = unjoined_datasets(root)
        .iter()
        .map(|dataset| dataset_folder(dataset))
        .collect();
    let mut files = read_journal(root);
    files.retain(|path| {
        folders
            .iter()
            .any(|folder| Path::new(path).starts_with(folder))
    });
    files
}

impl Folder {
    /// Moves the files of one share to their final place, unless that would mix them with another dataset's.
    pub fn show_share(&self, staging: &Staging, files: &[FileEntry]) -> Result<bool> {
        let turn_path = self.root().join(TURN);
        let turn = open_lock(&turn_path).map_err(Error::io("write", &turn_path))?;
        turn.lock().map_err(Error::io("lock", &turn_path))?;

        let folder = staging.final_folder();
        let marker = shown_marker(&staging.name);
        let fingerprint = staging.fingerprint.as_bytes();
        let holds_our_shares =
            fs::read(self.root().join(&marker)).is_ok_and(|shown| shown == fingerprint);
        if !holds_our_shares && !files_below(self.root(), &folder)?.is_empty() {
            return Ok(false);
        }
        self.check_dataset_folder(&folder)?;

        let mut journal = read_journal(self.root());
        journal.extend(files.iter().map(|file| file.path.clone()));
        self.write_note(&marker, fingerprint)?;
        self.write_journal(&journal)?;

        for file in files {
            let path = self.root().join(&file.path);
            create_parent(&path)
                .and_then(|()| unless_absent(fs::rename(staging.staged(&file.path), &path)))
                .map_err(Error::io("write", &path))?;
        }
        Ok(true)
    }

    /// The datasets with shares that readers can see, and that wait for their join.
    pub fn unjoined(&self) -> Vec<String> {
        unjoined_datasets(self.root())
    }

    /// How many files are in a dataset's folder.
    pub fn count_files(&self, dataset: &str) -> Result<usize> {
        files_below(self.root(), &dataset_folder(dataset)).map(|files| files.len())
    }

    /// Drops the paths that the manifest has, or that are gone.
    pub(crate) fn trim_journal(&self) -> Result<()> {
        let listed: BTreeSet<_> = self.manifest.all_files().map(|file| &file.path).collect();
        let mut journal = read_journal(self.root());
        journal.retain(|path| !listed.contains(path) && self.root().join(path).exists());
        self.write_journal(&journal)
    }

    fn write_journal(&self, journal: &BTreeSet<String>) -> Result<()> {
        if journal.is_empty() {
            let path = self.root().join(JOURNAL);
            return unless_absent(fs::remove_file(&path)).map_err(Error::io("remove", &path));
        }

        let lines: String = journal.iter().map(|path| format!("{path}\n")).collect();
        self.write_note(JOURNAL, lines.as_bytes())
    }
}
