//! The Frictionless descriptor. A resource of several files is read as their bytes joined, which Parquet does not
//! survive, so each file is a resource, and a dataset's files share a schema.

use endlab_store::{ColumnEntry, DatasetEntry, FORMAT, Manifest};
use serde_json::{Value, json};

pub fn schema_path(dataset: &str) -> String {
    format!("cards/{dataset}.schema.json")
}

/// The columns in a dataset's files, which lack its partition keys.
pub fn schema(dataset: &DatasetEntry) -> String {
    let stored: Vec<_> = dataset
        .columns
        .iter()
        .filter(|column| !dataset.partition_by.contains(&column.name))
        .collect();
    let field = |column: &&ColumnEntry| {
        let kind = match column.sql_type.as_str() {
            "INTEGER" | "BIGINT" => "integer",
            "BOOLEAN" => "boolean",
            "DOUBLE" => "number",
            _ => "string",
        };
        json!({ "name": column.name, "type": kind, "description": column.meaning })
    };
    let key: Vec<_> = stored
        .iter()
        .filter(|column| dataset.key.contains(&column.name))
        .map(|column| &column.name)
        .collect();
    format!(
        "{:#}\n",
        json!({ "fields": stored.iter().map(field).collect::<Vec<_>>(), "primaryKey": key })
    )
}

pub fn package(manifest: &Manifest) -> String {
    let mut resources = Vec::new();
    for (name, dataset) in &manifest.datasets {
        resources.extend(dataset.files.iter().enumerate().map(|(number, file)| {
            json!({
                "name": format!("{}.{number}", name.to_lowercase()),
                "path": file.path,
                "format": "parquet",
                "mediatype": "application/vnd.apache.parquet",
                // Not `bytes`: frictionless counts none in Parquet, and would call every file invalid.
                "endlab:bytes": file.bytes,
                "hash": format!("sha256:{}", file.sha256),
                "schema": schema_path(name),
                "endlab:dataset": name,
            })
        }));
    }
    let licence = json!({ "name": "CC0-1.0", "title": "CC0 1.0", "path": "https://creativecommons.org/publicdomain/zero/1.0/" });
    let package = json!({
        "name": "endlab",
        "title": "Small games, solved exactly",
        "description": "Each resource is one file of a Hive-partitioned dataset. The folder cards/ describes each dataset.",
        "licenses": [licence],
        "endlab:format": FORMAT,
        "resources": Value::Array(resources),
    });
    format!("{package:#}\n")
}
