//! How an answer is shown. Each makes one `Document`, which a terminal and a notebook both render.

use endlab_report::{Document, html_fragment, terminal_text};
use endlab_table::Result;

/// An answer that people read. Programs read its JSON.
pub trait Answer {
    /// The answer's sentences, sheets and boards.
    fn document(&self) -> Result<Document>;

    /// The document as text for a terminal.
    fn text(&self) -> Result<String> {
        Ok(terminal_text(&self.document()?))
    }

    /// The document as HTML, for a place in a notebook.
    fn html(&self) -> Result<String> {
        Ok(html_fragment(&self.document()?))
    }
}
