//! Changing an output folder whole or not at all.
//!
//! All that is new is first written under `.endlab/`, where a failure harms nothing. What follows is only
//! [renames](crate::renames), which can be undone.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use endlab_table::{Error, Result};

use crate::disk::{
    create_parent, is_taken, link_or_copy, parents, remove_empty_parents, remove_tree,
};
use crate::folder::SCRATCH;
use crate::manifest::{MANIFEST, dataset_folder, stays_inside};
use crate::renames::{self, CHANGE, NEW_MANIFEST, Step};
use crate::shares::shown_marker;
use crate::{FileEntry, Folder, Manifest, Staging, sha256};

/// A file that is made in memory, such as a report.
pub struct NewFile {
    /// Its entry in the manifest.
    pub entry: FileEntry,
    /// What it holds.
    pub bytes: Vec<u8>,
}

/// The record of what a study's files were made from.
#[derive(Clone, Copy)]
pub struct Stamp<'a> {
    /// The study's name.
    pub study: &'a str,
    /// A checksum of all that its files depend on.
    pub fingerprint: &'a str,
}

impl Stamp<'_> {
    pub(crate) fn path(study: &str) -> String {
        format!(".endlab/current/{study}")
    }

    /// The manifest may come from version control, so a stamp speaks for the files that it was made with.
    pub(crate) fn text(&self, manifest: &Manifest) -> Vec<u8> {
        let checksums: String = manifest
            .files_of(self.study)
            .iter()
            .map(|file| file.sha256.as_str())
            .collect();
        sha256((checksums + self.fingerprint).as_bytes()).into_bytes()
    }
}

/// What a folder is to become. Whatever its manifest lists, and this one does not, is removed.
pub struct Change<'a> {
    /// The manifest afterwards.
    pub manifest: Manifest,
    /// The datasets to swap in.
    pub datasets: Vec<&'a Staging>,
    /// The other files to write.
    pub files: Vec<NewFile>,
    /// The study that is current afterwards.
    pub stamp: Option<Stamp<'a>>,
    /// Datasets whose shares are to go without a join.
    pub abandoned: Vec<String>,
}

impl Change<'_> {
    /// A change to this manifest, with nothing to write yet.
    pub fn to(manifest: Manifest) -> Self {
        Self {
            manifest,
            datasets: Vec::new(),
            files: Vec::new(),
            stamp: None,
            abandoned: Vec::new(),
        }
    }
}

impl Folder {
    /// Makes a change. After an error, readers find the folder as it was.
    pub fn apply(&mut self, change: Change) -> Result<()> {
        let root = self.root().to_owned();
        let dropped = self.dropped_datasets(&change);
        let stale = self.stale_files(&change.manifest);
        self.refuse_users_files(&change.files, &stale)?;

        renames::clear(&root)?;
        let prepared = self
            .prepare(&change, &dropped, &stale)
            .inspect_err(|_| _ = renames::clear(&root))?;
        if let Some(steps) = prepared {
            renames::take_all(&root, &steps)?;
        }
        self.manifest = change.manifest;

        // The change is made, so nothing below may fail it. What stays is under `.endlab/`, for a later run to clear.
        for path in stale
            .into_iter()
            .chain(dropped.iter().map(|name| dataset_folder(name)))
        {
            remove_empty_parents(&root, &path);
        }
        _ = renames::clear(&root);
        for name in change
            .datasets
            .iter()
            .map(|staging| &staging.name)
            .chain(&dropped)
        {
            _ = self.discard_staged(name);
        }
        _ = self.trim_journal();
        _ = remove_tree(&root.join(SCRATCH));
        Ok(())
    }

    fn dropped_datasets(&self, change: &Change) -> BTreeSet<String> {
        let before = self.manifest.datasets.keys().chain(&change.abandoned);
        before
            .filter(|&name| !change.manifest.datasets.contains_key(name))
            .cloned()
            .collect()
    }

    /// The files outside the datasets that `after` has no more use for.
    fn stale_files(&self, after: &Manifest) -> BTreeSet<String> {
        let kept: BTreeSet<_> = after.all_files().map(|file| &file.path).collect();
        let before = self
            .manifest
            .studies
            .values()
            .flat_map(|study| &study.files)
            .chain(&self.manifest.files);
        let stamps = self
            .manifest
            .studies
            .keys()
            .filter(|&study| !after.studies.contains_key(study));

        let files = before
            .map(|file| &file.path)
            .filter(|path| !kept.contains(path))
            .cloned();
        files
            .chain(stamps.map(|study| Stamp::path(study)))
            .collect()
    }

