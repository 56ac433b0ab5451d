//! One claim, rule, strategy, map or chart, as a report has it.

use std::collections::BTreeMap;

use endlab_report::{Document, Element, HeadingLevel, Span};
use endlab_table::Result;

use super::assemble::Findings;
use super::links::Links;
use super::{claims, graphics, rules, scope, strategies};
use crate::pipeline::spec::one_line;
use crate::pipeline::story::PartId;

pub struct Part {
    pub title: String,
    /// What links call the part. The names of its pictures start with the anchor too.
    pub anchor: String,
    /// What a player would read.
    pub story: Document,
    /// The part's figures, with their queries.
    pub proof: Document,
}

impl Part {
    pub fn new(title: &str, anchor: String) -> Self {
        Self {
            title: one_line(title),
            anchor,
            story: Document::default(),
            proof: Document::default(),
        }
    }

    /// The part, with the rows that it is about below its picture or its opening sentence.
    fn with_scope(mut self, scope: &str) -> Self {
        match self.story.elements.first_mut() {
            Some(Element::Pictures(pictures)) => {
                pictures[0]
                    .caption
                    .push(Span::prose(&format!("Drawn from: {scope}.")));
            }
            Some(Element::Paragraph(spans)) => {
                spans.push(Span::text(" "));
                spans.extend(Span::prose(&scope::sentence(scope)));
            }
            _ => unreachable!("a story opens with a picture or a sentence"),
        }
        self
    }

    pub fn heading(&self) -> Element {
        Element::Heading {
            level: HeadingLevel::Subsection,
            text: self.title.clone(),
            anchor: Some(self.anchor.clone()),
        }
    }
}

pub struct Parts(pub BTreeMap<PartId, Part>);

impl Parts {
    pub fn of(findings: &Findings, links: &Links) -> Result<Self> {
        let results = findings.results;
        let mut parts = BTreeMap::new();

        for (place, judged) in findings.claims.iter().enumerate() {
            parts.insert(
                PartId::Claim(place),
                claims::part(results, place + 1, judged)?,
            );
        }
        for (place, scored) in findings.rules.iter().enumerate() {
            parts.insert(
                PartId::Rule(place),
                rules::part(results, place + 1, scored)?,
            );
        }
        for (place, proved) in findings.strategies.iter().enumerate() {
            parts.insert(
                PartId::Strategy(place),
                strategies::part(links, place + 1, proved)?
                    .with_scope(&scope::of_starts(results, proved)),
            );
        }
        for (place, map) in findings.sections.maps.iter().enumerate() {
            parts.insert(
                PartId::Map(place),
                graphics::map_part(results, place + 1, map)?
                    .with_scope(&scope::of_rows(results, &map.rows)),
            );
        }
        for (place, chart) in findings.sections.charts.iter().enumerate() {
            parts.insert(
                PartId::Chart(place),
                graphics::chart_part(results, place + 1, chart)?
                    .with_scope(&scope::of_rows(results, &chart.rows)),
            );
        }
        Ok(Self(parts))
    }
}
