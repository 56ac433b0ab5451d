//! An output folder: its lock, and which of its files are endlab's.
//!
//! endlab replaces or removes only the files that the manifest lists, and those of shares that wait for their join.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use endlab_table::{Error, Monitor, Result, Text};
use rayon::prelude::*;

use crate::destination::refuse_dangling_link;
use crate::disk::{create_parent, files_below, is_taken, write_atomically};
use crate::manifest::MANIFEST;
use crate::renames::Interrupted;
use crate::shares::read_journal;
use crate::{Manifest, Stamp};

/// endlab's own notes, within an output folder.
pub const PRIVATE: &str = ".endlab";
/// Where a note is until it is whole.
pub const SCRATCH: &str = ".endlab/scratch";
const LOCK: &str = ".endlab/lock";
const MAX_NAME: usize = 64;

/// Checks that the name of a study or a dataset is one plain part of a path.
pub fn check_folder_name(name: &Text) -> Result<()> {
    let word = name.as_str();
    let is_plain = word.starts_with(|first: char| first.is_ascii_alphanumeric())
        && word
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    match is_plain && word.len() <= MAX_NAME {
        true => Ok(()),
        false => Err(name.error("this cannot name a file").help(format!(
            "use at most {MAX_NAME} letters, digits, - and _, starting with a letter or a digit"
        ))),
    }
}

/// What a run will do in a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Change what readers see. No other run may be there.
    Publish,
    /// Only stage units, beside others that do the same.
    Stage,
}

/// An output folder, locked until this is dropped.
pub struct Folder {
    root: PathBuf,
    pub(crate) manifest: Manifest,
    _lock: File,
}

impl Folder {
    /// Whether endlab has been at work in a folder.
    pub fn exists(root: &Path) -> bool {
        root.join(MANIFEST).exists() || root.join(PRIVATE).is_dir()
    }

    /// Makes the folder if need be, waits for its lock, and undoes a change that was cut short.
    pub fn open(root: &Path, access: Access, monitor: &dyn Monitor) -> Result<Self> {
        let lock = lock(root, access, monitor)?;
        let manifest = Manifest::read(root)?.unwrap_or_default();
        let folder = Self {
            root: root.to_owned(),
            manifest,
            _lock: lock,
        };

        if let Some(interrupted) = Interrupted::find(root)? {
            // A file that the user has since put among the new ones would go with them.
            for (dataset_folder, new_files) in interrupted.datasets() {
                folder.refuse_strangers(
                    dataset_folder,
                    new_files.iter().map(|file| file.path.clone()),
                )?;
            }
            monitor.note(&format!(
                "undoing a change to {} that was cut short",
                root.display()
            ));
            interrupted.undo()?;
        }

        Ok(folder)
    }

    /// Where it is.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What it holds.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Whether a study was last run with this fingerprint, and all its files are as they were written.
    pub fn is_current(&self, stamp: Stamp) -> bool {
        let is_stamped = fs::read(self.root.join(Stamp::path(stamp.study)))
            .is_ok_and(|text| text == stamp.text(&self.manifest));

        is_stamped
            && self
                .manifest
                .files_of(stamp.study)
                .par_iter()
                .all(|file| file.matches(&self.root.join(&file.path)))
    }

    /// Writes one of endlab's own notes.
    pub(crate) fn write_note(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let path = self.root.join(path);
        if fs::read(&path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        write_atomically(&path, bytes, &self.root.join(SCRATCH))
    }

    /// The paths that endlab has written.
    pub(crate) fn owned(&self) -> BTreeSet<String> {
        let mut owned = read_journal(&self.root);
        owned.extend(self.manifest.all_files().map(|file| file.path.clone()));
        owned
    }

    /// Refuses a dataset's folder that holds a file of the user's.
    pub(crate) fn check_dataset_folder(&self, folder: &str) -> Result<()> {
        self.refuse_strangers(folder, [])
    }

    fn refuse_strangers(
        &self,
        folder: &str,
        also_owned: impl IntoIterator<Item = String>,
    ) -> Result<()> {
        // Listed first, since another share announces its files before it places them.
        let files = files_below(&self.root, folder)?;
        let mut owned = self.owned();
        owned.extend(also_owned);

        files
            .iter()
            .find(|&path| !owned.contains(path))
            .map_or(Ok(()), |path| Err(self.in_the_way(path)))
    }

    pub(crate) fn in_the_way(&self, path: &str) -> Error {
        let message = format!(
            "{} is in the way, and endlab did not write it",
            self.root.join(path).display()
        );
        Error::failure(message).help("move it, or choose another --output")
    }
}

/// Opens a file that is there only to be locked.
pub fn open_lock(path: &Path) -> std::io::Result<File> {
    create_parent(path)?;
    File::options()
        .create(true)
        .truncate(false)
        .read(true)
        .write(true)
        .open(path)
}

fn lock(root: &Path, access: Access, monitor: &dyn Monitor) -> Result<File> {
    let path = root.join(LOCK);
    path.ancestors().try_for_each(refuse_dangling_link)?;

    let is_new = !is_taken(root);
    let lock = open_lock(&path)
        .map_err(Error::io("write in", root))
        .inspect_err(|_| {
            // An empty folder would not be known for endlab's.
            if is_new {
                _ = fs::remove_dir(root);
            }
        })?;

    let is_shared = access == Access::Stage;
    let locked = match if is_shared {
        lock.try_lock_shared()
    } else {
        lock.try_lock()
    } {
        Err(TryLockError::WouldBlock) => {
            monitor.note(&format!("waiting for another run in {}", root.display()));
            if is_shared {
                lock.lock_shared()
            } else {
                lock.lock()
            }
        }
        locked => locked.map_err(Into::into),
    };
    locked.map_err(Error::io("lock", &path))?;

    Ok(lock)
}