    fn refuse_users_files(&self, files: &[NewFile], stale: &BTreeSet<String>) -> Result<()> {
        let owned = self.owned();
        for NewFile { entry, .. } in files {
            let place = self.root().join(&entry.path);
            let is_users =
                !owned.contains(&entry.path) && is_taken(&place) && !entry.matches(&place);
            if is_users || place.is_dir() || !stays_inside(&entry.path) {
                return Err(self.in_the_way(&entry.path));
            }
        }

        // A folder that stands where a file of ours stood is not ours.
        let folder = stale.iter().find(|&path| self.root().join(path).is_dir());
        folder.map_or(Ok(()), |path| Err(self.in_the_way(path)))
    }

    /// Writes all that is new under `.endlab/`, and gives the steps that show it; `None` if nothing differs.
    fn prepare(
        &self,
        change: &Change,
        dropped: &BTreeSet<String>,
        stale: &BTreeSet<String>,
    ) -> Result<Option<Vec<Step>>> {
        let mut plan = Plan {
            root: self.root(),
            steps: Vec::new(),
            new_folders: BTreeSet::new(),
        };

        for staging in &change.datasets {
            let files = &change.manifest.datasets[&staging.name].files;
            staging.gather(files)?;
            plan.remove(&shown_marker(&staging.name));
            plan.swap_in(staging, files);
        }
        for name in dropped {
            plan.remove(&dataset_folder(name));
            plan.remove(&shown_marker(name));
        }

        stale.iter().for_each(|path| plan.remove(path));
        for file in &change.files {
            plan.write(&file.entry.path, &file.bytes)?;
        }
        if let Some(stamp) = change.stamp {
            plan.write(&Stamp::path(stamp.study), &stamp.text(&change.manifest))?;
        }

        if plan.steps.is_empty() && change.manifest == self.manifest {
            return Ok(None);
        }
        let path = self.root().join(MANIFEST);
        let json =
            serde_json::to_string_pretty(&change.manifest).map_err(Error::io("write", &path))?;
        plan.write_aside(NEW_MANIFEST, MANIFEST, (json + "\n").as_bytes())?;

        // As late as can be, since whatever is in these folders goes with them.
        for name in change
            .datasets
            .iter()
            .map(|staging| &staging.name)
            .chain(dropped)
        {
            self.check_dataset_folder(&dataset_folder(name))?;
        }
        Ok(Some(plan.steps))
    }
}

/// The steps of a change, while they are gathered.
struct Plan<'a> {
    root: &'a Path,
    steps: Vec<Step>,
    new_folders: BTreeSet<String>,
}

impl Plan<'_> {
    /// A path for the next step's `new` or `old` file.
    fn aside(&self, age: &str) -> String {
        format!("{CHANGE}/{age}-{}", self.steps.len())
    }

    fn make_parents(&mut self, place: &str) {
        for parent in parents(place) {
            if !is_taken(&self.root.join(parent)) && self.new_folders.insert(parent.to_owned()) {
                self.steps.push(Step::MakeFolder {
                    place: parent.to_owned(),
                });
            }
        }
    }

    fn remove(&mut self, place: &str) {
        if is_taken(&self.root.join(place)) {
            self.steps.push(Step::Remove {
                place: place.to_owned(),
                old: self.aside("old"),
            });
        }
    }

    fn swap_in(&mut self, staging: &Staging, files: &[FileEntry]) {
        let place = staging.final_folder();
        self.make_parents(&place);

        let work = staging.work.clone();
        self.steps.push(Step::Dataset {
            work,
            place,
            old: self.aside("old"),
            files: files.to_vec(),
        });
    }

    fn write(&mut self, place: &str, bytes: &[u8]) -> Result<()> {
        let path = self.root.join(place);
        if fs::read(&path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }

        self.make_parents(place);
        let new = self.aside("new");
        self.write_aside(&new, place, bytes)?;

        let place = place.to_owned();
        if is_taken(&path) {
            let old = self.aside("old");
            link_or_copy(&path, &self.root.join(&old)).map_err(Error::io("write", &path))?;
            self.steps.push(Step::Replace { new, place, old });
        } else {
            self.steps.push(Step::Add { new, place });
        }
        Ok(())
    }

    /// Writes at `new` a file that is to be at `place`, with the permissions of the one that is there.
    fn write_aside(&self, new: &str, place: &str, bytes: &[u8]) -> Result<()> {
        let new = self.root.join(new);
        let place = self.root.join(place);

        create_parent(&new)
            .and_then(|()| fs::write(&new, bytes))
            .and_then(|()| {
                fs::metadata(&place)
                    .map_or(Ok(()), |old| fs::set_permissions(&new, old.permissions()))
            })
            .map_err(Error::io("write", &place))
    }
}
