//! A dataset's card: all that someone who is handed the files needs to know.

use endlab_report::{Document, Element, Sheet, Span};
use endlab_store::{DatasetEntry, FORMAT};
use endlab_table::with_commas;

use super::{count, identifier};

/// With more tables than this, the card names the first and the last.
const TABLES_LISTED: usize = 12;
/// With more rows than this, a dataset takes about a gigabyte in memory.
const LARGE_ROWS: u64 = 5_000_000;

fn sheet<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [Span; N]>) -> Element {
    Element::Sheet(Sheet {
        header: header.map(str::to_owned).into(),
        rows: rows.into_iter().map(Vec::from).collect(),
        query: None,
    })
}

fn row_convention(dataset: &DatasetEntry) -> String {
    let unit = if dataset.key.iter().any(|name| name == "move") {
        "legal move from each"
    } else {
        ""
    };
    let symmetry = match dataset.canonical {
        true => "that is the first of its symmetry class; weight is the size of the class",
        false => "of the whole board, mirror images included",
    };
    let row = format!("One row for each {unit} legal position {symmetry}.").replace("  ", " ");
    let is_chess = dataset.columns.iter().any(|column| column.name == "wk");
    row + if is_chess {
        " Unreachable positions count; none has castling or en passant rights."
    } else {
        ""
    }
}

/// A line of Python for each reader. DuckDB and Polars are lazy; the other two would hold a large dataset whole.
fn loaders(name: &str, dataset: &DatasetEntry) -> [String; 4] {
    let duckdb =
        format!("duckdb.read_parquet(\"data/{name}/**/*.parquet\", hive_partitioning=True)");
    let polars = format!("polars.scan_parquet(\"data/{name}\")");

    match dataset.files.first().filter(|_| dataset.rows > LARGE_ROWS) {
        Some(first) => [
            duckdb,
            polars,
            format!("pyarrow.dataset.dataset(\"data/{name}\", partitioning=\"hive\")"),
            format!(
                "pandas.read_parquet(\"{}\")  # one file at a time: all may not fit in memory",
                first.path
            ),
        ],
        None => [
            duckdb,
            polars,
            format!("pyarrow.parquet.read_table(\"data/{name}\")"),
            format!("pandas.read_parquet(\"data/{name}\")"),
        ],
    }
}

pub fn card(name: &str, dataset: &DatasetEntry) -> Document {
    let mut card = Document {
        title: format!("Dataset {name}"),
        elements: Vec::new(),
    };
    card.prose(&dataset.description);
    let tables = match dataset.tables.as_slice() {
        [first, .., last] if dataset.tables.len() > TABLES_LISTED => {
            format!("{} tables, from {first} to {last}", dataset.tables.len())
        }
        tables => tables.join(", "),
    };
    let outcomes: Vec<_> = dataset
        .outcomes
        .iter()
        .map(|(outcome, &rows)| format!("{} {outcome}", with_commas(rows)))
        .collect();
    let code = |text: String| {
        if text.is_empty() {
            Span::Text("none".to_owned())
        } else {
            Span::Code(text)
        }
    };
    let facts = [
        ("Tables", Span::Text(tables)),
        ("Row convention", Span::Text(row_convention(dataset))),
        ("Filter", code(dataset.filter.clone().unwrap_or_default())),
        (
            "Rows",
            Span::Text(format!(
                "{}: {}",
                with_commas(dataset.rows),
                outcomes.join(", ")
            )),
        ),
        ("Key", code(dataset.key.join(", "))),
        ("Partition keys", code(dataset.partition_by.join(", "))),
        (
            "Licence",
            Span::Text("CC0 1.0: in the public domain".to_owned()),
        ),
        ("Format version", Span::Text(FORMAT.to_string())),
    ];
    card.elements.push(sheet(
        ["Fact", "Value"],
        facts.map(|(fact, value)| [Span::Text(fact.to_owned()), value]),
    ));

    card.heading(2, "Loading");
    card.prose(&format!(
        "In the output folder, `duckdb -init endlab.sql` gives the view `{}`. In Python:",
        identifier(name)
    ));
    card.elements
        .push(Element::Code("python", loaders(name, dataset).join("\n")));

    card.heading(2, "Columns");
    let columns = dataset.columns.iter().map(|column| {
        let kind = format!(
            "{}{}",
            column.sql_type,
            if column.nullable { ", or NULL" } else { "" }
        );
        [
            Span::Code(column.name.clone()),
            Span::Text(kind),
            Span::Text(column.meaning.clone()),
        ]
    });
    card.elements
        .push(sheet(["Column", "Type", "Meaning"], columns));

    card.heading(2, "Files");
    card.prose("`endlab verify` checks them all against these sizes and checksums.");
    let files = dataset.files.iter().map(|file| {
        [
            Span::Code(
                file.path
                    .splitn(3, '/')
                    .last()
                    .unwrap_or_default()
                    .to_owned(),
            ),
            count(file.rows.unwrap_or(0)),
            count(file.bytes),
            Span::Code(file.sha256.clone()),
        ]
    });
    card.elements
        .push(sheet(["File", "Rows", "Bytes", "SHA-256"], files));
    card
}
