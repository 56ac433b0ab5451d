//! `endlab.sql`: the macros, and a view for each dataset.

use endlab_store::{DatasetEntry, Manifest};
use endlab_table::{Scalar, Text};

/// The SQL after which DuckDB reads rules as endlab does.
pub fn macros() -> String {
    endlab_rules::macros(endlab_chess::FUNCTIONS, "")
}

/// A name as SQL must write it.
pub fn identifier(name: &str) -> String {
    match endlab_rules::check_name(&Text::new("", name)) {
        Ok(()) => name.to_owned(),
        Err(_) => format!("\"{}\"", name.replace('"', "\"\"")),
    }
}

fn view((name, dataset): (&String, &DatasetEntry)) -> String {
    let keys = dataset
        .columns
        .iter()
        .filter(|column| dataset.partition_by.contains(&column.name));
    let types: Vec<_> = keys
        .map(|key| format!("'{}': '{}'", key.name, key.sql_type))
        .collect();
    let hive = if types.is_empty() {
        String::new()
    } else {
        format!(", hive_types = {{{}}}", types.join(", "))
    };
    let files = Scalar::Text(format!("data/{name}/**/*.parquet")).to_sql();
    format!(
        "CREATE OR REPLACE TEMP VIEW {} AS SELECT * FROM read_parquet({files}{hive});\n",
        identifier(name)
    )
}

pub fn script(manifest: &Manifest) -> String {
    let views: String = manifest.datasets.iter().map(view).collect();
    let statements = endlab_rules::macros(endlab_chess::FUNCTIONS, &format!("\n{views}"));

    format!("-- Start DuckDB in this folder:  duckdb -init endlab.sql\n\n{statements}")
}
