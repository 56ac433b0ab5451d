//! `moves_into`: the cells of a slice from which one side has a move into a given set.
//!
//! Pawn moves leave the slice, and are not made here. A capture is an ordinary move, onto a cell where two men
//! share a square; see `captures`.

use std::cell::RefCell;

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::{Color, Role, attacks};

use crate::block_set::{BlockSet, Sparse};
use crate::inner_moves::{along_bits, along_words};
use crate::shape::{Cells, Shape};
use crate::tile::{Tile, tile};
use crate::{Bitmap, Block, Symmetry, ones};

/// One side's moves in one slice.
#[derive(Clone, Copy)]
pub struct Moves<'a> {
    pub isa: Isa,
    pub shape: Shape<'a>,
    pub mover: Color,
}

thread_local! {
    /// Where a sweep puts its answer. Fresh memory is slow to touch, so each thread keeps one.
    static ORIGINS: RefCell<Bitmap> = RefCell::default();
}

impl Moves<'_> {
    /// Adds to `rows` the blocks that may have a move into the blocks `targets(slice)`.
    pub fn add_rows_reaching<'t>(
        &self,
        rows: &mut BlockSet,
        targets: impl Fn(usize) -> &'t BlockSet,
    ) {
        let Self { shape, mover, .. } = *self;
        let row_axes = shape.layout.row_axes();
        for step in shape.king_steps(mover) {
            rows.add_preimage(targets(step.slice), step.symmetry, row_axes);
        }
        let here = targets(shape.index);
        if shape.role_on_axis(0, mover).is_some() || shape.role_on_axis(1, mover).is_some() {
            rows.add(here);
        }
        for digit in 0..row_axes {
            if let Some(role) = shape.role_on_axis(digit + 2, mover) {
                rows.add_reach(here, digit, role);
            }
        }
    }

    /// Finds, in the blocks `rows`, the cells with a move into `targets`, and lends them to `then`. `targets` has a
    /// bitmap for each slice that is solved in step. Cells that are no legal position come out as anything.
    pub fn origins<R>(
        &self,
        targets: &[Sparse],
        rows: &BlockSet,
        then: impl FnOnce(&[Block]) -> R,
    ) -> R {
        self.sweep(&targets[self.shape.index], Some(targets), rows, then)
    }

    /// As [`Moves::origins`], without the king's moves.
    pub fn origins_of_pieces<R>(
        &self,
        targets: &Sparse,
        rows: &BlockSet,
        then: impl FnOnce(&[Block]) -> R,
    ) -> R {
        self.sweep(targets, None, rows, then)
    }

    fn sweep<R>(
        &self,
        here: &Sparse,
        for_king: Option<&[Sparse]>,
        rows: &BlockSet,
        then: impl FnOnce(&[Block]) -> R,
    ) -> R {
        ORIGINS.with_borrow_mut(|origins| {
            if origins.len() < self.shape.layout.rows() {
                *origins = Bitmap::zeroed(self.shape.layout.rows());
            }
            self.fill(here, for_king, rows, origins);
            then(origins)
        })
    }

    fn fill(
        &self,
        here: &Sparse,
        for_king: Option<&[Sparse]>,
        rows: &BlockSet,
        origins: &mut [Block],
    ) {
        let Self { isa, shape, mover } = *self;
        match for_king {
            Some(targets) if shape.layout.is_by_king_pairs() => {
                dispatch!(isa, fixed_king_moves(self, targets, rows, origins))
            }
            _ => dispatch!(
                isa,
                inner_king_moves(mover, for_king.and(Some(here)), rows, origins)
            ),
        }
        if here.live.is_empty() {
            return;
        }
        for axis in 0..shape.layout.axes().len() {
            match shape.role_on_axis(axis, mover) {
                None | Some(Role::King) => {}
                Some(role) if axis < 2 => dispatch!(
                    isa,
                    inner_piece_moves(shape, axis, role, here, rows, origins)
                ),
                Some(role) => dispatch!(
                    isa,
                    row_piece_moves(shape, axis - 2, role, here, rows, origins)
                ),
            }
        }
    }
}

