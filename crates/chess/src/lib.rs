//! Chess endings as tables: their names, columns and rows, with a cache on disk and a prober for single positions.

mod blocks;
mod cache;
mod canonical;
mod columns;
mod expand;
mod fen;
mod functions;
mod line;
mod name;
mod pack;
mod plain;
mod probe;
mod promotions;
mod rows;
mod syzygy;
mod table;
mod tablebase;

pub use cache::{Cache, CacheEntry};
pub use canonical::canonical_row;
pub use endlab_solver::Material;
pub use fen::{Ignored, Reading, board_offset, diagram_of, fen_of_row, parse_fen, read_position};
pub use functions::FUNCTIONS;
pub use line::{Probe, ProbedMove};
pub use name::{MAX_MEN, parse_material};
pub use plain::{PLAIN_KPK, PlainKpk};
pub use probe::{Prober, Verdict};
pub use syzygy::{Comparison, SyzygyFolder};
pub use table::ChessTable;
pub use tablebase::Tablebase;
