//! The part of a report that sets discovered rules beside the others on the same rows.

use endlab_report::{Picture, Series, Span, line_chart};
use endlab_table::{Result, Scalar};

use super::page::Page;
use super::rule_section::{count_sql, side_by_side};
use super::scored_rule::RuleReport;

/// As many as a chart's legend holds.
const MAX_POINTS: usize = 16;

fn is_found(report: &RuleReport) -> bool {
    report.scored.spec.search.is_some()
}

/// Lists that name outcomes are set against any rule by accuracy, and recognisers against their like by coverage.
fn are_rivals(page: &Page, found: &RuleReport, other: &RuleReport) -> bool {
    let same_rows =
        page.datasets.sql_from(&found.scored.rows) == page.datasets.sql_from(&other.scored.rows);
    let (own, others) = (&found.result.predicts, &other.result.predicts);
    same_rows && (own == others || own.is_empty() && !is_found(other))
}

fn chart(rivals: &[&RuleReport], by_accuracy: bool) -> Result<Picture> {
    let measure = if by_accuracy { "Accuracy" } else { "Coverage" };
    let point = |report: &&RuleReport| {
        let score = report.result.score.unwrap_or_default();
        (
            report.scored.size[0] as i64,
            if by_accuracy {
                score.accuracy
            } else {
                score.coverage
            }
            .unwrap_or(0.0),
        )
    };
    let (found, others): (Vec<_>, Vec<_>) =
        rivals.iter().copied().partition(|report| is_found(report));
    let mut series = vec![Series {
        name: "discovered".to_owned(),
        points: found.iter().map(point).collect(),
    }];
    series[0].points.sort_by_key(|point| point.0);
    series.extend(others.iter().take(MAX_POINTS).map(|report| Series {
        name: report.scored.column.clone(),
        points: vec![point(report)],
    }));
    // The legend then reads from the top down, as the points do.
    series[1..].sort_by(|a, b| b.points[0].1.total_cmp(&a.points[0].1));
    let title = format!("{measure} against the number of rules");
    let svg = line_chart(
        &title,
        ["rules", &format!("{}, %", measure.to_lowercase())],
        &series,
    )?;
    Ok(Picture {
        name: String::new(),
        svg,
        caption: vec![vec![Span::Strong(title.clone())]],
        description: title,
        per_row: 1,
    })
}

pub fn write(page: &mut Page, rules: &[RuleReport]) -> Result<()> {
    let mut shown: Vec<&RuleReport> = Vec::new();
    for found in rules.iter().filter(|report| is_found(report)) {
        if shown.iter().any(|earlier| are_rivals(page, earlier, found)) {
            continue;
        }
        if shown.is_empty() {
            page.document
                .heading(3, "Discovered rules beside the others");
            page.document.prose(
                "`endlab discover` found these lists, and each run scores them again. A rule is one `WHEN` of a list, or one \
                 side of an `OR`. The conditions are counted with all features written out.",
            );
        }
        shown.push(found);
        let rivals: Vec<_> = rules
            .iter()
            .filter(|other| are_rivals(page, found, other))
            .collect();
        let size =
            |scored: &super::ScoredRule| scored.size.map(|count| Scalar::Int(count as i64)).into();
        let scored = rivals
            .iter()
            .map(|report| (report.scored, report.result.score.unwrap_or_default()));
        page.add_sheet(side_by_side(
            page,
            scored,
            (&["Rules", "Conditions"], &size),
            count_sql,
        ));
        if rivals.iter().filter(|report| is_found(report)).count() > 1 {
            let picture = chart(&rivals, found.result.predicts.is_empty())?;
            page.add_pictures(&format!("found-{}", shown.len()), vec![picture]);
        }
    }
    Ok(())
}
