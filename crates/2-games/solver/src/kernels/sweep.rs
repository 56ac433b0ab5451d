//! `moves_into`: the placements of a strip from which one side has a move into a given set.
//!
//! The set holds the *targets*, and the answer their *origins*. A sweep makes the moves of one man
//! after another, and joins what they find.
//!
//! Pawn moves leave the slice, and are not made here. A capture is an ordinary move, onto a
//! placement where two men share a square; see `retrograde::captures`.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::{Color, Role};

use crate::geometry::address::{BlockIndex, OuterAxis};
use crate::geometry::group::Strip;
use crate::geometry::shape::{Pattern, Shape};
use crate::geometry::squares::{Square, attacks_from, has_bit, ones, slides};
use crate::geometry::symmetry::Symmetry;
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::block_set::BlockSet;
use crate::kernels::inner_moves::{add_bit_man_moves, word_man_moves};
use crate::kernels::sparse::SparseBitmap;
use crate::kernels::standing_moves::{KingMoves, PieceMoves, add_moves_between_strips};
use crate::kernels::strip_moves::{BoardOfBlocks, add_slides};
use crate::kernels::tile::Tile;

/// One side's moves from one strip.
#[derive(Clone, Copy)]
pub struct Moves<'a> {
    pub isa: Isa,
    pub strip: Strip<'a>,
    pub mover: Color,
}

impl Moves<'_> {
    /// The blocks of `among` that may have a move into `targets`, which has its twins in every
    /// order. This is a sweep in small, on an empty board, and tells the real one where to look.
    #[inline]
    pub fn blocks_reaching(&self, among: u64, targets: Option<&BlockSet>) -> u64 {
        let Some(targets) = targets.filter(|_| among != 0) else {
            return 0;
        };
        let Self { strip, mover, .. } = *self;
        let Strip { shape, first, .. } = strip;
        let outer_axes = shape.layout.outer_axes();

        let here = targets.word(shape.number, first);
        let has_inner_man = shape.owns_bit_man(mover) || shape.owns_word_man(mover);

        let mut blocks = if has_inner_man { here } else { 0 };
        for step in shape.king_steps(mover) {
            if among & !blocks == 0 {
                break;
            }
            if outer_axes == 0 || step.symmetry == Symmetry::IDENTITY {
                blocks |= targets.word(step.slice, first);
            } else {
                let there = targets.word(step.slice, first.turned(step.symmetry, outer_axes));
                blocks |= step.symmetry.preimage(there);
            }
        }

        if among & !blocks == 0 {
            return among;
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
}

/// Sweeps the strips of one band, one after another.
pub struct Sweeper<'a> {
    targets: &'a SparseBitmap<'a>,
    piece_moves: PieceMoves<'a>,
    origins: Bitmap,
}

impl<'a> Sweeper<'a> {
    pub fn towards(targets: &'a SparseBitmap<'a>) -> Self {
        Self {
            targets,
            piece_moves: PieceMoves::new(),
            origins: Bitmap::UNWRITTEN,
        }
    }

    /// The placements of a strip that have a move into the targets. Only the `wanted` blocks are
    /// worked out. The others, and the placements that are no legal position, may hold anything.
    pub fn origins(&mut self, moves: Moves, wanted: u64) -> &[Block] {
        self.origins.allocate(moves.strip.length());
        dispatch!(moves.isa, sweep(self, &moves, wanted));
        &self.origins
    }
}

#[inline(always)]
fn sweep<V: Vector>(_: Simd<V>, sweeper: &mut Sweeper, moves: &Moves, wanted: u64) {
    let Moves { strip, mover, .. } = *moves;
    let shape = strip.shape;
    let targets = sweeper.targets;
    let here = targets.strip(shape.number, strip.first);

    let king_moves = KingMoves::new(strip, mover, targets);
    let inner_men = InnerMen::of(shape, mover);
    let outer_men = OuterMen::of(shape, mover);

    for offset in ones(wanted) {
        let block = strip.block(offset);
        let origins = &mut sweeper.origins[BlockIndex(offset)];
        king_moves.store::<V>(block, origins);

        if has_bit(here.live, offset) {
            inner_men.add_moves::<V>(shape, block, &here.blocks[offset], origins);
        }
        if outer_men.block_by_block != 0 {
            sweeper
                .piece_moves
                .list(shape, outer_men.block_by_block, block, targets);
            sweeper.piece_moves.add_unblocked::<V>(origins);
        }
    }

    if let Some(role) = outer_men.slider_in_strip {
        let board = BoardOfBlocks {
            targets: here.blocks,
            live: here.live,
            wanted,
            occupied: strip.occupied_throughout(),
        };
        add_slides::<V>(&board, role, &mut sweeper.origins);
    }
    for axis in ones(outer_men.strip_by_strip).map(OuterAxis) {
        add_moves_between_strips::<V>(strip, axis, targets, wanted, &mut sweeper.origins);
    }
}

/// The mover's men on the outer axes.
#[derive(Clone, Copy, Default)]
struct OuterMen {
    /// One whose moves all stay within the strip.
    slider_in_strip: Option<Role>,
    /// A bit for the axis of each whose moves lead from this strip to whole other ones.
    strip_by_strip: u64,
    /// A bit for the axis of each of the other men, whose moves are followed block by block.
    block_by_block: u64,
}

impl OuterMen {
    #[inline(always)]
    fn of(shape: Shape, mover: Color) -> Self {
        let mut men = Self::default();
        for (axis, &man) in shape.layout.outer_men().iter().enumerate() {
            let Some(role) = shape.role_if_owned(man, mover) else {
                continue;
            };

            // A twin that moves past another changes places with it, so with a twin on the first
            // axis the blocks of a strip lead to many strips.
            if shape.layout.twins().include(OuterAxis::FIRST) {
                men.block_by_block |= 1 << axis;
            } else if axis > 0 {
                men.strip_by_strip |= 1 << axis;
            } else if slides(role) {
                men.slider_in_strip = Some(role);
            } else {
                men.block_by_block |= 1 << axis;
            }
        }
        men
    }
}

/// The roles of the inner men, if they are the mover's.
#[derive(Clone, Copy)]
struct InnerMen {
    bit_man: Option<Role>,
    word_man: Option<Role>,
    has_slider: bool,
}

impl InnerMen {
    #[inline(always)]
    fn of(shape: Shape, mover: Color) -> Self {
        let bit_man = shape.role_if_owned(shape.layout.bit_man(), mover);
        let word_man = shape.role_if_owned(shape.layout.word_man(), mover);
        Self {
            bit_man,
            word_man,
            has_slider: bit_man.is_some_and(slides) || word_man.is_some_and(slides),
        }
    }

    #[inline(always)]
    fn add_moves<V: Vector>(
        self,
        shape: Shape,
        block: BlockIndex,
        targets: &Block,
        origins: &mut Block,
    ) {
        // A king or a knight passes through no square, and so never reads this.
        let mut free = Block::EMPTY;
        if self.has_slider {
            Tile::<V>::outside(Pattern::crowded(shape.occupied(block))).store(&mut free);
        }

        if let Some(role) = self.bit_man {
            add_bit_man_moves::<V>(role, targets, &free, origins);
        }
        if let Some(role) = self.word_man {
            word_man_moves::<V>(role, Tile::load(targets), Tile::load(&free)).add_to(origins);
        }
    }
}
