//! The numbers that conditions compare.

use endlab_rules::Expression;

use crate::vocabulary::race::Leg;

/// How far a player would have to reach for something. Among lists of one size, less is better.
pub type Obscurity = i64;

pub const PLAIN: Obscurity = 0;
pub const FAMILIAR: Obscurity = 1;
pub const UNUSUAL: Obscurity = 2;
pub const FAR_FETCHED: Obscurity = 3;

/// How a term reads when a condition has no other.
#[derive(Clone, Default)]
pub enum Nature {
    #[default]
    Number,
    /// A file, which is a letter.
    File,
    /// 1 or 0.
    Truth {
        /// The SQL that is true where the term is 1, if that is plainer than a comparison.
        condition: Option<String>,
        /// How to say that the term holds, and that it does not.
        yes: String,
        no: String,
    },
}

/// What a term says, before it is checked against a table.
#[derive(Clone, Default)]
pub struct Definition {
    /// Fit to stand in a sum.
    pub sql: String,
    pub words: String,
    pub nature: Nature,
    pub obscurity: Obscurity,
    /// The conditions within the term, which count towards a list's size.
    pub hidden_conditions: usize,
    /// The term's name, if it is a user's feature.
    pub feature: Option<String>,
    /// The sentences that define its words, and those that define the words of its denial.
    pub glossary_if_true: Vec<String>,
    pub glossary_if_false: Vec<String>,
    /// The term's part in a race, if it is a king's distance from something.
    pub leg: Option<Leg>,
    /// What an idea is about. Two ideas on one topic may read as a contradiction, so no rule of a card
    /// has both.
    pub topic: Option<String>,
    /// The rectangles that must be learnt, if the idea is a zone.
    pub rectangles: usize,
}

impl Definition {
    pub fn number(sql: impl Into<String>, words: impl Into<String>, obscurity: Obscurity) -> Self {
        Self {
            sql: sql.into(),
            words: words.into(),
            obscurity,
            ..Self::default()
        }
    }

    /// Adds a sentence that defines the term's words.
    pub fn defined_by(mut self, sentence: &str) -> Self {
        self.glossary_if_true.push(sentence.to_owned());
        self.glossary_if_false.push(sentence.to_owned());
        self
    }

    pub fn about(self, topic: &str) -> Self {
        let topic = Some(topic.to_owned());
        Self { topic, ..self }
    }

    /// 1 where a condition holds, and 0 elsewhere.
    pub fn truth(condition: &str, yes: String, no: String, obscurity: Obscurity) -> Self {
        let sql = format!("{condition}::INT");
        let number = Self::number(sql, format!("(1 if {yes})"), obscurity);
        let condition = Some(condition.to_owned());
        Self {
            nature: Nature::Truth { condition, yes, no },
            ..number
        }
    }

    /// 1 where this term is odd, and 0 elsewhere.
    pub fn parity(&self) -> Self {
        let [yes, no] = ["odd", "even"].map(|parity| format!("{} is {parity}", self.words));
        let sql = format!("{} % 2", self.sql);
        let number = Self::number(sql, format!("(1 if {yes})"), UNUSUAL);
        let condition = None;
        Self {
            nature: Nature::Truth { condition, yes, no },
            ..number
        }
    }
}

/// The least and the most that a number can be.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Extent<T = i16> {
    pub least: T,
    pub most: T,
}

/// A whole number that follows from a row, and fits a byte.
#[derive(Clone)]
pub struct Term {
    pub definition: Definition,
    pub expression: Expression,
    pub extent: Extent,
    /// What C and Rust call the term, if it is more than a formula.
    pub function: Option<String>,
}

impl Term {
    pub fn is_truth(&self) -> bool {
        matches!(self.definition.nature, Nature::Truth { .. })
    }

    pub fn is_feature(&self) -> bool {
        self.definition.feature.is_some()
    }
}

/// The terms of one search. The first is [`ZERO_TERM`].
pub type Terms = [Term];

/// A term's place among the [`Terms`].
pub type TermId = usize;

/// The term that is always 0. It fills the places that a form leaves empty, so that every form is
/// worked out in the same way.
pub const ZERO_TERM: TermId = 0;
