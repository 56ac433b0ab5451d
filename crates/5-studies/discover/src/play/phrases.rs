//! What a step can say of a move, in SQL and in words.

use endlab_table::AFTER;

use crate::list::term::{Nature, Obscurity, PLAIN};
use crate::play::ideas::{Idea, Time};

/// How a step can use a phrase.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Test,
    Preference,
    /// A test that every step is to deny, unless that rules out the only good moves somewhere.
    Danger,
    /// The test of a first step that ends play, and then its preference.
    Finish,
    /// The tests that the measure of a ladder goes up, and that it goes down.
    Measure,
}

/// Where a test stands in a step's sentence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// "If …", of the position before the move.
    Condition,
    /// "… a move that captures".
    Action,
    /// "… a move after which …".
    Effect,
}

/// A condition or a whole number, on a row of moves.
#[derive(Clone)]
pub struct Phrase {
    pub sql: String,
    pub uses: &'static [Use],
    pub part: Part,
    /// The words for a wish for the phrase, and for a wish against it.
    pub words: [String; 2],
    /// What to call a step that has such a wish, if it makes a name.
    pub names: [Option<String>; 2],
    pub obscurity: Obscurity,
}

const TEST: &[Use] = &[Use::Test];
const TEST_AND_MEASURE: &[Use] = &[Use::Test, Use::Measure];
const TEST_OR_PREFERENCE: &[Use] = &[Use::Test, Use::Preference];

impl Phrase {
    /// A test that is no idea's.
    pub fn test(sql: &str, part: Part, words: [String; 2]) -> Self {
        Self {
            sql: sql.into(),
            uses: TEST_OR_PREFERENCE,
            part,
            words,
            names: [None, None],
            obscurity: PLAIN,
        }
    }

    pub fn used_as(self, uses: &'static [Use]) -> Self {
        Self { uses, ..self }
    }

    pub fn named(mut self, name: &str) -> Self {
        self.names[0] = Some(name.to_owned());
        self
    }
}

impl Idea {
    /// All that a step can say with the idea.
    pub fn phrases(&self) -> Vec<Phrase> {
        let (before, after) = match self.time {
            Time::Before => (Some(self.name.clone()), None),
            Time::After => (None, Some(format!("{AFTER}{}", self.name))),
            Time::Both => (
                Some(self.name.clone()),
                Some(format!("{AFTER}{}", self.name)),
            ),
            Time::Move => (None, Some(self.name.clone())),
        };

        let mut phrases = Vec::new();
        if let Some(sql) = &before {
            phrases.extend(self.tests(sql, Part::Condition));
        }
        if let Some(sql) = &after {
            phrases.extend(self.tests(sql, Part::Effect));
        }
        if let (Nature::Number, Some(after)) = (&self.definition.nature, &after) {
            phrases.extend(before.iter().flat_map(|before| self.changes(before, after)));
            phrases.push(self.preference(after));
        }
        phrases
    }

    fn phrase(&self, sql: String, part: Part, words: [String; 2]) -> Phrase {
        Phrase {
            sql,
            uses: TEST,
            part,
            words,
            names: [None, None],
            obscurity: self.definition.obscurity,
        }
    }

    /// That a truth holds, or that a number is within each of its bounds.
    fn tests(&self, sql: &str, part: Part) -> Vec<Phrase> {
        if let Nature::Truth { yes, no, .. } = &self.definition.nature {
            let mut phrase = self.phrase(sql.to_owned(), part, [yes.clone(), no.clone()]);
            if part == Part::Effect {
                phrase.uses = TEST_OR_PREFERENCE;
                phrase.names = self.aims.clone();
            }
            return vec![phrase];
        }

        let number = &self.definition.words;
        let within = |bound| {
            let words = ["at most", "more than"].map(|it| format!("{number} is {it} {bound}"));
            self.phrase(format!("{sql} <= {bound}"), part, words)
        };
        self.bounds.iter().map(within).collect()
    }

    /// That a number goes up, and that it goes down.
    fn changes(&self, before: &str, after: &str) -> [Phrase; 2] {
        let number = &self.definition.words;
        let change = |sign, way, aim: &Option<String>| {
            let words = ["goes", "does not go"].map(|verb| format!("{number} {verb} {way}"));
            Phrase {
                names: [aim.clone(), None],
                uses: if self.measures_progress {
                    TEST_AND_MEASURE
                } else {
                    TEST
                },
                ..self.phrase(format!("{after} {sign} {before}"), Part::Effect, words)
            }
        };
        [
            change('>', "up", &self.aims[0]),
            change('<', "down", &self.aims[1]),
        ]
    }

    fn preference(&self, sql: &str) -> Phrase {
        let number = &self.definition.words;
        let words = ["greatest", "least"].map(|end| format!("{number} is {end}"));
        Phrase {
            uses: &[Use::Preference],
            names: self.aims.clone(),
            ..self.phrase(sql.to_owned(), Part::Effect, words)
        }
    }
}
