//! The pages on which a reader plays against a study's strategies.

use endlab_report::HeadingLevel::Section;
use endlab_report::{Document, Element, ReportLink, SparringPage, sparring_html};
use endlab_store::{ExplorerEntry, NewFile};
use endlab_strategy::Goal;
use endlab_table::Side;

use super::findings::Findings;
use super::strategies::name_of;
use crate::pipeline::spec::{StepSpec, one_line};
use crate::pipeline::story::PartId;

/// Adds the pages to `files`, and gives their entries in the manifest.
pub fn write(findings: &Findings, files: &mut Vec<NewFile>) -> Vec<ExplorerEntry> {
    let mut entries = Vec::new();

    for (place, proved) in findings.strategies.iter().enumerate() {
        let Some(sparring) = &proved.proof.sparring else {
            continue;
        };
        let spec = proved.strategy.spec;

        let page = SparringPage {
            title: spec.title(),
            report: ReportLink {
                title: findings.title(),
                address: &format!("../../reports/{}.html", findings.name()),
            },
            strategy_is_white: spec.side == Side::White,
            strategy_wins: spec.goal == Goal::Win,
            steps: spec.step.iter().map(name_and_words).collect(),
            about: about(findings, place),
            start: &sparring.start,
            turns: &sparring.turns,
        };
        let path = findings.links().sparring_path(&name_of(proved));
        files.push(NewFile::text(&path, sparring_html(&page)));

        let title = one_line(spec.title());
        entries.push(ExplorerEntry { title, path });
    }
    entries
}

/// A step's name and its words. A step that has no words is told by its SQL.
fn name_and_words(step: &StepSpec) -> [String; 2] {
    let words = match step.text.trim() {
        "" => step.sql.get_ref(),
        text => text,
    };
    [step.name.get_ref().clone(), one_line(words)]
}

/// All that the article says on the way to a strategy's steps, and the terms that those use.
fn about(findings: &Findings, place: usize) -> Document {
    let proved = &findings.strategies[place];
    let mut page = Document::default();

    page.heading(Section, "How it plays");
    let mut chapters = findings.sections.story.chapters.iter();
    if let Some(chapter) = chapters.find(|it| it.shown.contains(&PartId::Strategy(place))) {
        page.prose(&chapter.text);
    }
    page.prose(&proved.strategy.spec.description);
    page.prose("The first step that some move fits decides.");

    let terms = proved.terms();
    if !terms.is_empty() {
        page.heading(Section, "Terms");
        page.push(Element::List(terms));
    }
    page
}
