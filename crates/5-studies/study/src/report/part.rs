//! One claim, rule, strategy, map or chart, as a report has it.

use endlab_report::{Document, Element, HeadingLevel, Span};

use super::scope;
use crate::pipeline::spec::one_line;

pub struct Part {
    pub title: String,
    /// What links call the part. The names of its pictures start with the anchor too.
    pub anchor: String,
    /// What a player would read.
    pub story: Document,
    /// The part's figures, with their queries.
    pub proof: Document,
}

impl Part {
    pub fn new(title: &str, anchor: String) -> Self {
        Self {
            title: one_line(title),
            anchor,
            story: Document::default(),
            proof: Document::default(),
        }
    }

    /// The part, with the rows that it is about below its picture or its opening sentence.
    pub fn with_scope(mut self, scope: &str) -> Self {
        match self.story.elements.first_mut() {
            Some(Element::Pictures(pictures)) => {
                pictures[0]
                    .caption
                    .push(Span::prose(&format!("Drawn from: {scope}.")));
            }
            Some(Element::Paragraph(spans)) => {
                spans.push(Span::text(" "));
                spans.extend(Span::prose(&scope::sentence(scope)));
            }
            _ => unreachable!("a story opens with a picture or a sentence"),
        }
        self
    }

    pub fn heading(&self) -> Element {
        Element::Heading {
            level: HeadingLevel::Subsection,
            text: self.title.clone(),
            anchor: Some(self.anchor.clone()),
        }
    }
}
