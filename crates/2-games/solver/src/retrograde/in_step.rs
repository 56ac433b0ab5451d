//! Slices that are solved in step, and what all the stages of that work share.
//!
//! King pairs lead to each other, so all 462 advance together, ply by ply. A pawn slice leads only
//! to slices that are solved already, and is in step with no other.

use endlab_simd::Isa;
use endlab_slice_store::Spill;

use crate::geometry::address::SliceKey;
use crate::geometry::group::Group;
use crate::solution::metric::Metric;

/// A solved slice.
pub struct SliceRecord {
    pub key: SliceKey,
    pub bytes: Vec<u8>,
}

/// What all the stages share.
#[derive(Clone, Copy)]
pub struct InStep<'a> {
    pub isa: Isa,
    pub metric: Metric,
    pub group: &'a Group<'a>,
    pub spill: &'a Spill<'a>,
    pub ply_done: &'a (dyn Fn() + Sync),
}
