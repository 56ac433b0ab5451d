//! A published claim, and what the table says of it.

use endlab_report::{Element, Sheet, Span};
use endlab_table::{Error, Result, Scalar};

use super::datasets::{Datasets, Rows};
use super::expectation::{Checks, Computed};
use super::figure::{Figure, Measure, Measured, sheets};
use super::page::{Page, Shown};
use super::spec::{ClaimSpec, Expected};
use crate::examples::simplest_and_most_varied;
use crate::selection::sql;

/// The percentage of its rows that may be exceptions before a claim fails, unless it says otherwise.
const TOLERANCE: f64 = 1.0;
const VERDICTS: [&str; 3] = ["holds", "holds with exceptions", "fails"];
const EXCEPTIONS_SHOWN: usize = 3;

pub struct Claim<'a> {
    spec: &'a ClaimSpec,
    /// With a `holds`, the first two count its rows and its exceptions.
    figures: Vec<Figure<'a>>,
    shown: Vec<Shown>,
}

pub struct JudgedClaim<'a> {
    claim: &'a Claim<'a>,
    pub verdict: &'static str,
    pub figures: Vec<(&'a Figure<'a>, Measured)>,
    exceptions: u64,
}

impl<'a> Claim<'a> {
    pub fn ask(datasets: &mut Datasets, spec: &'a ClaimSpec) -> Result<Self> {
        let (pipeline, dataset) = (datasets.pipeline, datasets.find(spec.dataset.as_ref())?);
        let position = spec
            .position
            .as_ref()
            .map(|position| pipeline.text(position));
        if spec
            .tolerance
            .is_some_and(|tolerance| !(0.0..=100.0).contains(&tolerance))
        {
            return Err(pipeline
                .text(&spec.statement)
                .error("this claim's `tolerance` is not a percentage from 0 to 100"));
        }
        let is_verdict = |verdict: &&Expected| {
            verdict
                .get_ref()
                .as_str()
                .is_some_and(|verdict| VERDICTS.contains(&verdict))
        };
        if let Some(verdict) = spec
            .expect
            .verdict
            .iter()
            .find(|verdict| !is_verdict(verdict))
        {
            return Err(Error::bad_input("this is not a verdict")
                .at(pipeline.place(verdict))
                .help(format!("write one of {VERDICTS:?}")));
        }
        let mut figures = Vec::new();
        if let Some(holds) = &spec.holds {
            let rows: Rows = datasets.rows(dataset, &[spec.filter.as_ref()], position.as_ref())?;
            let holds = datasets.condition(dataset, &pipeline.text(holds))?;
            let what = if datasets.spec(dataset).moves {
                "Moves"
            } else {
                "Positions"
            };
            let counts = [
                (what, "true".to_owned(), &spec.expect.rows),
                (
                    "Exceptions",
                    format!("({}) IS NOT TRUE", holds.sql),
                    &spec.expect.exceptions,
                ),
            ];
            for (label, condition, expect) in counts {
                let condition = datasets.condition(dataset, &sql(condition))?;
                let mut figure = Figure::new(
                    datasets,
                    label,
                    rows.clone(),
                    Measure::Count,
                    condition,
                    None,
                );
                figure.expect = expect.as_ref();
                figures.push(figure);
            }
        } else if let Some(expected) = spec
            .expect
            .rows
            .as_ref()
            .or(spec.expect.exceptions.as_ref())
        {
            return Err(
                Error::bad_input("only a claim with `holds` has rows and exceptions")
                    .at(pipeline.place(expected)),
            );
        } else if spec
            .figure
            .iter()
            .all(|figure| figure.expect.is_none() && figure.claimed.is_none())
        {
            return Err(pipeline
                .text(&spec.statement)
                .error("nothing tests this claim")
                .help("give it `holds`, or a [[claim.figure]] with `expect` or `claimed`"));
        }
        for figure in &spec.figure {
            figures.push(Figure::ask(datasets, spec, figure)?);
        }
        let positions = position.into_iter().chain(pipeline.list(&spec.show));
        Ok(Self {
            spec,
            figures,
            shown: positions
                .map(|position| Shown::ask(datasets, dataset, &position))
                .collect::<Result<_>>()?,
        })
    }

