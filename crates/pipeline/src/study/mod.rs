//! A study: one pipeline file, from its text to its report.

mod chart;
mod claim;
mod datasets;
mod expectation;
mod explorer;
mod explorer_size;
mod figure;
mod found_section;
mod games_section;
mod malformed;
mod map;
mod page;
mod rediscovery;
mod rule_section;
mod scored_rule;
mod spec;
mod summaries;

use std::path::Path;

use endlab_report::{Element, Span, html, markdown};
use endlab_store::{
    Change, ClaimEntry, DatasetEntry, ExplorerEntry, Folder, Manifest, NewFile, Stamp, StudyEntry,
    sha256,
};
use endlab_table::{Result, read_text};

use self::chart::Chart;
use self::claim::Claim;
use self::datasets::Datasets;
use self::expectation::Checks;
use self::map::Map;
use self::page::Page;
pub use self::rediscovery::Refound;
use self::scored_rule::ScoredRule;
pub use self::spec::Pipeline;
use crate::dataset::Written;
use crate::publish::{check_descriptions, publish, text_file};
use crate::selection::Counted;
use crate::{Context, Dataset, Reached, Share};

const MAX_COUNTS_BYTES: usize = 256 << 20;

/// A pipeline that has been checked. Nothing is solved until it is run.
pub struct Study<'a> {
    context: &'a Context,
    pipeline: &'a Pipeline,
    datasets: Datasets<'a>,
    rules: Vec<ScoredRule<'a>>,
    claims: Vec<Claim<'a>>,
    maps: Vec<Map<'a>>,
    charts: Vec<Chart<'a>>,
    explorers: Vec<explorer::Explorer<'a>>,
}

/// All that a study puts in a folder, besides its datasets' files.
struct Report {
    entry: StudyEntry,
    datasets: Vec<DatasetEntry>,
    files: Vec<NewFile>,
}

/// What a run did.
pub struct Run {
    /// The study's name.
    pub name: String,
    /// Its report, from the output folder.
    pub report: String,
    /// Whether it was current already, and so skipped.
    pub was_current: bool,
    /// How many expected values it compared with computed ones.
    pub checked: usize,
}

impl<'a> Study<'a> {
    /// Checks every table, expression and position of a pipeline.
    /// With `games`, each dataset of one chess ending gets their occurrences, in place of any that the pipeline names.
    pub fn new(
        context: &'a Context,
        pipeline: &'a Pipeline,
        games: Option<&Reached>,
    ) -> Result<Self> {
        let spec = &pipeline.spec;
        let mut datasets = Datasets::new(context, pipeline, games)?;
        spec.rule
            .iter()
            .try_for_each(|rule| ScoredRule::define(&mut datasets, rule))?;
        let rules: Vec<_> = spec
            .rule
            .iter()
            .map(|rule| ScoredRule::ask(&mut datasets, rule))
            .collect::<Result<_>>()?;
        let claims = spec
            .claim
            .iter()
            .map(|claim| Claim::ask(&mut datasets, claim))
            .collect::<Result<_>>()?;
        let maps = spec
            .map
            .iter()
            .map(|map| Map::ask(&mut datasets, map))
            .collect::<Result<_>>()?;
        let charts = spec
            .chart
            .iter()
            .map(|chart| Chart::ask(&mut datasets, chart))
            .collect::<Result<_>>()?;
        let explorers = spec
            .explorer
            .iter()
            .map(|explorer| explorer::Explorer::ask(&mut datasets, explorer, &rules));
        let explorers = explorers.collect::<Result<_>>()?;
        datasets.settle_columns()?;
        Ok(Self {
            context,
            pipeline,
            datasets,
            rules,
            claims,
            maps,
            charts,
            explorers,
        })
    }

    /// The endings whose occurrences its datasets have.
    pub fn endings(&self) -> impl Iterator<Item = endlab_chess::Material> {
        let sources = self
            .datasets
            .iter()
            .map(|dataset| &dataset.selection.source);
        sources.filter_map(|source| source.occurrences.as_ref().and(source.ending()))
    }

