//! Changing a few values of a pipeline, and nothing else of its text.

use endlab_table::Result;
use toml_edit::{DocumentMut, Item, Value};

use super::file::Pipeline;
use super::found::WrittenStrategy;
use crate::error::StudyError;

/// What a search writes into a pipeline.
pub enum Edit {
    /// A new text for one key of a rule.
    Rule {
        /// The rule's place among all of the pipeline's.
        place: usize,
        /// The path to the key, from the rule.
        keys: &'static [&'static str],
        /// The key's value.
        text: String,
    },
    /// New steps for the strategy at a place.
    Strategy(usize, WrittenStrategy),
}

impl Pipeline {
    /// The pipeline's text after some edits, with its comments and its layout.
    pub fn edited(&self, edits: &[Edit]) -> Result<String> {
        let parsed = self.source.text.parse::<DocumentMut>();
        let mut document = parsed.map_err(|error| StudyError::Malformed {
            complaint: error.to_string(),
        })?;

        for edit in edits {
            match edit {
                Edit::Rule { place, keys, text } => {
                    let rule = &mut document["rule"][place];
                    replace_text(keys.iter().fold(rule, |item, key| &mut item[key]), text);
                }
                Edit::Strategy(place, found) => found.write_into(&mut document["strategy"][place]),
            }
        }
        Ok(document.to_string())
    }
}

fn replace_text(item: &mut Item, text: &str) {
    if let Item::Value(value) = item {
        let comments = value.decor().clone();
        *value = Value::from(text);
        *value.decor_mut() = comments;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_layout_stay() {
        let text = "# Mine\n[[rule]]\nname='r'\nsql  = \"old\"  # found\n";
        let edit = Edit::Rule {
            place: 0,
            keys: &["sql"],
            text: "new".to_owned(),
        };

        let edited = Pipeline::of_text(text).unwrap().edited(&[edit]).unwrap();

        assert_eq!(edited, text.replace("old", "new"));
    }
}