    pub fn judge(&'a self, page: &Page, checks: &mut Checks) -> Result<JudgedClaim<'a>> {
        let (spec, pipeline) = (self.spec, page.datasets.pipeline);
        let statement = pipeline.text(&spec.statement);
        let (mut figures, mut as_claimed) = (Vec::new(), true);
        for figure in &self.figures {
            if figure.total(page) == 0 {
                return Err(statement
                    .error(format!("“{}” in this claim is about no row", figure.label))
                    .help("check its `where` and `position`"));
            }
            let measured = figure.measure(page)?;
            let value = figure.value(&measured);
            checks.compare(
                pipeline,
                || {
                    format!(
                        "in the claim “{}”, “{}”",
                        one_line(statement.as_str()),
                        figure.label
                    )
                },
                &value,
                figure.expect,
            );
            if let Some(claimed) = figure
                .claimed
                .filter(|claimed| !value.is_comparable_with(claimed.get_ref()))
            {
                let message = format!(
                    "“{}” is {}, which cannot be compared with this",
                    figure.label,
                    value.shown()
                );
                return Err(Error::bad_input(message).at(pipeline.place(claimed)));
            }
            as_claimed &= figure
                .claimed
                .is_none_or(|claimed| value.is(claimed.get_ref()));
            figures.push((figure, measured));
        }
        let count = |(figure, measured): &(&Figure, Measured)| {
            figure.value(measured).shown().as_number().unwrap_or(0.0)
        };
        let (rows, exceptions) = if spec.holds.is_some() {
            (count(&figures[0]), count(&figures[1]))
        } else {
            (0.0, 0.0)
        };
        let verdict = match exceptions {
            _ if !as_claimed || 100.0 * exceptions > spec.tolerance.unwrap_or(TOLERANCE) * rows => {
                "fails"
            }
            0.0 => "holds",
            _ => "holds with exceptions",
        };
        let what = || {
            format!(
                "the verdict on the claim “{}”",
                one_line(statement.as_str())
            )
        };
        checks.compare(
            pipeline,
            what,
            &Computed::Exact(Scalar::Text(verdict.to_owned())),
            spec.expect.verdict.as_ref(),
        );
        Ok(JudgedClaim {
            claim: self,
            verdict,
            figures,
            exceptions: exceptions as u64,
        })
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl JudgedClaim<'_> {
    pub fn statement(&self) -> String {
        one_line(self.claim.spec.statement.get_ref())
    }
}

pub fn write_overview(page: &mut Page, claims: &[JudgedClaim]) {
    let claims = claims
        .iter()
        .map(|claim| (claim.statement(), claim.verdict.to_owned()));
    page.document
        .elements
        .extend(Sheet::of_claims(claims, "").map(Element::Sheet));
}

pub fn write_details(page: &mut Page, claims: &[JudgedClaim]) -> Result<()> {
    for (number, judged) in (1..).zip(claims) {
        let spec = judged.claim.spec;
        if number == 1 {
            page.document.heading(2, "Claims");
        }
        page.document.heading(3, format!("Claim {number}"));
        let verdict = [
            Span::Text(" ".to_owned()),
            Span::Verdict(judged.verdict.to_owned()),
        ];
        page.document.elements.push(Element::Paragraph(
            Span::prose(&judged.statement())
                .into_iter()
                .chain([Span::Text(" Verdict:".to_owned())])
                .chain(verdict)
                .collect(),
        ));
        page.document.prose(&spec.note);
        page.document.elements.extend(
            sheets(page.datasets, &judged.figures)
                .into_iter()
                .map(Element::Sheet),
        );

        let mut pictures = Vec::new();
        for shown in &judged.claim.shown {
            let (example, caption) = shown.example(page)?;
            pictures.push(page.position(shown.rows.dataset, example, caption, spec.line)?);
        }
        // With nothing to show, the exceptions speak for a claim, or else a row of its first figure.
        let (source, wanted, caption) = if judged.exceptions > 0 {
            (1, EXCEPTIONS_SHOWN, "An exception")
        } else {
            (0, 1, "For example")
        };
        if pictures.is_empty() {
            let (figure, measured) = &judged.figures[source];
            let candidates = measured
                .examples
                .iter()
                .map(|example| (example, page.diagram(figure.rows.dataset, example)))
                .collect();
            for (example, _) in simplest_and_most_varied(candidates, wanted, |(_, diagram)| diagram)
            {
                pictures.push(page.position(
                    figure.rows.dataset,
                    example,
                    caption.to_owned(),
                    spec.line,
                )?);
            }
        }
        page.add_pictures(&format!("claim-{number}"), pictures);
    }
    Ok(())
}
