//! Moves of the men that stand still in a block: the outer pieces, and a king that picks the slice.
//!
//! Such a move leads to the same placement in another block, so no bit is shifted. The placements
//! with a move into some targets are the union of those blocks' targets:
//!
//! ```text
//!   a rook on a1      to b1     to c1          to d1
//!   origins      =    Tb    |   Tc & Fb    |   Td & Fb & Fc    | …
//! ```
//!
//! `Fb` holds the placements in which b1 is free: those with neither inner man on it. A king's step
//! leads to a neighbouring slice. One that is stored as an image of itself is turned back.

use endlab_simd::{Lanes, Vector};
use shakmaty::Color;

use crate::geometry::address::{BlockIndex, OuterAxis};
use crate::geometry::shape::Shape;
use crate::geometry::squares::{Square, attacks_from, between, ones};
use crate::geometry::symmetry::Symmetry;
use crate::kernels::bitmap::Block;
use crate::kernels::sparse::{MaybeLive, SparseBitmap};
use crate::kernels::tile::Tile;

/// More than the moves of a king and three queens.
const MOST_MOVES: usize = 128;
/// The vectors that are summed at once. AVX2 has registers for half a tile.
const RANKS_AT_ONCE: usize = 4;

/// For each byte, a vector whose lanes are all ones where the byte has a bit.
static LANES_OF_BITS: [Lanes; 256] = {
    let mut table = [Lanes([0; 8]); 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let byte = entry / 8;
        let lane = entry % 8;
        table[byte].0[lane] = u64::MAX * (byte >> lane & 1) as u64;
        entry += 1;
    }
    table
};

/// The live blocks that some moves lead to. They are all listed before any is read, so that the
/// processor can fetch many at once.
pub struct Destinations<'a> {
    blocks: [&'a Block; MOST_MOVES],
    /// The squares that each move passes over.
    passed: [u64; MOST_MOVES],
    count: usize,
}

impl<'a> Destinations<'a> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            blocks: [&Block::EMPTY; MOST_MOVES],
            passed: [0; MOST_MOVES],
            count: 0,
        }
    }

    /// A block that is not live is overwritten by the next, which spares a branch.
    #[inline(always)]
    fn push(&mut self, destination: MaybeLive<'a>, passed: u64) {
        self.blocks[self.count % MOST_MOVES] = destination.block;
        self.passed[self.count % MOST_MOVES] = passed;
        self.count += usize::from(destination.is_live);
    }

    /// The placements of a block with a move of `mover`'s standing men into `targets`.
    #[inline(always)]
    pub fn origins<V: Vector>(
        &mut self,
        shape: Shape,
        mover: Color,
        block: BlockIndex,
        targets: &'a SparseBitmap,
        origins: &mut Block,
    ) {
        self.list_piece_moves(shape, mover, block, targets);
        self.add_unblocked::<V>(origins);

        let steps = shape.king_steps(mover);
        for alike in steps.chunk_by(|a, b| a.symmetry == b.symmetry) {
            let symmetry = alike[0].symmetry;
            let image = match symmetry {
                Symmetry::IDENTITY => block,
                _ => block.turned(symmetry, shape.layout.outer_axes()),
            };

            self.count = 0;
            for step in alike {
                self.push(targets.get(step.slice, image), 0);
            }
            if self.count > 0 {
                self.union::<V>().preimage(symmetry).add_to(origins);
            }
        }
    }

    #[inline(always)]
    fn list_piece_moves(
        &mut self,
        shape: Shape,
        mover: Color,
        block: BlockIndex,
        targets: &'a SparseBitmap,
    ) {
        let occupied = shape.occupied(block);
        let has_twins = shape.layout.twins().exist();

        self.count = 0;
        for (axis, &man) in shape.layout.outer_men().iter().enumerate() {
            let piece = shape.material()[man];
            if piece.color != mover {
                continue;
            }

            let axis = OuterAxis(axis);
            let from = block.square(axis);
            let mut squares = attacks_from(from, piece, occupied);
            if axis == OuterAxis::FIRST && !has_twins {
                // All of these blocks are in this strip, so the dead ones drop out at once.
                squares &= targets.live.word(shape.number, block);
            }

            for to in ones(squares) {
                let destination = targets.get(shape.number, block.with_square(axis, to));
                self.push(destination, between(from, to as Square));
            }
        }
    }

    /// Adds the blocks, each without the placements where an inner man is in the way.
    #[inline(always)]
    fn add_unblocked<V: Vector>(&self, origins: &mut Block) {
        let count = self.count % MOST_MOVES;
        if count == 0 {
            return;
        }

        for first_rank in (0..8).step_by(RANKS_AT_ONCE) {
            let mut found = [V::zero(); RANKS_AT_ONCE];
            for (block, &passed) in self.blocks[..count].iter().zip(&self.passed) {
                let bit_man_blocks = V::splat(passed);
                for (rank, found) in (first_rank..).zip(&mut found) {
                    let files = (passed >> (8 * rank)) as u8;
                    let blocked = bit_man_blocks | V::load(&LANES_OF_BITS[usize::from(files)]);
                    *found = *found | V::load(&block.0[rank]).and_not(blocked);
                }
            }

            for (lanes, found) in origins.0[first_rank..].iter_mut().zip(found) {
                *lanes = (V::load(lanes) | found).lanes();
            }
        }
    }

    #[inline(always)]
    fn union<V: Vector>(&self) -> Tile<V> {
        let mut union = Tile::empty();
        for block in &self.blocks[..self.count % MOST_MOVES] {
            union = union | Tile::load(block);
        }
        union
    }
}
