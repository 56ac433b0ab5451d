//! A claim as a part of a report.

use endlab_query::simplest_and_most_varied;
use endlab_report::{Element, Picture, Span, add_pictures};
use endlab_table::{OUTCOME, Outcome, Result, Text, share_in_words, with_commas};

use super::boards::{Position, as_clause, capitalised, playable};
use super::figures::{sheets, sheets_in_words};
use super::part::Part;
use super::{line, scope};
use crate::datasets::Results;
use crate::measures::claim::{ClaimVerdict, JudgedClaim, Standing};
use crate::measures::figure::{Figure, MeasuredFigure};
use crate::measures::position::FoundPosition;

const EXCEPTIONS_SHOWN: usize = 3;

/// A row to draw.
struct Illustration<'a> {
    found: FoundPosition<'a>,
    standing: Standing,
    /// The line that the pipeline gives for it.
    line: Option<&'a Text>,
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
    for sentence in scopes_of_figures(results, judged) {
        part.story.prose(&sentence);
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

/// The statement, unless the title is that already, how it fares, and on which rows.
pub fn verdict(results: &Results, judged: &JudgedClaim) -> Element {
    let mut spans = Vec::new();
    if judged.claim.spec.title.is_some() {
        spans = Span::prose(&format!("“{}”", judged.claim.statement()));
        spans.push(Span::text(" "));
    }
    spans.push(Span::text("Verdict: "));
    spans.push(Span::Verdict(judged.verdict.in_words().to_owned()));

    let noun = match results.datasets[judged.claim.rows.dataset].spec.moves {
        true => "moves",
        false => "positions",
    };
    spans.push(Span::Text(match judged.counts() {
        None | Some([1, _]) => ".".to_owned(),
        Some([_, 0]) if judged.verdict == ClaimVerdict::Fails => {
            ", since a figure is not as claimed.".to_owned()
        }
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

    let scope = scope::of_rows(results, &judged.claim.rows);
    spans.push(Span::text(" "));
    spans.extend(Span::prose(&scope::sentence(&scope)));
    Element::Paragraph(spans)
}

/// The rows of each figure that does not have just those of its claim.
fn scopes_of_figures(results: &Results, judged: &JudgedClaim) -> Vec<String> {
    let of_claim = &judged.claim.rows;
    let figures = judged.figures.iter().map(|measured| measured.figure);
    let others = figures.filter(|figure| figure.rows.sql_from != of_claim.sql_from);

    scope::sentences(others.map(|Figure { label, rows, .. }| {
        let has_same_start = rows.dataset == of_claim.dataset && rows.position == of_claim.position;
        let scope = match rows.filters.strip_prefix(&of_claim.filters[..]) {
            Some(further) if has_same_start => {
                scope::narrowing(&results.datasets[rows.dataset], further)
            }
            _ => scope::of_rows(results, rows),
        };
        (label.clone(), scope)
    }))
}

/// The positions that a claim names. If it names none, its exceptions speak for it, or else a row
/// of its first figure.
fn illustrations<'a>(
    results: &'a Results,
    judged: &'a JudgedClaim,
) -> Result<Vec<Illustration<'a>>> {
    let mut named = Vec::new();
    for shown in &judged.claim.shown {
        named.push(Illustration {
            found: shown.position.find(results)?,
            standing: shown.standing(results),
            line: shown.line.as_ref(),
        });
    }

    Ok(match judged.exceptions() {
        _ if !named.is_empty() => named,
        Some(exceptions) => best_examples(results, exceptions, Standing::Exception),
        None => best_examples(results, &judged.figures[0], Standing::Example),
    })
}

fn best_examples<'a>(
    results: &'a Results,
    measured: &MeasuredFigure,
    standing: Standing,
) -> Vec<Illustration<'a>> {
    let mut examples = measured.examples(results);
    let mut wanted = EXCEPTIONS_SHOWN;

    // One example must be typical: a defence that holds is not shown by a win for the defender.
    if standing == Standing::Example {
        let commonest = examples.first().map(|found| found.outcome);
        examples.retain(|found| Some(found.outcome) == commonest);
        wanted = 1;
    }

    let with_diagram =
        |found: FoundPosition<'a>| (results.counted(found.dataset).diagram(found.example), found);

    let candidates = examples.into_iter().map(with_diagram);
    let best = simplest_and_most_varied(candidates.collect(), wanted, |(diagram, _)| diagram);
    best.into_iter()
        .map(|(_, found)| Illustration {
            found,
            standing,
            line: None,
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
        let remark = match (self.standing, claimed_outcome(judged)) {
            (Standing::Example, _) => capitalised(result),
            (Standing::Outside, _) => {
                format!(
                    "The claim does not cover this position. {}",
                    capitalised(result)
                )
            }
            (_, Some(claimed)) => {
                format!("The claim says that {}, but {result}", as_clause(claimed))
            }
            (_, None) => format!("The claim is untrue here. {}", capitalised(result)),
        };

        let tables = results.datasets[dataset].query().relation().tables();
        let line = match self.line {
            Some(written) => line::checked(tables, &position, outcome, written)?,
            None if judged.claim.spec.line => table.play()?.best_line(key)?,
            None => Vec::new(),
        };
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
