//! A partition key, whose values are only in the names of folders.
//!
//! Readers guess such a column's type from those names, and give some names a meaning of their
//! own. A key that they would not read back as it was written is refused.

use std::collections::BTreeSet;

use endlab_table::{Result, Scalar};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::error::StoreError;
use crate::manifest::entries::FileEntry;

/// Everything that could mean something in a path. Hive readers undo the escapes.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
const LONGEST_FOLDER_NAME: usize = 200;
const HIVE_NULL: &str = "__HIVE_DEFAULT_PARTITION__";
const EXAMPLES_IN_A_MESSAGE: usize = 3;

/// A column whose values name folders.
pub struct PartitionKey {
    name: String,
    is_text: bool,
    /// The key's texts that differ from another only in letter case.
    alike_but_for_case: BTreeSet<String>,
}

impl PartitionKey {
    /// A key of whole numbers.
    pub fn of_numbers(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            is_text: false,
            alike_but_for_case: BTreeSet::new(),
        }
    }

    /// A key of texts. Those that are `known` before any row is read are checked at once.
    pub fn of_texts(name: &str, known: &[String]) -> Result<Self> {
        let mut alike_but_for_case = BTreeSet::new();
        for text in known {
            let is_alike = |other: &String| other != text && other.eq_ignore_ascii_case(text);
            if known.iter().any(is_alike) {
                alike_but_for_case.insert(text.clone());
            }
        }
        let key = Self {
            name: name.to_owned(),
            is_text: true,
            alike_but_for_case,
        };

        for text in known {
            key.folder(&Scalar::Text(text.clone()))?;
        }
        key.check_read_as_text(known.iter().cloned().collect())?;

        Ok(key)
    }

    /// Checks the values that the rows turned out to have.
    pub fn check_files(&self, files: &[FileEntry]) -> Result<()> {
        if !self.is_text {
            return Ok(());
        }

        let value = |file: &FileEntry| value_in(&file.path, &self.name);
        self.check_read_as_text(files.iter().filter_map(value).collect())
    }

    fn check_read_as_text(&self, texts: BTreeSet<String>) -> Result<()> {
        // One value that can only be text makes every reader take them all for text.
        if texts.is_empty() || texts.iter().any(|text| !looks_typed(text)) {
            return Ok(());
        }

        let key = self.name.clone();
        let examples = texts.into_iter().take(EXAMPLES_IN_A_MESSAGE).collect();
        Err(StoreError::PartitionTextsLookTyped { key, examples }.into())
    }

    /// The name of a value's folder, and a slash.
    pub(crate) fn folder(&self, value: &Scalar) -> Result<String, StoreError> {
        let key = self.name.clone();
        let text = value.to_string();

        if text.is_empty() || *value == Scalar::Null {
            return Err(StoreError::PartitionValueMissing { key });
        }
        if text.eq_ignore_ascii_case("null") || text == HIVE_NULL {
            return Err(StoreError::PartitionValueLooksNull { key, text });
        }

        let folder = format!("{key}={}/", self.escape(&text));
        if folder.len() > LONGEST_FOLDER_NAME {
            let limit = LONGEST_FOLDER_NAME;
            return Err(StoreError::PartitionValueTooLong { key, limit });
        }
        Ok(folder)
    }

    fn escape(&self, text: &str) -> String {
        if !self.alike_but_for_case.contains(text) {
            return utf8_percent_encode(text, ESCAPED).to_string();
        }

        // Capitals are escaped too: many disks ignore case, and would make one folder of K and k.
        let escape = |byte: u8| match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        text.bytes().map(escape).collect()
    }
}

/// The names of the keys in a file's path.
pub fn keys_in(path: &str) -> impl Iterator<Item = &str> {
    let pairs = path.split('/').filter_map(|folder| folder.split_once('='));
    pairs.map(|(key, _)| key)
}

/// The value that a file's path gives a key.
pub fn value_in(path: &str, key: &str) -> Option<String> {
    let escaped = path
        .split('/')
        .find_map(|folder| folder.strip_prefix(key)?.strip_prefix('='))?;
    Some(percent_decode_str(escaped).decode_utf8_lossy().into_owned())
}

/// Whether DuckDB, Polars or pyarrow might take a text for a number, a truth, a date or a time.
fn looks_typed(text: &str) -> bool {
    const WORDS: [&str; 3] = ["true", "false", "epoch"];
    const DATES_AND_TIMES: [&str; 5] = ["0-0-0", "0/0/0", "0.0.0", "0:0", "0t0"];

    let text = text.trim().trim_start_matches(['+', '-']).to_lowercase();
    let shape = shape_of(&text);

    WORDS.contains(&text.as_str())
        || is_in_base(&text, "0x", 16)
        || is_in_base(&text, "0b", 2)
        || shape.parse::<f64>().is_ok()
        || DATES_AND_TIMES.iter().any(|start| shape.starts_with(start))
}

/// A text with each run of digits, of any script, as one zero: `2024-01-31` is `0-0-0`.
fn shape_of(text: &str) -> String {
    let mut shape = String::new();
    for letter in text.chars() {
        if !letter.is_numeric() {
            shape.push(letter);
        } else if !shape.ends_with('0') {
            shape.push('0');
        }
    }
    shape
}

fn is_in_base(text: &str, prefix: &str, radix: u32) -> bool {
    let Some(digits) = text.strip_prefix(prefix) else {
        return false;
    };
    let is_digit = |digit: char| digit.is_digit(radix) || digit == '_';
    !digits.is_empty() && digits.chars().all(is_digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(known: &[&str]) -> Result<PartitionKey> {
        let known: Vec<_> = known.iter().map(|&text| text.to_owned()).collect();
        PartitionKey::of_texts("man", &known)
    }

    fn folder(key: &PartitionKey, text: &str) -> String {
        key.folder(&Scalar::Text(text.to_owned())).unwrap()
    }

    #[test]
    fn a_text_survives_the_path_that_it_is_put_in() {
        let folder = folder(&key(&[]).unwrap(), "../a=b");
        assert_eq!(folder, "man=%2E%2E%2Fa%3Db/");

        let path = format!("data/kpk/{folder}part-0.parquet");
        assert_eq!(value_in(&path, "man").unwrap(), "../a=b");
        assert_eq!(Vec::from_iter(keys_in(&path)), ["man"]);
    }

    #[test]
    fn texts_that_differ_only_in_case_get_folders_that_differ_in_more() {
        let key = key(&["K", "k", "Q"]).unwrap();

        assert_eq!(folder(&key, "K"), "man=%4B/");
        assert_eq!(folder(&key, "k"), "man=k/");
        assert_eq!(folder(&key, "Q"), "man=Q/");
    }

    #[test]
    fn texts_are_refused_only_if_all_of_them_look_typed() {
        for typed in ["01", "-1.5e3", "TRUE", "0xff", "2024-01-31", "12:30", "inf"] {
            assert!(key(&[typed]).is_err(), "{typed}");
            assert!(key(&[typed, "e4"]).is_ok(), "{typed}");
        }
    }

    #[test]
    fn a_text_that_reads_as_null_or_is_too_long_is_refused() {
        for text in ["", "Null", HIVE_NULL, &"x".repeat(200)] {
            assert!(key(&[text, "e4"]).is_err(), "{text}");
        }
    }
}
