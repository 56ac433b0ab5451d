//! Changing a few values of a pipeline, and nothing else of its text.

use endlab_table::Result;
use toml_edit::{DocumentMut, Item, Value};

use super::file::Pipeline;
use crate::error::StudyError;

/// A new text for one key of a rule.
pub struct Edit {
    /// The rule's place among all of the pipeline's.
    pub(crate) rule: usize,
    /// The path to the key, from the rule.
    pub(crate) keys: &'static [&'static str],
    pub(crate) text: String,
}

impl Pipeline {
    /// The pipeline's text after some edits, with its comments and its layout.
    pub fn edited(&self, edits: &[Edit]) -> Result<String> {
        let parsed = self.source.text.parse::<DocumentMut>();
        let mut document = parsed.map_err(|error| StudyError::Malformed {
            complaint: error.to_string(),
        })?;

        for edit in edits {
            let rule = &mut document["rule"][edit.rule];
            let item = edit.keys.iter().fold(rule, |item, key| &mut item[key]);

            if let Item::Value(value) = item {
                let comments = value.decor().clone();
                *value = Value::from(&edit.text);
                *value.decor_mut() = comments;
            }
        }
        Ok(document.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_layout_stay() {
        let text = "# Mine\n[[rule]]\nname='r'\nsql  = \"old\"  # found\n";
        let edit = Edit {
            rule: 0,
            keys: &["sql"],
            text: "new".to_owned(),
        };

        let edited = Pipeline::of_text(text).unwrap().edited(&[edit]).unwrap();

        assert_eq!(edited, text.replace("old", "new"));
    }
}
