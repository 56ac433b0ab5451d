//! Waiting for the disk, so that what was reported as written survives a power cut.
//!
//! A file's bytes are synced with the file, and its name with the folder that holds it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use endlab_table::{Error, Result};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::layout::parents;

/// A sync only waits, and a disk serves many at once in little more time than one.
const MOST_SYNCS_AT_ONCE: usize = 16;
const STACK_BYTES: usize = 256 << 10;

/// Syncs some files of an output folder, and their names. An absent file is passed over.
pub fn sync_files(root: &Path, files: &[String]) -> Result<()> {
    let files = files.iter().map(String::as_str);
    sync_each(root, files.clone().collect(), sync_file)?;
    sync_names(root, files)
}

/// Syncs each folder that leads to one of these paths, the output folder too.
pub fn sync_names<'a>(root: &Path, paths: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let root_itself = "";
    let mut folders = BTreeSet::from([root_itself]);
    folders.extend(paths.into_iter().flat_map(parents));
    sync_each(root, folders, sync_folder)
}

fn sync_each(root: &Path, paths: BTreeSet<&str>, sync: fn(&Path) -> io::Result<()>) -> Result<()> {
    let sync_all = || {
        paths.par_iter().try_for_each(|path| {
            let path = root.join(path);
            unless_absent(sync(&path)).map_err(Error::io("write", &path))
        })
    };

    let pool = ThreadPoolBuilder::new()
        .num_threads(paths.len().clamp(1, MOST_SYNCS_AT_ONCE))
        .stack_size(STACK_BYTES);
    match pool.build() {
        Ok(pool) => pool.install(sync_all),
        Err(_) => sync_all(),
    }
}

/// Syncs the folder that holds a file or a folder.
pub fn sync_name(path: &Path) -> io::Result<()> {
    sync_folder(&path.with_file_name("."))
}

fn sync_file(path: &Path) -> io::Result<()> {
    // Windows syncs only a file that is open for writing.
    let file = File::options().read(true).write(cfg!(windows)).open(path)?;
    file.sync_all()
}

/// Windows cannot open a folder, nor can a user who may only write in it, and some network disks
/// cannot sync one. Nothing more can be done there.
fn sync_folder(path: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};

    match File::open(path).and_then(|folder| folder.sync_all()) {
        Err(error) if matches!(error.kind(), PermissionDenied | InvalidInput | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}

/// Forgives a sync, a removal or a rename for finding nothing to work on.
pub fn unless_absent(attempt: io::Result<()>) -> io::Result<()> {
    match attempt {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        attempt => attempt,
    }
}
