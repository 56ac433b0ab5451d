//! The numbers that conditions compare.

use endlab_rules::Expression;

/// How a term reads when a condition has no other.
#[derive(Clone)]
pub enum Nature {
    Number,
    /// A file, which is a letter.
    File,
    /// 1 or 0: the SQL of the condition that it is 1, and the words for 0 and for 1.
    Truth(String, [String; 2]),
}

/// A whole number that follows from a position, and fits a byte.
#[derive(Clone)]
pub struct Term {
    /// As it may stand in a sum.
    pub sql: String,
    pub words: String,
    pub nature: Nature,
    /// How far a player would have to reach for it, from 0.
    pub obscurity: i64,
    /// The conditions within it.
    pub hidden: usize,
    /// The name of the feature that it is, if it is a user's.
    pub feature: Option<String>,
}

impl Term {
    pub fn number(sql: impl Into<String>, words: impl Into<String>, obscurity: i64) -> Self {
        Self {
            sql: sql.into(),
            words: words.into(),
            nature: Nature::Number,
            obscurity,
            hidden: 0,
            feature: None,
        }
    }

    pub fn truth(condition: &str, [no, yes]: [String; 2], obscurity: i64) -> Self {
        let number = Self::number(
            format!("{condition}::INT"),
            format!("(1 if {yes})"),
            obscurity,
        );
        Self {
            nature: Nature::Truth(condition.to_owned(), [no, yes]),
            ..number
        }
    }

    pub fn parity(&self, obscurity: i64) -> Self {
        let [even, odd] = ["even", "odd"].map(|parity| format!("{} is {parity}", self.words));
        let number = Self::number(
            format!("{} % 2", self.sql),
            format!("(1 if {odd})"),
            obscurity,
        );
        Self {
            nature: Nature::Truth(String::new(), [even, odd]),
            ..number
        }
    }

    pub fn is_truth(&self) -> bool {
        matches!(self.nature, Nature::Truth(..))
    }
}

/// A term that has been checked against its table.
#[derive(Clone)]
pub struct Checked {
    pub term: Term,
    pub expression: Expression,
    pub range: (i16, i16),
}
