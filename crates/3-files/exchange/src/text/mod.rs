//! Rows in text: what a text holds, and how it is cut into cells.

mod guess;
mod kind;
mod layout;
mod records;
mod shape;
mod table;

pub use self::kind::TextKind;
pub use self::layout::{Form, Layout, SEPARATORS};
pub use self::records::Records;
pub use self::shape::{Shape, has_squares, is_heading, is_named, refuse_games_in_cells};
pub use self::table::{FEN, Table};
