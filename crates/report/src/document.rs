//! A page, before it is written as Markdown or HTML.

use endlab_table::{Scalar, with_commas};

/// A page.
#[derive(Clone, Default)]
pub struct Document {
    /// Its title.
    pub title: String,
    /// What it holds.
    pub elements: Vec<Element>,
}

/// A part of a page.
#[derive(Clone)]
pub enum Element {
    /// A heading, of level 2 or 3.
    Heading(usize, String),
    /// A paragraph.
    Paragraph(Vec<Span>),
    /// Links to other pages of the site, which Markdown leaves out.
    Links(Vec<Span>),
    /// Program text, after its language.
    Code(&'static str, String),
    /// A table.
    Sheet(Sheet),
    /// The DuckDB queries behind some pictures.
    Queries(Vec<String>),
    /// Pictures side by side, each with its caption.
    Pictures(Vec<Picture>),
}

/// A part of a line.
#[derive(Clone, PartialEq)]
pub enum Span {
    /// Plain text.
    Text(String),
    /// Text that stands out.
    Strong(String),
    /// A name, an expression or a position.
    Code(String),
    /// A link: its text, then its address.
    Link(String, String),
    /// A claim's verdict.
    Verdict(String),
    /// A value in a table.
    Value(Scalar),
}

/// A table of figures.
#[derive(Clone, Default)]
pub struct Sheet {
    /// The heads of its columns.
    pub header: Vec<String>,
    /// Its cells.
    pub rows: Vec<Vec<Span>>,
    /// The DuckDB query that gives the same rows.
    pub query: Option<String>,
}

/// A drawing.
#[derive(Clone)]
pub struct Picture {
    /// The name of its file, without an ending.
    pub name: String,
    /// The drawing.
    pub svg: String,
    /// What it shows, for those who cannot see it.
    pub description: String,
    /// The lines below it.
    pub caption: Vec<Vec<Span>>,
    /// How many like it fit side by side.
    pub per_row: usize,
}

impl Span {
    /// A user's prose, in which only `backticks` mean anything.
    pub fn prose(text: &str) -> Vec<Self> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if !text.matches('`').count().is_multiple_of(2) {
            return vec![Self::Text(text)];
        }
        let parts = text
            .split('`')
            .enumerate()
            .filter(|(_, part)| !part.is_empty());
        parts
            .map(|(index, part)| {
                if index % 2 == 0 {
                    Self::Text(part.to_owned())
                } else {
                    Self::Code(part.to_owned())
                }
            })
            .collect()
    }
}

impl Sheet {
    /// A table of plain values.
    pub fn of_values(
        header: impl IntoIterator<Item = impl ToString>,
        rows: impl IntoIterator<Item = Vec<Scalar>>,
        query: Option<String>,
    ) -> Self {
        let rows = rows
            .into_iter()
            .map(|row| row.into_iter().map(Span::Value).collect())
            .collect();
        Self {
            header: header.into_iter().map(|head| head.to_string()).collect(),
            rows,
            query,
        }
    }

    /// A table of claims and their verdicts, unless there are none. Each links to its section of `page`.
    pub fn of_claims<S: AsRef<str>>(
        claims: impl Iterator<Item = (S, S)>,
        page: &str,
    ) -> Option<Self> {
        let row = |(number, (statement, verdict)): (usize, (S, S))| {
            let link = Span::Link(number.to_string(), format!("{page}#claim-{number}"));
            vec![
                link,
                Span::Text(statement.as_ref().replace('`', "")),
                Span::Verdict(verdict.as_ref().to_owned()),
            ]
        };
        let rows: Vec<_> = (1..).zip(claims).map(row).collect();
        (!rows.is_empty()).then(|| Self {
            header: ["No.", "Claim", "Verdict"].map(str::to_owned).into(),
            rows,
            query: None,
        })
    }

    /// Whether a column holds numbers, which line up on the right.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().all(|row| {
            matches!(
                row[column],
                Span::Value(Scalar::Int(_) | Scalar::Real(_) | Scalar::Null)
            )
        })
    }
}

impl Document {
    /// Adds a heading.
    pub fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.elements.push(Element::Heading(level, text.into()));
    }

    /// Adds a user's prose. A blank line starts a new paragraph.
    pub fn prose(&mut self, text: &str) {
        let paragraphs = text
            .split("\n\n")
            .map(Span::prose)
            .filter(|spans| !spans.is_empty());
        self.elements.extend(paragraphs.map(Element::Paragraph));
    }

    /// Every picture.
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.elements.iter().flat_map(|block| {
            if let Element::Pictures(pictures) = block {
                pictures.as_slice()
            } else {
                &[]
            }
        })
    }
}

/// A value as tables print it. Shares have two decimals, and other fractions all that they need.
pub fn display_value(value: &Scalar) -> String {
    match *value {
        Scalar::Null => "–".to_owned(),
        Scalar::Int(count @ 0..) => with_commas(count as u64),
        Scalar::Real(share) if format!("{share:.2}").parse() == Ok(share) => format!("{share:.2}"),
        _ => value.to_string(),
    }
}
