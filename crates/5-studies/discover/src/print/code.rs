//! A list, described to `endlab_rules`, which writes it in a programming language.

use endlab_rules::decision_list::{self, DecisionList, Fallback, Verdicts};

use crate::goal::Goal;
use crate::list::rules::{List, Rule};
use crate::list::term::Term;
use crate::print::comparison::comparisons;
use crate::vocabulary::admission::Vocabulary;

pub fn describe<'a>(
    list: &List,
    vocabulary: &'a Vocabulary,
    goal: &'a Goal,
    about: &'a str,
) -> DecisionList<'a> {
    let terms = &vocabulary.terms;
    let describe_rule = |rule: &Rule| decision_list::Rule {
        comparisons: comparisons(rule, terms)
            .iter()
            .map(|comparison| comparison.map(|&term| describe_term(term)))
            .collect(),
        verdict: goal.verdict(rule.class),
    };

    let fallback = match &goal.repairs {
        Some(repaired) => Fallback::RepairedRule(repaired),
        None => Fallback::Verdict(goal.verdict(list.otherwise)),
    };
    let verdicts = if goal.is_recogniser() {
        Verdicts::FiresOrSilent
    } else {
        Verdicts::Outcomes(vocabulary.outcomes())
    };

    let used = list.terms().into_iter();
    DecisionList {
        about,
        columns: &vocabulary.columns,
        terms: used.map(|term| describe_term(&terms[term])).collect(),
        rules: list.rules.iter().map(describe_rule).collect(),
        fallback,
        verdicts,
    }
}

fn describe_term(term: &Term) -> decision_list::Term<'_> {
    decision_list::Term {
        sql: &term.definition.sql,
        expression: &term.expression,
        function: term.function.as_deref(),
    }
}
