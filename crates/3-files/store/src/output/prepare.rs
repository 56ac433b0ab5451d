//! The first half of a change: all that is new is written under `.endlab/`, where a failure harms
//! nothing. What is left to do is a list of renames.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use endlab_table::{Error, Result};

use crate::disk::{create_parent, has_bytes, is_taken, link_or_copy};
use crate::layout::{
    CHANGE, MANIFEST, NEW_MANIFEST, dataset_folder, parents, shown_marker, stamp_path,
};
use crate::manifest::Manifest;
use crate::manifest::entries::FileEntry;
use crate::output::change::{Change, Removals};
use crate::output::ownership::Ownership;
use crate::output::staging::Staging;
use crate::output::step::Step;

/// Writes what is new, and gives the steps that show it; `None` if nothing differs.
pub fn prepare(
    ownership: Ownership,
    change: &Change,
    removals: &Removals,
) -> Result<Option<Vec<Step>>> {
    let mut preparation = Preparation {
        root: ownership.root,
        steps: Vec::new(),
        new_folders: BTreeSet::new(),
    };
    preparation.change_datasets(change, removals)?;
    preparation.change_files(change, removals)?;

    if preparation.steps.is_empty() && change.manifest == *ownership.manifest {
        return Ok(None);
    }
    preparation.write_manifest(&change.manifest)?;

    // As late as can be, since whatever is in these folders goes with them.
    for dataset in change.touched_datasets(removals) {
        ownership.check_dataset_folder(&dataset_folder(&dataset))?;
    }
    Ok(Some(preparation.steps))
}

/// The steps of a change, while they are gathered. Its methods change nothing that readers see.
struct Preparation<'a> {
    root: &'a Path,
    steps: Vec<Step>,
    /// The folders that the steps so far make.
    new_folders: BTreeSet<String>,
}

impl Preparation<'_> {
    fn change_datasets(&mut self, change: &Change, removals: &Removals) -> Result<()> {
        for staging in &change.datasets {
            let files = &change.manifest.datasets[staging.name()].files;
            staging.gather(files)?;
            self.remove(&shown_marker(staging.name()));
            self.swap_in(staging, files);
        }

        for dataset in &removals.datasets {
            self.remove(&dataset_folder(dataset));
            self.remove(&shown_marker(dataset));
        }
        Ok(())
    }

    fn change_files(&mut self, change: &Change, removals: &Removals) -> Result<()> {
        for path in &removals.files {
            self.remove(path);
        }
        for file in &change.files {
            self.write(&file.entry.path, &file.bytes)?;
        }
        if let Some(stamp) = change.stamp {
            self.write(&stamp_path(stamp.study), &stamp.note(&change.manifest))?;
        }
        Ok(())
    }

    /// The manifest has no step: it moves last, and that makes the change.
    fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        let place = self.root.join(MANIFEST);
        let json = manifest.to_json().map_err(Error::io("write", &place))?;

        write_stand_in(&self.root.join(NEW_MANIFEST), &place, json.as_bytes())
            .map_err(Error::io("write", &place))
    }

    fn remove(&mut self, place: &str) {
        if is_taken(&self.root.join(place)) {
            self.steps.push(Step::Remove {
                place: place.to_owned(),
                old: self.next_old(),
            });
        }
    }

    fn swap_in(&mut self, staging: &Staging, files: &[FileEntry]) {
        let place = dataset_folder(staging.name());
        self.make_parents(&place);

        self.steps.push(Step::Dataset {
            work: staging.work_folder().to_owned(),
            place,
            old: self.next_old(),
            files: files.to_vec(),
        });
    }

    fn write(&mut self, place: &str, bytes: &[u8]) -> Result<()> {
        let path = self.root.join(place);
        if has_bytes(&path, bytes) {
            return Ok(());
        }

        self.make_parents(place);
        let new = self.next_new();
        write_stand_in(&self.root.join(&new), &path, bytes).map_err(Error::io("write", &path))?;

        let place = place.to_owned();
        if is_taken(&path) {
            // The old file gets a second name and is not moved, so that readers always find one.
            let old = self.next_old();
            link_or_copy(&path, &self.root.join(&old)).map_err(Error::io("write", &path))?;
            self.steps.push(Step::Replace { new, place, old });
        } else {
            self.steps.push(Step::Add { new, place });
        }
        Ok(())
    }

    fn make_parents(&mut self, place: &str) {
        for parent in parents(place) {
            if is_taken(&self.root.join(parent)) || self.new_folders.contains(parent) {
                continue;
            }

            self.new_folders.insert(parent.to_owned());
            self.steps.push(Step::MakeFolder {
                place: parent.to_owned(),
            });
        }
    }

    /// Where the next step finds what it puts in place.
    fn next_new(&self) -> String {
        format!("{CHANGE}/new-{}", self.steps.len())
    }

    /// Where the next step keeps what it takes away.
    fn next_old(&self) -> String {
        format!("{CHANGE}/old-{}", self.steps.len())
    }
}

/// Writes at `new` a file that is to be at `place`, with the permissions of the one that is there.
fn write_stand_in(new: &Path, place: &Path, bytes: &[u8]) -> io::Result<()> {
    create_parent(new)?;
    fs::write(new, bytes)?;

    if let Ok(old) = fs::metadata(place) {
        fs::set_permissions(new, old.permissions())?;
    }
    Ok(())
}
