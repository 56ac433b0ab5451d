//! Rows in text: what a text holds, and how it is cut into cells.

mod kind;
mod layout;
mod records;
mod shape;

pub use self::kind::TextKind;
pub use self::layout::{Form, Layout, SEPARATORS};
pub use self::records::Records;
pub use self::shape::{
    FEN, Shape, Table, has_squares, is_heading, is_named, refuse_games_in_cells,
};
