//! Solving slices in step, from what is known before the first ply to what is kept after the last.
//!
//! King pairs lead to each other, so all 462 advance together, ply by ply. A pawn slice leads only
//! to slices that are solved already, and is in step with no other.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use rayon::prelude::*;
use shakmaty::{ByColor, Color};

use crate::geometry::address::BlockIndex;
use crate::geometry::shape::Shape;
use crate::kernels::bitmap::Block;
use crate::kernels::sparse::SparseBitmap;
use crate::kernels::sweep::Moves;
use crate::kernels::tile::Tile;
use crate::retrograde::attack::Attack;
use crate::retrograde::dead_ends::{find_mates, mark_captures};
use crate::retrograde::set_up::prepare;
use crate::retrograde::side::{Camp, Side, slices_per_task};
use crate::retrograde::successors::Successors;
use crate::solution::metric::Metric;
use crate::solution::planes::{Planes, Slice};

/// One pawn slice, or all the king pairs in the order of their numbers.
pub struct InStep<'a> {
    pub isa: Isa,
    pub shapes: &'a [Shape<'a>],
    pub successors: &'a Successors<'a>,
}

impl InStep<'_> {
    /// Solves the slices. `promotions` has, for each, the best of its quiet promotions.
    pub fn solve(&self, promotions: Vec<Slice>) -> Vec<Slice> {
        let by_side = promotions
            .into_iter()
            .map(|slice| (slice.white, slice.black));
        let (white_promotions, black_promotions) = by_side.unzip();
        let mut white = self.prepare(Color::White, white_promotions);
        let mut black = self.prepare(Color::Black, black_promotions);

        if self.successors.metric == Metric::Captures {
            self.for_each_side(Color::White, &mut white, &black, mark_captures);
            self.for_each_side(Color::Black, &mut black, &white, mark_captures);
        } else {
            // Both come before either attack, which changes the sets that they read.
            let white_mated = self.for_each_side(Color::White, &mut white, &black, find_mates);
            let black_mated = self.for_each_side(Color::Black, &mut black, &white, find_mates);

            self.attack(Color::White, &mut white, &mut black, black_mated);
            self.attack(Color::Black, &mut black, &mut white, white_mated);
        }

        self.finish(white, black)
    }

    fn slices_per_task(&self) -> usize {
        slices_per_task(self.successors.layout)
    }

    fn prepare(&self, mover: Color, promotions: Vec<Planes>) -> Camp {
        let isa = self.isa;
        let (sides, not_won) = (self.shapes, promotions)
            .into_par_iter()
            .with_min_len(self.slices_per_task())
            .map(|(&shape, promotions)| {
                let prepared = prepare(Moves { isa, shape, mover }, self.successors, promotions);
                (prepared.side, prepared.not_won)
            })
            .unzip();
        Camp { sides, not_won }
    }

    fn for_each_side<R: Send>(
        &self,
        mover: Color,
        camp: &mut Camp,
        opponent: &Camp,
        work: fn(Moves, &mut Side, &Camp) -> R,
    ) -> Vec<R> {
        let isa = self.isa;
        (self.shapes, &mut camp.sides)
            .into_par_iter()
            .with_min_len(self.slices_per_task())
            .map(|(&shape, side)| work(Moves { isa, shape, mover }, side, opponent))
            .collect()
    }

    fn attack(
        &self,
        color: Color,
        attacker: &mut Camp,
        defender: &mut Camp,
        mated: Vec<SparseBitmap>,
    ) {
        let has_bare_king = self
            .successors
            .layout
            .material()
            .army(color)
            .next()
            .is_none();
        if has_bare_king {
            return;
        }

        Attack::new(self.isa, self.shapes, color, attacker, defender, mated)
            .run(self.successors.metric);
    }

    fn finish(&self, white: Camp, black: Camp) -> Vec<Slice> {
        (
            self.shapes,
            white.sides,
            white.not_won,
            black.sides,
            black.not_won,
        )
            .into_par_iter()
            .with_min_len(self.slices_per_task())
            .map(
                |(&shape, white, white_not_won, black, black_not_won)| ByColor {
                    white: self.final_planes(shape, white, white_not_won),
                    black: self.final_planes(shape, black, black_not_won),
                },
            )
            .collect()
    }

    fn final_planes(&self, shape: Shape, side: Side, not_won: SparseBitmap) -> Planes {
        let mut planes = side.planes;
        planes.not_won = match self.successors.metric {
            Metric::Captures => planes.not_lost.clone(),
            _ => not_won.bits,
        };

        dispatch!(
            self.isa,
            clear_capture_placements(shape, &mut planes.not_won)
        );
        planes
    }
}

#[inline(always)]
fn clear_capture_placements<V: Vector>(_: Simd<V>, shape: Shape, plane: &mut [Block]) {
    for (block, bits) in BlockIndex::up_to(plane.len()).zip(plane) {
        Tile::<V>::inside(shape.overlaps(block)).remove_from(bits);
    }
}
