//! A report while it is written.

use endlab_report::{Document, Element, Picture, Sheet, Span, board_svg};
use endlab_rules::{Example, Tally};
use endlab_store::DatasetEntry;
use endlab_table::{Diagram, Result, Scalar, Text};

use super::datasets::{Datasets, Rows};
use crate::descriptions::identifier;
use crate::selection::{Asked, Counted, sql};

pub struct Page<'a> {
    pub datasets: &'a Datasets<'a>,
    pub counted: &'a [Counted],
    pub document: Document,
}

/// A position that a pipeline asks to have drawn.
pub struct Shown {
    pub rows: Rows,
    text: Text,
    asked: Asked,
}

impl Shown {
    pub fn ask(datasets: &mut Datasets, dataset: usize, position: &Text) -> Result<Self> {
        let rows = datasets.rows(dataset, &[], Some(position))?;
        let outcome = datasets.expression(dataset, &sql("outcome"))?;
        Ok(Self {
            asked: datasets.ask(&rows, &[&outcome], 1),
            rows,
            text: position.clone(),
        })
    }

    /// Its row, and its outcome in words.
    pub fn example<'p>(&self, page: &Page<'p>) -> Result<(&'p Example, String)> {
        let row = page
            .tally(&self.rows, self.asked)
            .0
            .iter()
            .find_map(|(key, cell)| {
                Some((
                    cell.examples.first()?,
                    key[0].as_outcome()?.in_words().to_owned(),
                ))
            });
        row.ok_or_else(|| {
            self.text.error(format!(
                "this position is not in the dataset `{}`",
                page.datasets.get(self.rows.dataset).name
            ))
        })
    }
}

/// A diagram, with its caption, its position in writing and its link. It gets its name when it is added to a page.
pub fn picture_of(diagram: &Diagram, caption: &str) -> Picture {
    let turn = diagram.white_to_move.map_or("", |white| {
        if white {
            "White to move. "
        } else {
            "Black to move. "
        }
    });
    let mut lines = vec![
        vec![Span::Text(format!("{turn}{caption}."))],
        vec![Span::Code(diagram.text.clone())],
    ];
    lines.extend(
        diagram
            .link
            .iter()
            .map(|link| vec![Span::Link("Analyse on Lichess".to_owned(), link.clone())]),
    );
    Picture {
        name: String::new(),
        svg: board_svg(diagram),
        description: diagram.text.clone(),
        caption: lines,
        per_row: 3,
    }
}

impl<'a> Page<'a> {
    pub fn new(datasets: &'a Datasets<'a>, counted: &'a [Counted], title: String) -> Self {
        Self {
            datasets,
            counted,
            document: Document {
                title,
                elements: Vec::new(),
            },
        }
    }

    pub fn tally(&self, rows: &Rows, asked: Asked) -> &'a Tally {
        &self.counted[rows.dataset][asked]
    }

    pub fn diagram(&self, dataset: usize, example: &Example) -> Diagram {
        self.datasets
            .get(dataset)
            .selection
            .diagram(&self.counted[dataset], example)
    }

    /// A picture of a row, perhaps with best play from it.
    pub fn position(
        &self,
        dataset: usize,
        example: &Example,
        caption: String,
        with_line: bool,
    ) -> Result<Picture> {
        let table = self
            .datasets
            .get(dataset)
            .selection
            .table_of(&self.counted[dataset], example);
        let diagram = table.diagram(&example.key);
        let mut picture = picture_of(&diagram, &caption);
        let line = if with_line {
            table.play()?.best_line(&example.key)?
        } else {
            Vec::new()
        };
        if !line.is_empty() {
            picture.caption.insert(
                1,
                vec![Span::Text(endlab_table::numbered_line(
                    &line,
                    diagram.white_to_move,
                    1,
                ))],
            );
        }
        Ok(picture)
    }

    pub fn add_pictures(&mut self, name: &str, pictures: Vec<Picture>) {
        let named = (1..).zip(pictures).map(|(number, picture)| Picture {
            name: format!("{name}-{number}"),
            ..picture
        });
        self.document
            .elements
            .push(Element::Pictures(named.collect()));
    }

    pub fn add_sheet(&mut self, sheet: Sheet) {
        self.document.elements.push(Element::Sheet(sheet));
    }

    pub fn write_datasets(&mut self, entries: &[DatasetEntry]) {
        self.document.heading(2, "Data");
        self.document.prose(
            "Each query on this page runs in DuckDB, started in the output folder with `duckdb -init endlab.sql`.",
        );
        let datasets = || self.datasets.iter().zip(entries);
        let texts = |name: &String, entry: &DatasetEntry| {
            [name, &entry.description]
                .map(|text| Scalar::Text(text.split_whitespace().collect::<Vec<_>>().join(" ")))
        };
        let rows: Vec<_> = datasets()
            .map(|(dataset, entry)| {
                texts(&dataset.name, entry)
                    .into_iter()
                    .chain([Scalar::Int(entry.rows as i64)])
                    .collect()
            })
            .collect();
        let select = |(dataset, entry): (&crate::Dataset, _)| {
            let [name, description] = texts(&dataset.name, entry).map(|text| text.to_sql());
            format!(
                "SELECT {name}, {description}, count(*) FROM {}",
                identifier(&dataset.name)
            )
        };
        let query = datasets()
            .map(select)
            .collect::<Vec<_>>()
            .join("\nUNION ALL\n")
            + ";";
        self.add_sheet(Sheet::of_values(
            ["Dataset", "What it holds", "Rows"],
            rows,
            Some(query),
        ));

        let derived = entries
            .iter()
            .flat_map(|entry| &entry.columns)
            .filter_map(|column| Some((column, column.sql.as_ref()?)));
        let is_feature = |name: &str| {
            self.datasets
                .pipeline
                .spec
                .rule
                .iter()
                .all(|rule| self.datasets.pipeline.column_of(rule).as_str() != name)
        };
        let mut rows = Vec::new();
        for (column, sql) in derived.filter(|(column, _)| is_feature(&column.name)) {
            let meaning = if column.meaning == *sql {
                String::new()
            } else {
                column.meaning.clone()
            };
            let row = vec![
                Span::Code(column.name.clone()),
                Span::Text(meaning),
                Span::Code(sql.clone()),
            ];
            rows.extend((!rows.contains(&row)).then_some(row));
        }
        if !rows.is_empty() {
            self.add_sheet(Sheet {
                header: ["Feature", "Meaning", "SQL"].map(str::to_owned).into(),
                rows,
                query: None,
            });
        }
    }
}
