//! Numbers for texts, since the graph has only numbers.

use endlab_table::Outcome;
use rustc_hash::FxHashMap;

/// Texts by code. The outcomes come first, so a batch's outcome codes need no translation.
#[derive(Clone)]
pub struct Texts {
    texts: Vec<String>,
    codes: FxHashMap<String, i64>,
}

impl Texts {
    pub fn new() -> Self {
        let mut texts = Self {
            texts: Vec::new(),
            codes: FxHashMap::default(),
        };
        for outcome in Outcome::ALL {
            texts.code(outcome.name());
        }
        texts
    }

    /// A text's code. One that is new gets the next.
    pub fn code(&mut self, text: &str) -> i64 {
        if let Some(&code) = self.codes.get(text) {
            return code;
        }

        let code = self.texts.len() as i64;
        self.codes.insert(text.to_owned(), code);
        self.texts.push(text.to_owned());
        code
    }

    /// A code's text, or an empty one if there is no such code.
    pub fn text(&self, code: i64) -> &str {
        self.texts.get(code as usize).map_or("", String::as_str)
    }

    /// The texts of all codes up to and including one.
    pub fn up_to(&self, last: i64) -> &[String] {
        &self.texts[..=last as usize]
    }
}
