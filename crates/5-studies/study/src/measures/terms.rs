//! The features that some SQL uses, explained for a page that is read without its report.

use std::collections::BTreeSet;

use endlab_query::Feature;
use endlab_report::Span;
use endlab_table::AFTER;

/// A definition of each feature that `sql` names, directly or through other features. Of two
/// features with one name, the first counts.
pub fn definitions_of_terms(sql: &[&str], features: &[Feature]) -> Vec<Vec<Span>> {
    let place_of = |word: &str| {
        let is_named = |feature: &Feature| feature.name.as_str().eq_ignore_ascii_case(word);
        features.iter().position(is_named)
    };

    let mut used = BTreeSet::new();
    let mut unread = sql.to_vec();
    while let Some(sql) = unread.pop() {
        let sql = sql.to_lowercase();

        for word in sql.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            let place = place_of(word).or_else(|| place_of(word.strip_prefix(AFTER)?));
            if let Some(place) = place
                && used.insert(place)
            {
                unread.push(features[place].sql.as_str());
            }
        }
    }
    let used = used.into_iter().map(|place| &features[place]);
    used.map(definition).collect()
}

fn definition(feature: &Feature) -> Vec<Span> {
    let mut spans = vec![
        Span::Code(feature.name.as_str().to_owned()),
        Span::text(": "),
    ];
    match feature.meaning.trim() {
        "" => spans.push(Span::Code(feature.sql.as_str().trim().to_owned())),
        meaning => spans.extend(Span::prose(meaning)),
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::Pipeline;

    #[test]
    fn a_term_is_found_after_a_move_and_within_another() {
        let text = r#"features = { gap = "wk - bk", unused = "1", near = "GAP < 3" }"#;
        let features = Pipeline::of_text(text).unwrap().features_of(None);

        let definitions = definitions_of_terms(&["after_near AND NOT unused_too"], &features);

        let names: Vec<_> = definitions.iter().map(|spans| spans[0].clone()).collect();
        assert_eq!(names, ["gap", "near"].map(|name| Span::Code(name.into())));
    }
}
