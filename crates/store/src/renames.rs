//! The renames that make a change visible, and their undoing.
//!
//! ```text
//! .endlab/change/manifest.json   the new manifest; the change is made once this has moved
//!                steps.json      written after all else, and before the first step
//!                new-N, old-N    what step N puts in place, and what it takes away
//! ```
//!
//! Whether a step was taken shows on the disk, so the same code undoes a step that failed and a run that was killed,
//! and may itself be killed and run again. Undoing writes no bytes, and so works on a full disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use endlab_table::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::FileEntry;
use crate::disk::{exchange, files_below, is_taken, remove_tree, unless_absent, write_atomically};
use crate::manifest::{MANIFEST, stays_inside};

pub const CHANGE: &str = ".endlab/change";
pub const NEW_MANIFEST: &str = ".endlab/change/manifest.json";
const STEPS: &str = ".endlab/change/steps.json";

/// One step of a change. Its paths start at the output folder.
#[derive(Serialize, Deserialize)]
pub enum Step {
    /// Makes a folder that is not there.
    MakeFolder { place: String },
    /// Puts a file where there is none.
    Add { new: String, place: String },
    /// Puts a file over one that has been given the second name `old`.
    Replace {
        new: String,
        place: String,
        old: String,
    },
    /// Takes a file or a folder away.
    Remove { place: String, old: String },
    /// Swaps in a dataset's folder, which has these files, from below `work`.
    Dataset {
        work: String,
        place: String,
        old: String,
        files: Vec<FileEntry>,
    },
}

impl Step {
    fn place(&self) -> &str {
        match self {
            Self::MakeFolder { place }
            | Self::Add { place, .. }
            | Self::Replace { place, .. }
            | Self::Remove { place, .. }
            | Self::Dataset { place, .. } => place,
        }
    }

    fn stays_inside(&self) -> bool {
        stays_inside(self.place())
            && match self {
                Self::MakeFolder { .. } => true,
                Self::Add { new: path, .. } | Self::Remove { old: path, .. } => stays_inside(path),
                Self::Replace { new, old, .. } | Self::Dataset { work: new, old, .. } => {
                    stays_inside(new) && stays_inside(old)
                }
            }
    }

    fn take(&self, root: &Path) -> io::Result<()> {
        let place = root.join(self.place());

        match self {
            Self::MakeFolder { .. } => fs::create_dir(place),
            Self::Add { new, .. } | Self::Replace { new, .. } => fs::rename(root.join(new), place),
            Self::Remove { old, .. } => fs::rename(place, root.join(old)),
            Self::Dataset { work, old, .. } => {
                let new = root.join(work).join(self.place());
                if is_taken(&place) {
                    if exchange(&new, &place).is_ok() {
                        return Ok(());
                    }
                    // Without an exchange, a reader may briefly find no dataset.
                    fs::rename(&place, root.join(old))?;
                }
                fs::rename(new, place)
            }
        }
    }

    /// Does nothing if the step was not taken, or is undone already.
    fn undo(&self, root: &Path) -> io::Result<()> {
        let place = root.join(self.place());
        let put_back = |old: &str| {
            let old = root.join(old);
            if is_taken(&old) {
                fs::rename(old, &place)
            } else {
                Ok(())
            }
        };

        match self {
            Self::MakeFolder { .. } => {
                // It stays if the user has put something in it since.
                _ = fs::remove_dir(&place);
                Ok(())
            }
            Self::Add { new, .. } | Self::Replace { new, .. } if is_taken(&root.join(new)) => {
                Ok(())
            }
            Self::Add { .. } => unless_absent(fs::remove_file(&place)),
            Self::Replace { old, .. } | Self::Remove { old, .. } => put_back(old),
            Self::Dataset {
                work, old, files, ..
            } => {
                let work = root.join(work);
                let new = work.join(self.place());
                if !is_taken(&new) {
                    unless_absent(fs::rename(&place, new))?;
                } else if is_taken(&place) && !holds_just(&work, self.place(), files) {
                    exchange(&new, &place)?;
                }
                put_back(old)
            }
        }
    }
}

