//! The part of a report that judges the claims.

use endlab_query::simplest_and_most_varied;
use endlab_report::HeadingLevel::{Section, Subsection};
use endlab_report::{
    ClaimSummary, Document, Element, Picture, Sheet, Span, add_pictures, position_picture,
};
use endlab_rules::Example;
use endlab_table::Result;

use super::figures::sheets;
use crate::datasets::{DatasetId, Results};
use crate::measures::claim::JudgedClaim;
use crate::measures::figure::MeasuredFigure;

const EXCEPTIONS_SHOWN: usize = 3;

/// A row to draw.
struct Illustration<'a> {
    dataset: DatasetId,
    example: &'a Example,
    remark: &'static str,
}

pub fn write_overview(page: &mut Document, claims: &[JudgedClaim]) {
    let summaries = claims.iter().map(|judged| ClaimSummary {
        statement: judged.claim.statement(),
        verdict: judged.verdict.in_words().to_owned(),
    });

    if let Some(sheet) = Sheet::of_claims(summaries, "") {
        page.sheet(sheet);
    }
}

pub fn write_details(page: &mut Document, results: &Results, claims: &[JudgedClaim]) -> Result<()> {
    if !claims.is_empty() {
        page.heading(Section, "Claims");
    }

    for (number, judged) in (1..).zip(claims) {
        let spec = judged.claim.spec;
        page.heading(Subsection, format!("Claim {number}"));
        page.push(statement_and_verdict(judged));
        page.prose(&spec.note);
        for sheet in sheets(&judged.figures) {
            page.sheet(sheet);
        }

        let mut pictures = Vec::new();
        for illustration in illustrations(results, judged)? {
            pictures.push(illustration.picture(results, spec.line)?);
        }
        add_pictures(page, &format!("claim-{number}"), pictures);
    }
    Ok(())
}

fn statement_and_verdict(judged: &JudgedClaim) -> Element {
    let mut spans = Span::prose(&judged.claim.statement());
    spans.push(Span::text(" Verdict: "));
    spans.push(Span::Verdict(judged.verdict.in_words().to_owned()));
    Element::Paragraph(spans)
}

/// The positions that a claim names. If it names none, its exceptions speak for it, or else a row
/// of its first figure.
fn illustrations<'a>(
    results: &'a Results,
    judged: &'a JudgedClaim,
) -> Result<Vec<Illustration<'a>>> {
    let mut named = Vec::new();
    for position in &judged.claim.shown {
        let found = position.find(results)?;
        named.push(Illustration {
            dataset: found.dataset,
            example: found.example,
            remark: found.outcome.in_words(),
        });
    }

    Ok(match judged.exceptions() {
        _ if !named.is_empty() => named,
        Some(exceptions) => best_examples(results, exceptions, EXCEPTIONS_SHOWN, "An exception"),
        None => best_examples(results, &judged.figures[0], 1, "For example"),
    })
}

fn best_examples<'a>(
    results: &Results,
    measured: &'a MeasuredFigure,
    wanted: usize,
    remark: &'static str,
) -> Vec<Illustration<'a>> {
    let dataset = measured.figure.rows.dataset;
    let counted = results.counted(dataset);

    let candidates = measured
        .examples
        .iter()
        .map(|example| (example, counted.diagram(example)));
    let best = simplest_and_most_varied(candidates.collect(), wanted, |(_, diagram)| diagram);
    best.into_iter()
        .map(|(example, _)| Illustration {
            dataset,
            example,
            remark,
        })
        .collect()
}

impl Illustration<'_> {
    fn picture(&self, results: &Results, with_best_play: bool) -> Result<Picture> {
        let table = results.counted(self.dataset).table_of(self.example);
        let key = &self.example.key;

        let line = if with_best_play {
            table.play()?.best_line(key)?
        } else {
            Vec::new()
        };
        Ok(position_picture(&table.diagram(key), self.remark, &line))
    }
}
