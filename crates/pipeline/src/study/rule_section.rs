//! The part of a report that scores the rules.

use endlab_report::{Element, Judgement, Score, Sheet, Span, percent};
use endlab_table::{Outcome, Scalar};

use super::page::{Page, picture_of};
use super::scored_rule::{RuleReport, ScoredRule};
use crate::breakdown::GroupKey;
use crate::{Breakdown, Counterexample, Domain};

pub const SCORE_COLUMNS: [&str; 8] = [
    "Rows",
    "Fires",
    "Wrong",
    "Missed",
    "Accuracy, %",
    "Baseline, %",
    "Precision, %",
    "Coverage, %",
];

const KEY: &str = "A rule is wrong where it fires and the outcome is not one that it predicts, and it misses where it \
    should fire and does not. Accuracy is the share of rows with a right verdict, which NULL is not, and the baseline is the accuracy of \
    always giving the commonest answer. Precision is the share of its firings that are right. Coverage is the share \
    that it finds of the rows where it should fire; for a rule that names outcomes, the share where it names one.";

pub fn score_values(score: &Score) -> impl Iterator<Item = Scalar> {
    let counts =
        [score.rows, score.fires, score.wrong, score.missed].map(|count| Scalar::Int(count as i64));
    let shares = [
        score.accuracy,
        score.baseline,
        score.precision,
        score.coverage,
    ];
    counts.into_iter().chain(
        shares.map(|share| share.map_or(Scalar::Null, |share| Scalar::Real(percent(share, 2)))),
    )
}

/// The columns of a query that gives a [`Score`]. `total` adds up the rows that meet a condition.
pub fn score_sql(
    scored: &ScoredRule,
    outcomes: &[Outcome],
    total: impl Fn(&str) -> String,
) -> String {
    let (rule, verdict) = (&scored.rule, scored.column.as_str());
    let (all, fires) = (total("true"), total(&rule.fires_sql(verdict)));
    let share =
        |part: &str, whole: &str| format!("round(100.0::DOUBLE * {part} / nullif({whole}, 0), 2)");
    let (found, missed, classes, coverage) = if rule.predicts.is_empty() {
        let classes = outcomes
            .iter()
            .map(|outcome| total(&format!("{} = '{outcome}'", rule.truth.sql)))
            .collect();
        (
            total(&rule.right_sql(verdict)),
            format!("{verdict} IS NULL"),
            classes,
            share(&fires, &all),
        )
    } else {
        let wanted = rule.wanted_sql();
        let found = total(&format!("{verdict} AND {wanted}"));
        let coverage = share(&found, &total(&wanted));
        (
            found,
            format!("{verdict} IS NOT TRUE AND {wanted}"),
            vec![total(&wanted), total(&format!("NOT {wanted}"))],
            coverage,
        )
    };
    let accuracy = share(&total(&rule.right_sql(verdict)), &all);
    let baseline = share(&format!("greatest({})", classes.join(", ")), &all);
    let columns = [
        all.clone(),
        fires.clone(),
        total(&rule.wrong_sql(verdict)),
        total(&missed),
        accuracy,
        baseline,
        share(&found, &fires),
        coverage,
    ];
    let names = [
        "rows",
        "fires",
        "wrong",
        "missed",
        "accuracy",
        "baseline",
        "\"precision\"",
        "coverage",
    ];
    columns
        .iter()
        .zip(names)
        .map(|(column, name)| format!("\n  {column} AS {name}"))
        .collect::<Vec<_>>()
        .join(",")
}

pub fn count_sql(condition: &str) -> String {
    if condition == "true" {
        "count(*)".to_owned()
    } else {
        format!("count(*) FILTER ({condition})")
    }
}

fn outcomes_of(page: &Page, scored: &ScoredRule) -> &'static [Outcome] {
    page.datasets
        .get(scored.rows.dataset)
        .selection
        .source
        .outcomes()
}

