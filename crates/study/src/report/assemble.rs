//! All the files of a study, besides those of its datasets.

use std::collections::BTreeMap;

use endlab_report::{Document, ReportLink, explorer_html, html, markdown};
use endlab_store::{ClaimEntry, DatasetEntry, ExplorerEntry, NewFile, StudyEntry};
use endlab_table::Result;

use super::article::{Article, Opening};
use super::links::Links;
use super::part::Parts;
use super::{appendix, origin, play_pages, summaries};
use crate::datasets::Results;
use crate::expectations::Checks;
use crate::measures::Sections;
use crate::measures::claim::JudgedClaim;
use crate::measures::rule::ScoredRule;
use crate::measures::strategy::ProvedStrategy;

/// A study's claims, rules and strategies, all of which are as its pipeline expects.
pub struct Findings<'a> {
    pub(super) sections: &'a Sections<'a>,
    pub(super) results: &'a Results<'a>,
    pub(super) claims: Vec<JudgedClaim<'a>>,
    pub(super) rules: Vec<ScoredRule<'a>>,
    pub(super) strategies: Vec<ProvedStrategy<'a>>,
    /// How many expected values were compared.
    pub checked: usize,
}

pub struct Report {
    pub entry: StudyEntry,
    pub files: Vec<NewFile>,
}

/// One path in each folder that a study writes in.
pub fn sample_paths(study: &str) -> [String; 8] {
    [
        format!("reports/{study}.md"),
        format!("reports/{study}/map-1.svg"),
        format!("reports/{study}/source/{study}.toml"),
        format!("site/reports/{study}.html"),
        format!("site/reports/{study}/appendix.html"),
        format!("site/explorers/{study}-1.html"),
        format!("site/play/{study}/strategy.html"),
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
        let links = Links::of(name);
        let play_pages = play_pages::write(self, &links, &mut files);

        let parts = Parts::of(self, &links)?;
        let opening = Opening::of(self)?;
        let article = Article {
            findings: self,
            links: &links,
            parts: &parts,
        };
        let article = article.page(&opening, &explorers, datasets);
        let appendix = appendix::page(self, &links, &parts, datasets)?;
        self.write_pages(&article, &appendix, &mut files);
        files.extend(origin::files(self.results.datasets));
        files.extend(summaries::files(self.results, &self.claims, &self.rules)?);

        let claims = self.claims.iter().map(|judged| ClaimEntry {
            statement: judged.claim.statement(),
            verdict: judged.verdict.in_words().to_owned(),
        });
        let entry = StudyEntry {
            title: article.title,
            authors: self.results.pipeline.authors(),
            finding: opening.finding,
            question: opening.question.map(|question| question.entry),
            is_variant: self.is_variant(),
            summary: self.results.pipeline.spec.summary.trim().to_owned(),
            claims: claims.collect(),
            explorers,
            play_pages,
            pipeline: Some(self.results.pipeline.kept_path()),
            inputs: self
                .results
                .datasets
                .inputs()
                .into_iter()
                .cloned()
                .collect(),
            files: files.iter().map(|file| file.entry.clone()).collect(),
        };
        Ok(Report { entry, files })
    }

    pub(super) fn name(&self) -> &str {
        self.results.pipeline.name.as_str()
    }

    pub(super) fn title(&self) -> &str {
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

    /// Whether no table of the study is an ending of chess.
    pub(super) fn is_variant(&self) -> bool {
        let mut datasets = self.results.datasets.iter();
        !datasets.any(|dataset| dataset.query().table().column("fen").is_some())
    }

    fn write_pages(&self, article: &Document, appendix: &Document, files: &mut Vec<NewFile>) {
        let name = self.name();
        files.extend([
            NewFile::text(format!("reports/{name}.md"), markdown(article, name)),
            NewFile::text(
                format!("reports/{name}/appendix.md"),
                markdown(appendix, "."),
            ),
            NewFile::text(format!("site/reports/{name}.html"), html(article, "../")),
            NewFile::text(
                format!("site/reports/{name}/appendix.html"),
                html(appendix, "../../"),
            ),
        ]);

        let pictures = article.pictures().chain(appendix.pictures());
        let by_name: BTreeMap<_, _> = pictures.map(|it| (&it.name, &it.svg)).collect();
        for (picture, svg) in by_name {
            files.push(NewFile::text(
                format!("reports/{name}/{picture}.svg"),
                svg.clone(),
            ));
        }
    }
}
