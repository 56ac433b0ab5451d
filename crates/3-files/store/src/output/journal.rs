//! The journal: files that endlab has put before readers, and that the manifest does not list yet.
//!
//! A part's paths enter it before its files are moved, and leave it once the manifest has them. So
//! a run that is killed leaves no file unaccounted for. It has one path to a line.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use endlab_table::{Error, Result};

use crate::disk::write_note;
use crate::layout::{JOURNAL, stays_inside};
use crate::manifest::Manifest;
use crate::manifest::entries::FileEntry;
use crate::sync::unless_absent;

/// The paths in a folder's journal; none if it has no journal.
pub fn read(root: &Path) -> BTreeSet<String> {
    let journal = fs::read_to_string(root.join(JOURNAL)).unwrap_or_default();
    let paths = journal.lines().filter(|path| stays_inside(path));
    paths.map(str::to_owned).collect()
}

/// Enters files that are about to be moved before readers.
pub fn announce(root: &Path, files: &[FileEntry]) -> Result<()> {
    let mut paths = read(root);
    paths.extend(files.iter().map(|file| file.path.clone()));
    write(root, &paths)
}

/// Drops the paths that the manifest has, or that are gone.
pub fn trim(root: &Path, manifest: &Manifest) -> Result<()> {
    let listed: BTreeSet<_> = manifest.all_files().map(|file| &file.path).collect();

    let mut paths = read(root);
    paths.retain(|path| !listed.contains(path) && root.join(path).exists());
    write(root, &paths)
}

fn write(root: &Path, paths: &BTreeSet<String>) -> Result<()> {
    if paths.is_empty() {
        let journal = root.join(JOURNAL);
        return unless_absent(fs::remove_file(&journal)).map_err(Error::io("remove", &journal));
    }

    let lines: String = paths.iter().map(|path| format!("{path}\n")).collect();
    write_note(root, JOURNAL, lines.as_bytes())
}
