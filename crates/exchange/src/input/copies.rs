//! Reading twice what a pipe gives once.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use positioned_io::{ReadAt, Size, SizeCursor};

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

/// The copy that a `Rereadable` holds of a pipe.
pub(super) fn copy_of(path: &Path) -> Option<SharedFile> {
    let copies = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
    let (_, copy) = copies.iter().find(|(known, _)| known == path)?;
    copy.upgrade().map(SharedFile)
}

/// Lets `copy` stand for the pipe at `path`, for as long as the copy lives.
pub(super) fn remember(path: &Path, copy: &SharedFile) {
    let mut copies = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
    copies.retain(|(known, _)| known != path);
    copies.push((path.to_owned(), Arc::downgrade(&copy.0)));
}
