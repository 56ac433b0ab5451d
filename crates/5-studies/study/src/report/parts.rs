//! Every claim, rule, strategy, map and chart of a study, each as a part of its report.

use std::collections::BTreeMap;

use endlab_table::Result;

use super::findings::Findings;
use super::links::Links;
use super::part::Part;
use super::{claims, graphics, rules, scope, strategies};
use crate::pipeline::story::PartId;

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
