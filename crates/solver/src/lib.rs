//! Bit-parallel retrograde analysis of chess endings.
//!
//! A position is one bit, and each ply sweeps whole bitmaps:
//!
//! ```text
//! won  |= moves_into(lost)
//! lost  = open & !moves_into(not_won)
//! ```
//!
//! Read [`layout`] for where a position's bit is, then `sweep` for `moves_into`, `attack` for the loop above, `exits`
//! for the moves that leave a slice, and `plan` for the order in which tables are solved.

mod attack;
mod attack_steps;
mod bitmap;
mod block_set;
mod captures;
mod census;
mod en_passant;
mod exits;
mod inner_moves;
pub mod layout;
mod legality;
mod link;
mod material;
mod pawn_moves;
mod pawn_table;
mod plan;
mod schedule;
mod set_up;
mod shape;
mod sketch;
mod solver;
mod sweep;
mod symmetry;
mod table;
mod tile;
mod unfold;
mod values;

pub use bitmap::{Bitmap, Block};
pub use census::{Census, CensusEntry, census};
pub use endlab_simd::Isa;
pub use layout::{Layout, SliceKey};
pub use material::Material;
pub use solver::{Archive, Demand, Observer, Solver};
pub use symmetry::Symmetry;
pub use table::Solution;
pub use values::{Metric, Slice, Value, Values, Wdl};

/// A square: a1 is 0, h1 is 7 and h8 is 63.
pub type Square = u8;

/// The indices of the set bits, lowest first.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let index = word.trailing_zeros() as usize;
            word &= word - 1;
            index
        })
    })
}
