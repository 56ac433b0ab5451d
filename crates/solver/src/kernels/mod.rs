//! Sets of placements as bits, and the moves between them.
//!
//! - [`bitmap`] has the bits in memory, and [`tile`] draws a block in registers.
//! - [`block_set`] and [`sparse`] keep track of the few blocks that a late ply touches.
//! - [`sweep`] is `moves_into`. A man's moves change only its own axis, so each kind of axis has
//!   its own kernels: [`inner_moves`] shift bits within a block, [`outer_moves`] combine whole
//!   blocks, and [`fixed_king_moves`] read other slices.
//! - [`legality`] uses a sweep to find the checks.
//!
//! A *kernel* is a function whose first parameter is a `Simd<V>`. `dispatch!` compiles it once for
//! each instruction set, which works only if all that it calls is `#[inline(always)]`.

pub mod bitmap;
pub mod block_set;
pub mod fixed_king_moves;
pub mod inner_moves;
pub mod legality;
pub mod outer_moves;
pub mod sparse;
pub mod sweep;
pub mod tile;
