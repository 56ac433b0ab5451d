//! A discovered list.

use endlab::Discovery;

use super::score::ScoreGrid;

/// In words and in SQL, with its score.
pub fn in_full(found: &Discovery) -> String {
    let mut scores = ScoreGrid::new("");
    if let Some(before) = &found.before {
        scores.push("before", before);
    }
    scores.push("found", &found.score);

    let parts = [
        "The first rule that fits decides.",
        &found.english,
        &found.sql,
        &format!("{}\n{}", found.domain, found.headline),
        &scores.finish(),
    ];
    parts.join("\n\n")
}
