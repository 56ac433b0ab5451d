//! All the files of a study, besides those of its datasets.

use endlab_publish::address_from;
use endlab_report::{Document, Element, ReportLink, Span, explorer_html, html, markdown};
use endlab_store::{ClaimEntry, DatasetEntry, ExplorerEntry, NewFile, StudyEntry};
use endlab_table::Result;

use super::{claims, data, graphics, rules, strategies, summaries};
use crate::datasets::Results;
use crate::expectations::Checks;
use crate::measures::Sections;
use crate::measures::claim::JudgedClaim;
use crate::measures::rule::ScoredRule;
use crate::measures::strategy::ProvedStrategy;

/// A study's claims, rules and strategies, all of which are as its pipeline expects.
pub struct Findings<'a> {
    sections: &'a Sections<'a>,
    results: &'a Results<'a>,
    claims: Vec<JudgedClaim<'a>>,
    rules: Vec<ScoredRule<'a>>,
    strategies: Vec<ProvedStrategy<'a>>,
    /// How many expected values were compared.
    pub checked: usize,
}

pub struct Report {
    pub entry: StudyEntry,
    pub files: Vec<NewFile>,
}

/// One path in each folder that a study writes in.
pub fn sample_paths(study: &str) -> [String; 5] {
    [
        format!("reports/{study}.md"),
        format!("reports/{study}/map-1.svg"),
        format!("site/reports/{study}.html"),
        format!("site/explorers/{study}-1.html"),
        format!("summaries/{study}/figures.parquet"),
    ]
}

impl<'a> Findings<'a> {
    pub fn new(sections: &'a Sections<'a>, results: &'a Results<'a>) -> Result<Self> {
        let mut checks = Checks::new(results.pipeline);

        let claims = sections
            .claims
            .iter()
            .map(|claim| claim.judge(results, &mut checks));
        let claims = claims.collect::<Result<_>>()?;
        let rules = sections
            .rules
            .iter()
            .map(|rule| rule.score(results, &mut checks));
        let rules = rules.collect::<Result<_>>()?;

        let mut strategies = Vec::new();
        for dataset in results.datasets.iter() {
            for strategy in &dataset.strategies {
                strategies.push(strategy.prove(dataset.name(), &mut checks)?);
            }
        }
        strategies.sort_by_key(|proved| proved.strategy.spec.name.span().start);

        let checked = checks.finish()?;
        Ok(Self {
            sections,
            results,
            claims,
            rules,
            strategies,
            checked,
        })
    }

    /// `datasets` are the study's entries in the manifest.
    pub fn report(&self, datasets: &[DatasetEntry]) -> Result<Report> {
        let name = self.name();
        let mut files = Vec::new();

        let explorers = self.write_explorers(&mut files)?;
        let page = self.page(&explorers, datasets)?;

        files.push(NewFile::text(
            format!("reports/{name}.md"),
            markdown(&page, name),
        ));
        files.push(NewFile::text(
            format!("site/reports/{name}.html"),
            html(&page, "../"),
        ));
        for picture in page.pictures() {
            let path = format!("reports/{name}/{}.svg", picture.name);
            files.push(NewFile::text(path, picture.svg.clone()));
        }
        files.extend(summaries::files(self.results, &self.claims, &self.rules)?);

        let claims = self.claims.iter().map(|judged| ClaimEntry {
            statement: judged.claim.statement(),
            verdict: judged.verdict.in_words().to_owned(),
        });
        let entry = StudyEntry {
            title: page.title,
            summary: self.results.pipeline.spec.summary.trim().to_owned(),
            claims: claims.collect(),
            explorers,
            files: files.iter().map(|file| file.entry.clone()).collect(),
        };
        Ok(Report { entry, files })
    }

    fn name(&self) -> &str {
        self.results.pipeline.name.as_str()
    }

    fn title(&self) -> &str {
        let title = self.results.pipeline.spec.title.as_deref();
        title
            .filter(|title| !title.trim().is_empty())
            .unwrap_or(self.name())
    }

    fn write_explorers(&self, files: &mut Vec<NewFile>) -> Result<Vec<ExplorerEntry>> {
        let name = self.name();
        let mut entries = Vec::new();

        for (number, explorer) in (1..).zip(&self.sections.explorers) {
            let title = explorer.spec.title.get_ref().clone();
            let back = ReportLink {
                title: self.title(),
                address: &format!("../reports/{name}.html"),
            };
            let page = explorer_html(
                &title,
                &explorer.spec.note,
                back,
                &explorer.data(self.results)?,
            );

            let path = format!("site/explorers/{name}-{number}.html");
            files.push(NewFile::text(&path, page));
            entries.push(ExplorerEntry { title, path });
        }
        Ok(entries)
    }

    fn page(&self, explorers: &[ExplorerEntry], datasets: &[DatasetEntry]) -> Result<Document> {
        let results = self.results;
        let mut page = Document::new(self.title());

        if !explorers.is_empty() {
            let link = |explorer: &ExplorerEntry| {
                Span::link(&explorer.title, address_from("../", explorer))
            };
            page.push(Element::Links(explorers.iter().map(link).collect()));
        }
        claims::write_overview(&mut page, &self.claims);
        page.prose(&results.pipeline.spec.summary);

        strategies::write(&mut page, &self.strategies);
        claims::write_details(&mut page, results, &self.claims)?;
        rules::write(&mut page, results, &self.rules)?;
        graphics::write_maps(&mut page, results, &self.sections.maps)?;
        graphics::write_charts(&mut page, results, &self.sections.charts)?;
        data::write(&mut page, results, datasets);
        Ok(page)
    }
}
