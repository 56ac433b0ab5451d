//! A plan's steps in SQL and in words.

use endlab_strategy::Fact;
use serde::Serialize;

use crate::play::game::Game;
use crate::play::phrases::{Part, Phrase, Use};
use crate::play::plan::{Step, Wish};

/// The product of any phrase and a weight up to this fits 32 bits.
const LARGEST_SAFE_WEIGHT: i64 = 1_000_000;

const NO_VALUE: &str = " An idea has no value once its man is taken or promoted. A test of it then fails, \
    unless the step says otherwise.";

/// One step of a strategy that was found.
#[derive(Clone, PartialEq, Eq, Debug, Serialize)]
pub struct FoundStep {
    /// What the step is for, in a word or two.
    pub name: String,
    /// The condition that a move must fit.
    pub sql: String,
    /// Of the moves that fit, those with the least value of this are left.
    pub prefer: Option<String>,
    /// The step, as an instruction.
    pub words: String,
}

impl Game<'_> {
    pub fn spelt_out(&self, plan: &[Step]) -> Vec<FoundStep> {
        let mut steps: Vec<FoundStep> = Vec::new();

        for step in plan {
            let mut tests = Vec::from_iter(step.tests.into_iter().flatten());
            tests.sort_by_key(|&test| (self.phrase_of(test).part, test.phrase));
            let preferences = Vec::from_iter(step.preferences.into_iter().flatten());

            let name = self.name_of(step).to_owned();
            let mut names = (2..).map(|number| format!("{name} {number}"));
            let is_free = |name: &String| steps.iter().all(|step| step.name != *name);
            let name = Some(name.clone())
                .filter(is_free)
                .or_else(|| names.find(is_free));

            steps.push(FoundStep {
                name: name.expect("there is no end of numbers"),
                sql: self.condition(&tests),
                prefer: self.preference(&preferences),
                words: self.instruction(&tests, &preferences),
            });
        }

        if let Some(first) = steps.first_mut().filter(|_| !self.guards.is_empty()) {
            let guards = self.all_in_words(self.guards.iter());
            first.words += &format!(" In every step, a move counts only if afterwards {guards}.");
        }
        if plan
            .iter()
            .flat_map(Step::wishes)
            .any(|it| self.may_lack_value(it))
        {
            steps[0].words += NO_VALUE;
        }
        steps
    }

    /// The words of a finishing step hold as they stand where there is no depth to mate.
    fn may_lack_value(&self, wish: Wish) -> bool {
        self.fact_of(wish).has_null && !self.phrase_of(wish).uses.contains(&Use::Finish)
    }

    fn phrase_of(&self, wish: Wish) -> &Phrase {
        &self.phrases[usize::from(wish.phrase)]
    }

    fn fact_of(&self, wish: Wish) -> &Fact {
        &self.arena.facts[usize::from(wish.phrase)]
    }

    fn words_of(&self, wish: Wish) -> String {
        let phrase = self.phrase_of(wish);
        let words = &phrase.words[usize::from(!wish.is_for)];

        match (self.may_lack_value(wish), phrase.uses) {
            (true, [Use::Preference]) => format!("{words} (0 if it has no value)"),
            (true, _) if !wish.is_for => format!("{words} (or that has no value)"),
            _ => words.clone(),
        }
    }

    fn name_of(&self, step: &Step) -> &str {
        let name = |wish: Wish| self.phrase_of(wish).names[usize::from(!wish.is_for)].as_deref();
        step.wishes().find_map(name).unwrap_or("manoeuvre")
    }

    fn condition(&self, tests: &[Wish]) -> String {
        let test = |&wish: &Wish| {
            let sql = &self.phrase_of(wish).sql;
            match (wish.is_for, self.fact_of(wish).has_null) {
                (true, _) => sql.clone(),
                (false, true) => format!("{} IS NOT TRUE", bracketed(sql)),
                (false, false) => format!("NOT {}", bracketed(sql)),
            }
        };
        let all = Vec::from_iter(tests.iter().chain(&self.guards).map(test));
        match all.is_empty() {
            true => "true".to_owned(),
            false => all.join(" AND "),
        }
    }

    /// One number, in which each preference has digits of its own.
    fn preference(&self, preferences: &[Wish]) -> Option<String> {
        let mut terms = Vec::new();
        let mut weight = 1_i64;

        for &wish in preferences.iter().rev() {
            let (phrase, fact) = (self.phrase_of(wish), self.fact_of(wish));
            let mut number = match phrase.uses {
                [Use::Preference] => phrase.sql.clone(),
                _ => format!("{}::INT", bracketed(&phrase.sql)),
            };
            if fact.has_null {
                number = format!("coalesce({number}, 0)");
            }
            if weight > LARGEST_SAFE_WEIGHT {
                number += "::BIGINT";
            }
            if weight > 1 {
                number = format!("{weight} * {number}");
            }
            terms.insert(
                0,
                format!("{} {number}", if wish.is_for { '-' } else { '+' }),
            );
            weight *= 10_i64.pow((fact.range.1 - fact.range.0).ilog10() + 1);
        }

        let sum = terms.join(" ");
        let (sign, rest) = sum.split_once(' ')?;
        Some(format!("{}{rest}", sign.trim_matches('+')))
    }

    fn all_in_words<'w>(&self, wishes: impl Iterator<Item = &'w Wish>) -> String {
        Vec::from_iter(wishes.map(|&wish| self.words_of(wish))).join(", and ")
    }

    fn instruction(&self, tests: &[Wish], preferences: &[Wish]) -> String {
        let part =
            |part| self.all_in_words(tests.iter().filter(|&&it| self.phrase_of(it).part == part));
        let [condition, action, effect] = [Part::Condition, Part::Action, Part::Effect].map(part);

        let a_move = match (action.as_str(), effect.as_str()) {
            ("", "") => "any move".to_owned(),
            ("", _) => format!("a move after which {effect}"),
            (_, "") => format!("a move that {action}"),
            _ => format!("a move that {action}, and after which {effect}"),
        };
        let order = match condition.as_str() {
            "" => format!("Make {a_move}."),
            _ => format!("If {condition}, make {a_move}."),
        };

        let preferred = |&wish: &Wish| match self.phrase_of(wish).part {
            Part::Action => format!("one that {}", self.words_of(wish)),
            _ => format!("one after which {}", self.words_of(wish)),
        };
        match Vec::from_iter(preferences.iter().map(preferred)).join("; among those, ") {
            none if none.is_empty() => order,
            all => format!("{order} Prefer {all}."),
        }
    }
}

fn bracketed(sql: &str) -> String {
    match sql.contains(' ') {
        true => format!("({sql})"),
        false => sql.to_owned(),
    }
}
