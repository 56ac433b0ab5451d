//! `endlab.sql`: the macros, and a view for each dataset.

use endlab_catalog::Catalog;
use endlab_rules::check_name;
use endlab_store::{DatasetEntry, Manifest};
use endlab_table::Scalar;

/// The SQL after which DuckDB reads rules as endlab does.
pub fn macros() -> String {
    endlab_rules::macros(Catalog::FUNCTIONS, "")
}

/// A name as SQL must write it.
pub fn identifier(name: &str) -> String {
    if check_name(&name.into()).is_ok() {
        return name.to_owned();
    }
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub fn script(manifest: &Manifest) -> String {
    let mut views = "\n".to_owned();
    for (name, dataset) in &manifest.datasets {
        views += &view(name, dataset);
    }

    let statements = endlab_rules::macros(Catalog::FUNCTIONS, &views);
    format!("-- Start DuckDB in this folder:  duckdb -init endlab.sql\n\n{statements}")
}

fn view(name: &str, dataset: &DatasetEntry) -> String {
    let mut arguments = Scalar::Text(format!("data/{name}/**/*.parquet")).to_sql();

    // DuckDB would guess the types of the partition keys from the names of the folders.
    let key_types: Vec<_> = dataset
        .columns
        .iter()
        .filter(|column| dataset.partition_by.contains(&column.name))
        .map(|key| format!("'{}': '{}'", key.name, key.sql_type))
        .collect();
    if !key_types.is_empty() {
        arguments += &format!(", hive_types = {{{}}}", key_types.join(", "));
    }

    let view = identifier(name);
    format!("CREATE OR REPLACE TEMP VIEW {view} AS SELECT * FROM read_parquet({arguments});\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_quoted_only_where_sql_needs_that() {
        assert_eq!(identifier("kpk"), "kpk");
        assert_eq!(identifier("select"), r#""select""#);
        assert_eq!(identifier(r#"a "b""#), r#""a ""b""""#);
    }
}
