//! `moves_into`: the placements of a slice from which one side has a move into a given set.
//!
//! The set holds the *targets*, and the answer their *origins*. A sweep makes the moves of one man
//! after another, and joins what they find. The king comes first and overwrites the answer, which
//! spares clearing it.
//!
//! Pawn moves leave the slice, and are not made here. A capture is an ordinary move, onto a
//! placement where two men share a square; see `retrograde::captures`.

use std::cell::RefCell;

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::{Color, Role};

use crate::geometry::address::{OuterAxis, SliceNumber};
use crate::geometry::layout::Place;
use crate::geometry::shape::{Pattern, Shape};
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::block_set::BlockSet;
use crate::kernels::fixed_king_moves::fixed_king_moves;
use crate::kernels::inner_moves::{bit_man_moves, word_man_moves};
use crate::kernels::outer_moves::outer_piece_moves;
use crate::kernels::sparse::SparseBitmap;
use crate::kernels::tile::Tile;

thread_local! {
    /// Where a sweep puts its answer. Fresh memory is slow to touch, so each thread keeps one.
    static ORIGINS: RefCell<Bitmap> = RefCell::default();
}

/// One side's moves in one slice.
#[derive(Clone, Copy)]
pub struct Moves<'a> {
    pub isa: Isa,
    pub shape: Shape<'a>,
    pub mover: Color,
}

impl Moves<'_> {
    /// Adds to `blocks` those that may have a move into the blocks `targets` names for each slice.
    /// This is a sweep in small, on an empty board, and tells the real one where to look.
    pub fn add_blocks_reaching<'t>(
        &self,
        blocks: &mut BlockSet,
        targets: impl Fn(SliceNumber) -> &'t BlockSet,
    ) {
        let Self { shape, mover, .. } = *self;

        for step in shape.king_steps(mover) {
            blocks.add_preimage(
                targets(step.slice),
                step.symmetry,
                shape.layout.outer_axes(),
            );
        }

        let here = targets(shape.number);
        if shape.owns_bit_man(mover) || shape.owns_word_man(mover) {
            blocks.add_all(here);
        }
        for (axis, &man) in shape.layout.outer_men().iter().enumerate() {
            if let Some(role) = shape.role_if_owned(man, mover) {
                blocks.add_reach(here, OuterAxis(axis), role);
            }
        }
    }

    /// Finds the placements with a move into `targets`, and lends them to `then`. `targets` has a
    /// bitmap for each slice that is solved in step.
    ///
    /// Only the `wanted` blocks are worked out. The others, and the placements that are no legal
    /// position, may hold anything.
    pub fn with_origins<R>(
        &self,
        targets: &[SparseBitmap],
        wanted: &BlockSet,
        then: impl FnOnce(&[Block]) -> R,
    ) -> R {
        self.with_buffer(|origins| {
            self.store_king_moves(Some(targets), wanted, origins);
            self.add_piece_moves(&targets[self.shape.number.0], wanted, origins);
            then(origins)
        })
    }

    /// As [`Moves::with_origins`], without the king's moves, and so within this slice.
    pub fn with_origins_of_pieces<R>(
        &self,
        targets: &SparseBitmap,
        wanted: &BlockSet,
        then: impl FnOnce(&[Block]) -> R,
    ) -> R {
        self.with_buffer(|origins| {
            self.store_king_moves(None, wanted, origins);
            self.add_piece_moves(targets, wanted, origins);
            then(origins)
        })
    }

    fn with_buffer<R>(&self, work: impl FnOnce(&mut [Block]) -> R) -> R {
        ORIGINS.with_borrow_mut(|origins| {
            if origins.len() < self.shape.block_count() {
                *origins = Bitmap::zeroed(self.shape.block_count());
            }
            work(origins)
        })
    }

    /// With no targets, this clears the `wanted` blocks.
    fn store_king_moves(
        &self,
        targets: Option<&[SparseBitmap]>,
        wanted: &BlockSet,
        origins: &mut [Block],
    ) {
        let Self { isa, shape, mover } = *self;

        match targets {
            Some(targets) if shape.layout.is_by_king_pairs() => {
                dispatch!(
                    isa,
                    fixed_king_moves(shape, mover, targets, wanted, origins)
                );
            }
            _ => {
                let here = targets.map(|targets| &targets[shape.number.0]);
                dispatch!(isa, inner_king_moves(mover, here, wanted, origins));
            }
        }
    }

    fn add_piece_moves(&self, targets: &SparseBitmap, wanted: &BlockSet, origins: &mut [Block]) {
        let Self { isa, shape, mover } = *self;
        if targets.is_empty() {
            return;
        }

        for &man in shape.layout.axes() {
            let role = match shape.role_if_owned(man, mover) {
                None | Some(Role::King) => continue,
                Some(role) => role,
            };
            match shape.layout.place(man) {
                Place::Outer(axis) => {
                    dispatch!(
                        isa,
                        outer_piece_moves(shape, axis, role, targets, wanted, origins)
                    );
                }
                inner => {
                    dispatch!(
                        isa,
                        inner_piece_moves(shape, inner, role, targets, wanted, origins)
                    );
                }
            }
        }
    }
}

/// Overwrites the `wanted` blocks of `origins` with the moves of a king on an inner axis.
#[inline(always)]
fn inner_king_moves<V: Vector>(
    _: Simd<V>,
    mover: Color,
    targets: Option<&SparseBitmap>,
    wanted: &BlockSet,
    origins: &mut [Block],
) {
    for block in wanted.iter() {
        let targets = Tile::<V>::load(match targets {
            Some(targets) => targets.block(block),
            None => &Block::EMPTY,
        });

        // A king passes through no square, so it never reads `free`.
        let free = Tile::empty();
        match mover {
            Color::White => word_man_moves(Role::King, targets, free).store(&mut origins[block]),
            Color::Black => bit_man_moves(Role::King, targets, free).store(&mut origins[block]),
        }
    }
}

/// Adds the moves of a piece whose `place` is the bit or the word.
#[inline(always)]
fn inner_piece_moves<V: Vector>(
    _: Simd<V>,
    shape: Shape,
    place: Place,
    role: Role,
    targets: &SparseBitmap,
    wanted: &BlockSet,
    origins: &mut [Block],
) {
    let is_bit_man = place == Place::Bit;

    for block in wanted.iter().filter(|&block| targets.live.contains(block)) {
        let targets = targets.load::<V>(block);
        let free = Tile::outside(Pattern::crowded(shape.occupied(block, None)));

        let found = if is_bit_man {
            bit_man_moves(role, targets, free)
        } else {
            word_man_moves(role, targets, free)
        };
        found.add_to(&mut origins[block]);
    }
}
