//! A user's edits to endlab's own files, such as a report, which a change would write over.

use std::fs;

use endlab_table::{Error, Monitor, Result};

use crate::disk::{has_bytes, write_atomically};
use crate::layout::{EDITED, SCRATCH};
use crate::manifest::entries::FileEntry;
use crate::output::change::{Change, Removals};
use crate::output::ownership::Ownership;
use crate::sync::sync_files;

/// Keeps a copy of each edited file that a change replaces or removes, with one warning.
pub fn keep(
    Ownership { root, manifest }: Ownership,
    change: &Change,
    removals: &Removals,
    monitor: &dyn Monitor,
) -> Result<()> {
    let would_lose_edits = |file: &&FileEntry| {
        let place = root.join(&file.path);
        let is_lost = match change.files.iter().find(|new| new.entry.path == file.path) {
            Some(new) => !has_bytes(&place, &new.bytes),
            None => removals.files.contains(&file.path),
        };
        is_lost && place.is_file() && !file.matches(&place)
    };
    let listed = manifest.files_outside_datasets();
    let edited: Vec<_> = listed.filter(would_lose_edits).collect();

    let Some(first) = edited.first() else {
        return Ok(());
    };

    let mut copies = Vec::new();
    for file in &edited {
        let place = root.join(&file.path);
        let bytes = fs::read(&place).map_err(Error::io("read", &place))?;

        let copy = format!("{EDITED}/{}", file.path);
        write_atomically(&root.join(&copy), &bytes, &root.join(SCRATCH))?;
        copies.push(copy);
    }
    sync_files(root, &copies)?;

    monitor.warn(&format!(
        "{} is not as the manifest lists it; {} keeps a copy of each such file",
        root.join(&first.path).display(),
        root.join(EDITED).display()
    ));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest::Manifest;
    use crate::testing::{README, Sandbox};

    #[test]
    fn an_edited_file_is_kept_when_it_is_replaced_or_removed() {
        let mut sandbox = Sandbox::published(&["win"]);
        let readme = sandbox.root().join(README);
        let copy = sandbox.root().join(EDITED).join(README);

        fs::write(&readme, "mine").unwrap();
        let staged = sandbox.stage(&["draw"]);
        sandbox.folder.apply(staged.change("second")).unwrap();
        assert!(has_bytes(&readme, b"second"));
        assert!(has_bytes(&copy, b"mine"));

        fs::write(&readme, "mine again").unwrap();
        let removal = Change::to(Manifest::default());
        sandbox.folder.apply(removal).unwrap();
        assert!(has_bytes(&copy, b"mine again"));
    }
}
