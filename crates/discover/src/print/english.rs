//! A list in words.

use endlab_rules::decision_list::{Comparison, Operators, Relation, Verdict};
use endlab_table::square_name;

use crate::goal::Goal;
use crate::list::class::Class;
use crate::list::rules::List;
use crate::list::term::{Nature, Term, Terms};
use crate::print::comparison::{comparisons, lone_term};

const OPERATORS: Operators = Operators {
    plus: "plus",
    minus: "minus",
    relation,
};

pub fn english(list: &List, terms: &Terms, goal: &Goal) -> String {
    let mut text = String::new();
    for (number, rule) in (1..).zip(&list.rules) {
        let conditions: Vec<_> = comparisons(rule, terms).iter().map(condition).collect();
        text += &format!("{number}. {}, if\n", verdict(rule.class, goal));
        text += &format!("   - {}.\n", conditions.join(", and\n   - "));
    }

    text += if list.rules.is_empty() {
        "Always"
    } else {
        "Otherwise"
    };
    if goal.is_repair() {
        text += ", where the rule fires";
    }
    text + &format!(": {}.", verdict(list.otherwise, goal))
}

fn verdict(class: Class, goal: &Goal) -> String {
    match goal.verdict(class) {
        Verdict::Outcome(outcome) => outcome.in_words().to_owned(),
        Verdict::Fires => {
            let outcomes: Vec<_> = goal.predicts.iter().map(|each| each.in_words()).collect();
            outcomes.join(" or ")
        }
        Verdict::Silent => "No opinion".to_owned(),
    }
}

fn relation(relation: Relation) -> &'static str {
    match relation {
        Relation::Less => "is less than",
        Relation::AtMost => "is at most",
        Relation::Equal => "is",
        Relation::Differs => "is not",
        Relation::AtLeast => "is at least",
        Relation::More => "is more than",
    }
}

fn condition(comparison: &Comparison<&Term>) -> String {
    let constant = comparison.constant;

    if let Some(term) = lone_term(comparison) {
        match &term.nature {
            Nature::Truth { words, .. } if constant == 0 => return words.no.clone(),
            Nature::Truth { words, .. } => return words.yes.clone(),
            Nature::File if constant > 0 => {
                let relation = relation(comparison.relation);
                return format!("{} {relation} {}", term.words, file_name(constant));
            }
            Nature::File | Nature::Number => {}
        }
    }
    comparison.written(OPERATORS, |term| term.definition.words.clone())
}

/// The letter of a file, from 1.
fn file_name(file: i16) -> String {
    let on_first_rank = square_name(file.into(), 1);
    on_first_rank.trim_end_matches('1').to_owned()
}
