//! Bit-parallel retrograde analysis of chess endings.
//!
//! # The method
//!
//! A position is one bit, so a set of positions is a bitmap. For a set `S`, `moves_into(S)` is the
//! set of positions with a move into `S`. It is made by shifting and masking whole vectors: no
//! position is ever visited by itself. Starting from the mates, each ply then costs two sweeps:
//!
//! ```text
//! won  |= moves_into(lost)                some move leads to the other side's loss
//! lost  = open & !moves_into(not_won)     every move leads to the other side's win
//! ```
//!
//! What is still open when a ply changes nothing is a draw. Captures and pawn moves cannot be taken
//! back, so the positions after them are solved first, and enter the loop as known results.
//!
//! # The order to read it in
//!
//! Each folder uses only those above it, and its `mod.rs` introduces its files.
//!
//! | Folder | Answers | Start at |
//! |---|---|---|
//! | `geometry` | Where is a position's bit? | `layout.rs` |
//! | `kernels` | How is `moves_into` made for 512 positions at once? | `tile.rs`, `sweep.rs` |
//! | `solution` | What is stored about a position? | `planes.rs`, `record.rs` |
//! | `retrograde` | How is a slice solved? | `stages.rs`, `attack.rs` |
//! | `plan` | Which slices of which tables are solved, in what order? | `planner.rs` |
//! | `mobility` | How many moves has each position, and how many good ones? | `counter.rs` |
//!
//! # Example
//!
//! ```
//! use endlab_slice_store::SliceStore;
//! use endlab_solver::{Demand, Isa, Material, Metric, Solver, Value, Wdl};
//! use shakmaty::Color::White;
//! use shakmaty::Square::{B6, B8, H1};
//!
//! let store = SliceStore::without_cache(1 << 30);
//! let demand = Demand::whole(&Material::with_kings([White.rook()]), Metric::Dtm);
//! let table = Solver::new(Isa::current(), &store).solve(&[demand])?.remove(0);
//!
//! // White's king, Black's king, the rook: Rh8 is mate.
//! let squares = [B6, B8, H1].map(u8::from);
//! assert_eq!(table.get(&squares, White)?, Some(Value { wdl: Wdl::Win, mark: 1 }));
//! # Ok::<(), endlab_slice_store::StoreError>(())
//! ```

mod geometry;
mod kernels;
mod mobility;
mod plan;
mod retrograde;
mod solution;

/// The kernels that need no [`Layout`], for a search whose slices have any number of fixed men.
pub mod bits {
    pub use crate::geometry::shape::Pattern;
    pub use crate::geometry::squares::{KING_ZONES, attacks_from, between, has_bit, slides};
    pub use crate::kernels::inner_moves::{
        Direction, add_bit_man_moves, directions_of, step_word_man, word_man_moves,
    };
    pub use crate::kernels::scene::{attacks_on_bit_man, attacks_on_word_man};
    pub use crate::kernels::strip_moves::{BoardOfBlocks, add_slides};
    pub use crate::kernels::tile::Tile;
    pub use crate::kernels::transpose::swap_inner_men;
}

pub use endlab_simd::Isa;
pub use geometry::address::{Address, BlockIndex, OuterAxis, Placement, SliceKey};
pub use geometry::layout::{Layout, Place, StoredSlice};
pub use geometry::material::{Few, ManIndex, Material};
pub use geometry::squares::{Square, ones};
pub use geometry::symmetry::Symmetry;
pub use kernels::bitmap::{Bitmap, Block};
pub use kernels::legality::{attacking_placements, capturing_placements};
pub use mobility::MoveKind;
pub use mobility::counter::MoveCounter;
pub use plan::demand::{Demand, TableId};
pub use plan::forecast::{Forecast, PlannedTable};
pub use plan::observer::Observer;
pub use plan::solver::Solver;
pub use solution::census::{Census, CensusEntry, CensusKey, census, summaries};
pub use solution::location::{Location, TableBlock};
pub use solution::lookup::PackedValue;
pub use solution::metric::Metric;
pub use solution::planes::{Planes, Value, Wdl};
pub use solution::summary::{Summary, Total};
pub use solution::table::{BlockValues, Solution};
