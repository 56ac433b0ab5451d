//! A partition key, whose values are only in the names of folders.
//!
//! Readers guess such a column's type from those names, and give some names a meaning of their own. A key that they
//! would not read back as it was written is refused.

use std::collections::BTreeSet;

use endlab_table::{Error, Result, Scalar};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::FileEntry;

/// Everything that could mean something in a path. Hive readers undo the escapes.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
const MAX_FOLDER_NAME: usize = 200;
const HIVE_NULL: &str = "__HIVE_DEFAULT_PARTITION__";
/// How many values a message shows.
const SHOWN: usize = 3;

/// A column whose values name folders.
pub struct PartitionKey {
    name: String,
    is_text: bool,
    /// Its texts that differ from another only in letter case.
    twins: BTreeSet<String>,
}

impl PartitionKey {
    /// A key of whole numbers.
    pub fn of_numbers(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            is_text: false,
            twins: BTreeSet::new(),
        }
    }

    /// A key of texts. Those that are `known` before any row is read are checked at once.
    pub fn of_texts(name: &str, known: &[String]) -> Result<Self> {
        let has_twin = |text: &&String| {
            known
                .iter()
                .any(|other| other != *text && other.eq_ignore_ascii_case(text))
        };
        let key = Self {
            name: name.to_owned(),
            is_text: true,
            twins: known.iter().filter(has_twin).cloned().collect(),
        };

        for text in known {
            key.folder(&Scalar::Text(text.clone()))?;
        }
        key.check_read_as_text(&known.iter().cloned().collect())?;

        Ok(key)
    }

    /// Checks the values that the rows turned out to have.
    pub fn check_files(&self, files: &[FileEntry]) -> Result<()> {
        if !self.is_text {
            return Ok(());
        }
        self.check_read_as_text(
            &files
                .iter()
                .filter_map(|file| value_in(&file.path, &self.name))
                .collect(),
        )
    }

    /// One value that can only be text makes every reader take them all for text.
    fn check_read_as_text(&self, texts: &BTreeSet<String>) -> Result<()> {
        if texts.is_empty() || !texts.iter().all(|text| looks_typed(text)) {
            return Ok(());
        }

        let shown: Vec<_> = texts
            .iter()
            .take(SHOWN)
            .map(|text| format!("'{text}'"))
            .collect();
        let message = format!(
            "readers would take the texts of the partition key `{}`, such as {}, for numbers, dates or truth values",
            self.name,
            shown.join(", ")
        );
        Err(Error::bad_input(message)
            .help("make the key a whole number, or put a word before each text, as in 'file_01'"))
    }

    /// The name of a value's folder, and a slash.
    pub(crate) fn folder(&self, value: &Scalar) -> Result<String> {
        let key = &self.name;
        let text = value.to_string();

        if text.is_empty() || *value == Scalar::Null {
            return Err(Error::bad_input(format!(
                "the partition key `{key}` is NULL or empty in some rows"
            ))
            .help("give it a value in every row"));
        }
        if text.eq_ignore_ascii_case("null") || text == HIVE_NULL {
            return Err(Error::bad_input(format!(
                "readers would take '{text}' in the partition key `{key}` for NULL"
            ))
            .help("choose another text, such as 'none'"));
        }

        let name = format!("{key}={}/", self.escape(&text));
        if name.len() > MAX_FOLDER_NAME {
            return Err(Error::bad_input(format!(
                "a value of the partition key `{key}` is longer than the limit of {MAX_FOLDER_NAME} bytes"
            )));
        }
        Ok(name)
    }

    fn escape(&self, text: &str) -> String {
        if !self.twins.contains(text) {
            return utf8_percent_encode(text, ESCAPED).to_string();
        }

        // Many disks ignore letter case, and would put twins in one folder.
        let escape = |byte: u8| match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        text.bytes().map(escape).collect()
    }
}

/// The names of the keys in a file's path.
pub fn keys_in(path: &str) -> impl Iterator<Item = &str> {
    path.split('/')
        .filter_map(|folder| Some(folder.split_once('=')?.0))
}

/// The value that a file's path gives a key.
pub fn value_in(path: &str, key: &str) -> Option<String> {
    let escaped = path
        .split('/')
        .find_map(|folder| folder.strip_prefix(key)?.strip_prefix('='))?;
    Some(percent_decode_str(escaped).decode_utf8_lossy().into_owned())
}

/// Whether DuckDB, Polars or pyarrow might take a text for a number, a truth value, a date or a time.
fn looks_typed(text: &str) -> bool {
    const WORDS: [&str; 3] = ["true", "false", "epoch"];
    const DATES_AND_TIMES: [&str; 5] = ["0-0-0", "0/0/0", "0.0.0", "0:0", "0t0"];

    let text = text.trim().trim_start_matches(['+', '-']).to_lowercase();
    let is_in_base = |prefix, radix| {
        text.strip_prefix(prefix).is_some_and(|digits: &str| {
            !digits.is_empty()
                && digits
                    .chars()
                    .all(|digit| digit.is_digit(radix) || digit == '_')
        })
    };

    // Each run of digits, of any script, becomes one zero.
    let mut shape: Vec<_> = text
        .chars()
        .map(|letter| if letter.is_numeric() { '0' } else { letter })
        .collect();
    shape.dedup_by(|next, last| *next == '0' && *last == '0');
    let shape = String::from_iter(shape);

    WORDS.contains(&text.as_str())
        || is_in_base("0x", 16)
        || is_in_base("0b", 2)
        || shape.parse::<f64>().is_ok()
        || DATES_AND_TIMES.iter().any(|start| shape.starts_with(start))
}
