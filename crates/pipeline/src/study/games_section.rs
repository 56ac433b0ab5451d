//! The part of a report that scores the rules on the positions that games reach.

use endlab_report::Sheet;
use endlab_table::{Scalar, with_commas};

use super::page::Page;
use super::rule_section::side_by_side;
use super::scored_rule::RuleReport;
use crate::credited_to;

pub fn write(page: &mut Page, rules: &[RuleReport]) {
    let weighted: Vec<_> = rules
        .iter()
        .filter_map(|report| Some((report.scored, report.result.weighted.as_ref()?)))
        .collect();
    if weighted.is_empty() {
        return;
    }
    page.document.heading(3, "In games");
    page.document.prose(
        "Here each position counts as often as games reached it, with either colour. Such endings are rare, and one \
         game's positions are much alike, so these scores are far less certain than their counts suggest.",
    );
    for dataset in page.datasets.iter() {
        if let Some(found) = &dataset.selection.source.occurrences {
            let source = found
                .source
                .as_ref()
                .map_or(String::new(), |source| format!(" Source: {source}"));
            page.document.prose(&format!(
                "Games that reach `{}`: {}. Each position is credited to {}.{source}",
                dataset.selection.table().name(),
                with_commas(found.games),
                credited_to(
                    dataset
                        .selection
                        .source
                        .ending()
                        .is_some_and(|ending| ending.has_pawns())
                )
            ));
        }
    }
    let total = |condition: &str| format!("coalesce(sum(occurrences) FILTER ({condition}), 0)");
    let mut sheet = side_by_side(
        page,
        weighted
            .iter()
            .map(|(scored, weighted)| (*scored, weighted.score)),
        super::rule_section::NO_FACTS,
        total,
    );
    sheet.header[1] = "Occurrences".to_owned();
    page.add_sheet(sheet);

    let range = |interval: Option<[f64; 2]>| {
        interval.map_or(Scalar::Null, |[low, high]| {
            Scalar::Text(format!("{low:.1} to {high:.1}"))
        })
    };
    let rows = weighted.iter().filter_map(|(scored, weighted)| {
        let head = [
            Scalar::Text(scored.title().to_owned()),
            Scalar::Int(weighted.games? as i64),
        ];
        Some(
            head.into_iter()
                .chain(weighted.intervals.map(range))
                .collect(),
        )
    });
    let sheet = Sheet::of_values(
        [
            "Rule",
            "Games",
            "Accuracy, %",
            "Precision, %",
            "Coverage, %",
        ],
        rows,
        None,
    );
    if !sheet.rows.is_empty() {
        page.document.prose(
            "The 95% intervals come from resampling whole games, which the dataset does not hold.",
        );
        page.add_sheet(sheet);
    }
}
