//! All the files of a study, besides those of its datasets.

use std::collections::BTreeMap;

use endlab_report::{Document, ReportLink, explorer_html, html, markdown};
use endlab_store::{ClaimEntry, DatasetEntry, ExplorerEntry, NewFile, StudyEntry};
use endlab_table::Result;

use super::article::{Article, Opening};
use super::findings::Findings;
use super::links::Links;
use super::parts::Parts;
use super::{appendix, origin, play_pages, summaries};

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

impl Findings<'_> {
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