    /// Refuses studies that could not run into a folder one after another. Nothing is solved.
    pub fn check_folder(studies: &[Self], folder: &Folder) -> Result<()> {
        let mut planned = folder.manifest().clone();
        studies
            .iter()
            .try_for_each(|study| study.plan(folder, &mut planned))?;
        check_descriptions(folder, &planned)
    }

    /// Checks its names and paths, and enters it in `planned`, which the studies before it have entered.
    fn plan(&self, folder: &Folder, planned: &mut Manifest) -> Result<()> {
        let name = self.pipeline.name.as_str();
        folder.check_study_name(planned, name)?;
        self.datasets
            .iter()
            .try_for_each(|dataset| folder.check_dataset(planned, &dataset.name, Some(name)))?;

        // One path in each folder that a study writes in.
        let paths = [
            format!("reports/{name}.md"),
            format!("reports/{name}/map-1.svg"),
            format!("site/reports/{name}.html"),
            format!("site/explorers/{name}-1.html"),
            format!("summaries/{name}/figures.parquet"),
        ];
        folder.check_paths(paths.iter().map(String::as_str))?;

        self.enter(
            planned,
            StudyEntry::default(),
            self.datasets.iter().map(Dataset::describe),
        );
        Ok(())
    }

    /// Puts it in a manifest, in place of what it was before.
    fn enter(
        &self,
        manifest: &mut Manifest,
        entry: StudyEntry,
        datasets: impl IntoIterator<Item = DatasetEntry>,
    ) {
        let name = self.pipeline.name.as_str();
        manifest.remove_study(name);
        manifest.studies.insert(name.to_owned(), entry);

        for (dataset, entry) in self.datasets.iter().zip(datasets) {
            manifest.datasets.insert(
                dataset.name.clone(),
                DatasetEntry {
                    study: Some(name.to_owned()),
                    ..entry
                },
            );
        }
    }

    /// A checksum of all that its files depend on.
    fn fingerprint(&self) -> String {
        let name = self.pipeline.name.as_str();
        let sources = self
            .datasets
            .iter()
            .map(|dataset| &dataset.selection.source);
        let games: Vec<_> = sources
            .map(|source| source.occurrences.as_ref().map(|found| found.digest()))
            .collect();

        sha256(
            format!(
                "{}{name}{games:?}{}",
                self.context.build, self.pipeline.source.text
            )
            .as_bytes(),
        )
    }

    /// Runs the study into a folder that [`Study::check_folder`] accepted, unless it is current there.
    /// After any error, such as a figure that is not as expected, nothing has changed.
    pub fn run(&self, folder: &mut Folder) -> Result<Run> {
        let name = self.pipeline.name.as_str();
        let fingerprint = self.fingerprint();
        let stamp = Stamp {
            study: name,
            fingerprint: &fingerprint,
        };
        let run = Run {
            name: name.to_owned(),
            report: format!("reports/{name}.md"),
            was_current: true,
            checked: 0,
        };

        let mut change = Change::to(folder.manifest().clone());
        if folder.is_current(stamp) {
            return publish(folder, change).map(|()| run);
        }

        let mut stagings = Vec::new();
        let mut written = Vec::new();
        for dataset in self.datasets.iter() {
            let mut writer = dataset.writer()?;
            let staging = folder.stage(&dataset.name, Some(name), &fingerprint)?;
            written.push(writer.write(
                &staging,
                folder.root(),
                Share::WHOLE,
                &*self.context.monitor,
            )?);
            stagings.push(staging);
        }

        // A study that is wrong has nothing to resume.
        let mut checks = Checks::default();
        let report = self.report(written, &mut checks).or_else(|error| {
            stagings
                .iter()
                .try_for_each(|staging| folder.discard_staged(staging.name()))
                .and(Err(error))
        })?;

        self.enter(&mut change.manifest, report.entry, report.datasets);
        change.datasets.extend(&stagings);
        change.files = report.files;
        change.stamp = Some(stamp);
        publish(folder, change)?;

        Ok(Run {
            was_current: false,
            checked: checks.count(),
            ..run
        })
    }

