//! Chess endings as tables: their names, columns and rows, with a cache on disk and a prober for single positions.

mod cache;
mod functions;
mod notation;
mod plain;
mod probe;
mod scan;
mod table;
mod tablebase;

pub use cache::{Cache, CacheEntry};
pub use endlab_solver::Material;
pub use functions::FUNCTIONS;
pub use notation::fen::{
    Ignored, Reading, board_offset, diagram_of, fen_of_row, parse_fen, read_position,
};
pub use notation::name::{MAX_MEN, parse_material};
pub use plain::{PLAIN_KPK, PlainKpk};
pub use probe::Prober;
pub use probe::syzygy::{Comparison, SyzygyFolder};
pub use scan::canonical::canonical_row;
pub use table::{ChessTable, ending_of};
pub use tablebase::Tablebase;