/// The heads of some columns that are not counted from rows, and their values for a rule.
pub type Facts<'a> = (&'a [&'a str], &'a dyn Fn(&ScoredRule) -> Vec<Scalar>);
pub const NO_FACTS: Facts = (&[], &|_| Vec::new());

/// A row for each rule.
pub fn side_by_side<'a>(
    page: &Page,
    rules: impl Iterator<Item = (&'a ScoredRule<'a>, Score)>,
    (heads, facts): Facts,
    total: impl Fn(&str) -> String,
) -> Sheet {
    let (mut rows, mut selects) = (Vec::new(), Vec::new());
    for (scored, score) in rules {
        let title = Scalar::Text(
            scored
                .title()
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
        );
        let columns = score_sql(scored, outcomes_of(page, scored), &total);
        let known: String = facts(scored)
            .iter()
            .zip(heads)
            .map(|(fact, head)| format!(" {fact} AS {},", head.to_lowercase()))
            .collect();
        selects.push(format!(
            "SELECT {} AS rule,{known}{columns}\n{}",
            title.to_sql(),
            page.datasets.sql_from(&scored.rows)
        ));
        rows.push(
            [title]
                .into_iter()
                .chain(facts(scored))
                .chain(score_values(&score))
                .collect(),
        );
    }
    Sheet::of_values(
        [&["Rule"], heads, &SCORE_COLUMNS].concat(),
        rows,
        Some(selects.join("\nUNION ALL\n") + ";"),
    )
}

pub fn write(page: &mut Page, rules: &[RuleReport]) -> endlab_table::Result<()> {
    if rules.is_empty() {
        return Ok(());
    }
    page.document.heading(2, "Rules");
    page.add_sheet(side_by_side(
        page,
        rules
            .iter()
            .map(|report| (report.scored, report.result.score.unwrap_or_default())),
        NO_FACTS,
        count_sql,
    ));
    page.document.prose(KEY);
    super::games_section::write(page, rules);
    super::found_section::write(page, rules)?;
    for (number, report) in (1..).zip(rules) {
        write_rule(page, report, number);
    }
    Ok(())
}

