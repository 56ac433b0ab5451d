//! Whether a folder can take a study or an export. All this is asked before anything is solved.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use endlab_table::{Error, Result};

use crate::disk::{is_taken, parents};
use crate::folder::PRIVATE;
use crate::manifest::{MANIFEST, dataset_folder};
use crate::{Folder, Manifest};

pub fn refuse_dangling_link(path: &Path) -> Result<()> {
    // With a slash at its end, a path would stand for the link's target.
    let path = path.components().as_path();

    match fs::read_link(path) {
        Ok(target) if !path.exists() => {
            let message = format!(
                "{} is a link to {}, which is not there",
                path.display(),
                target.display()
            );
            Err(Error::bad_input(message).help("make what it leads to, or remove the link"))
        }
        _ => Ok(()),
    }
}

impl Folder {
    /// Refuses a study whose name differs from another's only in letter case, which many disks ignore.
    /// `manifest` is what the folder will hold by then.
    pub fn check_study_name(&self, manifest: &Manifest, name: &str) -> Result<()> {
        match manifest
            .studies
            .keys()
            .find(|other| other.eq_ignore_ascii_case(name))
        {
            Some(other) if !manifest.studies.contains_key(name) => {
                let message = format!(
                    "{} already has a study `{other}`, which differs from `{name}` only in letter case",
                    self.root().display()
                );
                Err(Error::bad_input(message).help(self.way_out(other)))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a dataset whose name is another's in `manifest`, or whose folder cannot be replaced.
    pub fn check_dataset(
        &self,
        manifest: &Manifest,
        name: &str,
        study: Option<&str>,
    ) -> Result<()> {
        let rival = manifest.datasets.iter().find(|(other, entry)| {
            other.eq_ignore_ascii_case(name) && (entry.study.as_deref() != study || *other != name)
        });
        if let Some((other, entry)) = rival {
            let owner = entry
                .study
                .as_ref()
                .map_or("an export".to_owned(), |study| {
                    format!("the study `{study}`")
                });
            let message = format!(
                "{} already has a dataset `{other}`, from {owner}",
                self.root().display()
            );
            return Err(
                Error::bad_input(message).help(self.way_out(entry.study.as_ref().unwrap_or(other)))
            );
        }

        let folder = dataset_folder(name);
        parents(&folder)
            .chain([folder.as_str()])
            .try_for_each(|folder| self.check_subfolder(folder))?;
        self.check_dataset_folder(&folder)
    }

    fn way_out(&self, owner: &str) -> String {
        let root = self.root().display();
        format!(
            "give the new one another name, or take the old one out: endlab remove {owner} --output {root}"
        )
    }

    /// Refuses paths at which no file can be put by a rename.
    pub fn check_paths<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let mut folders = BTreeSet::from([""]);

        for path in paths.into_iter().chain([MANIFEST]) {
            let place = self.root().join(path);
            refuse_dangling_link(&place)?;
            if place.is_dir() {
                return Err(self.in_the_way(path));
            }
            folders.extend(parents(path));
        }

        folders
            .into_iter()
            .try_for_each(|folder| self.check_subfolder(folder))
    }

    fn check_subfolder(&self, folder: &str) -> Result<()> {
        let path = self.root().join(folder);
        let private = self.root().join(PRIVATE);
        refuse_dangling_link(&path)?;

        if !is_taken(&path) {
            Ok(())
        } else if !path.is_dir() {
            Err(self.in_the_way(folder))
        } else if are_on_two_disks(&private, &path) {
            let message = format!(
                "{} is on another disk than {}, so their files cannot change together",
                path.display(),
                private.display()
            );
            Err(Error::bad_input(message)
                .help("put the whole output folder on one disk; --output may be a link to it"))
        } else {
            Ok(())
        }
    }
}

fn are_on_two_disks(private: &Path, folder: &Path) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let device = |path: &Path| fs::metadata(path).map(|about| about.dev()).ok();
        if device(private) != device(folder) {
            return true;
        }
    }

    // Two mounts of one disk are as far apart. A rename says so before it finds that there is no such file.
    let renamed = fs::rename(private.join("no such file"), folder.join("no such file"));
    renamed.is_err_and(|error| error.kind() == io::ErrorKind::CrossesDevices)
}