/// Starts each block of `origins` with the moves of a king that picks the slice: each leads to a neighbouring one.
#[inline(always)]
fn fixed_king_moves<V: Vector>(
    _: Simd<V>,
    moves: &Moves,
    targets: &[Sparse],
    rows: &BlockSet,
    origins: &mut [Block],
) {
    let (steps, row_axes) = (
        moves.shape.king_steps(moves.mover),
        moves.shape.layout.row_axes(),
    );
    let (straight, turned) =
        steps.split_at(steps.partition_point(|step| step.symmetry == Symmetry::IDENTITY));
    for row in rows.iter() {
        // All eight are read side by side, with no branch, so that their cache misses overlap.
        let mut sources = [&Block::EMPTY; 8];
        for (source, step) in sources.iter_mut().zip(straight) {
            *source = targets[step.slice].block(row);
        }
        for (rank, origins) in origins[row].0.iter_mut().enumerate() {
            let mut found = V::zero();
            for source in sources {
                found = found | V::load(&source.0[rank]);
            }
            *origins = found.lanes();
        }
    }
    for step in turned {
        let there = &targets[step.slice];
        for row in rows.iter() {
            let turned_row = step.symmetry.apply_to_row(row, row_axes);
            if there.live.contains(turned_row) {
                Tile::<V>::load(&there.blocks[turned_row])
                    .preimage(step.symmetry)
                    .add_to(&mut origins[row]);
            }
        }
    }
}

/// Starts each block of `origins` with the moves of a king on an inner axis; with none, if there are no targets.
#[inline(always)]
fn inner_king_moves<V: Vector>(
    _: Simd<V>,
    mover: Color,
    targets: Option<&Sparse>,
    rows: &BlockSet,
    origins: &mut [Block],
) {
    for row in rows.iter() {
        let cells = Tile::<V>::load(targets.map_or(&Block::EMPTY, |targets| targets.block(row)));
        match mover {
            Color::White => along_words(Role::King, cells, cells).store(&mut origins[row]),
            Color::Black => along_bits(Role::King, cells, cells).store(&mut origins[row]),
        }
    }
}

#[inline(always)]
fn inner_piece_moves<V: Vector>(
    _: Simd<V>,
    shape: Shape,
    axis: usize,
    role: Role,
    targets: &Sparse,
    rows: &BlockSet,
    origins: &mut [Block],
) {
    for row in rows.iter().filter(|&row| targets.live.contains(row)) {
        let cells = Tile::<V>::load(&targets.blocks[row]);
        let free = Cells::crowded(shape.occupied(row, None)).complement();
        let found = if axis == 0 {
            along_bits(role, cells, free)
        } else {
            along_words(role, cells, free)
        };
        found.add_to(&mut origins[row]);
    }
}

/// The 64 blocks in which a piece on a row axis has each square while the other row pieces stay put.
struct Board<'a> {
    targets: &'a [Block],
    base: usize,
    shift: usize,
    /// The squares whose blocks hold targets, and those whose origins are asked for.
    live: u64,
    wanted: u64,
    occupied: u64,
}

impl Board<'_> {
    #[inline(always)]
    fn row(&self, square: usize) -> usize {
        self.base + (square << self.shift)
    }
}