fn write_rule(
    page: &mut Page,
    RuleReport {
        scored,
        result,
        pinned,
    }: &RuleReport,
    number: usize,
) {
    page.document.heading(3, scored.title());
    page.document.prose(&scored.spec.description);
    let predicts: Vec<_> = result
        .predicts
        .iter()
        .map(|outcome| format!("`{outcome}`"))
        .collect();
    let says = if predicts.is_empty() {
        "gives an outcome".to_owned()
    } else {
        format!("predicts {}", predicts.join(" or "))
    };
    let dataset = &page.datasets.get(scored.rows.dataset).name;
    let mut about = Span::prose(&format!(
        "Column `{}` of `{dataset}`, which {says}",
        scored.column
    ));
    about.extend(scored.rows.condition.iter().flat_map(|rows| {
        [
            Span::Text(", scored where ".to_owned()),
            Span::Code(rows.sql.clone()),
        ]
    }));
    if scored.rule.is_about_moves() {
        about.extend(Span::prose(
            ", judged by the outcome after the move, `move_outcome`",
        ));
    }
    about.push(Span::Text(":".to_owned()));

    let mut sql = scored.spec.sql.get_ref().trim().to_owned();
    if let Some(search) = &scored.spec.search {
        let domain = domain_of(page, scored);
        let words = search
            .words
            .iter()
            .map(|words| domain.above_words(words.get_ref().trim()));
        page.document
            .elements
            .extend(words.map(|words| Element::Code("text", words)));
        sql = domain.above_sql(&sql);
    }
    page.document
        .elements
        .extend([Element::Paragraph(about), Element::Code("sql", sql)]);

    let (from, outcomes) = (
        page.datasets.sql_from(&scored.rows),
        outcomes_of(page, scored),
    );
    let present: Vec<_> = outcomes
        .iter()
        .filter(|&&outcome| result.matrix.iter().any(|cell| cell.outcome == outcome))
        .collect();
    let rows = result
        .matrix
        .chunk_by(|a, b| a.verdict == b.verdict)
        .map(|cells| {
            let rows_with = |outcome: &&Outcome| {
                Scalar::Int(
                    cells
                        .iter()
                        .filter(|cell| cell.outcome == **outcome)
                        .map(|cell| cell.rows as i64)
                        .sum(),
                )
            };
            [cells[0].verdict.clone()]
                .into_iter()
                .chain(present.iter().map(rows_with))
                .collect()
        });
    let truth = &scored.rule.truth.sql;
    let columns: String = present
        .iter()
        .map(|outcome| format!(",\n  count(*) FILTER ({truth} = '{outcome}') AS {outcome}"))
        .collect();
    let order = if result.predicts.is_empty() {
        "ASC"
    } else {
        "DESC"
    };
    let query = format!(
        "SELECT ({}) AS verdict{columns}\n{from}\nGROUP BY 1 ORDER BY 1 {order} NULLS LAST;",
        result.sql
    );
    page.add_sheet(Sheet::of_values(
        ["Verdict"]
            .into_iter()
            .chain(present.iter().map(|outcome| outcome.in_words())),
        rows,
        Some(query),
    ));

    for breakdown in &result.breakdowns {
        page.add_sheet(breakdown_sheet(
            breakdown,
            &score_sql(scored, outcomes, count_sql),
            &from,
        ));
    }
    let shown = if pinned.is_empty() {
        &result.counterexamples
    } else {
        pinned
    };
    page.add_pictures(
        &format!("rule-{number}"),
        shown
            .iter()
            .map(|example| picture_of(&example.diagram, &example.in_words()))
            .collect(),
    );
}

/// The rows that a rule is scored on.
fn domain_of(page: &Page, scored: &ScoredRule) -> Domain {
    let selection = &page.datasets.get(scored.rows.dataset).selection;
    let conditions = selection.filter().into_iter().chain(&scored.rows.condition);
    Domain::of(selection, conditions)
}

/// `scores` are the columns of its query, and `from` is the end of that.
fn breakdown_sheet(breakdown: &Breakdown, scores: &str, from: &str) -> Sheet {
    let row = |group| {
        breakdown
            .shown(group)
            .into_iter()
            .chain(score_values(&group.score))
            .collect()
    };
    let heads = breakdown.keys.iter().map(|key| key.expression.sql.as_str());

    // Squares are shown by name, but sorted by number.
    let place = |(number, key): (usize, &GroupKey)| match key.is_square {
        true => key.expression.sql.clone(),
        false => number.to_string(),
    };
    let places = (1..)
        .zip(&breakdown.keys)
        .map(place)
        .collect::<Vec<_>>()
        .join(", ");
    let shown = breakdown
        .keys
        .iter()
        .map(GroupKey::shown_sql)
        .collect::<Vec<_>>()
        .join(", ");
    let query = format!("SELECT {shown},{scores}\n{from}\nGROUP BY {places} ORDER BY {places};");

    Sheet::of_values(
        heads.chain(SCORE_COLUMNS),
        breakdown.groups.iter().map(row),
        Some(query),
    )
}

impl Counterexample {
    /// The truth, and the rule's fault.
    pub fn in_words(&self) -> String {
        let fault = match (self.judgement, self.verdict.as_outcome()) {
            (Judgement::Missed, _) => "misses it".to_owned(),
            (_, Some(said)) => format!("says {said}"),
            _ => "fires".to_owned(),
        };
        let after = self
            .after
            .as_ref()
            .map_or(String::new(), |step| format!(" after {step}"));
        format!("{}{after}, but the rule {fault}", self.outcome.in_words())
    }
}
