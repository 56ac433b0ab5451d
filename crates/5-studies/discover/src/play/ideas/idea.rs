//! One named idea about a position or a move.

use crate::list::term::{Definition, Nature, Obscurity, PLAIN};

/// When an idea can be asked of a move's position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Time {
    /// No move of the side changes it.
    Before,
    After,
    Both,
    /// The idea is about the move itself.
    Move,
}

/// A truth or a number that has a name, as a feature does.
#[derive(Clone)]
pub struct Idea {
    pub name: String,
    pub definition: Definition,
    pub time: Time,
    /// The values that a number is compared with.
    pub bounds: Vec<i64>,
    /// What to call a step that makes it true or greater, and one that does the opposite.
    pub aims: [Option<String>; 2],
    /// Whether the number shrinks on the way to the goal, and never grows by the other side's move.
    pub measures_progress: bool,
}

impl Idea {
    pub fn new(name: impl Into<String>, definition: Definition) -> Self {
        Self {
            name: name.into(),
            definition,
            time: Time::Both,
            bounds: Vec::new(),
            aims: [None, None],
            measures_progress: false,
        }
    }

    pub fn number(name: &str, sql: String, words: String, bounds: &[i64]) -> Self {
        Self {
            bounds: bounds.to_vec(),
            ..Self::new(name, Definition::number(sql, words, PLAIN))
        }
    }

    /// The idea's SQL, and what that means.
    pub fn sql_and_words(&self) -> (&str, &str) {
        match &self.definition.nature {
            Nature::Truth {
                condition: Some(sql),
                yes,
                ..
            } => (sql, yes),
            _ => (&self.definition.sql, &self.definition.words),
        }
    }

    /// The sentences that define the words of the idea and of its denial.
    pub fn terms(&self) -> impl Iterator<Item = &String> {
        let Definition {
            glossary_if_true,
            glossary_if_false,
            ..
        } = &self.definition;
        glossary_if_true.iter().chain(glossary_if_false)
    }

    pub fn raised_to(mut self, aim: &str) -> Self {
        self.aims[0] = Some(aim.to_owned());
        self
    }

    pub fn lowered_to(mut self, aim: &str) -> Self {
        self.aims[1] = Some(aim.to_owned());
        self
    }

    pub fn defined_by(mut self, sentence: &str) -> Self {
        self.definition = self.definition.defined_by(sentence);
        self
    }

    pub fn with_obscurity(mut self, obscurity: Obscurity) -> Self {
        self.definition.obscurity = obscurity;
        self
    }

    pub fn measuring_progress(mut self) -> Self {
        self.measures_progress = true;
        self
    }

    pub fn only(self, time: Time) -> Self {
        Self { time, ..self }
    }
}
