//! The files that describe a whole output folder. All follow from its manifest.

mod card;
mod datapackage;
mod duckdb;
mod index;

use endlab_report::{EXPLORER_SCRIPT, STYLE, Span, html, markdown};
use endlab_store::{Manifest, NewFile};
use endlab_table::Scalar;

pub use self::duckdb::{identifier, macros};
use crate::publish::text_file;

/// A count in a table's cell.
fn count(count: u64) -> Span {
    i64::try_from(count).map_or_else(
        |_| Span::Text(count.to_string()),
        |count| Span::Value(Scalar::Int(count)),
    )
}

/// `is_present` tells whether a path is there: a clone has the manifest of everything, and neither data nor site.
pub fn descriptions(manifest: &Manifest, is_present: impl Fn(&str) -> bool) -> Vec<NewFile> {
    let mut present = manifest.clone();
    present
        .datasets
        .retain(|name, _| is_present(&format!("data/{name}")));
    present
        .studies
        .retain(|name, _| is_present(&format!("site/reports/{name}.html")));

    let mut files = vec![
        text_file("endlab.sql", duckdb::script(&present)),
        text_file("datapackage.json", datapackage::package(&present)),
    ];
    for (name, dataset) in &manifest.datasets {
        let card = card::card(name, dataset);
        files.push(text_file(format!("cards/{name}.md"), markdown(&card, "")));
        files.push(text_file(
            datapackage::schema_path(name),
            datapackage::schema(dataset),
        ));
        if !present.studies.is_empty() && present.datasets.contains_key(name) {
            files.push(text_file(
                format!("site/cards/{name}.html"),
                html(&card, "../"),
            ));
        }
    }
    if !present.studies.is_empty() {
        let site = [
            ("index.html", html(&index::index(&present), "")),
            ("style.css", STYLE.to_owned()),
            ("explorer.js", EXPLORER_SCRIPT.to_owned()),
        ];
        files.extend(site.map(|(name, text)| text_file(format!("site/{name}"), text)));
    }
    files
}
