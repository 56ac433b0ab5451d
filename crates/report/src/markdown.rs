//! A page as Markdown, in GitHub's dialect.

use crate::{Document, Element, Picture, Sheet, Span, display_value, escape};

/// The page's text. Its pictures are to be in `picture_folder`.
pub fn markdown(document: &Document, picture_folder: &str) -> String {
    let block = |block: &Element| match block {
        Element::Heading(level, text) => {
            format!("{} {}", "#".repeat(*level), escape::markdown(text))
        }
        Element::Paragraph(spans) => line(spans),
        Element::Links(_) => String::new(),
        Element::Code(language, code) => fenced(language, code),
        Element::Sheet(sheet) => table(sheet),
        Element::Queries(queries) => folded("Queries", &queries.join("\n\n")),
        Element::Pictures(all) => {
            let rows = all.chunks(all.first().map_or(1, |first| first.per_row));
            rows.map(|row| pictures(row, picture_folder))
                .collect::<Vec<_>>()
                .join("\n\n")
        }
    };
    let blocks = [Element::Heading(1, document.title.clone())]
        .iter()
        .chain(&document.elements)
        .map(block)
        .collect::<Vec<_>>();
    blocks
        .into_iter()
        .filter(|block| !block.is_empty())
        .collect::<Vec<_>>()
        .join("\n\n")
        + "\n"
}

fn span(span: &Span) -> String {
    match span {
        Span::Text(text) => escape::markdown(text),
        Span::Strong(text) | Span::Verdict(text) => {
            format!("**{}**", escape::markdown(text.trim()))
        }
        // A code span has no escapes, so what could end it or its table's cell is written as plain text.
        Span::Code(code)
            if code.contains(['`', '|', '\n', '\r'])
                || code.contains("</")
                || code.contains("<s") =>
        {
            escape::markdown(code)
        }
        Span::Code(code) => format!("`{code}`"),
        Span::Link(text, address) => format!("[{}]({address})", escape::markdown(text)),
        Span::Value(value) => escape::markdown(&display_value(value)),
    }
}

fn line(spans: &[Span]) -> String {
    spans.iter().map(span).collect()
}

fn fenced(language: &str, code: &str) -> String {
    let longest_run = code
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_end())
}

fn folded(summary: &str, sql: &str) -> String {
    format!(
        "<details><summary>{summary}</summary>\n\n{}\n\n</details>",
        fenced("sql", sql)
    )
}

fn row(cells: impl IntoIterator<Item = String>) -> String {
    format!("| {} |", cells.into_iter().collect::<Vec<_>>().join(" | "))
}

fn table(sheet: &Sheet) -> String {
    let alignment = (0..sheet.header.len()).map(|column| {
        if sheet.is_numeric(column) {
            "--:"
        } else {
            "---"
        }
        .to_owned()
    });
    let head = [
        row(sheet.header.iter().map(|head| escape::markdown(head))),
        row(alignment),
    ];
    let table = head
        .into_iter()
        .chain(sheet.rows.iter().map(|cells| row(cells.iter().map(span))))
        .collect::<Vec<_>>()
        .join("\n");
    match &sheet.query {
        Some(query) => format!("{table}\n\n{}", folded("Query", query)),
        None => table,
    }
}

fn pictures(pictures: &[Picture], folder: &str) -> String {
    let image = |picture: &Picture| {
        format!(
            "![{}]({folder}/{}.svg)",
            escape::markdown(&picture.description),
            picture.name
        )
    };
    let caption = |picture: &Picture| {
        picture
            .caption
            .iter()
            .map(|spans| line(spans))
            .collect::<Vec<_>>()
            .join("<br>")
    };
    [
        row(pictures.iter().map(image)),
        row(pictures.iter().map(|_| ":-:".to_owned())),
        row(pictures.iter().map(caption)),
    ]
    .join("\n")
}
