//! The features of a scope. Each is checked when it is first named, so they may come in any order.

use endlab_table::{Result, Text};
use rustc_hash::FxHashMap;

use crate::checking::expression::Expression;
use crate::error::RuleError;
use crate::limits::MAX_FEATURE_DEPTH;

/// Features by their names, which are in lower case.
#[derive(Clone, Default)]
pub struct Features {
    texts: FxHashMap<String, Text>,
    checked: FxHashMap<String, Expression>,
    /// The features whose checking has begun and not ended. Each has named the next.
    in_progress: Vec<String>,
}

impl Features {
    pub fn define(&mut self, name: String, text: Text) {
        self.texts.insert(name, text);
    }

    pub fn text(&self, name: &str) -> Option<&Text> {
        self.texts.get(name)
    }

    pub fn checked(&self, name: &str) -> Option<&Expression> {
        self.checked.get(name)
    }

    pub fn all_checked(&self) -> impl Iterator<Item = (&str, &Expression)> {
        let checked = self.checked.iter();
        checked.map(|(name, feature)| (name.as_str(), feature))
    }

    /// The features' names, in alphabetical order.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.texts.keys().cloned().collect();
        names.sort_unstable();
        names
    }

    /// Notes that a feature is being checked, unless that would never end or go too deep.
    pub fn begin_checking(&mut self, name: &str, text: &Text) -> Result<()> {
        if let Some(start) = self.in_progress.iter().position(|other| other == name) {
            let mut features = self.in_progress[start..].to_vec();
            features.push(name.to_owned());
            return Err(RuleError::Circle { features }.into());
        }
        if self.in_progress.len() == MAX_FEATURE_DEPTH {
            return Err(text.blame(RuleError::FeaturesTooDeep));
        }

        self.in_progress.push(name.to_owned());
        Ok(())
    }

    /// Ends what was begun last. A feature that was refused stays unchecked.
    pub fn end_checking(&mut self, result: &Result<Expression>) {
        if let Some(name) = self.in_progress.pop()
            && let Ok(feature) = result
        {
            self.checked.insert(name, feature.clone());
        }
    }
}
