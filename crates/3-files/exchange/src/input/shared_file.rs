//! A file that several readers share.

use std::fs::File;
use std::io;
use std::sync::Arc;

use positioned_io::{ReadAt, Size, SizeCursor};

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
