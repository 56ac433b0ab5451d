//! Solving slices in step, from what is known before the first ply to what is kept after the last.
//!
//! King pairs lead to each other, so all 462 advance together, ply by ply. A pawn slice leads only
//! to slices that are solved already, and is in step with no other.

use endlab_simd::Isa;
use endlab_slice_store::{Spill, StoreError};
use shakmaty::Color;

use crate::geometry::address::SliceKey;
use crate::geometry::group::Group;
use crate::retrograde::attack::{Attack, Frontier};
use crate::retrograde::dead_ends::find_dead_ends;
use crate::retrograde::finish::finish;
use crate::retrograde::set_up::prepare;
use crate::retrograde::successors::Successors;
use crate::solution::metric::Metric;

/// How often [`InStep::solve`] says that a stage is done.
pub const STAGES: u64 = 4;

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
}

impl InStep<'_> {
    /// Solves the slices, and hands each to `keep`.
    pub fn solve(
        self,
        successors: &Successors,
        stage_done: impl Fn(),
        keep: impl FnMut(SliceRecord) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let mut white = prepare(self, successors, Color::White)?;
        let mut black = prepare(self, successors, Color::Black)?;

        // Both come before either attack, which changes the sets that they read.
        find_dead_ends(self, Color::White, &mut white, &black)?;
        find_dead_ends(self, Color::Black, &mut black, &white)?;
        stage_done();

        let mut frontier = Frontier::empty(self.group);
        Attack::new(self, Color::White, &mut white, &mut black, &mut frontier).run()?;
        stage_done();
        Attack::new(self, Color::Black, &mut black, &mut white, &mut frontier).run()?;
        drop(frontier);
        stage_done();

        finish(self, white, black, keep)?;
        stage_done();
        Ok(())
    }
}