/// After an exchange, only their files tell the new folder from the old.
fn holds_just(work: &Path, folder: &str, files: &[FileEntry]) -> bool {
    files_below(work, folder).is_ok_and(|found| found.len() == files.len())
        && files
            .iter()
            .all(|file| file.matches(&work.join(&file.path)))
}

/// Takes the steps and moves the manifest, or else leaves the folder as it was.
pub fn take_all(root: &Path, steps: &[Step]) -> Result<()> {
    let take = || {
        let path = root.join(STEPS);
        let json = serde_json::to_vec(steps).map_err(Error::io("write", &path))?;
        write_atomically(&path, &json, &root.join(CHANGE))?;

        for step in steps {
            step.take(root)
                .map_err(Error::io("write", &root.join(step.place())))?;
        }

        let manifest = root.join(MANIFEST);
        fs::rename(root.join(NEW_MANIFEST), &manifest).map_err(Error::io("write", &manifest))
    };

    take().map_err(|error| match undo_all(root, steps) {
        Ok(()) => error,
        Err(second) => error.help(format!(
            "the folder is half changed, and the next run in it mends that: {second}"
        )),
    })
}

fn undo_all(root: &Path, steps: &[Step]) -> Result<()> {
    for step in steps.iter().rev() {
        step.undo(root)
            .map_err(Error::io("restore", &root.join(step.place())))?;
    }
    clear(root)
}

/// Removes what is left of a change that was made, undone or never begun.
pub fn clear(root: &Path) -> Result<()> {
    let change = root.join(CHANGE);

    // The steps go first: without their files they would look as if they had been taken.
    unless_absent(fs::remove_file(root.join(STEPS)))
        .and_then(|()| remove_tree(&change))
        .map_err(Error::io("remove", &change))
}

/// Whether a change has begun to show, and is neither made nor undone.
pub fn is_interrupted(root: &Path) -> bool {
    root.join(STEPS).exists() && root.join(NEW_MANIFEST).exists()
}

/// A change that was cut short.
pub struct Interrupted<'a> {
    root: &'a Path,
    steps: Vec<Step>,
    _lock: File,
}

impl<'a> Interrupted<'a> {
    /// Looks for one in a folder that is locked.
    pub fn find(root: &'a Path) -> Result<Option<Self>> {
        if !is_interrupted(root) {
            return Ok(None);
        }

        // Several shares may find it at once. One undoes it, and the others wait.
        let path = root.join(STEPS);
        let opened = File::options()
            .read(true)
            .write(true)
            .open(&path)
            .and_then(|file| file.lock().map(|()| file));
        if !is_interrupted(root) {
            return Ok(None);
        }

        let mut file = opened.map_err(Error::io("lock", &path))?;
        let mut json = Vec::new();
        file.read_to_end(&mut json)
            .map_err(Error::io("read", &path))?;

        let steps = serde_json::from_slice::<Vec<Step>>(&json).ok();
        let steps = steps
            .filter(|steps| steps.iter().all(Step::stays_inside))
            .ok_or_else(|| {
                Error::failure(format!(
                    "{} is damaged, so a change that was cut short cannot be undone",
                    path.display()
                ))
                .help("delete that file; `endlab verify` then names the files that differ")
            })?;
        Ok(Some(Self {
            root,
            steps,
            _lock: file,
        }))
    }

    /// The folders of the datasets that it swaps in, each with its new files.
    pub fn datasets(&self) -> impl Iterator<Item = (&str, &[FileEntry])> {
        self.steps.iter().filter_map(|step| match step {
            Step::Dataset { place, files, .. } => Some((place.as_str(), files.as_slice())),
            _ => None,
        })
    }

    /// Leaves the folder as it was before the change.
    pub fn undo(self) -> Result<()> {
        undo_all(self.root, &self.steps)
    }
}
