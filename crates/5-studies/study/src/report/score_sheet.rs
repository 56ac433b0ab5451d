//! Sheets with a score on each line.

use endlab_frames::Score;
use endlab_query::{Breakdown, GroupKey};
use endlab_report::Sheet;
use endlab_rules::RuleSize;
use endlab_table::Scalar;

use super::score_sql::{Unit, score_columns, union_of};
use crate::datasets::Results;
use crate::measures::rule::StudyRule;
use crate::pipeline::spec::one_line;

/// One line of [`side_by_side`].
pub struct ScoreLine<'a> {
    pub rule: &'a StudyRule<'a>,
    /// The rule's size, which is shown if every line has one.
    pub size: Option<RuleSize>,
    pub score: Score,
}

fn score_heads(unit: Unit) -> Vec<&'static str> {
    let first = match unit {
        Unit::Rows => "Rows",
        Unit::Occurrences => "Occurrences",
    };
    [&[first][..], &Score::HEADS].concat()
}

/// A line for each rule.
pub fn side_by_side(results: &Results, lines: &[ScoreLine], unit: Unit) -> Sheet {
    let has_sizes = lines.iter().all(|line| line.size.is_some());
    let mut header = vec!["Rule"];
    if has_sizes {
        header.extend(["Rules", "Conditions"]);
    }
    header.extend(score_heads(unit));

    let mut rows = Vec::new();
    let mut selects = Vec::new();
    for ScoreLine { rule, size, score } in lines {
        let title = Scalar::Text(one_line(rule.spec.title()));
        let mut select = format!("SELECT {} AS rule,", title.to_sql());
        let mut row = vec![title];

        if has_sizes && let Some(RuleSize { rules, conditions }) = *size {
            select += &format!(" {rules} AS rules, {conditions} AS conditions,");
            row.extend([Scalar::Int(rules as i64), Scalar::Int(conditions as i64)]);
        }

        let columns = score_columns(results, rule, unit);
        selects.push(format!("{select}{columns}\n{}", rule.rows.sql_from));
        row.extend(score.values());
        rows.push(row);
    }
    Sheet::of_values(header, rows, Some(union_of(&selects)))
}

/// A line for each group.
pub fn breakdown_sheet(results: &Results, rule: &StudyRule, breakdown: &Breakdown) -> Sheet {
    let keys = &breakdown.keys;
    let mut header: Vec<_> = keys.iter().map(|key| key.expression.sql.as_str()).collect();
    header.extend(score_heads(Unit::Rows));

    let rows = breakdown.groups.iter().map(|group| {
        [
            group.shown.clone(),
            group.score.unwrap_or_default().values(),
        ]
        .concat()
    });

    // Squares are shown by name, but sorted by number.
    let sort_key = |(place, key): (usize, &GroupKey)| {
        if key.is_square {
            key.expression.sql.clone()
        } else {
            place.to_string()
        }
    };
    let order = Vec::from_iter((1..).zip(keys).map(sort_key)).join(", ");
    let shown = Vec::from_iter(keys.iter().map(GroupKey::shown_sql)).join(", ");
    let columns = score_columns(results, rule, Unit::Rows);
    let from = &rule.rows.sql_from;

    let query = format!("SELECT {shown},{columns}\n{from}\nGROUP BY {order} ORDER BY {order};");
    Sheet::of_values(header, rows, Some(query))
}
