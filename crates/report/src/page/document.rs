//! A page, before it is written as Markdown or HTML.

use endlab_table::BoardMove;

use crate::page::sheet::Sheet;
use crate::page::span::Span;

/// A page.
///
/// ```
/// use endlab_report::{Document, HeadingLevel, markdown};
///
/// let mut page = Document::new("King and pawn");
/// page.heading(HeadingLevel::Section, "Rules");
/// page.prose("Is `wk` *ahead*?");
///
/// assert_eq!(
///     markdown(&page, "kpk"),
///     "# King and pawn\n\n## Rules\n\nIs `wk` \\*ahead\\*?\n"
/// );
/// ```
#[derive(Clone, Default, Debug)]
pub struct Document {
    /// Its title.
    pub title: String,
    /// What it holds, from the top down.
    pub elements: Vec<Element>,
}

impl Document {
    /// A page with only a title.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            elements: Vec::new(),
        }
    }

    /// Adds an element.
    pub fn push(&mut self, element: Element) {
        self.elements.push(element);
    }

    /// Adds a heading.
    pub fn heading(&mut self, level: HeadingLevel, text: impl Into<String>) {
        let text = text.into();
        self.push(Element::Heading {
            level,
            text,
            anchor: None,
        });
    }

    /// Adds a sheet.
    pub fn sheet(&mut self, sheet: Sheet) {
        self.push(Element::Sheet(sheet));
    }

    /// Adds program text.
    pub fn code(&mut self, language: Language, text: impl Into<String>) {
        let text = text.into();
        self.push(Element::Code { language, text });
    }

    /// Adds a user's prose, as [`Span::prose`] reads it. A blank line starts a new paragraph.
    pub fn prose(&mut self, text: &str) {
        for paragraph in text.split("\n\n") {
            let spans = Span::prose(paragraph);
            if !spans.is_empty() {
                self.push(Element::Paragraph(spans));
            }
        }
    }

    /// Every picture. Markdown only links to them, so each needs a file.
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.elements.iter().flat_map(|element| match element {
            Element::Pictures(pictures) => pictures.as_slice(),
            _ => &[],
        })
    }
}

/// A part of a page.
#[derive(Clone, Debug)]
pub enum Element {
    /// A heading.
    Heading {
        /// What it heads.
        level: HeadingLevel,
        /// Its words.
        text: String,
        /// What links call it, if not its words. It must not be a user's text.
        anchor: Option<String>,
    },
    /// The sentence that a page opens with.
    Lead(Vec<Span>),
    /// A paragraph.
    Paragraph(Vec<Span>),
    /// Items with bullets.
    List(Vec<Vec<Span>>),
    /// A paragraph that is hidden until its label is clicked.
    Folded {
        /// The label.
        label: &'static str,
        /// The paragraph.
        spans: Vec<Span>,
    },
    /// Links that stand out, as buttons.
    Links(Vec<Span>),
    /// Text that keeps its lines and spaces.
    Code {
        /// What it is written in.
        language: Language,
        /// The text.
        text: String,
    },
    /// A table.
    Sheet(Sheet),
    /// The DuckDB queries behind some pictures, folded away.
    Queries(Vec<String>),
    /// Pictures side by side, each with its caption.
    Pictures(Vec<Picture>),
}

/// What a heading heads.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum HeadingLevel {
    /// A part of the page, which its contents list.
    Section,
    /// A part of a section.
    Subsection,
}

impl HeadingLevel {
    /// The level in Markdown and HTML, where the page's title has level 1.
    pub(crate) fn number(self) -> usize {
        match self {
            Self::Section => 2,
            Self::Subsection => 3,
        }
    }
}

/// What an [`Element::Code`] is written in.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Language {
    /// DuckDB's SQL.
    Sql,
    /// Python.
    Python,
    /// Plain words.
    Text,
}

impl Language {
    /// Its name after a Markdown fence, and its class in HTML.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Sql => "sql",
            Self::Python => "python",
            Self::Text => "text",
        }
    }
}

/// A drawing.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The name of its file, without an ending.
    pub name: String,
    /// The drawing.
    pub svg: String,
    /// What it shows, for those who cannot see it.
    pub description: String,
    /// The lines below it.
    pub caption: Vec<Vec<Span>>,
    /// What it is, which decides the room that it gets.
    pub kind: PictureKind,
    /// Moves from its position, which the site can play through.
    pub line: Vec<BoardMove>,
}

/// What a picture is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum PictureKind {
    /// A position or a map. Three fit side by side.
    Diagram,
    /// A chart, which takes the page's width.
    Chart,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_blank_line_starts_a_paragraph_and_none_is_empty() {
        let mut page = Document::default();

        page.prose("One\nline.\n\n \n\nTwo.\n\n");

        assert_eq!(page.elements.len(), 2);
    }
}
