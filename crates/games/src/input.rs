//! The texts in a file, however they are packed and encoded.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use endlab_table::{Error, Input, Result};
use infer::archive::{is_bz2, is_gz, is_xz, is_zip, is_zst};
use zip::ZipArchive;

use crate::pgn::is_binary;

/// Enough of a stream to tell its kind.
const HEAD_BYTES: u64 = 8 << 10;
/// The longest window that zstd's `--long` makes.
const ZSTD_WINDOW_LOG: u32 = 31;

type Reader<'a> = Box<dyn Read + Send + 'a>;

/// A stream whose first bytes are known.
pub struct Stream<'a> {
    /// What to call it in messages.
    pub name: String,
    head: Vec<u8>,
    /// All of it, the head too.
    pub reader: Reader<'a>,
}

/// Visits a file's text, or that of each member of a zip archive, and gives the file's name. `-` is standard input.
pub fn for_each_text(path: &Path, mut visit: impl FnMut(Stream) -> Result<()>) -> Result<String> {
    let Input { reader, name } = Input::open(path)?;
    let name = name.display().to_string();
    let file = Stream::new(&name, reader)?;
    if !is_zip(&file.head) {
        return visit(file.into_text()?).map(|()| name);
    }

    let mut archive = ZipArchive::new(seekable(path, file)?).map_err(|cause| {
        Error::bad_input(format!(
            "cannot read {name}: the archive is cut off or damaged: {cause}"
        ))
    })?;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(|cause| {
            Error::unreadable(Path::new(&name))(cause)
                .help("unpack the archive, and name the files in it")
        })?;
        if !member.is_dir() && !is_finder_note(member.name()) {
            let member_name = format!("{name}/{}", member.name().replace(char::is_control, " "));
            visit(Stream::new(&member_name, Box::new(member))?.into_text()?)?;
        }
    }
    Ok(name)
}

/// The error for a stream that could not be read.
pub fn unreadable(name: &str, cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => {
            Error::unreadable(Path::new(name))("the archive is cut off")
        }
        _ => Error::unreadable(Path::new(name))(cause),
    }
}

/// A zip archive lists its members at its end, so one from a pipe is put in a temporary file.
fn seekable(path: &Path, mut stream: Stream) -> Result<File> {
    if path.as_os_str() != "-" && path.is_file() {
        return File::open(path).map_err(Error::unreadable(path));
    }

    let copied = tempfile::tempfile()
        .and_then(|mut file| io::copy(&mut stream.reader, &mut file).map(|_| file));
    copied.map_err(|cause| {
        Error::failure(format!(
            "cannot copy {} to a temporary file: {cause}",
            stream.name
        ))
    })
}

/// Whether a member is one that macOS adds to an archive.
fn is_finder_note(name: &str) -> bool {
    Path::new(name)
        .iter()
        .any(|part| part == "__MACOSX" || part == ".DS_Store")
}

impl<'a> Stream<'a> {
    fn new(name: &str, mut reader: Reader<'a>) -> Result<Self> {
        let mut head = Vec::new();
        reader
            .by_ref()
            .take(HEAD_BYTES)
            .read_to_end(&mut head)
            .map_err(|cause| unreadable(name, cause))?;
        let reader = Box::new(Cursor::new(head.clone()).chain(reader));
        Ok(Self {
            name: name.to_owned(),
            head,
            reader,
        })
    }

    /// Each decoder is set to read on through joined streams, as parallel compressors and `cat` make them.
    /// The crates that choose one in a single call stop early in some, and do not know the files of `pzstd`.
    fn into_text(self) -> Result<Self> {
        let Self { name, head, reader } = self;
        let unpacked: Reader = match &head {
            head if is_gz(head) => Box::new(flate2::read::MultiGzDecoder::new(reader)),
            head if is_bz2(head) => Box::new(bzip2::read::MultiBzDecoder::new(reader)),
            head if is_xz(head) => Box::new(liblzma::read::XzDecoder::new_multi_decoder(reader)),
            head if is_zst(head) => {
                zstd_decoder(reader).map_err(|cause| unreadable(&name, cause))?
            }
            _ => reader,
        };
        Self::new(
            &name,
            Box::new(
                DecodeReaderBytesBuilder::new()
                    .utf8_passthru(true)
                    .build(unpacked),
            ),
        )
    }

    /// What this seems to be, should it hold no game.
    pub fn likely_content(&self) -> Content {
        let is_binary = self.head.contains(&0) || is_binary(&self.head);
        match infer::get(&self.head) {
            Some(kind) if is_binary || kind.matcher_type() == infer::MatcherType::Text => {
                Content::Format(kind.extension())
            }
            _ if is_binary => Content::Binary,
            _ if String::from_utf8_lossy(&self.head)
                .trim_start_matches('\u{feff}')
                .trim()
                .is_empty() =>
            {
                Content::Empty
            }
            _ => Content::Text,
        }
    }
}

fn zstd_decoder(reader: Reader) -> io::Result<Reader> {
    let mut decoder = zstd::Decoder::new(reader)?;
    decoder.window_log_max(ZSTD_WINDOW_LOG)?;
    Ok(Box::new(decoder))
}

/// What a stream holds, by its first bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Empty,
    Text,
    /// A known format, by its usual extension.
    Format(&'static str),
    Binary,
}
