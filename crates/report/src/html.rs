//! A page as HTML that needs no network. Its pictures are written into it.

use std::collections::BTreeSet;

use crate::document::{Document, Element, Picture, Sheet, Span, display_value};
use crate::escape::xml;

/// The style sheet, which is to be in the site's top folder as `style.css`.
pub const STYLE: &str = include_str!("site/style.css");

/// A page with at least so many sections lists them at its top.
const SECTIONS_FOR_CONTENTS: usize = 3;

/// The frame of every page. `root` leads from the page to the site's top folder.
pub fn frame(title: &str, root: &str, body: &str) -> String {
    let (title, home) = (
        xml(title),
        format!("<a href=\"{root}index.html\">endlab</a>"),
    );
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{title}</title>\n\
         <link rel=\"icon\" href=\"data:,\">\n<link rel=\"stylesheet\" href=\"{root}style.css\">\n</head>\n<body>\n\
         <header>{home}</header>\n<main>\n<h1>{title}</h1>\n{body}\n</main>\n\
         <footer>Solved exactly by {home}. The data are in the public domain, under CC0.</footer>\n</body>\n</html>\n"
    )
}

/// The whole page.
pub fn html(document: &Document, root: &str) -> String {
    let (mut anchors, mut contents, mut body) = (BTreeSet::new(), Vec::new(), Vec::new());
    for block in &document.elements {
        body.push(match block {
            Element::Heading(level, text) => {
                let anchor = new_anchor(text, &mut anchors);
                contents.extend(
                    (*level == 2).then(|| format!("<a href=\"#{anchor}\">{}</a>", xml(text))),
                );
                format!("<h{level} id=\"{anchor}\">{}</h{level}>", xml(text))
            }
            Element::Paragraph(spans) => format!("<p>{}</p>", line(spans)),
            Element::Links(links) => format!("<p class=\"actions\">{}</p>", line(links)),
            Element::Code(language, code) => listing(language, code),
            Element::Sheet(sheet) => table(sheet),
            Element::Queries(queries) => folded("Queries", &queries.join("\n\n")),
            Element::Pictures(all) => pictures(all),
        });
    }
    if contents.len() >= SECTIONS_FOR_CONTENTS {
        body.insert(
            0,
            format!("<nav aria-label=\"Contents\">{}</nav>", contents.join(" ")),
        );
    }
    frame(&document.title, root, &body.join("\n"))
}

fn new_anchor(heading: &str, taken: &mut BTreeSet<String>) -> String {
    let words = heading
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut anchor = words.collect::<Vec<_>>().join("-").to_lowercase();
    while anchor.is_empty() || !taken.insert(anchor.clone()) {
        anchor.push('_');
    }
    anchor
}

fn span(span: &Span) -> String {
    match span {
        Span::Text(text) => xml(text),
        Span::Strong(text) => format!("<strong>{}</strong>", xml(text)),
        Span::Code(code) => format!("<code>{}</code>", xml(code)),
        Span::Link(text, address) => format!("<a href=\"{}\">{}</a>", xml(address), xml(text)),
        Span::Verdict(verdict) => format!(
            "<span class=\"verdict\" data-verdict=\"{0}\">{0}</span>",
            xml(verdict)
        ),
        Span::Value(value) => xml(&display_value(value)),
    }
}

fn line(spans: &[Span]) -> String {
    spans.iter().map(span).collect()
}

/// A block that may scroll takes the focus, so that the arrow keys can scroll it.
fn listing(language: &str, code: &str) -> String {
    format!(
        "<pre class=\"{language}\" tabindex=\"0\">{}</pre>",
        xml(code.trim_end())
    )
}

fn folded(summary: &str, sql: &str) -> String {
    format!(
        "<details><summary>{summary}</summary>{}</details>",
        listing("sql", sql)
    )
}

fn table(sheet: &Sheet) -> String {
    let classes: Vec<_> = (0..sheet.header.len())
        .map(|column| {
            if sheet.is_numeric(column) {
                " class=\"number\""
            } else {
                ""
            }
        })
        .collect();
    let row = |tag: &str, cells: Vec<String>| {
        format!(
            "<tr>{}</tr>\n",
            cells
                .iter()
                .zip(&classes)
                .map(|(cell, class)| format!("<{tag}{class}>{cell}</{tag}>"))
                .collect::<String>()
        )
    };
    let head = row("th", sheet.header.iter().map(|head| xml(head)).collect());
    let rows: String = sheet
        .rows
        .iter()
        .map(|cells| row("td", cells.iter().map(span).collect()))
        .collect();
    let query = sheet
        .query
        .as_ref()
        .map_or(String::new(), |query| folded("Query", query));
    format!(
        "<div class=\"sheet\"><div tabindex=\"0\"><table><thead>{head}</thead><tbody>\n{rows}</tbody></table></div>{query}</div>"
    )
}

fn pictures(pictures: &[Picture]) -> String {
    let figure = |picture: &Picture| {
        let caption: String = picture
            .caption
            .iter()
            .map(|spans| format!("<span>{}</span>", line(spans)))
            .collect();
        format!(
            "<figure>{}<figcaption>{caption}</figcaption></figure>\n",
            picture.svg.trim_end()
        )
    };
    let class = if pictures.iter().any(|picture| picture.per_row == 1) {
        "charts"
    } else {
        "diagrams"
    };
    format!(
        "<div class=\"{class}\">{}</div>",
        pictures.iter().map(figure).collect::<String>()
    )
}
