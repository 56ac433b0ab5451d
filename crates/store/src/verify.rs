//! Checking a folder against its manifest.

use std::collections::BTreeSet;
use std::path::Path;

use endlab_table::{Error, Result};
use rayon::prelude::*;
use serde::Serialize;

use crate::contradictions::contradictions;
use crate::disk::{files_inside, parents};
use crate::folder::PRIVATE;
use crate::manifest::MANIFEST;
use crate::renames::is_interrupted;
use crate::shares::unjoined_files;
use crate::{Contradiction, Folder, Manifest};

/// The folders that endlab writes in. Each may be a link, also while it is empty.
const SUBFOLDERS: [&str; 5] = ["cards", "data", "reports", "site", "summaries"];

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
    /// What the manifest says, and the files do not bear out.
    pub contradicted: Vec<Contradiction>,
    /// The files of shares that wait for their join. They are no fault.
    pub unjoined: Vec<String>,
    /// Whether a change is half made, which may be the cause of the faults.
    pub interrupted: bool,
}

impl Findings {
    /// Whether the folder is as its manifest says.
    pub fn is_whole(&self) -> bool {
        self.missing.is_empty()
            && self.changed.is_empty()
            && self.extra.is_empty()
            && self.contradicted.is_empty()
    }
}

/// Reads every file of an output folder, and changes nothing.
pub fn verify(root: &Path) -> Result<Findings> {
    let no_manifest = || {
        Error::bad_input(format!("{} has no {MANIFEST}", root.display()))
            .help("name a folder that endlab wrote")
    };
    let manifest = Manifest::read(root)?;
    if !Folder::exists(root) {
        return Err(no_manifest());
    }

    // Until its first run is done, a folder has no manifest, and rightly holds nothing.
    let has_manifest = manifest.is_some();
    let findings = compare(root, &manifest.unwrap_or_default())?;
    if has_manifest || findings.is_whole() || findings.interrupted {
        Ok(findings)
    } else {
        Err(no_manifest())
    }
}

fn compare(root: &Path, manifest: &Manifest) -> Result<Findings> {
    let waiting = unjoined_files(root);
    let listed: BTreeSet<_> = manifest.all_files().map(|file| &file.path).collect();

    let mut unlisted = visible_files(root, listed.iter().copied().chain(&waiting))?;
    unlisted.retain(|path| !listed.contains(path));
    let (unjoined, extra) = unlisted
        .into_iter()
        .partition(|path| waiting.contains(path));

    let (present, absent): (Vec<_>, Vec<_>) = manifest
        .all_files()
        .partition(|file| root.join(&file.path).exists());
    let differing = present
        .par_iter()
        .filter(|file| !file.matches(&root.join(&file.path)));
    let changed: Vec<_> = differing.map(|file| file.path.clone()).collect();
    let missing: Vec<_> = absent.iter().map(|file| file.path.clone()).collect();

    let contradicted = contradictions(root, manifest, &missing.iter().chain(&changed).collect());
    let files = present.len() + absent.len();
    Ok(Findings {
        files,
        missing,
        changed,
        extra,
        contradicted,
        unjoined,
        interrupted: is_interrupted(root),
    })
}

/// The files that readers see, the manifest aside. A link is followed only where `expected` paths lead through it.
fn visible_files<'a>(
    root: &Path,
    expected: impl Iterator<Item = &'a String>,
) -> Result<BTreeSet<String>> {
    let folders: BTreeSet<_> = expected
        .flat_map(|path| parents(path))
        .chain(SUBFOLDERS)
        .collect();
    let mut files = BTreeSet::from_iter(files_inside(root, "")?);

    // In order, so that a folder comes before those inside it.
    for folder in folders {
        if root.join(folder).is_dir() && files.remove(folder) {
            files.extend(files_inside(root, folder)?);
        }
    }

    files.retain(|path| path != MANIFEST && !Path::new(path).starts_with(PRIVATE));
    Ok(files)
}
