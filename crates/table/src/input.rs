//! Reading the files that a user names.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Cause, Error, Fault, Result, Source};

/// What can go wrong with any file.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum FileError {
    /// The system refused what endlab set out to do. `action` is a verb, such as "write".
    #[error("cannot {action} {}: {reason}", path.display())]
    Refused {
        action: String,
        path: PathBuf,
        reason: String,
    },

    /// A file that the user named.
    #[error("cannot read {}: {reason}", path.display())]
    Unreadable { path: PathBuf, reason: String },

    #[error("{} is larger than the limit of {} MiB", path.display(), limit >> 20)]
    TooLarge { path: PathBuf, limit: usize },

    #[error("{}:{line} is not UTF-8", path.display())]
    #[diagnostic(help("save the file as UTF-8"))]
    NotUtf8 { path: PathBuf, line: usize },
}

impl Cause for FileError {
    fn fault(&self) -> Fault {
        match self {
            Self::Refused { .. } => Fault::Failure,
            _ => Fault::BadInput,
        }
    }
}

impl Error {
    /// For `map_err`: a [`FileError::Refused`].
    pub fn io<'a, E: Display>(action: &'a str, path: &'a Path) -> impl FnOnce(E) -> Self + 'a {
        move |reason| {
            Self::from(FileError::Refused {
                action: action.to_owned(),
                path: path.to_owned(),
                reason: reason.to_string(),
            })
        }
    }

    /// For `map_err`: a [`FileError::Unreadable`].
    pub fn unreadable<E: Display>(path: &Path) -> impl FnOnce(E) -> Self + '_ {
        move |reason| {
            Self::from(FileError::Unreadable {
                path: path.to_owned(),
                reason: reason.to_string(),
            })
        }
    }
}

/// An open file, or standard input.
pub struct Input<'a> {
    /// Its bytes.
    pub reader: Box<dyn Read + Send>,
    /// What messages call it.
    pub name: &'a Path,
}

impl<'a> Input<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &'a Path) -> Result<Self> {
        if path.as_os_str() == "-" {
            return Ok(Self {
                reader: Box::new(std::io::stdin()),
                name: Path::new("standard input"),
            });
        }

        let file = File::open(path).map_err(Error::unreadable(path))?;
        Ok(Self {
            reader: Box::new(file),
            name: path,
        })
    }
}

/// What to do with bytes that are not text.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum StrayBytes {
    /// For a file in which every letter counts, such as a pipeline.
    Refuse,
    /// For a file in which they can only be in comments and names.
    Replace,
}

/// Reads a text file of at most `limit` bytes, in UTF-8 or, given a byte-order mark, UTF-16. Lines
/// end in `\n`. `-` is standard input.
pub fn read_text(path: &Path, limit: usize, stray_bytes: StrayBytes) -> Result<Source> {
    let Input { reader, name } = Input::open(path)?;
    let replaces = stray_bytes == StrayBytes::Replace;
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(replaces.then_some(encoding_rs::UTF_8))
        .utf8_passthru(!replaces)
        .bom_override(true)
        .strip_bom(true)
        .build(reader);

    let mut bytes = Vec::new();
    decoder
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::unreadable(name))?;
    if bytes.len() > limit {
        let path = name.to_owned();
        return Err(FileError::TooLarge { path, limit }.into());
    }

    let text = String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        FileError::NotUtf8 {
            path: name.to_owned(),
            line: before.iter().filter(|&&byte| byte == b'\n').count() + 1,
        }
    })?;
    Ok(Source {
        name: name.display().to_string(),
        text: text.replace("\r\n", "\n").replace('\r', "\n"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], stray_bytes: StrayBytes) -> Result<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Ok(read_text(file.path(), 16, stray_bytes)?.text)
    }

    #[test]
    fn marks_and_line_ends_leave_no_trace() {
        for bytes in [&b"\xef\xbb\xbfa\r\nb"[..], b"\xff\xfea\0\r\0b\0"] {
            assert_eq!(read(bytes, StrayBytes::Refuse).unwrap(), "a\nb");
        }
    }

    #[test]
    fn a_stray_byte_is_replaced_or_refused_at_its_line() {
        let replaced = read(b"a\n\xe9 ", StrayBytes::Replace).unwrap();
        assert_eq!(replaced, "a\n\u{fffd} ");

        let error = read(b"a\n\xe9 ", StrayBytes::Refuse).unwrap_err();
        assert!(matches!(
            error.cause(),
            Some(FileError::NotUtf8 { line: 2, .. })
        ));
    }

    #[test]
    fn one_byte_past_the_limit_is_refused() {
        assert!(read(&[b'a'; 16], StrayBytes::Refuse).is_ok());

        let error = read(&[b'a'; 17], StrayBytes::Refuse).unwrap_err();
        assert!(matches!(error.cause(), Some(FileError::TooLarge { .. })));
    }
}
