//! Sorting the placements of a block by a number whose bits are in planes.
//!
//! Each plane, from the highest down, splits the set in two. The half with a 0 is followed at once,
//! and the half with a 1 waits on a stack. An empty half is dropped, so the work depends on how
//! many numbers occur in the block, and not on how many there could be.

use endlab_simd::Vector;

use crate::geometry::address::BlockIndex;
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::tile::Tile;

/// Placements whose numbers agree in their highest bits, and wait to be split by the others.
struct Branch {
    placements: Block,
    planes_left: usize,
    number_so_far: u32,
}

/// The placements with one number.
pub struct Alike<V> {
    pub number: u32,
    pub placements: Tile<V>,
}

/// Splits one set after another, by the same planes.
pub struct Splitter<'a> {
    planes: &'a [Bitmap],
    block: BlockIndex,
    waiting: Vec<Branch>,
}

impl<'a> Splitter<'a> {
    #[inline(always)]
    pub fn by(planes: &'a [Bitmap]) -> Self {
        Self {
            planes,
            block: BlockIndex::FIRST,
            waiting: Vec::new(),
        }
    }

    /// Starts on some placements of one block of the planes.
    #[inline(always)]
    pub fn start<V: Vector>(&mut self, block: BlockIndex, placements: Tile<V>) {
        self.block = block;
        if !placements.is_zero() {
            self.waiting.push(Branch {
                placements: placements.to_block(),
                planes_left: self.planes.len(),
                number_so_far: 0,
            });
        }
    }

    /// The placements with the next higher number that any has.
    #[inline(always)]
    pub fn next<V: Vector>(&mut self) -> Option<Alike<V>> {
        let branch = self.waiting.last()?;
        let mut placements = Tile::<V>::load(&branch.placements);
        let mut number = branch.number_so_far;
        let planes_left = branch.planes_left;
        self.waiting.truncate(self.waiting.len() - 1);

        for bit in (0..planes_left).rev() {
            let with_one = placements & Tile::load(self.planes[bit].block(self.block));
            if with_one.is_zero() {
                continue;
            }

            let with_zero = placements.and_not(with_one);
            if with_zero.is_zero() {
                number |= 1 << bit;
                continue;
            }

            self.waiting.push(Branch {
                placements: with_one.to_block(),
                planes_left: bit,
                number_so_far: number | 1 << bit,
            });
            placements = with_zero;
        }
        Some(Alike { number, placements })
    }
}