#[inline(always)]
fn row_piece_moves<V: Vector>(
    _: Simd<V>,
    shape: Shape,
    digit: usize,
    role: Role,
    targets: &Sparse,
    rows: &BlockSet,
    origins: &mut [Block],
) {
    let shift = 6 * digit;
    for others in 0..shape.layout.rows() / 64 {
        let base = others >> shift << (shift + 6) | others & ((1 << shift) - 1);
        let (live, wanted) = (targets.live.along(digit, base), rows.along(digit, base));
        if live == 0 || wanted == 0 {
            continue;
        }
        let board = Board {
            targets: &targets.blocks,
            base,
            shift,
            live,
            wanted,
            occupied: shape.occupied(base, Some(digit)),
        };
        if role == Role::Knight {
            knight_moves::<V>(&board, origins);
            continue;
        }
        let lines = &LINES[if role == Role::Bishop { 16 } else { 0 }..if role == Role::Rook {
            16
        } else {
            LINES.len()
        }];
        for line in lines
            .iter()
            .filter(|line| line.squares & live != 0 && line.squares & wanted != 0)
        {
            for step in [line.step, -line.step] {
                ray::<V>(&board, line.squares, step, origins);
            }
        }
    }
}

#[inline(always)]
fn knight_moves<V: Vector>(board: &Board, origins: &mut [Block]) {
    for from in ones(board.wanted) {
        let jumps = attacks::knight_attacks(shakmaty::Square::new(from as u32)).0 & board.live;
        if jumps != 0 {
            let mut found = Tile::<V>::load(&origins[board.row(from)]);
            for to in ones(jumps) {
                found = found | Tile::load(&board.targets[board.row(to)]);
            }
            found.store(&mut origins[board.row(from)]);
        }
    }
}

/// Walks along a line from its first target to its last wanted square, carrying the targets that are still in sight.
#[inline(always)]
fn ray<V: Vector>(board: &Board, line: u64, step: isize, origins: &mut [Block]) {
    let (live, wanted) = (line & board.live, line & board.wanted);
    let (mut square, last) = match step > 0 {
        true => (live.trailing_zeros() as usize, wanted.ilog2() as usize),
        false => (live.ilog2() as usize, wanted.trailing_zeros() as usize),
    };
    if (last as isize - square as isize) * step <= 0 {
        return;
    }
    let mut in_sight = Tile::<V>::load(&board.targets[board.row(square)]);
    loop {
        square = square.wrapping_add_signed(step) & 63;
        if wanted >> square & 1 != 0 {
            in_sight.add_to(&mut origins[board.row(square)]);
        }
        if square == last {
            return;
        }
        let free = if board.occupied >> square & 1 != 0 {
            &Block::EMPTY
        } else {
            &FREE[square]
        };
        let targets = if live >> square & 1 != 0 {
            &board.targets[board.row(square)]
        } else {
            &Block::EMPTY
        };
        in_sight =
            tile!(|rank| V::load(&targets.0[rank]) | in_sight.0[rank] & V::load(&free.0[rank]));
    }
}

/// For each square, the cells of a block where neither inner man is on it.
static FREE: [Block; 64] = {
    let mut blocks = [Block::EMPTY; 64];
    let mut square = 0;
    while square < 64 {
        let mut words = [!(1 << square); 64];
        words[square] = 0;
        blocks[square] = Block::from_words(words);
        square += 1;
    }
    blocks
};

#[derive(Clone, Copy)]
struct Line {
    squares: u64,
    step: isize,
}

/// The ranks and files, then the diagonals of two squares or more.
const LINES: [Line; 42] = {
    let mut lines = [Line {
        squares: 0,
        step: 0,
    }; 42];
    let mut square = 0;
    while square < 64 {
        let (file, rank) = (square % 8, square / 8);
        let (rising, falling) = (7 + file - rank, file + rank);
        let through = [
            (rank, 1, true),
            (8 + file, 8, true),
            (15 + rising, 9, rising % 14 != 0),
            (28 + falling, 7, falling % 14 != 0),
        ];
        let mut kind = 0;
        while kind < 4 {
            if let (index, step, true) = through[kind] {
                lines[index] = Line {
                    squares: lines[index].squares | 1 << square,
                    step,
                };
            }
            kind += 1;
        }
        square += 1;
    }
    lines
};
