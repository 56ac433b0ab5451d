//! The site's first page.

use endlab_report::{Document, Element, Sheet, Span};
use endlab_store::{Manifest, StudyEntry};

use super::count;

fn write_study(page: &mut Document, name: &str, study: &StudyEntry) {
    let report = format!("reports/{name}.html");
    page.heading(2, &study.title);
    page.prose(study.summary.split("\n\n").next().unwrap_or_default());
    let explorers = study.explorers.iter().map(|explorer| {
        Span::Link(
            explorer.title.clone(),
            explorer.path.replacen("site/", "", 1),
        )
    });
    page.elements.push(Element::Links(
        [Span::Link("Read the report".to_owned(), report.clone())]
            .into_iter()
            .chain(explorers)
            .collect(),
    ));
    let claims = study
        .claims
        .iter()
        .map(|claim| (claim.statement.as_str(), claim.verdict.as_str()));
    page.elements
        .extend(Sheet::of_claims(claims, &report).map(Element::Sheet));
}

pub fn index(manifest: &Manifest) -> Document {
    let mut page = Document {
        title: "Rules of thumb, measured".to_owned(),
        elements: Vec::new(),
    };
    page.prose("Each study solves a small game exactly, and tests what people say about it on every position.");
    // Studies that can be explored come first.
    let mut studies: Vec<_> = manifest.studies.iter().collect();
    studies.sort_by_key(|(_, study)| study.explorers.is_empty());
    studies
        .into_iter()
        .for_each(|(name, study)| write_study(&mut page, name, study));

    page.heading(2, "Datasets");
    let rows = manifest.datasets.iter().map(|(name, dataset)| {
        let link = Span::Link(name.clone(), format!("cards/{name}.html"));
        vec![
            link,
            Span::Text(dataset.description.clone()),
            count(dataset.rows),
        ]
    });
    let header = ["Dataset", "What it holds", "Rows"]
        .map(str::to_owned)
        .into();
    page.elements.push(Element::Sheet(Sheet {
        header,
        rows: rows.collect(),
        query: None,
    }));
    page
}
