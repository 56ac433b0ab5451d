//! Making finished work visible: datasets, a study's report, and the files that describe the whole folder.

use endlab_store::{Change, FileEntry, Folder, Manifest, NewFile};
use endlab_table::Result;

use crate::descriptions::descriptions;

pub fn text_file(path: impl Into<String>, text: String) -> NewFile {
    NewFile {
        entry: FileEntry::of(path.into(), text.as_bytes(), None),
        bytes: text.into_bytes(),
    }
}

/// Makes a change, and with it brings the files that follow from the manifest up to date.
pub fn publish(folder: &mut Folder, mut change: Change) -> Result<()> {
    let will_be_present = |path: &str| {
        change
            .datasets
            .iter()
            .any(|staging| path.strip_prefix("data/") == Some(staging.name()))
            || change.files.iter().any(|file| file.entry.path == path)
            || folder.root().join(path).exists()
    };
    let files = descriptions(&change.manifest, will_be_present);

    change.manifest.files = files.iter().map(|file| file.entry.clone()).collect();
    change.files.extend(files);
    folder.apply(change)
}

/// Refuses a folder that could not take the descriptions of `planned`, a manifest whose figures are yet to come.
pub fn check_descriptions(folder: &Folder, planned: &Manifest) -> Result<()> {
    let files = descriptions(planned, |_| true);
    folder.check_paths(files.iter().map(|file| file.entry.path.as_str()))
}
