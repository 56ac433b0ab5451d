//! The site's first page.

use endlab_report::HeadingLevel::Section;
use endlab_report::{ClaimSummary, Document, Element, Sheet, Span};
use endlab_store::{ExplorerEntry, Manifest, StudyEntry};

pub fn index(manifest: &Manifest) -> Document {
    let mut page = Document::new("Rules of thumb, measured");
    page.prose(
        "Each study solves a small game exactly, and tests what people say about it on every \
         position.",
    );

    // Studies that can be explored come first.
    let mut studies: Vec<_> = manifest.studies.iter().collect();
    studies.sort_by_key(|(_, study)| study.explorers.is_empty());
    for (name, study) in studies {
        write_study(&mut page, name, study);
    }

    page.heading(Section, "Datasets");
    let lines = manifest.datasets.iter().map(|(name, dataset)| {
        [
            Span::link(name, format!("cards/{name}.html")),
            Span::text(&dataset.description),
            Span::count(dataset.rows),
        ]
    });
    page.sheet(Sheet::of_spans(["Dataset", "What it holds", "Rows"], lines));

    page
}

fn write_study(page: &mut Document, name: &str, study: &StudyEntry) {
    let first_paragraph = study.summary.split("\n\n").next().unwrap_or_default();
    page.heading(Section, &study.title);
    page.prose(first_paragraph);

    let report = format!("reports/{name}.html");
    let mut links = vec![Span::link("Read the report", &report)];
    for explorer in &study.explorers {
        links.push(Span::link(&explorer.title, address_from("", explorer)));
    }
    page.push(Element::Links(links));

    let claims = study.claims.iter().map(|claim| ClaimSummary {
        statement: claim.statement.clone(),
        verdict: claim.verdict.clone(),
    });
    if let Some(sheet) = Sheet::of_claims(claims, &report) {
        page.sheet(sheet);
    }
}

/// An explorer's address from a page of the site. `to_top` leads from that page to the top folder.
pub fn address_from(to_top: &str, explorer: &ExplorerEntry) -> String {
    explorer.path.replacen("site/", to_top, 1)
}
