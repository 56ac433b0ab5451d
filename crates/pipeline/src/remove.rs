//! Taking studies and exports out of an output folder.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use endlab_store::{Access, Change, Folder, Unfinished};
use endlab_table::{Error, Monitor, Result, near_names};
use serde::Serialize;

use crate::publish::publish;

/// What a name in an output folder can stand for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    /// A report, and its datasets.
    Study,
    /// A dataset by itself.
    Export,
}

impl fmt::Display for EntryKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Study {
            "study"
        } else {
            "export"
        })
    }
}

/// A study or an export that was taken out.
#[derive(Serialize)]
pub struct Removed {
    /// Its name.
    pub name: String,
    /// What it was.
    pub kind: EntryKind,
    /// How many files went with it, the cards of its datasets aside.
    pub files: usize,
}

/// A study or an export, finished or not.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    name: String,
    kind: EntryKind,
}

impl Entry {
    /// The one that a dataset belongs to.
    fn owning(dataset: &str, study: Option<&str>) -> Self {
        match study {
            Some(study) => Self {
                name: study.to_owned(),
                kind: EntryKind::Study,
            },
            None => Self {
                name: dataset.to_owned(),
                kind: EntryKind::Export,
            },
        }
    }

    fn count_files(&self, folder: &Folder) -> Result<usize> {
        let files = folder.manifest().files_of(&self.name);
        match self.kind {
            EntryKind::Study => Ok(files
                .iter()
                .filter(|file| folder.root().join(&file.path).exists())
                .count()),
            EntryKind::Export => folder.count_files(&self.name),
        }
    }
}

/// Takes out all that is named, or nothing. `only` settles a name that a study and an export share.
pub fn remove(
    root: &Path,
    names: &[String],
    only: Option<EntryKind>,
    monitor: &dyn Monitor,
) -> Result<Vec<Removed>> {
    if !Folder::exists(root) {
        return Err(
            Error::bad_input(format!("{} has no manifest.json", root.display()))
                .help("name a folder that endlab wrote, with --output"),
        );
    }
    let mut folder = Folder::open(root, Access::Publish, monitor)?;

    let mut candidates = entries(&folder);
    candidates.retain(|entry| only.is_none_or(|kind| entry.kind == kind));
    let mut chosen = Vec::new();
    for name in names {
        let entry = find(&folder, &candidates, name, only)?;
        if !chosen.contains(&entry) {
            chosen.push(entry);
        }
    }

    let mut change = Change::to(folder.manifest().clone());
    let mut removed = Vec::new();
    for entry in &chosen {
        removed.push(Removed {
            name: entry.name.clone(),
            kind: entry.kind,
            files: entry.count_files(&folder)?,
        });
        match entry.kind {
            EntryKind::Study => change.manifest.remove_study(&entry.name),
            EntryKind::Export => {
                change.manifest.datasets.remove(&entry.name);
                change.abandoned.push(entry.name.clone());
            }
        }
    }

    // Staged work goes first: no reader sees it, and on a full disk it makes room for the new manifest.
    let is_chosen =
        |work: &&Unfinished| chosen.contains(&owner(&folder, &work.dataset, work.study.as_deref()));
    folder
        .unfinished()
        .iter()
        .filter(is_chosen)
        .try_for_each(Unfinished::discard)?;

    if change.manifest == *folder.manifest() {
        folder.apply(change)?;
    } else {
        publish(&mut folder, change)?;
    }
    Ok(removed)
}

/// Whose unfinished work is: the study that it names, or else whoever has the dataset in the manifest.
fn owner(folder: &Folder, dataset: &str, study: Option<&str>) -> Entry {
    let listed = folder
        .manifest()
        .datasets
        .get(dataset)
        .and_then(|entry| entry.study.as_deref());
    Entry::owning(dataset, study.or(listed))
}

fn entries(folder: &Folder) -> BTreeSet<Entry> {
    let manifest = folder.manifest();
    let studies = manifest.studies.keys().map(|name| Entry {
        name: name.clone(),
        kind: EntryKind::Study,
    });
    let datasets = manifest.datasets.keys().cloned().chain(folder.unjoined());

    studies
        .chain(datasets.map(|dataset| owner(folder, &dataset, None)))
        .chain(
            folder
                .unfinished()
                .iter()
                .map(|work| owner(folder, &work.dataset, work.study.as_deref())),
        )
        .collect()
}

fn find(
    folder: &Folder,
    candidates: &BTreeSet<Entry>,
    name: &str,
    only: Option<EntryKind>,
) -> Result<Entry> {
    let root = folder.root().display();
    let named: Vec<_> = candidates
        .iter()
        .filter(|entry| entry.name == name)
        .collect();
    let study = folder
        .manifest()
        .datasets
        .get(name)
        .and_then(|dataset| dataset.study.as_ref());

    match (named.as_slice(), study) {
        (&[entry], _) => Ok(entry.clone()),
        ([], Some(study)) => Err(Error::bad_input(format!("`{name}` is a dataset of the study `{study}`")).help(format!(
            "drop it from the pipeline and run that again, or take the study out: endlab remove {study} --output {root}"
        ))),
        ([], None) => {
            let kind = only.map_or("study or export".to_owned(), |kind| kind.to_string());
            let help = near_names(name, candidates.iter().map(|entry| entry.name.as_str()));
            Err(Error::bad_input(format!("{root} has no {kind} `{name}`")).help(help))
        }
        _ => Err(Error::bad_input(format!("{root} has both a study and an export `{name}`"))
            .help("say which, with --study or --export")),
    }
}
