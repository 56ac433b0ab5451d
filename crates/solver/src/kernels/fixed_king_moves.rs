//! Moves of a king that picks the slice.
//!
//! Each step leads to a neighbouring slice, with the other men where they were. So the placements
//! with a king's move into some targets are the union of up to eight slices' targets. A neighbour
//! that is stored as one of its images is turned back first.

use endlab_simd::{Simd, Vector};
use shakmaty::Color;

use crate::geometry::king_steps::KingStep;
use crate::geometry::shape::Shape;
use crate::geometry::symmetry::Symmetry;
use crate::kernels::bitmap::Block;
use crate::kernels::block_set::BlockSet;
use crate::kernels::sparse::SparseBitmap;

/// Overwrites the `wanted` blocks of `origins` with the king's moves into `targets`, which has a
/// bitmap for each king pair.
#[inline(always)]
pub fn fixed_king_moves<V: Vector>(
    _: Simd<V>,
    shape: Shape,
    mover: Color,
    targets: &[SparseBitmap],
    wanted: &BlockSet,
    origins: &mut [Block],
) {
    let steps = shape.king_steps(mover);
    let first_turned = steps.partition_point(|step| step.symmetry == Symmetry::IDENTITY);
    let (unturned, turned) = steps.split_at(first_turned);

    store_unturned::<V>(unturned, targets, wanted, origins);

    let outer_axes = shape.layout.outer_axes();
    for step in turned {
        let neighbour = &targets[step.slice.0];
        for block in wanted.iter() {
            let image = block.turned(step.symmetry, outer_axes);
            if neighbour.live.contains(image) {
                let turned_back = neighbour.load::<V>(image).preimage(step.symmetry);
                turned_back.add_to(&mut origins[block]);
            }
        }
    }
}

#[inline(always)]
fn store_unturned<V: Vector>(
    steps: &[KingStep],
    targets: &[SparseBitmap],
    wanted: &BlockSet,
    origins: &mut [Block],
) {
    for block in wanted.iter() {
        // Always eight are read, side by side and with no branch, so that cache misses overlap.
        let mut neighbours = [&Block::EMPTY; 8];
        for (neighbour, step) in neighbours.iter_mut().zip(steps) {
            *neighbour = targets[step.slice.0].block(block);
        }

        for (rank, origins) in origins[block].0.iter_mut().enumerate() {
            let mut found = V::zero();
            for neighbour in neighbours {
                found = found | V::load(&neighbour.0[rank]);
            }
            *origins = found.lanes();
        }
    }
}
