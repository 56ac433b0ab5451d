//! Text that a user wrote, and where it came from.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Place, Result};

/// A whole file, or the value of a flag.
#[derive(Debug)]
pub struct Source {
    /// The file's path, or the flag.
    pub name: String,
    /// What it holds.
    pub text: String,
}

/// A piece of a user's text that errors can point into.
#[derive(Clone, Debug)]
pub struct Text {
    value: Arc<str>,
    place: Place,
}

impl Text {
    /// A text that stands alone, such as a flag's value.
    pub fn new(name: &str, value: impl Into<String>) -> Self {
        let text = value.into();
        let (value, span) = (text.as_str().into(), 0..text.len());
        Self {
            value,
            place: Place {
                source: Arc::new(Source {
                    name: name.to_owned(),
                    text,
                }),
                span,
            },
        }
    }

    /// A value that is written, perhaps with quotes and escapes, at `place`.
    pub fn written_at(place: Place, value: &str) -> Self {
        Self {
            value: value.into(),
            place,
        }
    }

    /// The value.
    pub fn as_str(&self) -> &str {
        &self.value
    }

    /// Where all of it is.
    pub fn place(&self) -> Place {
        self.place.clone()
    }

    /// Where some bytes of the value are written; all of it, if escapes hide that.
    pub fn place_of(&self, span: Range<usize>) -> Place {
        let written = &self.place.source.text[self.place.span.clone()];
        let start = written
            .find(&*self.value)
            .map(|offset| self.place.span.start + offset);
        Place {
            span: start.map_or(self.place.span.clone(), |start| {
                start + span.start..start + span.end
            }),
            ..self.place()
        }
    }

    /// A bad-input error that points at all of it.
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::bad_input(message).at(self.place())
    }
}

/// Opens a file, or standard input for `-`, and gives the name to call it by.
pub fn open_input(path: &Path) -> Result<(Box<dyn Read + Send>, &Path)> {
    match path.as_os_str() == "-" {
        true => Ok((Box::new(std::io::stdin()), Path::new("standard input"))),
        false => Ok((
            Box::new(File::open(path).map_err(Error::unreadable(path))?),
            path,
        )),
    }
}

/// Reads a text file of at most `limit` bytes, in UTF-8 or, given a byte-order mark, UTF-16. Lines end in `\n`.
/// Other bytes are refused if `strict`, and else replaced. `-` is standard input.
pub fn read_text(path: &Path, limit: usize, strict: bool) -> Result<Source> {
    let (file, path) = open_input(path)?;
    let mut bytes = Vec::new();
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding((!strict).then_some(encoding_rs::UTF_8))
        .utf8_passthru(strict)
        .bom_override(true)
        .strip_bom(true)
        .build(file);
    decoder
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::unreadable(path))?;
    if bytes.len() > limit {
        return Err(Error::bad_input(format!(
            "{} is larger than the limit of {} MiB",
            path.display(),
            limit >> 20
        )));
    }

    let text = String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count()
            + 1;
        Error::bad_input(format!("{}:{line} is not UTF-8", path.display()))
            .help("save the file as UTF-8")
    })?;
    Ok(Source {
        name: path.display().to_string(),
        text: text.replace("\r\n", "\n").replace('\r', "\n"),
    })
}
