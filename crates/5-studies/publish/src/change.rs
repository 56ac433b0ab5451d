//! Making finished work visible, together with the files that describe the whole folder.

use endlab_catalog::Catalog;
use endlab_store::{Change, Folder, Manifest};
use endlab_table::Result;

use crate::descriptions::descriptions;

/// Makes a change, and with it brings the files that follow from the manifest up to date.
pub fn publish(folder: &mut Folder, mut change: Change, catalog: &Catalog) -> Result<()> {
    let will_be_present = |path: &str| {
        let dataset = path.strip_prefix("data/");
        let is_staged = change
            .datasets
            .iter()
            .any(|staging| dataset == Some(staging.name()));
        let is_new = change.files.iter().any(|file| file.entry.path == path);

        is_staged || is_new || folder.root().join(path).exists()
    };
    let files = descriptions(&change.manifest, catalog, will_be_present);

    change.manifest.files = files.iter().map(|file| file.entry.clone()).collect();
    change.files.extend(files);
    folder.apply(change)
}

/// Refuses a folder that could not take the descriptions of `planned`, a manifest whose figures are
/// yet to come.
pub fn check_descriptions(folder: &Folder, planned: &Manifest, catalog: &Catalog) -> Result<()> {
    let files = descriptions(planned, catalog, |_| true);
    folder.check_paths(files.iter().map(|file| file.entry.path.as_str()))
}
