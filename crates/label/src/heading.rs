//! Files that are labelled together must have the same columns.

use arrow_schema::{Schema, SchemaRef};
use endlab_exchange::Source;

use crate::error::LabelError;
use crate::game_rows;

/// A file's name and its columns.
pub struct Heading {
    file: String,
    pub schema: SchemaRef,
    pub has_games: bool,
}

impl Heading {
    pub fn of(source: &Source) -> Self {
        let (file, schema) = match source {
            Source::Games(file) => (file.name(), game_rows::schema()),
            Source::Rows(reader) => (reader.name(), reader.schema()),
        };
        Self {
            file: file.to_owned(),
            schema,
            has_games: matches!(source, Source::Games(_)),
        }
    }

    pub fn require_alike(&self, other: &Self) -> Result<(), LabelError> {
        if self.has_games == other.has_games && self.schema.fields() == other.schema.fields() {
            return Ok(());
        }

        let names_agree =
            columns_in_words(&self.schema, false) == columns_in_words(&other.schema, false);
        let in_words = |heading: &Self| match heading.has_games {
            true => "those of games".to_owned(),
            false => columns_in_words(&heading.schema, names_agree),
        };
        Err(LabelError::ColumnsDiffer {
            file: other.file.clone(),
            first: self.file.clone(),
            found: in_words(other),
            expected: in_words(self),
        })
    }
}

fn columns_in_words(schema: &Schema, with_types: bool) -> String {
    let words = schema.fields().iter().map(|field| match with_types {
        true => format!("{} {}", field.name(), field.data_type()),
        false => field.name().clone(),
    });
    format!("({})", words.collect::<Vec<_>>().join(", "))
}
