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

use endlab_simd::Vector;
use shakmaty::Color;

use crate::geometry::address::{BlockIndex, OuterAxis};
use crate::geometry::group::Strip;
use crate::geometry::king_steps::KingStep;
use crate::geometry::shape::{Pattern, Shape};
use crate::geometry::squares::{Square, attacks_from, between, ones};
use crate::geometry::symmetry::Symmetry;
use crate::kernels::bitmap::Block;
use crate::kernels::sparse::{MaybeLive, SparseBitmap, StripBits};
use crate::kernels::tile::{RANKS_AT_ONCE, Tile, lanes_on};

/// Room for the moves of a side, which is more than three queens have.
const MOST_MOVES: usize = 128;

/// The live blocks that the moves of some pieces lead to from one block. They are all listed before
/// any is read, so that the processor can fetch many at once.
pub struct PieceMoves<'a> {
    blocks: [&'a Block; MOST_MOVES],
    /// The squares that each move passes over.
    passed: [u64; MOST_MOVES],
    count: usize,
}

impl<'a> PieceMoves<'a> {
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

    /// Lists the moves from a block of the pieces on some outer axes, a bit for each.
    #[inline(always)]
    pub fn list(&mut self, shape: Shape, axes: u64, block: BlockIndex, targets: &'a SparseBitmap) {
        let occupied = shape.occupied(block);

        self.count = 0;
        for axis in ones(axes).map(OuterAxis) {
            let piece = shape.material()[shape.layout.outer_men()[axis.0]];
            let from = block.square(axis);

            for to in ones(attacks_from(from, piece, occupied)) {
                let destination = targets.get(shape.number, block.with_square(axis, to));
                self.push(destination, between(from, to as Square));
            }
        }
    }

    /// Adds the blocks, each without the placements where an inner man is in the way.
    #[inline(always)]
    pub fn add_unblocked<V: Vector>(&self, origins: &mut Block) {
        let count = self.count % MOST_MOVES;
        if count == 0 {
            return;
        }

        for first_rank in (0..8).step_by(RANKS_AT_ONCE) {
            let mut found = [V::zero(); RANKS_AT_ONCE];
            for (block, &passed) in self.blocks[..count].iter().zip(&self.passed) {
                let bit_man_blocks = V::splat(passed);
                for (rank, found) in (first_rank..).zip(&mut found) {
                    let blocked = bit_man_blocks | lanes_on(passed, rank);
                    *found = *found | V::load(&block.0[rank]).and_not(blocked);
                }
            }

            for (lanes, found) in origins.0[first_rank..].iter_mut().zip(found) {
                *lanes = (V::load(lanes) | found).lanes();
            }
        }
    }
}

/// Adds the moves of the piece on a later outer axis, for the `wanted` blocks of a strip. Each of
/// its squares has a whole strip, which is read from end to end. The first axis must hold no twin.
#[inline(always)]
pub fn add_moves_between_strips<V: Vector>(
    strip: Strip,
    axis: OuterAxis,
    targets: &SparseBitmap,
    wanted: u64,
    origins: &mut [Block],
) {
    let shape = strip.shape;
    let piece = shape.material()[shape.layout.outer_men()[axis.0]];
    let from = strip.first.square(axis);

    for to in ones(attacks_from(from, piece, strip.occupied_throughout())) {
        let there = targets.strip_in_any_order(shape.number, strip.first.with_square(axis, to));

        // The first outer man is in the way in the blocks that have it on a passed square.
        let passed = between(from, to as Square);
        let blocks = wanted & there.live & !passed;
        if blocks == 0 {
            continue;
        }

        let free = Tile::<V>::outside(Pattern::either_on(passed)).to_block();
        for offset in ones(blocks) {
            let lanes = there.blocks[offset].0.iter().zip(&free.0);
            for (found, (targets, free)) in origins[offset].0.iter_mut().zip(lanes) {
                *found = (V::load(found) | V::load(targets) & V::load(free)).lanes();
            }
        }
    }
}

/// The steps of a king that picks the slice, from one strip.
pub struct KingMoves<'a> {
    shape: Shape<'a>,
    targets: &'a SparseBitmap<'a>,
    /// The matching strip of each slice that is stored as it stands.
    unturned: [StripBits<'a>; 8],
    unturned_count: usize,
    turned: &'static [KingStep],
}

impl<'a> KingMoves<'a> {
    #[inline(always)]
    pub fn new(strip: Strip<'a>, mover: Color, targets: &'a SparseBitmap) -> Self {
        let mut moves = Self {
            shape: strip.shape,
            targets,
            unturned: [StripBits::EMPTY; 8],
            unturned_count: 0,
            turned: strip.shape.king_steps(mover),
        };

        while let [step, later @ ..] = moves.turned
            && step.symmetry == Symmetry::IDENTITY
        {
            let neighbour = targets.strip(step.slice, strip.first);
            moves.unturned[moves.unturned_count % 8] = neighbour;
            moves.unturned_count += usize::from(neighbour.live != 0);
            moves.turned = later;
        }
        moves
    }

    /// Overwrites `origins` with the placements of a stored block that have a step into the
    /// targets.
    #[inline(always)]
    pub fn store<V: Vector>(&self, block: BlockIndex, origins: &mut Block) {
        let mut neighbours = Neighbours::NONE;
        for strip in self.unturned.iter().take(self.unturned_count) {
            neighbours.push(strip.get(block.0 % 64));
        }
        neighbours.store_union::<V>(origins);

        for alike in self.turned.chunk_by(|a, b| a.symmetry == b.symmetry) {
            let symmetry = alike[0].symmetry;
            let image = block.turned(symmetry, self.shape.layout.outer_axes());

            neighbours.count = 0;
            for step in alike {
                neighbours.push(self.targets.get(step.slice, image));
            }
            if neighbours.count > 0 {
                let mut union = Block::EMPTY;
                neighbours.store_union::<V>(&mut union);
                Tile::<V>::load(&union).preimage(symmetry).add_to(origins);
            }
        }
    }
}

/// The live blocks that some steps of a king lead to.
struct Neighbours<'a> {
    blocks: [&'a Block; 8],
    count: usize,
}

impl<'a> Neighbours<'a> {
    const NONE: Self = Self {
        blocks: [&Block::EMPTY; 8],
        count: 0,
    };

    #[inline(always)]
    fn push(&mut self, neighbour: MaybeLive<'a>) {
        self.blocks[self.count % 8] = neighbour.block;
        self.count += usize::from(neighbour.is_live);
    }

    #[inline(always)]
    fn store_union<V: Vector>(&self, union: &mut Block) {
        for first_rank in (0..8).step_by(RANKS_AT_ONCE) {
            let mut found = [V::zero(); RANKS_AT_ONCE];
            for block in self.blocks.iter().take(self.count) {
                for (found, lanes) in found.iter_mut().zip(&block.0[first_rank..]) {
                    *found = *found | V::load(lanes);
                }
            }
            for (lanes, found) in union.0[first_rank..].iter_mut().zip(found) {
                *lanes = found.lanes();
            }
        }
    }
}
