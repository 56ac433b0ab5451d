//! The texts in a file, however they are packed and encoded. Every command reads through here.
//!
//! ```text
//! file ─► each member, if it is a zip archive ─► decompressed once ─► UTF-16 as UTF-8 ─► stream
//! ```
//!
//! Each step goes by the first bytes of its stream, and never by a name.

mod archive;
mod code_page;
mod shared_file;
mod stream;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use endlab_table::{Error, Result, Source};
use infer::archive::is_zip;

pub use self::code_page::CodePage;
pub use self::shared_file::SharedFile;
pub use self::stream::{BYTE_ORDER_MARK, MAX_ROW_BYTES, Reader, Stream, Streams, unreadable};
use crate::error::ExchangeError;

/// A file that the user named: one text, or a zip archive of several. It is open only while it is
/// read.
pub struct PackedFile {
    path: PathBuf,
    /// Whether a line from a pipe must be read before any later one has come.
    pub(crate) is_live: bool,
    /// What a pipe held, if that had to be read twice.
    copy: Option<SharedFile>,
    /// A stream that is open already, and of which only the head has been read.
    opened: Option<Stream>,
}

impl PackedFile {
    /// Checks that a file is there. `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        if !is_standard_input(path) {
            path.metadata().map_err(Error::unreadable(path))?;
        }

        Ok(Self {
            path: path.to_owned(),
            is_live: false,
            copy: None,
            opened: None,
        })
    }

    /// Sends the file's bytes through `tap` before they are unpacked.
    pub fn through(mut self, tap: impl FnOnce(Reader) -> Reader) -> Result<Self> {
        let mut stream = self.packed_stream()?;
        stream.reader = tap(stream.reader);
        self.opened = Some(stream);
        Ok(self)
    }

    /// What messages call the file.
    pub fn name(&self) -> String {
        match is_standard_input(&self.path) {
            true => "standard input".to_owned(),
            false => self.path.display().to_string(),
        }
    }

    /// The file's text, or that of each of its members.
    pub fn streams(&mut self) -> Result<Streams> {
        let mut stream = self
            .opened
            .take()
            .map_or_else(|| self.packed_stream(), Ok)?;
        if !is_zip(&stream.head) {
            return Ok(Box::new([stream.unpacked()].into_iter()));
        }

        let file = stream.seekable()?;
        if self.is_pipe() {
            self.copy = Some(file.clone());
        }
        archive::members(stream.name, file)
    }

    /// Takes back a stream of which only the head was used, since a pipe cannot be opened again.
    pub(crate) fn put_back(&mut self, stream: Stream) {
        if self.is_pipe() {
            self.copy = stream.file.clone();
            self.opened = self.copy.is_none().then_some(stream);
        }
    }

    pub(crate) fn is_pipe(&self) -> bool {
        self.copy.is_none() && (is_standard_input(&self.path) || !self.path.is_file())
    }

    fn packed_stream(&self) -> Result<Stream> {
        let name = self.name();
        let open = || File::open(&self.path).map_err(Error::unreadable(&self.path));

        match &self.copy {
            Some(copy) => Stream::of_file(name, copy.clone()),
            None if is_standard_input(&self.path) => Stream::new(name, io::stdin(), self.is_live),
            None if self.is_pipe() => Stream::new(name, open()?, self.is_live),
            None => Stream::of_file(name, open()?.into()),
        }
    }
}

/// Whether a path stands for standard input.
pub fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What to do with bytes that are not UTF-8.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum StrayBytes {
    /// Refuse the bytes. This is for a file in which every letter counts, such as a pipeline.
    Refuse,
    /// Guess the bytes' code page. This is for a file in which they can only be in comments and
    /// names.
    Decode,
}

/// Reads a whole text of at most `limit` bytes, with `\n` for every line end. The members of an
/// archive are joined.
pub fn read_text(path: &Path, limit: usize, stray_bytes: StrayBytes) -> Result<Source> {
    let mut packed = PackedFile::open(path)?;
    let file = packed.name();

    let mut bytes = Vec::new();
    for stream in packed.streams()? {
        if !bytes.is_empty() {
            bytes.push(b'\n');
        }
        let mut allowed = stream?.reader.take((limit + 1 - bytes.len()) as u64);
        allowed
            .read_to_end(&mut bytes)
            .map_err(|reason| unreadable(&file, reason))?;

        if bytes.len() > limit {
            return Err(ExchangeError::TooLarge { file, limit }.into());
        }
    }

    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
    if let (StrayBytes::Refuse, Err(error)) = (stray_bytes, str::from_utf8(bytes)) {
        let line = 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count();
        return Err(ExchangeError::NotUtf8 { file, line }.into());
    }

    let text = CodePage::of(bytes).decode_lines(bytes);
    Ok(Source {
        name: file,
        text: text.replace("\r\n", "\n").replace('\r', "\n"),
    })
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    fn texts(bytes: &[u8]) -> Result<Vec<String>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();

        let streams = PackedFile::open(file.path())?.streams()?;
        streams
            .map(|stream| Ok(io::read_to_string(stream?.reader).unwrap()))
            .collect()
    }

    fn zstd(bytes: &[u8]) -> Vec<u8> {
        zstd::encode_all(bytes, 0).unwrap()
    }

    #[test]
    fn joined_streams_are_read_whole_and_cut_ones_refused() {
        let joined = [zstd(b"1. e4"), zstd(b" e5")].concat();
        assert_eq!(texts(&joined).unwrap(), ["1. e4 e5"]);

        let error = texts(&joined[..joined.len() - 2]).unwrap_err();
        assert!(matches!(error.cause(), Some(ExchangeError::CutOff { .. })));
    }

    #[test]
    fn each_member_of_a_zip_is_unpacked_and_decoded_on_its_own() {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in [
            ("a.zst", &zstd(b"e4")[..]),
            ("__MACOSX/._a", b"noise"),
            ("b", b"\xff\xfed\x004\0"),
        ] {
            let options = SimpleFileOptions::default();
            archive.start_file(name, options).unwrap();
            archive.write_all(bytes).unwrap();
        }

        let bytes = archive.finish().unwrap().into_inner();
        assert_eq!(texts(&bytes).unwrap(), ["e4", "d4"]);
    }

    #[test]
    fn a_whole_text_has_no_mark_one_kind_of_line_end_and_a_limit() {
        let read = |bytes: &[u8], stray_bytes| {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, bytes).unwrap();
            read_text(file.path(), 16, stray_bytes).map(|source| source.text)
        };

        for bytes in [&b"\xef\xbb\xbfa\r\nb"[..], b"\xff\xfea\0\r\0b\0"] {
            assert_eq!(read(bytes, StrayBytes::Refuse).unwrap(), "a\nb");
        }
        assert_eq!(read(b"R\xe9ti", StrayBytes::Decode).unwrap(), "Réti");
        assert!(read(&[b'a'; 16], StrayBytes::Refuse).is_ok());

        let stray = read(b"a\n\xe9 ", StrayBytes::Refuse).unwrap_err();
        assert!(matches!(
            stray.cause(),
            Some(ExchangeError::NotUtf8 { line: 2, .. })
        ));
        let large = read(&[b'a'; 17], StrayBytes::Refuse).unwrap_err();
        assert!(matches!(
            large.cause(),
            Some(ExchangeError::TooLarge { .. })
        ));
    }
}
