//! What it takes to learn a card, as the weight of the rows that each part must put right to pay.

use indexmap::IndexSet;

use super::kinds::{Ideas, Value};
use crate::goal::Goal;
use crate::list::term::Terms;

/// A bit for each definition that a card may have to print.
pub type Definitions = u128;

/// What each part of a card must put right: one row in so many. An obscure idea must do more than a
/// plain one.
const IDEA: Value = 4000;
const DEFINITION: Value = 1000;
const RECTANGLE: Value = 5000;

/// A card has at most so many more definitions than it may have rules.
const SPARE_DEFINITIONS: usize = 2;

/// Nobody would keep more zones apart.
const ZONES_OF_A_CARD: u32 = 2;

pub struct Effort {
    ideas: Vec<Idea>,
    /// The weight of all the rows.
    rows: Value,
    most_definitions: u32,
    per_definition: Value,
    /// The definitions that are of zones.
    zones: Definitions,
}

struct Idea {
    price: Value,
    /// What its denial needs defined, and what it does.
    definitions: [Definitions; 2],
    /// The ideas that no rule may have beside it, itself among them.
    rivals: Ideas,
}

/// Among few rows, chance alone gains in proportion to the square root of their number.
fn price_of(one_row_in: Value, rows: Value) -> Value {
    (rows / one_row_in).max(rows.isqrt() / 4)
}

impl Effort {
    pub fn new(terms: &Terms, goal: &Goal, rows: Value) -> Self {
        let mut sentences = IndexSet::new();
        let mut ideas = Vec::new();

        for (id, term) in terms.iter().enumerate() {
            let definition = &term.definition;
            let glossaries = [&definition.glossary_if_false, &definition.glossary_if_true];
            let is_rival = |&other: &usize| {
                other == id
                    || definition.topic.is_some()
                        && terms[other].definition.topic == definition.topic
            };

            ideas.push(Idea {
                price: (1 + definition.obscurity) * price_of(IDEA, rows)
                    + definition.rectangles as Value * price_of(RECTANGLE, rows),
                definitions: glossaries.map(|all| {
                    let places = all.iter().map(|it| sentences.insert_full(it).0);
                    places.fold(0, |bits, place| bits | 1 << place)
                }),
                rivals: (0..terms.len()).filter(is_rival).map(|it| 1 << it).sum(),
            });
        }

        let zones = terms
            .iter()
            .zip(&ideas)
            .filter(|(term, _)| term.definition.rectangles > 0);
        Self {
            zones: zones.fold(0, |all, (_, zone)| all | zone.definitions[1]),
            ideas,
            rows,
            most_definitions: (goal.most_rules() + SPARE_DEFINITIONS) as u32,
            per_definition: price_of(DEFINITION, rows),
        }
    }

    /// The price of naming an idea once.
    pub fn of_idea(&self, idea: usize) -> Value {
        self.ideas[idea].price
    }

    /// The price of some definitions. No gain pays for too many.
    pub fn of_definitions(&self, definitions: Definitions) -> Value {
        let count = definitions.count_ones();
        let zones = (definitions & self.zones).count_ones();
        let excess =
            count.saturating_sub(self.most_definitions) + zones.saturating_sub(ZONES_OF_A_CARD);
        Value::from(count) * self.per_definition + Value::from(excess) * self.rows
    }

    /// What the definition of one more zone adds to the price of some.
    pub fn of_one_more(&self, known: Definitions) -> Value {
        let zones = (known & self.zones).count_ones();
        let is_too_many = known.count_ones() >= self.most_definitions || zones >= ZONES_OF_A_CARD;
        self.per_definition + Value::from(is_too_many) * self.rows
    }

    /// The price of one rectangle of a zone.
    pub fn of_rectangle(&self) -> Value {
        price_of(RECTANGLE, self.rows)
    }

    pub fn definitions_of(&self, idea: usize, holds: bool) -> Definitions {
        self.ideas[idea].definitions[usize::from(holds)]
    }

    /// Whether a rule that names some ideas can have another.
    pub fn admits(&self, named: Ideas, idea: usize) -> bool {
        named & self.ideas[idea].rivals == 0
    }
}
