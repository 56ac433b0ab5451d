//! A discovered list.

use endlab::{Discovery, RuleOfList};

use super::board::board_beside;
use super::score::ScoreGrid;

/// In words and in SQL, with its score.
pub fn in_full(found: &Discovery) -> String {
    let mut scores = ScoreGrid::new("");
    if let Some(before) = &found.before {
        scores.push("before", before);
    }
    scores.push("found", &found.score);

    let parts = [
        &in_words(found),
        &found.sql,
        &format!("{}\n{}", found.domain, found.headline),
        &scores.finish(),
    ];
    parts.map(String::as_str).join("\n\n")
}

/// Each rule with its share and a board, and then the terms.
fn in_words(found: &Discovery) -> String {
    let Some((otherwise, rules)) = found.each_rule.split_last() else {
        return found.english.clone();
    };
    let illustrated = |number: String, rule: &RuleOfList| {
        let record = match &rule.diagram {
            Some(diagram) => board_beside(diagram, &rule.record()),
            None => rule.record() + ".",
        };
        format!("{number}{}\n\n{record}", rule.words)
    };

    let mut parts = vec![found.domain.heading(found.mirrored)];
    for (number, rule) in (1..).zip(rules) {
        parts.push(illustrated(format!("{number}. "), rule));
    }
    parts.push(illustrated(String::new(), otherwise));
    if !found.terms.is_empty() {
        parts.push(format!("Terms:\n- {}", found.terms.join("\n- ")));
    }
    parts.join("\n\n")
}
