//! A selection as a dataset, whole or in parts.

use std::path::PathBuf;

use crate::dataset::{Dataset, Part, Writer, Written};
use endlab_query::{Context, Pass, Selection};
use endlab_store::{
    Access, Change, DatasetEntry, FileEntry, Folder, Staging, check_folder_name, sha256,
};
use endlab_table::{Result, Text};
use serde::Serialize;

use crate::change::{check_descriptions, publish};

/// Where a selection is to be written, and how.
#[derive(Clone)]
pub struct Export {
    /// The output folder.
    pub output: PathBuf,
    /// The dataset's name. By default it is made from the table's.
    pub name: Option<Text>,
    /// The columns or features whose values name the dataset's folders.
    pub partition_by: Vec<Text>,
    /// How much of the work to do.
    pub extent: Extent,
}

/// How much of an export one run does.
#[derive(Clone, Copy)]
pub enum Extent {
    /// The whole dataset.
    Whole,
    /// One part, beside whoever writes the others.
    Part(Part),
    /// Making a dataset of so many parts, unless one is missing.
    Join(usize),
}

/// What an export wrote.
#[derive(Debug, Serialize)]
pub struct Exported {
    /// The dataset's name.
    pub dataset: String,
    /// The dataset's folder.
    pub path: String,
    /// The rows of the files.
    pub rows: u64,
    /// The total size of the files.
    pub bytes: u64,
    /// Whether the files are in their final place, as they are unless a part waits for the others.
    pub in_place: bool,
    /// The files.
    pub files: Vec<FileEntry>,
}

impl Export {
    /// All of a selection, in a dataset with no partitions that is named after the table.
    pub fn to(output: impl Into<PathBuf>) -> Self {
        Self {
            output: output.into(),
            name: None,
            partition_by: Vec::new(),
            extent: Extent::Whole,
        }
    }

    /// Writes the rows of a selection. Its features become columns.
    pub fn run(&self, context: &Context, selection: &Selection) -> Result<Exported> {
        let dataset = self.dataset_of(selection)?;
        let mut writer = Writer::new(&dataset)?;

        let mut job = Job::open(self, context, &dataset)?;
        match self.extent {
            Extent::Whole => {
                let written = job.write(&mut writer, Part::WHOLE)?;
                job.swap_in(written)
            }
            Extent::Part(part) => {
                let Written { files, .. } = job.write(&mut writer, part)?;
                let in_place = job.folder.show_part(&job.staging, &files)?;
                Ok(job.answer(files, in_place))
            }
            Extent::Join(parts) => job.join(&writer, parts),
        }
    }

    /// The pass that would write the rows of a selection. Nothing is solved yet.
    pub fn pass(&self, selection: &Selection) -> Result<Pass> {
        Ok(Writer::new(&self.dataset_of(selection)?)?.into_pass())
    }

    fn dataset_of(&self, selection: &Selection) -> Result<Dataset> {
        let table = selection.name();
        let name = match &self.name {
            Some(name) => {
                check_folder_name(name)?;
                name.as_str().to_owned()
            }
            None => table
                .replace(", ", "_")
                .replace([':', ','], "_")
                .replace('=', "-"),
        };

        let mut dataset = Dataset::new(name, format!("Positions of {table}."), selection)?;
        for feature in &selection.features {
            dataset.add_feature(feature)?;
        }
        dataset.partition_by(&self.partition_by)?;
        Ok(dataset)
    }
}

/// An export that has its folder's lock.
struct Job<'a> {
    context: &'a Context,
    dataset: &'a Dataset,
    folder: Folder<'a>,
    staging: Staging,
}

