//! Which of a folder's files are endlab's: those in the manifest, and those in the journal.
//!
//! Any other file is the user's. Sooner than replace or remove one, endlab stops.

use std::collections::BTreeSet;
use std::path::Path;

use endlab_table::{Error, Result};

use crate::disk::{files_below, is_taken};
use crate::error::StoreError;
use crate::layout::{stays_inside, without_digest};
use crate::manifest::Manifest;
use crate::manifest::entries::FileEntry;
use crate::output::journal;

/// An output folder, with the manifest that it has at present.
#[derive(Clone, Copy)]
pub struct Ownership<'a> {
    pub root: &'a Path,
    pub manifest: &'a Manifest,
}

impl Ownership<'_> {
    /// Refuses a dataset's folder that holds a file of the user's, which would go with the folder.
    pub fn check_dataset_folder(self, folder: &str) -> Result<()> {
        self.check_dataset_folder_with(folder, &[])
    }

    /// As [`Self::check_dataset_folder`], where `unlisted` files are known to be endlab's too.
    pub fn check_dataset_folder_with(self, folder: &str, unlisted: &[FileEntry]) -> Result<()> {
        // The files are listed before the journal is read, since another part announces its files
        // before it places them.
        let found = files_below(self.root, folder)?;
        let mut owned = self.owned_paths();
        owned.extend(unlisted.iter().map(|file| file.path.clone()));

        // Version control may bring another manifest, and leave the files of the previous one.
        let owned: BTreeSet<_> = owned.iter().map(|path| without_digest(path)).collect();
        let is_users = |path: &&String| !owned.contains(&without_digest(path));

        match found.iter().find(is_users) {
            Some(path) => Err(in_the_way(self.root, path)),
            None => Ok(()),
        }
    }

    /// Refuses to write over anything of the user's, but for a file that has the new bytes already.
    pub fn check_writable<'f>(self, files: impl Iterator<Item = &'f FileEntry>) -> Result<()> {
        let owned = self.owned_paths();

        for file in files {
            let place = self.root.join(&file.path);
            let is_users = !owned.contains(&file.path) && is_taken(&place) && !file.matches(&place);
            if is_users || place.is_dir() || !stays_inside(&file.path) {
                return Err(in_the_way(self.root, &file.path));
            }
        }
        Ok(())
    }

    /// Refuses to remove a folder that stands where a file of endlab's stood.
    pub fn check_removable(self, files: &BTreeSet<String>) -> Result<()> {
        match files.iter().find(|&path| self.root.join(path).is_dir()) {
            Some(path) => Err(in_the_way(self.root, path)),
            None => Ok(()),
        }
    }

    fn owned_paths(self) -> BTreeSet<String> {
        let mut owned = journal::read(self.root);
        owned.extend(self.manifest.all_files().map(|file| file.path.clone()));
        owned
    }
}

/// The error for something of the user's at a path that endlab needs.
pub fn in_the_way(root: &Path, path: &str) -> Error {
    let path = root.join(path);
    StoreError::InTheWay { path }.into()
}
