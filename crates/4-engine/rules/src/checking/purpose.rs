//! What a whole expression must give to serve as a condition, a rule or a feature.

use endlab_table::{Error, Outcome, Result, Text};

use crate::checking::texts::Texts;
use crate::checking::types::{Type, Typed, Width};
use crate::error::RuleError;
use crate::graph::nodes::Graph;

pub fn check_condition(text: &Text, kind: &Type) -> Result<()> {
    if !kind.is_condition() {
        return Err(text.blame(RuleError::NotACondition {
            found: kind.in_words(),
        }));
    }
    Ok(())
}

/// A rule that is no condition must give only some of `outcomes`, or NULL.
pub fn check_gives_outcomes(
    text: &Text,
    kind: &Type,
    outcomes: &[Outcome],
    texts: &Texts,
) -> Result<()> {
    let Some(codes) = kind.codes() else {
        return Err(text.blame(RuleError::NotARule {
            found: kind.in_words(),
        }));
    };

    for &code in codes {
        if !outcomes.iter().any(|&outcome| outcome as i64 == code) {
            return Err(not_an_outcome(text, texts.text(code), outcomes));
        }
    }
    Ok(())
}

/// The error for a text that names no outcome. It points at `wrong` if the rule itself has that
/// text, and not one of its features.
fn not_an_outcome(rule: &Text, wrong: &str, outcomes: &[Outcome]) -> Error {
    let quoted = format!("'{wrong}'");
    let place = match rule.as_str().find(&quoted) {
        Some(start) => rule.place_of(start..start + quoted.len()),
        None => rule.place(),
    };

    place.blame(RuleError::NotAnOutcome {
        text: wrong.to_owned(),
        outcomes: outcomes.to_vec(),
    })
}

/// DuckDB meets a feature as a column of a file, where a whole number has 32 bits if that is enough.
pub fn as_feature(graph: &Graph, value: Typed) -> Typed {
    match value.kind {
        Type::Int(_) => value.as_int(Width::of_column(graph.bounds(value.value))),
        _ => value,
    }
}
