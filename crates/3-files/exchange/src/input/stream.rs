//! Bytes whose beginning is known, so that their kind can be told before they are read.

use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use endlab_table::{Error, Result};
use infer::archive::{is_bz2, is_gz, is_xz, is_zst};

use super::shared_file::SharedFile;
use crate::error::ExchangeError;

/// The texts of one file, each opened when its turn comes.
pub type Streams = Box<dyn Iterator<Item = Result<Stream>> + Send>;

/// What Windows programs put before UTF-8.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// A limit keeps memory flat on a file that has lost its line ends, or a closing quote.
pub const MAX_ROW_BYTES: usize = 32 << 20;
/// A head has so many bytes and so many lines, unless the stream is shorter or live.
const HEAD_BYTES: usize = 64 << 10;
const HEAD_LINES: usize = 16;
/// The longest window that zstd's `--long` makes.
const ZSTD_WINDOW_LOG: u32 = 31;

pub type Reader = Box<dyn Read + Send>;

/// A stream whose first bytes are known.
pub struct Stream {
    /// What messages call the stream.
    pub name: String,
    /// The first bytes.
    pub head: Vec<u8>,
    /// All the bytes, the head too.
    pub reader: Reader,
    /// Whether the writer may be waiting for an answer to what it has written.
    pub(crate) is_live: bool,
    /// A file that holds exactly these bytes.
    pub(super) file: Option<SharedFile>,
}

impl Stream {
    pub(super) fn new(
        name: String,
        mut reader: impl Read + Send + 'static,
        is_live: bool,
    ) -> Result<Self> {
        let head = read_head(&mut reader, is_live).map_err(|reason| unreadable(&name, reason))?;

        Ok(Self {
            name,
            reader: Box::new(Cursor::new(head.clone()).chain(reader)),
            head,
            is_live,
            file: None,
        })
    }

    pub(super) fn of_file(name: String, file: SharedFile) -> Result<Self> {
        let stream = Self::new(name, file.cursor(), false)?;
        Ok(Self {
            file: Some(file),
            ..stream
        })
    }

    /// The stream, decompressed and no longer in UTF-16. Other bytes pass as they are.
    pub(super) fn unpacked(self) -> Result<Self> {
        // Each decoder is set to read on through joined streams, as parallel compressors and `cat`
        // make them. The crates that choose a decoder in a single call stop early in some.
        let reader: Reader = match &self.head {
            head if is_gz(head) => Box::new(flate2::read::MultiGzDecoder::new(self.reader)),
            head if is_bz2(head) => Box::new(bzip2::read::MultiBzDecoder::new(self.reader)),
            head if is_xz(head) => {
                Box::new(liblzma::read::XzDecoder::new_multi_decoder(self.reader))
            }
            head if is_zst(head) => {
                zstd_decoder(self.reader).map_err(|reason| unreadable(&self.name, reason))?
            }
            head if Encoding::for_bom(head).is_some_and(|(found, _)| found != UTF_8) => self.reader,
            _ => return Ok(self),
        };

        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .build(reader);
        Self::new(self.name, decoded, self.is_live)
    }

    /// The stream as a file, for what has its index at its end or is read twice. A pipe or a packed
    /// stream is copied to a temporary file.
    pub(crate) fn seekable(&mut self) -> Result<SharedFile> {
        if let Some(file) = &self.file {
            return Ok(file.clone());
        }

        let copy = tempfile::tempfile().and_then(|mut copy| {
            io::copy(&mut self.reader, &mut copy)?;
            Ok(SharedFile::from(copy))
        });
        let copy = copy.map_err(|reason| match reason.kind() {
            io::ErrorKind::UnexpectedEof => unreadable(&self.name, reason),
            _ => Error::io("make a temporary copy of", Path::new(&self.name))(reason),
        })?;

        self.reader = Box::new(copy.cursor());
        Ok(self.file.insert(copy).clone())
    }
}

fn read_head(reader: &mut impl Read, is_live: bool) -> io::Result<Vec<u8>> {
    let (least_bytes, least_lines) = if is_live {
        (0, 1)
    } else {
        (HEAD_BYTES, HEAD_LINES)
    };
    let mut head = Vec::new();
    let mut lines = 0;
    let mut buffer = vec![0; HEAD_BYTES];

    while (head.len() < least_bytes || lines < least_lines) && head.len() < MAX_ROW_BYTES {
        let piece = match reader.read(&mut buffer) {
            Ok(0) => break,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            length => &buffer[..length?],
        };

        // A live stream's first blank lines tell nothing.
        let counted = if lines == 0 && head.trim_ascii().is_empty() {
            piece.trim_ascii_start()
        } else {
            piece
        };
        lines += memchr::memchr2_iter(b'\n', b'\r', counted).count();
        head.extend(piece);
    }
    Ok(head)
}

fn zstd_decoder(reader: Reader) -> io::Result<Reader> {
    let mut decoder = zstd::Decoder::new(reader)?;
    decoder.window_log_max(ZSTD_WINDOW_LOG)?;
    Ok(Box::new(decoder))
}

/// The error for a stream that could not be read.
pub fn unreadable(name: &str, reason: io::Error) -> Error {
    // Only a decompressor expects more than there is.
    if reason.kind() == io::ErrorKind::UnexpectedEof {
        let file = name.to_owned();
        return ExchangeError::CutOff { file }.into();
    }
    Error::unreadable(Path::new(name))(reason)
}
