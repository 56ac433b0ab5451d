//! Sets of placements as bits, and the moves between them.
//!
//! - [`bitmap`] has the bits in memory, and [`tile`] draws a block in registers. [`transpose`]
//!   moves men from axis to axis.
//! - [`block_set`] and [`sparse`] keep track of the few blocks that a late ply touches.
//! - [`sweep`] is `moves_into`. A man's moves change only its own axis, so [`inner_moves`] shift
//!   bits within a block, while [`standing_moves`] and [`strip_moves`] combine whole blocks.
//! - [`scene`] says where one man attacks another, and [`legality`] what follows from that.
//! - [`splitting`] sorts placements by a number that is written in planes.
//!
//! A *kernel* is a function whose first parameter is a `Simd<V>`. `dispatch!` compiles it once for
//! each instruction set, which works only if all that it calls is `#[inline(always)]`.

pub mod bitmap;
pub mod block_set;
pub mod inner_moves;
pub mod legality;
pub mod scene;
pub mod sparse;
pub mod splitting;
pub mod standing_moves;
pub mod strip_moves;
pub mod sweep;
pub mod tile;
pub mod transpose;
