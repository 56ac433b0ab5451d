//! `moves_into`: the placements of a strip from which one side has a move into a given set.
//!
//! The set holds the *targets*, and the answer their *origins*. A sweep makes the moves of one man
//! after another, and joins what they find.
//!
//! Pawn moves leave the slice, and are not made here. A capture is an ordinary move, onto a
//! placement where two men share a square; see `retrograde::captures`.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::Color;

use crate::geometry::address::{BlockIndex, OuterAxis};
use crate::geometry::group::Strip;
use crate::geometry::shape::{Pattern, Shape};
use crate::geometry::squares::{Square, attacks_from, ones};
use crate::kernels::bitmap::Block;
use crate::kernels::block_set::BlockSet;
use crate::kernels::inner_moves::{bit_man_moves, word_man_moves};
use crate::kernels::sparse::SparseBitmap;
use crate::kernels::standing_moves::Destinations;
use crate::kernels::tile::Tile;

/// One side's moves from one strip.
#[derive(Clone, Copy)]
pub struct Moves<'a> {
    pub isa: Isa,
    pub strip: Strip<'a>,
    pub mover: Color,
}

impl Moves<'_> {
    /// Those of some blocks that may have a move into `targets`, which has its twins in every order.
    /// This is a sweep in small, on an empty board, and tells the real one where to look.
    pub fn blocks_reaching(&self, among: u64, targets: Option<&BlockSet>) -> u64 {
        let Some(targets) = targets.filter(|_| among != 0) else {
            return 0;
        };
        let Self { strip, mover, .. } = *self;
        let Strip { shape, first, .. } = strip;
        let outer_axes = shape.layout.outer_axes();

        let mut blocks = 0;
        for step in shape.king_steps(mover) {
            let there = targets.word(step.slice, first.turned(step.symmetry, outer_axes));
            blocks |= match outer_axes {
                0 => there,
                _ => step.symmetry.preimage(there),
            };
        }

        let here = targets.word(shape.number, first);
        if shape.owns_bit_man(mover) || shape.owns_word_man(mover) {
            blocks |= here;
        }

        for (axis, &man) in shape.layout.outer_men().iter().enumerate() {
            let piece = shape.material()[man];
            let axis = OuterAxis(axis);
            if piece.color != mover {
                continue;
            }

            if axis == OuterAxis::FIRST {
                // The piece moves within the strip.
                for to in ones(here) {
                    blocks |= attacks_from(to as Square, piece, 0);
                }
            } else {
                // The piece moves from strip to strip.
                for to in ones(attacks_from(first.square(axis), piece, 0)) {
                    blocks |= targets.word(shape.number, first.with_square(axis, to));
                }
            }
        }
        blocks & among
    }

    /// Overwrites the `wanted` blocks of `origins` with the placements that have a move into
    /// `targets`. Placements that are no legal position may come out as anything.
    pub fn find_origins(&self, targets: &SparseBitmap, wanted: u64, origins: &mut [Block]) {
        dispatch!(self.isa, sweep(self, targets, wanted, origins));
    }
}

#[inline(always)]
fn sweep<V: Vector>(
    _: Simd<V>,
    moves: &Moves,
    targets: &SparseBitmap,
    wanted: u64,
    origins: &mut [Block],
) {
    let Moves { strip, mover, .. } = *moves;
    let shape = strip.shape;
    let mut destinations = Destinations::new();

    for offset in ones(wanted) {
        let block = strip.block(offset);
        let origins = &mut origins[offset];

        *origins = Block::EMPTY;
        let here = targets.get(shape.number, block);
        if here.is_live {
            add_inner_moves::<V>(shape, mover, block, here.block, origins);
        }
        destinations.origins::<V>(shape, mover, block, targets, origins);
    }
}

#[inline(always)]
fn add_inner_moves<V: Vector>(
    shape: Shape,
    mover: Color,
    block: BlockIndex,
    targets: &Block,
    origins: &mut Block,
) {
    let bit_man = shape.role_if_owned(shape.layout.bit_man(), mover);
    let word_man = shape.role_if_owned(shape.layout.word_man(), mover);
    if bit_man.is_none() && word_man.is_none() {
        return;
    }

    // A king passes through no square, so it never reads this.
    let mut free = Block::EMPTY;
    if shape.layout.is_by_king_pairs() {
        Tile::<V>::outside(Pattern::crowded(shape.occupied(block))).store(&mut free);
    }

    if let Some(role) = bit_man {
        bit_man_moves::<V>(role, Tile::load(targets), Tile::load(&free)).add_to(origins);
    }
    if let Some(role) = word_man {
        word_man_moves::<V>(role, Tile::load(targets), Tile::load(&free)).add_to(origins);
    }
}
