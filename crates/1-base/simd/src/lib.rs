//! 512-bit vectors on stable Rust, with the instruction set chosen at run time.
//!
//! Write a kernel once, generic over [`Vector`], and call it through [`dispatch!`], which compiles
//! it for each instruction set. It must be `#[inline(always)]` down to its leaves: a function that
//! is not inlined is compiled for the plainest processor, and makes a call of each instruction.
//!
//! ```
//! use endlab_simd::{Isa, Lanes, Simd, Vector, dispatch};
//!
//! #[inline(always)]
//! fn overlap<V: Vector>(_: Simd<V>, first: &Lanes, second: &Lanes) -> bool {
//!     !(V::load(first) & V::load(second)).is_zero()
//! }
//!
//! let first = Lanes([0b011; 8]);
//! let second = Lanes([0b110; 8]);
//! assert!(dispatch!(Isa::current(), overlap(&first, &second)));
//! ```
//!
//! Plain loops that the compiler can vectorise by itself go through [`vectorise`].
//!
//! This is the only crate with `unsafe`, so it also has the allocator [`Watched`].

#![deny(clippy::undocumented_unsafe_blocks)]

mod allocator;
mod isa;
#[cfg(target_arch = "aarch64")]
mod neon;
mod packing;
mod portable;
mod tables;
#[cfg(test)]
mod tests;
mod token;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use allocator::{Watched, end_process, share_c_heap};
pub use isa::{ISA_VARIABLE, Isa, vectorise};
pub use packing::PACKING_SLACK;
pub use token::Simd;
pub use vector::{Lanes, Vector};
