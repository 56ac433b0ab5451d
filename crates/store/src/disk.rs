//! The file operations that everything else stands on.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use endlab_table::{Error, Result};
use sha2::{Digest, Sha256};

/// A checksum, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Writes a file so that no reader sees part of it. `scratch` is a folder on the same file system.
pub fn write_atomically(path: &Path, bytes: &[u8], scratch: &Path) -> Result<()> {
    let write = || -> io::Result<()> {
        fs::create_dir_all(scratch)?;
        // Not tempfile's own kind of file, which only its owner may read.
        let mut file = tempfile::Builder::new().make_in(scratch, |path| File::create_new(path))?;
        file.as_file_mut().write_all(bytes)?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        create_parent(path)?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(Error::io("write", path))
}

pub fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Puts the folder `new` at `place`. What stood there ends up in `new`, or beside it.
pub fn swap_in(new: &Path, place: &Path) -> io::Result<()> {
    create_parent(place)?;
    if place.exists() {
        #[cfg(any(target_os = "linux", target_os = "macos"))]
        {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            if renameat_with(CWD, new, CWD, place, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        // Without an atomic exchange, as on NFS, a reader may briefly find no dataset, but never a mix.
        let aside = new.with_extension("old");
        remove_tree(&aside)?;
        fs::rename(place, aside)?;
    }
    fs::rename(new, place)
}

pub fn remove_tree(folder: &Path) -> io::Result<()> {
    unless_absent(fs::remove_dir_all(folder))
}

pub fn unless_absent(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Everything but folders at or below `root/relative`, by its path from `root`. Links are not followed.
pub fn files_below(root: &Path, relative: &str) -> Result<Vec<String>> {
    let path = root.join(relative);
    match fs::symlink_metadata(&path) {
        Err(_) => return Ok(Vec::new()),
        Ok(about) if !about.is_dir() && !relative.is_empty() => return Ok(vec![relative.to_owned()]),
        Ok(_) => {}
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(&path).map_err(Error::io("list", &path))? {
        let name = entry.map_err(Error::io("list", &path))?.file_name();
        let below = format!("{relative}/{}", name.to_string_lossy());
        let below = below.trim_start_matches('/');
        files.extend(if name.to_str().is_some() { files_below(root, below)? } else { vec![below.to_owned()] });
    }
    files.sort();
    Ok(files)
}

/// The bytes that can still be written in a folder, where the system tells.
pub fn free_bytes(folder: &Path) -> Option<u64> {
    #[cfg(unix)]
    return rustix::fs::statvfs(folder).ok().map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize));
    #[cfg(not(unix))]
    None
}
