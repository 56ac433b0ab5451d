//! Checking a folder against its manifest.

use std::collections::BTreeSet;
use std::path::Path;

use endlab_table::{Error, Result};
use rayon::prelude::*;
use serde::Serialize;

use crate::Manifest;
use crate::disk::files_below;
use crate::folder::PRIVATE;
use crate::manifest::MANIFEST;

/// How a folder differs from its manifest.
#[derive(Default, Serialize)]
pub struct Findings {
    /// How many files the manifest lists.
    pub files: usize,
    /// Listed, but not there.
    pub missing: Vec<String>,
    /// There, with other bytes.
    pub changed: Vec<String>,
    /// There, but not listed.
    pub extra: Vec<String>,
}

/// Reads every file of an output folder, and changes nothing.
pub fn verify(root: &Path) -> Result<Findings> {
    let no_manifest =
        || Error::bad_input(format!("{} has no {MANIFEST}", root.display())).help("name a folder that endlab wrote");
    let manifest = Manifest::read(root)?.ok_or_else(no_manifest)?;
    let mut unlisted: BTreeSet<_> = files_below(root, "")?.into_iter().collect();
    let (present, missing): (Vec<_>, Vec<_>) =
        manifest.all_files().partition(|file| unlisted.remove(&file.path) || root.join(&file.path).exists());
    let changed = present.par_iter().filter(|file| !file.matches(&root.join(&file.path)));
    Ok(Findings {
        files: present.len() + missing.len(),
        missing: missing.iter().map(|file| file.path.clone()).collect(),
        changed: changed.map(|file| file.path.clone()).collect(),
        extra: unlisted.into_iter().filter(|path| path != MANIFEST && !Path::new(path).starts_with(PRIVATE)).collect(),
    })
}
