//! A claim as a part of a report.

use endlab_query::simplest_and_most_varied;
use endlab_report::{Element, Picture, Span, add_pictures};
use endlab_table::{OUTCOME, Outcome, Result, share_in_words, with_commas};

use super::boards::{Position, as_clause, capitalised, playable};
use super::figures::{sheets, sheets_in_words};
use super::part::Part;
use crate::datasets::Results;
use crate::measures::claim::JudgedClaim;
use crate::measures::figure::MeasuredFigure;
use crate::measures::position::FoundPosition;

const EXCEPTIONS_SHOWN: usize = 3;

/// A row to draw.
struct Illustration<'a> {
    found: FoundPosition<'a>,
    is_exception: bool,
}

pub fn part(results: &Results, number: usize, judged: &JudgedClaim) -> Result<Part> {
    let spec = judged.claim.spec;
    let mut part = Part::new(&spec.title(), format!("claim-{number}"));

    part.story.push(verdict(results, judged));
    part.story.prose(&spec.note);
    // The verdict's sentence has given the rows and the exceptions.
    let told = judged.counts().map_or(0, |counts| counts.len());
    for sheet in sheets_in_words(&judged.figures[told..]) {
        part.story.sheet(sheet);
    }

    let mut pictures = Vec::new();
    for illustration in illustrations(results, judged)? {
        pictures.push(illustration.picture(results, judged)?);
    }
    add_pictures(&mut part.story, &part.anchor, pictures);

    for sheet in sheets(&judged.figures) {
        part.proof.sheet(sheet);
    }
    Ok(part)
}

/// The statement, unless the title is that already, and how it fares.
pub fn verdict(results: &Results, judged: &JudgedClaim) -> Element {
    let mut spans = Vec::new();
    if judged.claim.spec.title.is_some() {
        spans = Span::prose(&format!("“{}”", judged.claim.statement()));
        spans.push(Span::text(" "));
    }
    spans.push(Span::text("Verdict: "));
    spans.push(Span::Verdict(judged.verdict.in_words().to_owned()));

    let noun = match results.datasets[judged.claim.dataset].spec.moves {
        true => "moves",
        false => "positions",
    };
    spans.push(Span::Text(match judged.counts() {
        None | Some([1, _]) => ".".to_owned(),
        Some([rows, 0]) => format!(" in all {} {noun}.", with_commas(rows)),
        Some([rows, exceptions]) => {
            let share = share_in_words(100.0 * exceptions as f64 / rows as f64);
            format!(
                ". It is untrue in {} of {} {noun} ({share}).",
                with_commas(exceptions),
                with_commas(rows)
            )
        }
    }));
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
        named.push(Illustration {
            found: position.find(results)?,
            is_exception: false,
        });
    }

    Ok(match judged.exceptions() {
        _ if !named.is_empty() => named,
        Some(exceptions) => best_examples(results, exceptions, true),
        None => best_examples(results, &judged.figures[0], false),
    })
}

fn best_examples<'a>(
    results: &'a Results,
    measured: &MeasuredFigure,
    is_exception: bool,
) -> Vec<Illustration<'a>> {
    let wanted = if is_exception { EXCEPTIONS_SHOWN } else { 1 };
    let with_diagram =
        |found: FoundPosition<'a>| (results.counted(found.dataset).diagram(found.example), found);

    let candidates = measured.examples(results).into_iter().map(with_diagram);
    let best = simplest_and_most_varied(candidates.collect(), wanted, |(diagram, _)| diagram);
    best.into_iter()
        .map(|(_, found)| Illustration {
            found,
            is_exception,
        })
        .collect()
}

impl Illustration<'_> {
    fn picture(&self, results: &Results, judged: &JudgedClaim) -> Result<Picture> {
        let FoundPosition {
            dataset,
            example,
            outcome,
        } = self.found;
        let position = Position::of(results.counted(dataset), example);
        let Position { table, key } = &position;

        let result = position.result(outcome)?;
        let remark = match claimed_outcome(judged) {
            _ if !self.is_exception => capitalised(result),
            Some(claimed) => format!("The claim says that {}, but {result}", as_clause(claimed)),
            None => format!("The claim is untrue here. {}", capitalised(result)),
        };

        let line = match judged.claim.spec.line {
            true => table.play()?.best_line(key)?,
            false => Vec::new(),
        };
        let tables = results.datasets[dataset].query().relation().tables();
        playable(tables, &table.diagram(key), &remark, &line)
    }
}

/// The outcome that a claim promises, if that is all that it says.
fn claimed_outcome(judged: &JudgedClaim) -> Option<Outcome> {
    let holds = judged.claim.spec.holds.as_ref()?.get_ref().replace(' ', "");
    let name = holds
        .strip_prefix(OUTCOME)?
        .strip_prefix("='")?
        .strip_suffix('\'')?;
    Outcome::from_name(name)
}
