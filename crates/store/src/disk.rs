//! The file operations that everything else stands on.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use endlab_table::{Error, Result};
use sha2::{Digest, Sha256};

/// A checksum, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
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
        file.persist(path)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    write().map_err(Error::io("write", path))
}

pub fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Whether anything is at a path, if only a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Makes two paths change places in one step. Some file systems, such as NFS, cannot.
pub fn exchange(first: &Path, second: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        Ok(renameat_with(
            CWD,
            first,
            CWD,
            second,
            RenameFlags::EXCHANGE,
        )?)
    }
    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    Err(io::ErrorKind::Unsupported.into())
}

/// Gives a file a second name, or else a copy.
pub fn link_or_copy(file: &Path, second: &Path) -> io::Result<()> {
    fs::hard_link(file, second).or_else(|_| fs::copy(file, second).map(drop))
}

/// Removes the folders between `root` and `root/relative`, as far as they are empty.
pub fn remove_empty_parents(root: &Path, relative: &str) {
    _ = parents(relative)
        .rev()
        .try_for_each(|parent| unless_absent(fs::remove_dir(root.join(parent))));
}

/// The folders that a relative path leads through, the outermost first.
pub fn parents(relative: &str) -> impl DoubleEndedIterator<Item = &str> {
    relative.match_indices('/').map(|(end, _)| &relative[..end])
}

/// The names in a folder; none if it cannot be read.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect()
}

pub fn remove_tree(folder: &Path) -> io::Result<()> {
    unless_absent(fs::remove_dir_all(folder))
}

pub fn unless_absent(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| {
        if error.kind() == io::ErrorKind::NotFound {
            Ok(())
        } else {
            Err(error)
        }
    })
}

/// Everything but folders at or below `root/relative`, by its path from `root`. Links are not followed.
pub fn files_below(root: &Path, relative: &str) -> Result<Vec<String>> {
    match fs::symlink_metadata(root.join(relative)) {
        Err(_) => Ok(Vec::new()),
        Ok(about) if about.is_dir() => files_inside(root, relative),
        Ok(_) => Ok(vec![relative.to_owned()]),
    }
}

/// As [`files_below`], for a folder that may itself be behind a link.
pub fn files_inside(root: &Path, folder: &str) -> Result<Vec<String>> {
    let path = root.join(folder);
    let mut files = Vec::new();

    for entry in fs::read_dir(&path).map_err(Error::io("list", &path))? {
        let name = entry.map_err(Error::io("list", &path))?.file_name();
        let below = format!("{folder}/{}", name.to_string_lossy());
        let below = below.trim_start_matches('/');
        files.extend(if name.to_str().is_some() {
            files_below(root, below)?
        } else {
            vec![below.to_owned()]
        });
    }

    files.sort();
    Ok(files)
}

/// The bytes that can still be written in a folder, where the system tells.
pub fn free_bytes(folder: &Path) -> Option<u64> {
    #[cfg(unix)]
    return rustix::fs::statvfs(folder)
        .ok()
        .map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize));
    #[cfg(not(unix))]
    None
}
