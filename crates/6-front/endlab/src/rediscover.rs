//! Searching anew for the discovered rules of pipelines.

use std::fs;
use std::path::{Path, PathBuf};

use endlab_store::write_durably;
use endlab_study::Pipeline;
use endlab_table::{Error, Result, near_names};
use serde::Serialize;

use crate::error::LabError;
use crate::lab::Lab;

/// What the searches gave.
#[derive(Debug, Serialize)]
pub struct Rediscovered {
    /// A rule for each search.
    pub rules: Vec<RefoundRule>,
}

/// What one search gave.
#[derive(Debug, Serialize)]
pub struct RefoundRule {
    /// The rule's file.
    pub pipeline: String,
    /// The rule's name.
    pub name: String,
    /// Whether the file said this already.
    pub same: bool,
    /// The list that was found.
    pub sql: String,
    /// The list's size and its errors, in a sentence.
    #[serde(skip)]
    pub headline: String,
}

impl Lab {
    /// Runs the searches of the rules with these `names`, or with none, of all that have a `search`.
    /// Each is handed to `finished`, and with `update` written into its file, as soon as it ends.
    pub fn rediscover(
        &self,
        pipelines: &[PathBuf],
        names: &[String],
        update: bool,
        mut finished: impl FnMut(&RefoundRule) -> Result<()>,
    ) -> Result<Rediscovered> {
        let files: Vec<_> = pipelines.iter().map(|it| read(it)).collect::<Result<_>>()?;
        check_names(&files, names)?;

        let is_wanted = |name: &str| names.is_empty() || names.iter().any(|rule| rule == name);
        let mut rules = Vec::new();

        for (pipeline, mut on_disk) in files {
            let mut all_edits = Vec::new();

            for (rule, name) in pipeline.searches().filter(|(_, it)| is_wanted(it)) {
                let found = pipeline.rediscover(&self.context, rule)?;
                let refound = RefoundRule {
                    pipeline: on_disk.path.display().to_string(),
                    name: name.to_owned(),
                    same: found.is_same,
                    sql: found.sql,
                    headline: found.headline,
                };

                if update && !found.edits.is_empty() {
                    all_edits.extend(found.edits);
                    on_disk.replace(&pipeline.edited(&all_edits)?)?;
                }
                finished(&refound)?;
                rules.push(refound);
            }
        }
        Ok(Rediscovered { rules })
    }
}

fn read(path: &Path) -> Result<(Pipeline, OnDisk<'_>)> {
    // If the file cannot be read, the reading of the pipeline says why.
    let bytes = fs::read(path).unwrap_or_default();
    Ok((Pipeline::read(path)?, OnDisk { path, bytes }))
}

/// A file, as endlab last saw it.
struct OnDisk<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
}

impl OnDisk<'_> {
    /// Replaces the file, unless someone has edited it since. Its kind of line ends stays.
    fn replace(&mut self, text: &str) -> Result<()> {
        // A link must stay a link.
        let target = self
            .path
            .canonicalize()
            .map_err(Error::io("write", self.path))?;

        if !fs::read(&target).is_ok_and(|now| now == self.bytes) {
            let path = self.path.to_owned();
            return Err(LabError::ChangedDuringSearch { path }.into());
        }
        // A rename would replace it all the same.
        if fs::metadata(&target).is_ok_and(|about| about.permissions().readonly()) {
            return Err(Error::io("write", self.path)("it is read-only"));
        }

        let has_crlf = self.bytes.windows(2).any(|pair| pair == b"\r\n");
        let line_end = if has_crlf { "\r\n" } else { "\n" };
        self.bytes = text.replace('\n', line_end).into_bytes();

        write_durably(&target, &self.bytes, target.parent().unwrap_or(&target))
    }
}

/// Refuses a request that would search for nothing, or not for all that it names.
fn check_names(files: &[(Pipeline, OnDisk)], wanted: &[String]) -> Result<()> {
    let rules = files.iter().flat_map(|(it, _)| it.searches());
    let names: Vec<_> = rules.map(|(_, name)| name).collect();

    if let Some(name) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        let near = near_names(name, names.iter().copied());
        let name = name.clone();
        return Err(LabError::NoSuchSearch { name, near }.into());
    }
    if names.is_empty() {
        return Err(LabError::NoSearch.into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_stay_and_so_does_someone_elses_edit() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let path = file.path();
        let bytes = b"old\r\n".to_vec();
        fs::write(path, &bytes).unwrap();
        let mut on_disk = OnDisk { path, bytes };

        on_disk.replace("new\n").unwrap();
        assert_eq!(fs::read(path).unwrap(), b"new\r\n");

        fs::write(path, "theirs").unwrap();
        assert!(on_disk.replace("newer\n").is_err());
        assert_eq!(fs::read(path).unwrap(), b"theirs");
    }
}
