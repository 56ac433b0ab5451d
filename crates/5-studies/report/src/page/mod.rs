//! A page of text, tables and pictures, and its three forms: Markdown, HTML and plain text.
//!
//! A `Document` is a list of `Element`s, each a block on the page. A line within one is a list of
//! `Span`s.

pub mod document;
pub mod html;
pub mod markdown;
pub mod pictures;
pub mod sheet;
pub mod span;
pub mod terminal;
