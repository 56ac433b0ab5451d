//! Results that are known from the start, but take effect at a later ply.

use endlab_simd::Vector;

use crate::Bitmap;
use crate::block_set::Sparse;
use crate::tile::Tile;

/// The cells of block `row` of `waiting` whose delay, in the planes `delays`, is `delay`.
#[inline(always)]
pub fn due<V: Vector>(
    waiting: &Sparse,
    delays: &[Bitmap],
    delay: u32,
    row: usize,
) -> Option<Tile<V>> {
    if delay >> delays.len() != 0 {
        return None;
    }
    let mut cells = Tile::<V>::load(&waiting.blocks[row]);
    for (bit, plane) in delays.iter().enumerate() {
        let ones = Tile::load(plane.block(row));
        cells = if delay >> bit & 1 != 0 {
            cells & ones
        } else {
            cells.and_not(ones)
        };
        if cells.is_zero() {
            return None;
        }
    }
    Some(cells)
}

/// Takes cells off the schedule.
#[inline(always)]
pub fn strike<V: Vector>(waiting: &mut Sparse, row: usize, cells: Tile<V>) {
    waiting.replace(row, Tile::load(&waiting.blocks[row]).and_not(cells));
}
