//! Reading twice what a pipe gives once.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use endlab_table::Result;
use positioned_io::{ReadAt, Size, SizeCursor};

use super::PackedFile;

/// The copy that stands for each pipe. A copy has no name, so that it is gone even if the process is
/// killed.
static COPIES: Mutex<Vec<(PathBuf, Weak<File>)>> = Mutex::new(Vec::new());

/// An open file, in which each reader has its own place.
#[derive(Clone)]
pub struct SharedFile(pub Arc<File>);

impl SharedFile {
    /// A reader from the file's start.
    pub fn cursor(&self) -> SizeCursor<Self> {
        SizeCursor::new(self.clone())
    }
}

impl From<File> for SharedFile {
    fn from(file: File) -> Self {
        Self(Arc::new(file))
    }
}

impl ReadAt for SharedFile {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read_at(offset, buffer)
    }
}

impl Size for SharedFile {
    fn size(&self) -> io::Result<Option<u64>> {
        self.0.size()
    }
}

/// Inputs that can be opened any number of times, for as long as this value lives.
pub struct Rereadable {
    paths: Vec<PathBuf>,
    _copies: Vec<SharedFile>,
}

impl Rereadable {
    /// The paths to open.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }
}

/// Copies standard input and any other pipe among some paths to temporary files.
pub fn rereadable(paths: &[PathBuf]) -> Result<Rereadable> {
    let mut held = Vec::new();

    for path in paths.iter().filter(|path| !path.is_dir()) {
        let file = PackedFile::open(path)?;
        if file.is_pipe() {
            let copy = file.packed_stream()?.seekable()?;

            let mut copies = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
            copies.retain(|(known, _)| known != path);
            copies.push((path.clone(), Arc::downgrade(&copy.0)));
            held.push(copy);
        }
    }

    Ok(Rereadable {
        paths: paths.to_vec(),
        _copies: held,
    })
}

/// The copy that a [`Rereadable`] holds of a pipe.
pub(super) fn copy_of(path: &Path) -> Option<SharedFile> {
    let copies = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
    let (_, copy) = copies.iter().find(|(known, _)| known == path)?;
    copy.upgrade().map(SharedFile)
}
