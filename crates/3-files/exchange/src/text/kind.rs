//! Columns of text that need care when they are written.

use std::collections::HashMap;

use arrow_array::{BinaryArray, StringArray};
use arrow_schema::{DataType, Field};

use crate::input::CodePage;

/// The keys of a field's metadata. No file gets them.
const KEY: &str = "endlab:text";
pub const DECIMAL_COMMA: &str = "endlab:decimal-comma";
pub const CODE_PAGE: &str = "endlab:code-page";

/// Where a column's text is from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TextKind {
    /// The cells of a text file. They are held as bytes, since they may be in any encoding.
    Cells,
    /// A stranger's words, such as the tags of a game. A spreadsheet must not run them.
    Untrusted,
}

impl TextKind {
    /// A column of this kind.
    pub fn field(self, name: &str) -> Field {
        let data_type = match self {
            Self::Cells => DataType::Binary,
            Self::Untrusted => DataType::Utf8,
        };
        let metadata = HashMap::from([(KEY.to_owned(), self.name().to_owned())]);
        Field::new(name, data_type, true).with_metadata(metadata)
    }

    /// The kind of a column, if it has one.
    pub fn of(field: &Field) -> Option<Self> {
        let name = field.metadata().get(KEY)?;
        [Self::Cells, Self::Untrusted]
            .into_iter()
            .find(|kind| kind.name() == name)
    }

    /// Whether a column of cells writes its numbers as `0,5`.
    pub fn has_decimal_comma(field: &Field) -> bool {
        field.metadata().contains_key(DECIMAL_COMMA)
    }

    /// A column of cells as text. Those that are not UTF-8 are read in their file's code page.
    pub fn decode(field: &Field, cells: &BinaryArray) -> StringArray {
        StringArray::try_from_binary(cells.clone()).unwrap_or_else(|_| {
            let named = field.metadata().get(CODE_PAGE);
            let code_page = named
                .and_then(|name| CodePage::named(name))
                .unwrap_or_else(|| {
                    let lines: Vec<_> = cells.iter().flatten().collect();
                    CodePage::of(&lines.join(&b'\n'))
                });
            cells
                .iter()
                .map(|cell| Some(code_page.decode(cell?)))
                .collect()
        })
    }

    /// Makes a column's notes true of its cells in another file too.
    pub(crate) fn merge_notes(field: &mut Field, other: &Field) {
        if Self::has_decimal_comma(other) {
            field.metadata_mut().insert(DECIMAL_COMMA, "");
        }
        if field.metadata().get(CODE_PAGE) != other.metadata().get(CODE_PAGE) {
            field.metadata_mut().remove(CODE_PAGE);
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Cells => "cells",
            Self::Untrusted => "untrusted",
        }
    }
}
