//! Exporting to an output folder, taking things out of it, and checking it.

use std::path::Path;

use endlab_publish::{EntryKind, Export, Exported, Removed};
use endlab_query::Selection;
use endlab_store::Findings;
use endlab_table::Result;
use serde::Serialize;

use crate::files::refuse_dash;
use crate::lab::Lab;

/// What was taken out of a folder.
#[derive(Debug, Serialize)]
pub struct Removal {
    /// Each study or export.
    pub removed: Vec<Removed>,
}

/// How a folder compares with its manifest.
#[derive(Serialize)]
pub struct Verified {
    /// Whether the folder is as the manifest says.
    pub ok: bool,
    /// Where the folder differs from the manifest.
    #[serde(flatten)]
    pub findings: Findings,
}

impl Lab {
    /// Writes some rows as a dataset of Parquet files. The selection's features become columns.
    ///
    /// ```
    /// use endlab::{Export, Lab};
    ///
    /// let lab = Lab::default();
    /// let folder = tempfile::tempdir()?;
    ///
    /// let exported = lab.export(&lab.select("KPvK")?, &Export::to(folder.path()))?;
    ///
    /// assert_eq!(exported.rows, 331_352);
    /// assert!(lab.verify(folder.path())?.ok);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export(&self, selection: &Selection, export: &Export) -> Result<Exported> {
        refuse_dash(&export.output)?;
        export.run(&self.context, selection)
    }

    /// Takes all the named studies and exports out of a folder, or none. `only` settles a name that
    /// a study and an export share.
    pub fn remove(
        &self,
        folder: &Path,
        names: &[String],
        only: Option<EntryKind>,
    ) -> Result<Removal> {
        refuse_dash(folder)?;

        let removed = endlab_publish::remove(&self.context, folder, names, only)?;
        Ok(Removal { removed })
    }

    /// Reads every file of a folder, and changes nothing.
    pub fn verify(&self, folder: &Path) -> Result<Verified> {
        let findings = endlab_store::verify(folder)?;
        Ok(Verified {
            ok: findings.is_whole(),
            findings,
        })
    }
}
