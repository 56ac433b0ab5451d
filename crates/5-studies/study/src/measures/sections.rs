//! All that a pipeline asks of its datasets.

use endlab_table::Result;

use super::chart::Chart;
use super::claim::Claim;
use super::explorer::Explorer;
use super::map::Map;
use super::position::AskedPosition;
use super::rule::{StudyRule, define_verdicts};
use crate::datasets::Datasets;
use crate::pipeline::story::Story;

#[derive(Default)]
pub struct Sections<'a> {
    pub rules: Vec<StudyRule<'a>>,
    pub claims: Vec<Claim<'a>>,
    pub maps: Vec<Map<'a>>,
    pub charts: Vec<Chart<'a>>,
    pub explorers: Vec<Explorer<'a>>,
    pub question: Option<AskedPosition>,
    pub story: Story,
}

impl<'a> Sections<'a> {
    pub fn ask(datasets: &mut Datasets<'a>) -> Result<Self> {
        let spec = &datasets.pipeline.spec;
        let mut sections = Self {
            story: Story::of(datasets.pipeline)?,
            ..Self::default()
        };
        define_verdicts(datasets)?;

        for rule in &spec.rule {
            let dataset = datasets.find(rule.dataset.as_ref())?;
            sections.rules.push(StudyRule::ask(dataset, rule)?);
        }
        for claim in &spec.claim {
            sections.claims.push(Claim::ask(datasets, claim)?);
        }
        for map in &spec.map {
            let dataset = datasets.find(map.dataset.as_ref())?;
            sections.maps.push(Map::ask(dataset, map)?);
        }
        for chart in &spec.chart {
            let dataset = datasets.find(chart.dataset.as_ref())?;
            sections.charts.push(Chart::ask(dataset, chart)?);
        }
        for explorer in &spec.explorer {
            let dataset = datasets.find(explorer.dataset.as_ref())?;
            sections
                .explorers
                .push(Explorer::ask(dataset, explorer, &sections.rules)?);
        }
        if let Some(question) = &spec.question {
            let position = datasets.pipeline.text(&question.position);
            let dataset = datasets.find(question.dataset.as_ref())?;
            sections.question = Some(AskedPosition::ask(dataset, &position)?);
        }
        Ok(sections)
    }
}
