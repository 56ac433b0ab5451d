//! Columns of text that need care when they are written.

use std::collections::HashMap;

use arrow_schema::{DataType, Field};

/// The key of a field's metadata. No file gets it.
const KEY: &str = "endlab:text";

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

    fn name(self) -> &'static str {
        match self {
            Self::Cells => "cells",
            Self::Untrusted => "untrusted",
        }
    }
}
