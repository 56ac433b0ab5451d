//! The texts in a file, however they are packed and encoded.
//!
//! ```text
//! file ─► each member, if it is a zip archive ─► decompressed once ─► UTF-16 as UTF-8 ─► text
//! ```
//!
//! Each step goes by the first bytes of its stream, and never by a name.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use endlab_table::{Error, Input, Result};
use infer::archive::{is_bz2, is_gz, is_xz, is_zip, is_zst};
use zip::ZipArchive;

use crate::error::GamesError;

/// Enough of a stream to tell its kind.
const HEAD_BYTES: u64 = 8 << 10;
/// The longest window that zstd's `--long` makes.
const ZSTD_WINDOW_LOG: u32 = 31;

type Reader<'a> = Box<dyn Read + Send + 'a>;

/// A stream whose first bytes are known.
pub struct Stream<'a> {
    /// What to call it in messages.
    pub name: String,
    /// Its first bytes.
    pub head: Vec<u8>,
    /// All of it, the head too.
    pub reader: Reader<'a>,
}

impl<'a> Stream<'a> {
    fn new(name: String, mut reader: Reader<'a>) -> Result<Self> {
        let mut head = Vec::new();
        let outcome = reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
        outcome.map_err(|reason| unreadable(&name, reason))?;

        let reader = Box::new(Cursor::new(head.clone()).chain(reader));
        Ok(Self { name, head, reader })
    }

    fn into_text(self) -> Result<Self> {
        let Self { name, head, reader } = self;
        let unpacked = decompressed(&head, reader).map_err(|reason| unreadable(&name, reason))?;

        // Only a byte-order mark starts a decoding. Other bytes pass, since they may be Latin-1.
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .build(unpacked);
        Self::new(name, Box::new(decoded))
    }
}

/// A file that the user named: one text, or a zip archive of several.
pub struct PackedFile<'a> {
    path: &'a Path,
    stream: Stream<'static>,
}

impl<'a> PackedFile<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &'a Path) -> Result<Self> {
        Self::open_through(path, |bytes| bytes)
    }

    pub(crate) fn open_through(
        path: &'a Path,
        tap: impl FnOnce(Reader<'static>) -> Reader<'static>,
    ) -> Result<Self> {
        let Input { reader, name } = Input::open(path)?;
        let stream = Stream::new(name.display().to_string(), tap(reader))?;
        Ok(Self { path, stream })
    }

    /// What to call it in messages.
    pub fn name(&self) -> &str {
        &self.stream.name
    }

    /// Its first bytes.
    pub fn head(&self) -> &[u8] {
        &self.stream.head
    }

    /// Whether it has members.
    pub fn is_archive(&self) -> bool {
        is_zip(self.head())
    }

    /// The same file, which must be no archive, as its text.
    pub fn unpacked(self) -> Result<Self> {
        Ok(Self {
            stream: self.stream.into_text()?,
            ..self
        })
    }

    /// All its bytes.
    pub fn into_reader(self) -> Box<dyn Read + Send> {
        self.stream.reader
    }

    /// Visits its text, or that of each of its members.
    pub(crate) fn for_each_text(self, mut visit: impl FnMut(Stream) -> Result<()>) -> Result<()> {
        if !self.is_archive() {
            return visit(self.stream.into_text()?);
        }

        let name = self.name().to_owned();
        let archive = ZipArchive::new(self.into_seekable()?);
        let mut archive = archive.map_err(|reason| GamesError::DamagedZip {
            file: name.clone(),
            reason,
        })?;

        for index in 0..archive.len() {
            let member = archive.by_index(index);
            let member = member.map_err(|reason| GamesError::UnreadableMember {
                file: name.clone(),
                reason,
            })?;
            if member.is_dir() || is_added_by_macos(member.name()) {
                continue;
            }

            let member_name = member.name().replace(char::is_control, " ");
            let stream = Stream::new(format!("{name}/{member_name}"), Box::new(member))?;
            visit(stream.into_text()?)?;
        }
        Ok(())
    }

    /// For a format that has its index at its end. One from a pipe is put in a temporary file.
    pub fn into_seekable(self) -> Result<File> {
        if !is_standard_input(self.path) && self.path.is_file() {
            return File::open(self.path).map_err(Error::unreadable(self.path));
        }

        let Stream { name, reader, .. } = self.stream;
        temporary_copy(reader)
            .map_err(|reason| GamesError::NoTemporaryCopy { file: name, reason }.into())
    }
}

/// Whether a path stands for standard input.
pub fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The error for a stream that could not be read.
pub fn unreadable(name: &str, reason: io::Error) -> Error {
    // Only a decompressor expects more than there is.
    if reason.kind() == io::ErrorKind::UnexpectedEof {
        let file = name.to_owned();
        return GamesError::CutOff { file }.into();
    }
    Error::unreadable(Path::new(name))(reason)
}

/// Each decoder is set to read on through joined streams, as parallel compressors and `cat` make
/// them. The crates that choose a decoder in a single call stop early in some, and do not know the
/// files of `pzstd`.
fn decompressed<'a>(head: &[u8], reader: Reader<'a>) -> io::Result<Reader<'a>> {
    Ok(if is_gz(head) {
        Box::new(flate2::read::MultiGzDecoder::new(reader))
    } else if is_bz2(head) {
        Box::new(bzip2::read::MultiBzDecoder::new(reader))
    } else if is_xz(head) {
        Box::new(liblzma::read::XzDecoder::new_multi_decoder(reader))
    } else if is_zst(head) {
        let mut decoder = zstd::Decoder::new(reader)?;
        decoder.window_log_max(ZSTD_WINDOW_LOG)?;
        Box::new(decoder)
    } else {
        reader
    })
}

fn temporary_copy(mut reader: Reader) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut reader, &mut file)?;
    Ok(file)
}

fn is_added_by_macos(member: &str) -> bool {
    let mut components = Path::new(member).iter();
    components.any(|component| component == "__MACOSX" || component == ".DS_Store")
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    fn texts(bytes: &[u8]) -> Result<Vec<String>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();

        let mut texts = Vec::new();
        PackedFile::open(file.path())?.for_each_text(|stream| {
            texts.push(io::read_to_string(stream.reader).unwrap());
            Ok(())
        })?;
        Ok(texts)
    }

    fn zstd(bytes: &[u8]) -> Vec<u8> {
        zstd::encode_all(bytes, 0).unwrap()
    }

    #[test]
    fn joined_streams_are_read_whole_and_cut_ones_refused() {
        let joined = [zstd(b"1. e4"), zstd(b" e5")].concat();
        assert_eq!(texts(&joined).unwrap(), ["1. e4 e5"]);

        let error = texts(&joined[..joined.len() - 2]).unwrap_err();
        assert!(matches!(error.cause(), Some(GamesError::CutOff { .. })));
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
}
