//! Which descriptions a folder gets.

use endlab_catalog::Catalog;
use endlab_report::{SITE_FILES, html, markdown};
use endlab_store::{Manifest, NewFile};

use super::card::card;
use super::index::index;
use super::{datapackage, duckdb};

/// `is_present` tells whether a path is there. A clone of the repository has the manifest of
/// everything, and neither the data nor the site, so nothing may point at those.
pub fn descriptions(
    manifest: &Manifest,
    catalog: &Catalog,
    is_present: impl Fn(&str) -> bool,
) -> Vec<NewFile> {
    let mut present = manifest.clone();
    present
        .datasets
        .retain(|name, _| is_present(&format!("data/{name}")));
    present
        .studies
        .retain(|name, _| is_present(&format!("site/reports/{name}.html")));
    let has_site = !present.studies.is_empty();

    let mut files = vec![
        NewFile::text("endlab.sql", duckdb::script(&present)),
        NewFile::text("datapackage.json", datapackage::package(&present)),
    ];

    for (name, dataset) in &manifest.datasets {
        let study = dataset
            .study
            .as_ref()
            .and_then(|it| manifest.studies.get(it));
        let card = card(name, dataset, study, catalog);
        files.push(NewFile::text(
            format!("cards/{name}.md"),
            markdown(&card, ""),
        ));
        files.push(NewFile::text(
            datapackage::schema_path(name),
            datapackage::schema(dataset),
        ));

        if has_site && present.datasets.contains_key(name) {
            files.push(NewFile::text(
                format!("site/cards/{name}.html"),
                html(&card, "../"),
            ));
        }
    }

    if has_site {
        files.push(NewFile::text(
            "site/index.html",
            html(&index(&present, catalog), ""),
        ));
        for (name, text) in SITE_FILES {
            files.push(NewFile::text(format!("site/{name}"), text.to_owned()));
        }
    }
    files
}
