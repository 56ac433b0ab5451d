//! Summary frames, boards, charts and pages. Every text that passes through here stays text.

mod board;
mod chart;
mod document;
mod escape;
mod explorer;
mod html;
mod map;
mod markdown;
mod palette;
mod pieces;
mod scores;

pub use board::{board_svg, board_text};
pub use chart::{Point, Series, grid_chart, line_chart};
pub use document::{Document, Element, Picture, Sheet, Span, display_value};
pub use explorer::{EXPLORER_SCRIPT, Explorer, ExplorerBoard, explorer_html, runs};
pub use html::{STYLE, html};
pub use map::{MapSquare, map_svg};
pub use markdown::markdown;
pub use scores::{Judgement, Score, ScoredCell, percent, scores};
