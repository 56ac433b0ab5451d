//! Making finished work visible: datasets, a study's report, and the files that describe the whole folder.

use endlab_store::{DatasetEntry, FileEntry, Folder, Staging, StudyEntry};
use endlab_table::Result;

use crate::descriptions::descriptions;

/// A file and its entry in the manifest.
pub type File = (FileEntry, Vec<u8>);

pub fn text_file(path: impl Into<String>, text: String) -> File {
    (FileEntry::of(path.into(), text.as_bytes(), None), text.into_bytes())
}

/// A study's name, its entry, and its files.
pub type Report<'a> = (&'a str, StudyEntry, Vec<File>);

pub fn publish(folder: &mut Folder, datasets: Vec<(&Staging, DatasetEntry)>, report: Option<Report>) -> Result<()> {
    // Whatever is in the way is found before anything changes.
    let mut after = folder.manifest.clone();
    after.datasets.extend(datasets.iter().map(|(staging, entry)| (staging.name().to_owned(), entry.clone())));
    after.studies.extend(report.iter().map(|(name, entry, _)| ((*name).to_owned(), entry.clone())));
    folder.check_files(&descriptions(&after, |_| true))?;
    report.iter().try_for_each(|(_, _, files)| folder.check_files(files))?;

    let names: Vec<_> = datasets.iter().map(|(staging, _)| staging.name()).collect();
    datasets.into_iter().try_for_each(|(staging, entry)| folder.replace_dataset(staging, entry))?;
    if let Some((study, entry, files)) = report {
        let of_study = folder.manifest.datasets.iter().filter(|(_, dataset)| dataset.study.as_deref() == Some(study));
        let dropped: Vec<_> =
            of_study.map(|(name, _)| name.clone()).filter(|name| !names.contains(&name.as_str())).collect();
        dropped.iter().try_for_each(|name| folder.remove_dataset(name))?;
        let old = folder.manifest.studies.get(study).map(|old| old.files.clone()).unwrap_or_default();
        let files = folder.replace_files(&old, files)?;
        folder.manifest.studies.insert(study.to_owned(), StudyEntry { files, ..entry });
    }
    describe_folder(folder)?;
    names.iter().try_for_each(|name| folder.discard_staged(name))
}

/// Brings the manifest, and the files that are made from it, up to date.
pub fn describe_folder(folder: &mut Folder) -> Result<()> {
    let files = descriptions(&folder.manifest, |path| folder.root().join(path).exists());
    let old = folder.manifest.files.clone();
    folder.manifest.files = folder.replace_files(&old, files)?;
    folder.commit()
}