impl<'a> Job<'a> {
    /// Refuses a folder that could not take the dataset, before any of it is solved.
    fn open(export: &Export, context: &'a Context, dataset: &'a Dataset) -> Result<Self> {
        let access = match export.extent {
            Extent::Part(_) => Access::Stage,
            Extent::Whole | Extent::Join(_) => Access::Publish,
        };
        let folder = Folder::open(&export.output, access, &*context.monitor)?;
        folder.check_dataset(folder.manifest(), &dataset.name, None)?;

        let description = dataset.describe();
        let rows = dataset
            .query
            .relation()
            .rows_taken()
            .map(|taken| taken.digest);
        let fingerprint = sha256(format!("{description:?}{rows:?}{}", context.build).as_bytes());

        let mut planned = folder.manifest().clone();
        planned.datasets.insert(dataset.name.clone(), description);
        check_descriptions(&folder, &planned, &context.catalog)?;

        Ok(Self {
            context,
            dataset,
            staging: folder.stage(&dataset.name, None, &fingerprint)?,
            folder,
        })
    }

    fn write(&self, writer: &mut Writer, part: Part) -> Result<Written> {
        writer.write(
            &self.staging,
            self.folder.root(),
            part,
            &*self.context.monitor,
        )
    }

    fn join(&mut self, writer: &Writer, parts: usize) -> Result<Exported> {
        let missing = match writer.gather(&self.staging, parts) {
            Ok(written) => return self.swap_in(written),
            Err(missing) => missing,
        };

        // A join that is tried again finds its work done.
        let listed = self.folder.manifest().datasets.get(&self.dataset.name);
        let joined = listed
            .filter(|entry| self.is_in_place(entry))
            .ok_or(missing)?;

        self.folder.discard_staged(&self.dataset.name)?;
        Ok(self.answer(joined.files.clone(), true))
    }

    fn is_in_place(&self, entry: &DatasetEntry) -> bool {
        let is_whole = |file: &FileEntry| file.matches(&self.folder.root().join(&file.path));
        self.dataset.is_described_by(entry) && entry.files.iter().all(is_whole)
    }

    fn swap_in(&mut self, Written { files, counted }: Written) -> Result<Exported> {
        let name = &self.dataset.name;
        let entry = match self.dataset.entry(&files, &counted) {
            Ok(entry) => entry,
            Err(error) => {
                // A dataset that is refused has nothing to resume.
                self.folder.discard_staged(name)?;
                return Err(error);
            }
        };

        let mut change = Change::to(self.folder.manifest().clone());
        change.manifest.datasets.insert(name.clone(), entry);
        change.datasets.push(&self.staging);
        publish(&mut self.folder, change, &self.context.catalog)?;

        Ok(self.answer(files, true))
    }

    fn answer(&self, files: Vec<FileEntry>, in_place: bool) -> Exported {
        let path = self.folder.root().join("data").join(&self.dataset.name);

        Exported {
            dataset: self.dataset.name.clone(),
            path: path.display().to_string(),
            rows: files.iter().filter_map(|file| file.rows).sum(),
            bytes: files.iter().map(|file| file.bytes).sum(),
            in_place,
            files,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::dataset::DatasetError;

    use super::*;

    fn export(folder: &tempfile::TempDir, extent: Extent) -> Result<Exported> {
        let context = Context::default();
        let selection = Selection::of(context.catalog.table("4x4")?);

        let export = Export {
            extent,
            ..Export::to(folder.path())
        };
        export.run(&context, &selection)
    }

    #[test]
    fn joined_parts_are_the_files_of_a_whole_run() {
        let whole = export(&tempfile::tempdir().unwrap(), Extent::Whole).unwrap();

        let folder = tempfile::tempdir().unwrap();
        for part in Part::all(2) {
            export(&folder, Extent::Part(part)).unwrap();
        }
        let joined = export(&folder, Extent::Join(2)).unwrap();

        assert_eq!(joined.dataset, "king-race_4x4");
        assert_eq!(joined.files, whole.files);
        assert!(endlab_store::verify(folder.path()).unwrap().is_whole());
    }

    #[test]
    fn a_join_names_the_parts_that_it_lacks() {
        let error = export(&tempfile::tempdir().unwrap(), Extent::Join(1)).unwrap_err();

        assert!(matches!(
            error.cause(),
            Some(DatasetError::PartsMissing { parts, .. }) if parts == &["1/1"]
        ));
    }
}
