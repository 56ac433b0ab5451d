//! Text that a user wrote, and where it came from.

use std::ops::Range;
use std::sync::Arc;

use crate::{Error, Place, Source};

/// A piece of a user's text that errors can point into.
#[derive(Clone, Debug)]
pub struct Text {
    value: Arc<str>,
    place: Place,
}

impl Text {
    /// A text that stands alone, such as a flag's value. Errors call it `name`.
    pub fn new(name: &str, value: impl Into<String>) -> Self {
        let source = Source {
            name: name.to_owned(),
            text: value.into(),
        };
        source.into()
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

    /// Where the whole text is written.
    pub fn place(&self) -> Place {
        self.place.clone()
    }

    /// Where some bytes of the value are written. If escapes hide that, the place of the whole
    /// value.
    pub fn place_of(&self, span: Range<usize>) -> Place {
        let mut place = self.place();

        let written = &place.source.text[place.span.clone()];
        if let Some(offset) = written.find(&*self.value) {
            let start = place.span.start + offset;
            place.span = start + span.start..start + span.end;
        }
        place
    }

    /// An error that points at all of it.
    pub fn blame(&self, cause: impl Into<Error>) -> Error {
        self.place.blame(cause)
    }
}

impl From<Source> for Text {
    fn from(source: Source) -> Self {
        Self {
            value: source.text.as_str().into(),
            place: Place {
                span: 0..source.text.len(),
                source: Arc::new(source),
            },
        }
    }
}

/// For a caller that has no better name for a text than "input".
impl From<&str> for Text {
    fn from(value: &str) -> Self {
        Self::new("input", value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The value of `where`, in a file that ends with it.
    fn filter_in(file: &str, value: &str) -> Text {
        let mut place = Text::new("study.toml", file).place();
        place.span.start = file.find('"').unwrap();
        Text::written_at(place, value)
    }

    #[test]
    fn a_part_of_a_value_is_found_within_its_quotes() {
        let file = "format = 1\nwhere = \"wk < bq\"";
        let place = filter_in(file, "wk < bq").place_of(5..7);

        assert_eq!(&file[place.span.clone()], "bq");
        assert_eq!(place.line(), 2);
    }

    #[test]
    fn a_value_with_escapes_is_pointed_at_whole() {
        let file = r#"where = "wk\t< bq""#;
        let place = filter_in(file, "wk\t< bq").place_of(5..7);

        assert_eq!(&file[place.span], r#""wk\t< bq""#);
    }
}