    fn report(&self, written: Vec<Written>, checks: &mut Checks) -> Result<Report> {
        let spec = &self.pipeline.spec;
        let name = self.pipeline.name.as_str();
        let datasets = self
            .datasets
            .iter()
            .zip(&written)
            .map(|(dataset, written)| dataset.entry(written));
        let datasets: Vec<_> = datasets.collect::<Result<_>>()?;
        let counted: Vec<Counted> = written.into_iter().map(|written| written.counted).collect();

        let mut page = Page::new(
            &self.datasets,
            &counted,
            spec.title
                .clone()
                .filter(|title| !title.trim().is_empty())
                .unwrap_or(name.to_owned()),
        );
        let claims: Vec<_> = self
            .claims
            .iter()
            .map(|claim| claim.judge(&page, checks))
            .collect::<Result<_>>()?;
        let rules: Vec<_> = self
            .rules
            .iter()
            .map(|rule| rule.score(&page, checks))
            .collect::<Result<_>>()?;
        checks.verdict(name)?;

        let (mut files, mut explorers) = (Vec::new(), Vec::new());
        for (number, explorer) in (1..).zip(&self.explorers) {
            let path = format!("site/explorers/{name}-{number}.html");
            files.push(text_file(&path, explorer.html(&page)?));
            explorers.push(ExplorerEntry {
                title: explorer.title().to_owned(),
                path,
            });
        }
        let links = explorers.iter().map(|explorer| {
            Span::Link(
                explorer.title.clone(),
                explorer.path.replacen("site/", "../", 1),
            )
        });
        page.document
            .elements
            .extend((!explorers.is_empty()).then(|| Element::Links(links.collect())));
        claim::write_overview(&mut page, &claims);
        page.document.prose(&spec.summary);
        claim::write_details(&mut page, &claims)?;
        rule_section::write(&mut page, &rules)?;
        map::write(&mut page, &self.maps)?;
        chart::write(&mut page, &self.charts)?;
        page.write_datasets(&datasets);

        let document = page.document;
        files.push(text_file(
            format!("reports/{name}.md"),
            markdown(&document, name),
        ));
        files.push(text_file(
            format!("site/reports/{name}.html"),
            html(&document, "../"),
        ));
        files.extend(document.pictures().map(|picture| {
            text_file(
                format!("reports/{name}/{}.svg", picture.name),
                picture.svg.clone(),
            )
        }));
        files.extend(summaries::files(name, &self.datasets, &claims, &rules)?);
        let claims = claims
            .iter()
            .map(|claim| ClaimEntry {
                statement: claim.statement(),
                verdict: claim.verdict.to_owned(),
            })
            .collect();
        let entry = StudyEntry {
            title: document.title,
            summary: spec.summary.trim().to_owned(),
            claims,
            explorers,
            files: files.iter().map(|file| file.entry.clone()).collect(),
        };
        Ok(Report {
            entry,
            datasets,
            files,
        })
    }
}

impl Pipeline {
    /// Gives a file that it names, and that cannot be read, a second place. So a copy of a bundled study runs anywhere.
    pub fn or_beside(self, other: fn(&str) -> Result<endlab_table::Source>) -> Self {
        let first = self.beside;
        Self {
            beside: Box::new(move |name| first(name).or_else(|error| other(name).or(Err(error)))),
            ..self
        }
    }
    /// Reads a pipeline file.
    pub fn read(path: &Path) -> Result<Self> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let folder = path.parent().unwrap_or(path).to_owned();
        let beside = Box::new(move |name: &str| {
            read_text(
                &folder.join(name),
                MAX_COUNTS_BYTES,
                endlab_table::StrayBytes::Replace,
            )
        });
        Self::parse(
            read_text(path, spec::MAX_BYTES, endlab_table::StrayBytes::Refuse)?,
            &stem,
            beside,
        )
    }
}
