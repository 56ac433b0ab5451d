//! The checksum of a file, taken while something else reads it. A pipe cannot be read twice.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard};

use sha2::{Digest, Sha256};

/// A reader that sums what passes through. Its clones share the stream and the sum.
#[derive(Clone)]
pub struct SummingReader(Arc<Mutex<Stream>>);

struct Stream {
    /// Absent after its end, so that many files are not open at once.
    reader: Option<Box<dyn Read + Send>>,
    sum: Sha256,
}

impl SummingReader {
    pub fn new(reader: Box<dyn Read + Send>) -> Self {
        Self(Arc::new(Mutex::new(Stream {
            reader: Some(reader),
            sum: Sha256::new(),
        })))
    }

    /// Reads whatever is left, and gives the SHA-256 of the whole stream in hexadecimal.
    pub fn finish(mut self) -> io::Result<String> {
        io::copy(&mut self, &mut io::sink())?;

        let digest = self.stream().sum.finalize_reset();
        Ok(digest.iter().map(|byte| format!("{byte:02x}")).collect())
    }

    fn stream(&self) -> MutexGuard<'_, Stream> {
        self.0.lock().expect("no reader of the stream has panicked")
    }
}

impl Read for SummingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut stream = self.stream();
        let Some(reader) = &mut stream.reader else {
            return Ok(0);
        };

        let length = reader.read(buffer)?;
        if length == 0 && !buffer.is_empty() {
            stream.reader = None;
        }
        stream.sum.update(&buffer[..length]);
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sum_covers_what_the_other_reader_left() {
        let summing = SummingReader::new(Box::new(&b"1. e4 e5"[..]));
        summing.clone().read_exact(&mut [0; 3]).unwrap();

        assert_eq!(summing.finish().unwrap(), endlab_store::sha256(b"1. e4 e5"));
    }
}
