//! An output folder.
//!
//! endlab replaces or removes only the files that the manifest or the journal lists. A path enters the journal
//! before it is written and leaves once the manifest has it, so a run that is killed leaves no file unaccounted for.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use endlab_table::{Error, Monitor, Result, Text};
use rayon::prelude::*;

use crate::disk::{create_parent, files_below, remove_tree, swap_in, unless_absent, write_atomically};
use crate::manifest::{MANIFEST, stays_inside};
use crate::{DatasetEntry, FileEntry, Manifest, Staging};

/// endlab's own notes, within an output folder.
pub const PRIVATE: &str = ".endlab";
const MAX_NAME: usize = 64;

/// Checks that the name of a study or a dataset is one plain part of a path.
pub fn check_folder_name(name: &Text) -> Result<()> {
    let word = name.as_str();
    let is_plain = word.starts_with(|first: char| first.is_ascii_alphanumeric())
        && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    match is_plain && word.len() <= MAX_NAME {
        true => Ok(()),
        false => Err(name
            .error("this cannot name a file")
            .help(format!("use at most {MAX_NAME} letters, digits, - and _, starting with a letter or a digit"))),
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
    /// As it will be at the next [`Folder::commit`].
    pub manifest: Manifest,
    owned: BTreeSet<String>,
    journal: BTreeSet<String>,
    _lock: File,
}

impl Folder {
    /// Makes the folder if need be, and waits for its lock.
    pub fn open(root: &Path, access: Access, monitor: &dyn Monitor) -> Result<Self> {
        let path = root.join(PRIVATE).join("lock");
        let open = || File::options().create(true).truncate(false).read(true).write(true).open(&path);
        let lock = create_parent(&path).and_then(|()| open()).map_err(Error::io("write in", root))?;
        let is_shared = access == Access::Stage;
        match if is_shared { lock.try_lock_shared() } else { lock.try_lock() } {
            Err(TryLockError::WouldBlock) => {
                monitor.note(&format!("waiting for another run in {}", root.display()));
                if is_shared { lock.lock_shared() } else { lock.lock() }
            }
            locked => locked.map_err(Into::into),
        }
        .map_err(Error::io("lock", &path))?;
        let manifest = Manifest::read(root)?.unwrap_or_default();
        let owned = manifest.all_files().map(|file| file.path.clone()).collect();
        let mut folder = Self { root: root.to_owned(), manifest, owned, journal: BTreeSet::new(), _lock: lock };
        folder.read_journal();
        Ok(folder)
    }

    fn read_journal(&mut self) {
        let journal = fs::read_to_string(self.private("journal")).unwrap_or_default();
        self.journal = journal.lines().filter(|path| stays_inside(path)).map(str::to_owned).collect();
        self.owned.extend(self.journal.iter().cloned());
    }

    /// Where it is.
    pub fn root(&self) -> &Path {
        &self.root
    }

    fn private(&self, name: &str) -> PathBuf {
        self.root.join(PRIVATE).join(name)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        if fs::read(path).is_ok_and(|old| old == bytes) {
            Ok(())
        } else {
            write_atomically(path, bytes, &self.private("scratch"))
        }
    }

    fn in_the_way(&self, path: &str) -> Error {
        let message = format!("{} is in the way, and endlab did not write it", self.root.join(path).display());
        Error::failure(message).help("move it, or choose another --output")
    }

    fn check_dataset_folder(&mut self, folder: &str) -> Result<()> {
        let files = files_below(&self.root, folder)?;
        // Another share may have announced and placed its files since the folder was opened.
        self.read_journal();
        files.iter().find(|&path| !self.owned.contains(path)).map_or(Ok(()), |path| Err(self.in_the_way(path)))
    }

    fn announce<'a>(&mut self, paths: impl Iterator<Item = &'a String>) -> Result<()> {
        self.journal.extend(paths.filter(|&path| self.owned.insert(path.clone())).cloned());
        self.write_journal()
    }

    fn write_journal(&self) -> Result<()> {
        let path = self.private("journal");
        match self.journal.is_empty() {
            true => unless_absent(fs::remove_file(&path)).map_err(Error::io("remove", &path)),
            false => {
                self.write(&path, self.journal.iter().map(|path| format!("{path}\n")).collect::<String>().as_bytes())
            }
        }
    }

    /// Whether a study was last run with this fingerprint, and all its files are as they were written.
    pub fn is_current(&self, study: &str, fingerprint: &str) -> bool {
        let files = self.manifest.files_of(study);
        fs::read(self.private("current").join(study)).is_ok_and(|stamp| stamp == stamp_of(fingerprint, &files))
            && files.par_iter().all(|file| file.matches(&self.root.join(&file.path)))
    }

    /// Records the fingerprint with which a study's files, as the manifest lists them, were made.
    pub fn mark_current(&self, study: &str, fingerprint: &str) -> Result<()> {
        self.write(&self.private("current").join(study), &stamp_of(fingerprint, &self.manifest.files_of(study)))
    }

    /// The place to build a dataset, with whatever an earlier run of the same fingerprint finished.
    pub fn stage(&mut self, name: &str, study: Option<&str>, fingerprint: &str) -> Result<Staging> {
        let rival = self.manifest.datasets.iter().find(|(other, entry)| {
            other.eq_ignore_ascii_case(name) && (entry.study.as_deref() != study || *other != name)
        });
        if let Some((other, entry)) = rival {
            let owner = entry.study.as_ref().map_or("an export".to_owned(), |study| format!("the study `{study}`"));
            return Err(Error::bad_input(format!(
                "{} already has a dataset `{other}`, from {owner}",
                self.root.display()
            ))
            .help("give the new one another name"));
        }
        let work = self.private("work").join(name).join(&fingerprint[..16]);
        let staging =
            Staging { root: self.root.clone(), name: name.to_owned(), fingerprint: fingerprint.to_owned(), work };
        self.check_dataset_folder(&staging.final_folder()).map(|()| staging)
    }

    /// Moves the files of one share to their final place, unless that would mix them with another dataset's.
    pub fn show_share(mut self, staging: &Staging, files: &[FileEntry]) -> Result<bool> {
        // Other shares may be at work, and one at a time may touch the journal.
        let turn = self.private("work").join(&staging.name).join("turn");
        let file = create_parent(&turn).and_then(|()| File::create(&turn)).map_err(Error::io("write", &turn))?;
        file.lock().map_err(Error::io("lock", &turn))?;
        self.read_journal();
        let marker = self.private("work").join(&staging.name).join("shown");
        let is_empty = files_below(&self.root, &staging.final_folder())?.is_empty();
        if !is_empty && !fs::read(&marker).is_ok_and(|shown| shown == staging.fingerprint.as_bytes()) {
            return Ok(false);
        }
        self.check_dataset_folder(&staging.final_folder())?;
        self.write(&marker, staging.fingerprint.as_bytes())?;
        self.announce(files.iter().map(|file| &file.path))?;
        for file in files {
            let path = self.root.join(&file.path);
            create_parent(&path)
                .and_then(|()| unless_absent(fs::rename(staging.staged(&file.path), &path)))
                .map_err(Error::io("write", &path))?;
        }
        Ok(true)
    }

    /// Swaps a finished dataset in.
    pub fn replace_dataset(&mut self, staging: &Staging, entry: DatasetEntry) -> Result<()> {
        let folder = staging.final_folder();
        staging.gather(&entry.files)?;
        // After a swap that was cut short, the staged folder holds the dataset before.
        let wanted: BTreeSet<_> = entry.files.iter().map(|file| &file.path).collect();
        for stale in files_below(&staging.work, &folder)?.into_iter().filter(|path| !wanted.contains(path)) {
            remove_with_empty_parents(&staging.work, &stale)?;
        }
        // As late as can be, since whatever is in the folder goes with it.
        self.check_dataset_folder(&folder)?;
        self.announce(wanted.into_iter())?;
        let (place, marker) = (self.root.join(&folder), self.private("work").join(&staging.name).join("shown"));
        unless_absent(fs::remove_file(marker))
            .and_then(|()| swap_in(&staging.staged(&folder), &place))
            .map_err(Error::io("write", &place))?;
        self.manifest.datasets.insert(staging.name.clone(), entry);
        Ok(())
    }

    /// Removes a dataset whole.
    pub fn remove_dataset(&mut self, name: &str) -> Result<()> {
        let folder = format!("data/{name}");
        self.check_dataset_folder(&folder)?;
        let (place, aside) = (self.root.join(folder), self.private("scratch").join("removed"));
        let remove = || {
            remove_tree(&aside)
                .and_then(|()| create_parent(&aside))
                .and_then(|()| unless_absent(fs::rename(&place, &aside)))
        };
        remove().map_err(Error::io("remove", &place))?;
        self.manifest.datasets.remove(name);
        Ok(())
    }

    /// Refuses files that would replace one of the user's.
    pub fn check_files(&self, files: &[(FileEntry, Vec<u8>)]) -> Result<()> {
        let is_foreign = |file: &&FileEntry| {
            let path = self.root.join(&file.path);
            !stays_inside(&file.path)
                || !self.owned.contains(&file.path) && path.symlink_metadata().is_ok() && !file.matches(&path)
        };
        files.iter().map(|(file, _)| file).find(is_foreign).map_or(Ok(()), |file| Err(self.in_the_way(&file.path)))
    }

    /// Writes files in place of the `old` ones, and gives their entries.
    pub fn replace_files(&mut self, old: &[FileEntry], files: Vec<(FileEntry, Vec<u8>)>) -> Result<Vec<FileEntry>> {
        self.check_files(&files)?;
        self.announce(files.iter().map(|(file, _)| &file.path))?;
        files.iter().try_for_each(|(file, bytes)| self.write(&self.root.join(&file.path), bytes))?;
        for stale in old.iter().filter(|old| files.iter().all(|(file, _)| file.path != old.path)) {
            remove_with_empty_parents(&self.root, &stale.path)?;
        }
        Ok(files.into_iter().map(|(file, _)| file).collect())
    }

    /// Writes the manifest.
    pub fn commit(&mut self) -> Result<()> {
        let path = self.root.join(MANIFEST);
        let json = serde_json::to_string_pretty(&self.manifest).map_err(Error::io("write", &path))?;
        self.write(&path, (json + "\n").as_bytes())?;
        let listed: BTreeSet<_> = self.manifest.all_files().map(|file| &file.path).collect();
        self.journal.retain(|path| !listed.contains(path) && self.root.join(path).exists());
        self.write_journal()?;
        remove_tree(&self.private("scratch")).map_err(Error::io("tidy", &self.root))
    }

    /// Removes all that was staged for a dataset, of any fingerprint.
    pub fn discard_staged(&self, name: &str) -> Result<()> {
        let work = self.private("work");
        remove_tree(&work.join(name)).map_err(Error::io("tidy", &work))?;
        _ = fs::remove_dir(work);
        Ok(())
    }
}

/// The manifest may come from version control, so a stamp speaks for the files that it was made with.
fn stamp_of(fingerprint: &str, files: &[&FileEntry]) -> Vec<u8> {
    let checksums: String = files.iter().map(|file| file.sha256.as_str()).collect();
    crate::sha256((checksums + fingerprint).as_bytes()).into_bytes()
}

fn remove_with_empty_parents(root: &Path, relative: &str) -> Result<()> {
    let path = root.join(relative);
    unless_absent(fs::remove_file(&path)).map_err(Error::io("remove", &path))?;
    _ = path.ancestors().skip(1).take_while(|&parent| parent != root).try_for_each(fs::remove_dir);
    Ok(())
}
