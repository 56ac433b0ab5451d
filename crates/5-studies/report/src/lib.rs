//! Boards, charts and pages: what a reader sees of a study.
//!
//! ```text
//! Diagram ── board_svg, map_svg ─────┐                        ┌── markdown
//!                                    ├── Picture ── Document ─┼── terminal_text
//! shares ─── line_chart, grid_chart ─┘                        └── html
//!
//! Explorer ── explorer_html          SparringPage ── sparring_html
//! SheetExercise ── worksheet_html
//! ```
//!
//! Nothing here reads a table or writes a file. A user's text is escaped here and nowhere else, so
//! callers pass it as it is.

mod board;
mod chart;
mod escape;
mod explorer;
mod page;
mod palette;
mod site;
mod sparring;
mod svg;
mod worksheet;

pub use board::correspondence::{Correspondence, correspondence_svg};
pub use board::diagram::board_svg;
pub use board::layout::file_name;
pub use board::map::{MapSquare, map_svg};
pub use board::map_text::map_text;
pub use board::print::{in_black_and_white, png};
pub use board::text::board_beside;
pub use chart::AxisLabels;
pub use chart::grid::{GridCell, grid_chart};
pub use chart::line::{Point, Series, line_chart};
pub use explorer::data::{Explorer, ExplorerBoard, ExplorerRule, Mark, PositionKind};
pub use explorer::page::{ReportLink, explorer_html};
pub use explorer::positions::{ExplorerPosition, KindsByPosition, SquareNumber};
pub use page::document::{Document, Element, HeadingLevel, Language, Picture, PictureKind};
pub use page::html::{html, html_fragment};
pub use page::markdown::markdown;
pub use page::pictures::{add_pictures, position_picture, titled_picture, zone_picture};
pub use page::sheet::Sheet;
pub use page::span::{Span, display_value};
pub use page::terminal::terminal_text;
pub use palette::NOT_SETTLED;
pub use site::SITE_FILES;
pub use sparring::{SparringPage, sparring_html};
pub use worksheet::{SheetExercise, SheetTurn, worksheet_html};
