//! The way in to an output folder. Whoever has a [`Folder`] holds its lock.

use std::path::{Path, PathBuf};

use endlab_table::{Monitor, Result};
use rayon::prelude::*;

use crate::disk::{files_below, has_bytes, remove_empty_parents, remove_tree};
use crate::layout::{MANIFEST, PRIVATE, SCRATCH, dataset_folder, stamp_path};
use crate::manifest::Manifest;
use crate::manifest::entries::FileEntry;
use crate::output::change::{Change, Removals, Stamp};
use crate::output::lock::{Access, FolderLock, lock_folder};
use crate::output::ownership::Ownership;
use crate::output::prepare::prepare;
use crate::output::staging::{self, Staging, Unfinished};
use crate::output::{destination, edits, journal, parts, renames};

/// An output folder, locked until this is dropped. The [crate's doc](crate) has an example.
pub struct Folder<'a> {
    root: PathBuf,
    manifest: Manifest,
    monitor: &'a dyn Monitor,
    _lock: FolderLock,
}

impl<'a> Folder<'a> {
    /// Whether endlab has been at work in a folder.
    pub fn exists(root: &Path) -> bool {
        root.join(MANIFEST).exists() || root.join(PRIVATE).is_dir()
    }

    /// Makes the folder if need be, waits for its lock, and undoes a change that was cut short.
    pub fn open(root: &Path, access: Access, monitor: &'a dyn Monitor) -> Result<Self> {
        let lock = lock_folder(root, access, monitor)?;
        let folder = Self {
            root: root.to_owned(),
            manifest: Manifest::read(root)?.unwrap_or_default(),
            monitor,
            _lock: lock,
        };

        renames::undo_interrupted(folder.ownership(), monitor)?;
        Ok(folder)
    }

    /// The folder's path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The list of what the folder holds.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Whether a study was last run with this fingerprint, and its files are as they were written.
    pub fn is_current(&self, stamp: Stamp) -> bool {
        let note = self.root.join(stamp_path(stamp.study));
        if !has_bytes(&note, &stamp.note(&self.manifest)) {
            return false;
        }

        let files = self.manifest.files_of(stamp.study);
        files
            .par_iter()
            .all(|file| file.matches(&self.root.join(&file.path)))
    }

    /// How many files are in a dataset's folder.
    pub fn count_files(&self, dataset: &str) -> Result<usize> {
        Ok(files_below(&self.root, &dataset_folder(dataset))?.len())
    }

    /// Refuses a study whose name differs from another's only in letter case, which many disks
    /// ignore. `manifest` is what the folder will hold by then.
    pub fn check_study_name(&self, manifest: &Manifest, name: &str) -> Result<()> {
        Ok(destination::check_study_name(&self.root, manifest, name)?)
    }

    /// Refuses a dataset whose name is another's in `manifest`, or whose folder cannot be replaced.
    pub fn check_dataset(
        &self,
        manifest: &Manifest,
        name: &str,
        study: Option<&str>,
    ) -> Result<()> {
        destination::check_dataset_name(&self.root, manifest, name, study)?;

        let folder = dataset_folder(name);
        destination::check_folder_path(&self.root, &folder)?;
        self.ownership().check_dataset_folder(&folder)
    }

    /// Refuses paths at which no file can be put by a rename.
    pub fn check_paths<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Result<()> {
        destination::check_file_paths(&self.root, paths.into_iter())
    }

    /// The place to build a dataset, with whatever an earlier run of the same fingerprint finished.
    /// The fingerprint is a [checksum](crate::sha256) of all that the dataset depends on.
    pub fn stage(&self, name: &str, study: Option<&str>, fingerprint: &str) -> Result<Staging> {
        Staging::open(&self.root, name, study, fingerprint)
    }

    /// All the work that is staged and not yet published.
    pub fn unfinished(&self) -> Vec<Unfinished> {
        staging::unfinished(&self.root)
    }

    /// Removes all that was staged for a dataset, of any fingerprint. No other run may be in the
    /// folder.
    pub fn discard_staged(&self, name: &str) -> Result<()> {
        staging::discard(&self.root, name)
    }

    /// Moves the files of one part to their final place, and says whether it did. They stay staged
    /// if they would mix there with the files of another version.
    pub fn show_part(&self, staging: &Staging, files: &[FileEntry]) -> Result<bool> {
        parts::show(self.ownership(), staging, files)
    }

    /// The datasets with parts that readers can see, and that wait for their join.
    pub fn unjoined(&self) -> Vec<String> {
        parts::unjoined_datasets(&self.root)
    }

