//! Whether a folder can take a study or an export. All this is asked before anything is solved.
//!
//! Many disks ignore letter case, so two names that differ only in that are one name here.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use endlab_table::Result;

use crate::disk::is_taken;
use crate::error::StoreError;
use crate::layout::{MANIFEST, PRIVATE, parents};
use crate::manifest::Manifest;
use crate::output::ownership::in_the_way;

/// Refuses a new study whose name is another's. A study may replace itself.
pub fn check_study_name(root: &Path, manifest: &Manifest, name: &str) -> Result<(), StoreError> {
    if manifest.studies.contains_key(name) {
        return Ok(());
    }

    for existing in manifest.studies.keys() {
        if existing.eq_ignore_ascii_case(name) {
            return Err(StoreError::StudyNameTaken {
                root: root.to_owned(),
                existing: existing.clone(),
                name: name.to_owned(),
            });
        }
    }
    Ok(())
}

/// Refuses a dataset whose name is another's. A study, or an export, may replace its own.
pub fn check_dataset_name(
    root: &Path,
    manifest: &Manifest,
    name: &str,
    study: Option<&str>,
) -> Result<(), StoreError> {
    for (existing, dataset) in &manifest.datasets {
        let is_same_dataset = existing == name && dataset.study.as_deref() == study;
        if existing.eq_ignore_ascii_case(name) && !is_same_dataset {
            return Err(StoreError::DatasetNameTaken {
                root: root.to_owned(),
                existing: existing.clone(),
                study: dataset.study.clone(),
            });
        }
    }
    Ok(())
}

/// Refuses paths at which no file can be put by a rename. The manifest's is always among them.
pub fn check_file_paths<'a>(root: &Path, paths: impl Iterator<Item = &'a str>) -> Result<()> {
    let root_itself = "";
    let mut folders = BTreeSet::from([root_itself]);

    for path in paths.chain([MANIFEST]) {
        let place = root.join(path);
        refuse_dangling_link(&place)?;
        if place.is_dir() {
            return Err(in_the_way(root, path));
        }
        folders.extend(parents(path));
    }

    for folder in folders {
        check_subfolder(root, folder)?;
    }
    Ok(())
}

/// Refuses a path at which no folder can be put by a rename.
pub fn check_folder_path(root: &Path, folder: &str) -> Result<()> {
    for parent in parents(folder) {
        check_subfolder(root, parent)?;
    }
    check_subfolder(root, folder)
}

/// A subfolder must be absent, or a folder that a rename from `.endlab/` can reach.
fn check_subfolder(root: &Path, folder: &str) -> Result<()> {
    let path = root.join(folder);
    refuse_dangling_link(&path)?;

    if !is_taken(&path) {
        return Ok(());
    }
    if !path.is_dir() {
        return Err(in_the_way(root, folder));
    }

    let private = root.join(PRIVATE);
    if are_on_two_disks(&private, &path) {
        return Err(StoreError::OnAnotherDisk { path, private }.into());
    }
    Ok(())
}

/// Refuses a link whose target is not there, such as one to a disk that is not mounted.
pub fn refuse_dangling_link(path: &Path) -> Result<(), StoreError> {
    // With a slash at its end, a path would stand for the link's target.
    let path = path.components().as_path();

    match fs::read_link(path) {
        Ok(target) if !path.exists() => Err(StoreError::DanglingLink {
            path: path.to_owned(),
            target,
        }),
        _ => Ok(()),
    }
}

fn are_on_two_disks(private: &Path, folder: &Path) -> bool {
    const ABSENT: &str = "no such file";

    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;

        let device = |path: &Path| fs::metadata(path).map(|about| about.dev()).ok();
        if device(private) != device(folder) {
            return true;
        }
    }

    // Two mounts of one disk are as far apart. A rename says so before it looks for its file.
    let renamed = fs::rename(private.join(ABSENT), folder.join(ABSENT));
    renamed.is_err_and(|error| error.kind() == io::ErrorKind::CrossesDevices)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest::entries::{DatasetEntry, StudyEntry};

    #[test]
    fn a_name_is_free_only_to_what_has_it_already() {
        let root = Path::new("output");
        let dataset = DatasetEntry {
            study: Some("kpk".to_owned()),
            ..DatasetEntry::default()
        };
        let mut manifest = Manifest::default();
        manifest
            .studies
            .insert("kpk".to_owned(), StudyEntry::default());
        manifest.datasets.insert("pawn".to_owned(), dataset);

        assert!(check_study_name(root, &manifest, "kpk").is_ok());
        assert!(check_study_name(root, &manifest, "KPK").is_err());

        assert!(check_dataset_name(root, &manifest, "pawn", Some("kpk")).is_ok());
        assert!(check_dataset_name(root, &manifest, "Pawn", Some("kpk")).is_err());

        let error = check_dataset_name(root, &manifest, "pawn", None).unwrap_err();
        let expected = "output already has a dataset `pawn`, from the study `kpk`";
        assert_eq!(error.to_string(), expected);
    }
}
