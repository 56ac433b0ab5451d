//! One table as a dataset, whole or in shares.

use std::path::Path;
use std::str::FromStr;

use endlab_store::{
    Access, Change, DatasetEntry, FileEntry, Folder, Staging, check_folder_name, sha256,
};
use endlab_table::{Result, Text};

use crate::dataset::Written;
use crate::publish::{check_descriptions, publish};
use crate::{Context, Dataset, Narrowing};

/// The most shares of one dataset.
const MAX_PARTS: usize = 10_000;

/// One of several shares of a dataset.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// Which, from 1.
    pub part: usize,
    /// Of how many.
    pub parts: usize,
}

impl Share {
    /// All of it.
    pub const WHOLE: Self = Self { part: 1, parts: 1 };
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(part, parts)| {
            Some(Self {
                part: part.trim().parse().ok()?,
                parts: parts.trim().parse().ok()?,
            })
        });
        let share = numbers
            .filter(|share| (1..=share.parts).contains(&share.part) && share.parts <= MAX_PARTS);
        share.ok_or(format!(
            "write I/N, such as 2/8, with I from 1 to N, and N at most {MAX_PARTS}"
        ))
    }
}

/// A table on its way to a folder.
pub struct Export<'a> {
    context: &'a Context,
    root: &'a Path,
    dataset: Dataset,
    fingerprint: String,
}

/// What an export wrote.
pub struct Exported {
    /// The dataset's name.
    pub name: String,
    /// The files.
    pub files: Vec<FileEntry>,
    /// Whether they are in their final place, as they are unless a share waits for the others.
    pub in_place: bool,
}

impl<'a> Export<'a> {
    /// Checks the request. The narrowing's features become columns.
    pub fn new(
        context: &'a Context,
        root: &'a Path,
        narrowing: &Narrowing,
        name: Option<&Text>,
        columns: &[Text],
        partition_by: &[Text],
    ) -> Result<Self> {
        let selection = narrowing.select(context)?;
        let table = selection.table().name();
        name.map(check_folder_name).transpose()?;
        let name = name.map_or(table.replace([':', ','], "_").replace('=', "-"), |name| {
            name.as_str().to_owned()
        });
        let mut dataset = Dataset::new(name, format!("Positions of {table}."), selection, columns)?;
        narrowing
            .features
            .iter()
            .try_for_each(|(name, _)| dataset.add_feature(name, ""))?;
        dataset.partition_by(partition_by)?;
        let fingerprint = sha256((dataset.recipe() + context.build).as_bytes());
        Ok(Self {
            context,
            root,
            dataset,
            fingerprint,
        })
    }

    fn open(&self, access: Access) -> Result<(Folder, Staging)> {
        let name = &self.dataset.name;
        let folder = Folder::open(self.root, access, &*self.context.monitor)?;
        folder.check_dataset(folder.manifest(), name, None)?;

        let mut planned = folder.manifest().clone();
        planned
            .datasets
            .insert(name.clone(), self.dataset.describe());
        check_descriptions(&folder, &planned)?;

        let staging = folder.stage(name, None, &self.fingerprint)?;
        Ok((folder, staging))
    }

    /// Writes all of it, and swaps it in.
    pub fn whole(&self) -> Result<Exported> {
        let mut writer = self.dataset.writer()?;
        let (folder, staging) = self.open(Access::Publish)?;
        let written = writer.write(&staging, self.root, Share::WHOLE, &*self.context.monitor)?;
        self.swap_in(folder, &staging, &written)
    }

    /// Writes one share, beside whoever writes the others.
    pub fn share(&self, share: Share) -> Result<Exported> {
        let mut writer = self.dataset.writer()?;
        let (folder, staging) = self.open(Access::Stage)?;
        let Written { files, .. } =
            writer.write(&staging, self.root, share, &*self.context.monitor)?;
        let in_place = folder.show_share(&staging, &files)?;
        Ok(Exported {
            name: self.dataset.name.clone(),
            files,
            in_place,
        })
    }

    /// Joins the shares into a dataset, unless one is missing.
    pub fn join(&self, parts: usize) -> Result<Exported> {
        let writer = self.dataset.writer()?;
        let (folder, staging) = self.open(Access::Publish)?;
        let missing = match writer.collect(&staging, parts) {
            Ok(written) => return self.swap_in(folder, &staging, &written),
            Err(missing) => missing,
        };
        // A join that is tried again finds its work done.
        let name = self.dataset.name.clone();
        let is_whole = |entry: &&DatasetEntry| {
            self.dataset.is_described_by(entry)
                && entry
                    .files
                    .iter()
                    .all(|file| file.matches(&self.root.join(&file.path)))
        };
        let files = folder
            .manifest()
            .datasets
            .get(&name)
            .filter(is_whole)
            .ok_or(missing)?
            .files
            .clone();
        folder.discard_staged(&name).map(|()| Exported {
            name,
            files,
            in_place: true,
        })
    }

    fn swap_in(
        &self,
        mut folder: Folder,
        staging: &Staging,
        written: &Written,
    ) -> Result<Exported> {
        let name = self.dataset.name.clone();
        let entry: DatasetEntry = self
            .dataset
            .entry(written)
            .or_else(|error| folder.discard_staged(&name).and(Err(error)))?;

        let mut change = Change::to(folder.manifest().clone());
        change.manifest.datasets.insert(name.clone(), entry);
        change.datasets.push(staging);
        publish(&mut folder, change)?;

        Ok(Exported {
            name,
            files: written.files.clone(),
            in_place: true,
        })
    }
}