    /// Makes a change, whole or not at all, and waits until it is on the disk.
    pub fn apply(&mut self, change: Change) -> Result<()> {
        let ownership = self.ownership();
        let removals = change.removals(&self.manifest);
        ownership.check_writable(change.files.iter().map(|file| &file.entry))?;
        ownership.check_removable(&removals.files)?;
        edits::keep(ownership, &change, &removals, self.monitor)?;

        renames::clear(&self.root)?;
        match prepare(ownership, &change, &removals) {
            Ok(Some(steps)) => renames::take_or_undo(&self.root, &steps)?,
            Ok(None) => {}
            Err(error) => {
                _ = renames::clear(&self.root);
                return Err(error);
            }
        }

        self.tidy_after(&change, &removals);
        self.manifest = change.manifest;
        Ok(())
    }

    /// The change is made, so nothing here may fail it. What stays is left for a later run.
    fn tidy_after(&self, change: &Change, removals: &Removals) {
        for path in &removals.files {
            remove_empty_parents(&self.root, path);
        }
        for dataset in &removals.datasets {
            remove_empty_parents(&self.root, &dataset_folder(dataset));
        }

        _ = renames::clear(&self.root);
        for dataset in change.touched_datasets(removals) {
            _ = self.discard_staged(&dataset);
        }
        _ = journal::trim(&self.root, &change.manifest);
        _ = remove_tree(&self.root.join(SCRATCH));
    }

    fn ownership(&self) -> Ownership<'_> {
        Ownership {
            root: &self.root,
            manifest: &self.manifest,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::disk::names_in;
    use crate::error::StoreError;
    use crate::testing::{README, Sandbox};

    #[test]
    fn a_change_replaces_the_files_and_leaves_no_work_behind() {
        let mut sandbox = Sandbox::published(&["win"]);
        let staged = sandbox.stage(&["draw", "draw"]);

        sandbox.folder.apply(staged.change("second")).unwrap();

        let root = sandbox.root();
        assert!(staged.files[0].matches(&root.join(&staged.files[0].path)));
        assert!(has_bytes(&root.join(README), b"second"));
        assert_eq!(names_in(&root.join(PRIVATE)), ["lock"]);
    }

    #[test]
    fn a_file_of_another_version_is_replaced_though_the_manifest_does_not_list_it() {
        for name in ["part-0.parquet", "part-0-0123456789ab.parquet"] {
            let mut sandbox = Sandbox::published(&["win"]);
            fs::write(sandbox.root().join("data/kpk").join(name), "older").unwrap();
            let staged = sandbox.stage(&["draw"]);

            sandbox.folder.apply(staged.change("second")).unwrap();

            assert!(sandbox.verify().is_whole());
        }
    }

    #[test]
    fn what_the_new_manifest_omits_goes_with_its_empty_folders() {
        let mut sandbox = Sandbox::published(&["win"]);

        sandbox
            .folder
            .apply(Change::to(Manifest::default()))
            .unwrap();

        let mut left = names_in(sandbox.root());
        left.sort();
        assert_eq!(left, [PRIVATE, MANIFEST]);
    }

    #[test]
    fn a_users_file_stops_a_change_that_would_lose_it() {
        for path in [README, "data/kpk/notes.txt"] {
            let mut sandbox = Sandbox::new();
            let users = sandbox.root().join(path);
            fs::create_dir_all(users.parent().unwrap()).unwrap();
            fs::write(&users, "mine").unwrap();
            let staged = sandbox.stage(&["win"]);

            let error = sandbox.folder.apply(staged.change("first")).unwrap_err();

            assert!(matches!(error.cause(), Some(StoreError::InTheWay { .. })));
            assert!(has_bytes(&users, b"mine"));
            assert!(!sandbox.root().join(MANIFEST).exists());
        }
    }

    #[test]
    fn a_study_is_current_until_its_fingerprint_or_a_file_changes() {
        let stamp = |fingerprint| Stamp {
            study: "pawns",
            fingerprint,
        };
        let mut sandbox = Sandbox::new();
        let staged = sandbox.stage(&["win"]);
        let mut change = staged.change("first");
        for dataset in change.manifest.datasets.values_mut() {
            dataset.study = Some("pawns".to_owned());
        }
        change.stamp = Some(stamp("one"));
        sandbox.folder.apply(change).unwrap();

        assert!(sandbox.folder.is_current(stamp("one")));
        assert!(!sandbox.folder.is_current(stamp("two")));

        fs::write(sandbox.root().join(&staged.files[0].path), "damaged").unwrap();
        assert!(!sandbox.folder.is_current(stamp("one")));
    }
}
