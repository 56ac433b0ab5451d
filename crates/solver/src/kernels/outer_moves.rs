//! Moves of a piece on an outer axis.
//!
//! Such a move leads to the same placement in another block, so no bit is shifted. While the other
//! outer men stay put, the piece's 64 squares are 64 blocks: a chessboard whose squares are blocks.
//! A slider is a walk along each line of that board, which carries the targets still in sight:
//!
//! ```text
//!   square         a1        b1                c1
//!   targets        Ta        Tb                Tc
//!   origins gain   nothing   Ta                Tb | Ta & Fb
//!   in sight       Ta        Tb | Ta & Fb      Tc | (Tb | Ta & Fb) & Fc
//! ```
//!
//! `Fb` holds the placements in which b1 is free: those with neither inner man on it, or none at
//! all if a standing man is there.

use std::ops::Range;

use endlab_simd::{Simd, Vector};
use shakmaty::{Role, attacks};

use crate::geometry::address::{BlockIndex, OuterAxis};
use crate::geometry::shape::Shape;
use crate::geometry::squares::{has_bit, ones};
use crate::kernels::bitmap::Block;
use crate::kernels::block_set::BlockSet;
use crate::kernels::sparse::SparseBitmap;
use crate::kernels::tile::{Tile, tile};

/// Adds to the `wanted` blocks of `origins` the moves of the piece on `axis` into `targets`.
#[inline(always)]
pub fn outer_piece_moves<V: Vector>(
    _: Simd<V>,
    shape: Shape,
    axis: OuterAxis,
    role: Role,
    targets: &SparseBitmap,
    wanted: &BlockSet,
    origins: &mut [Block],
) {
    for other_men in BlockIndex::up_to(shape.block_count() / 64) {
        let base = other_men.with_axis_inserted(axis, 0);
        let live = targets.live.squares_along(axis, base);
        let wanted = wanted.squares_along(axis, base);
        if live == 0 || wanted == 0 {
            continue;
        }

        let board = BoardOfBlocks {
            targets: &targets.bits,
            base,
            axis,
            live,
            wanted,
            occupied: shape.occupied(base, Some(axis)),
        };
        if role == Role::Knight {
            knight_moves::<V>(&board, origins);
        } else {
            slider_moves::<V>(&board, role, origins);
        }
    }
}

/// The 64 blocks in which the moving piece has each square, while the other outer men stay put.
struct BoardOfBlocks<'a> {
    targets: &'a [Block],
    /// The block with the piece on a1.
    base: BlockIndex,
    axis: OuterAxis,
    /// The squares whose blocks hold targets.
    live: u64,
    /// The squares whose origins are asked for.
    wanted: u64,
    /// The squares of the other standing men.
    occupied: u64,
}

impl BoardOfBlocks<'_> {
    #[inline(always)]
    fn block(&self, square: usize) -> BlockIndex {
        self.base.moved_from_a1(self.axis, square)
    }
}

#[inline(always)]
fn knight_moves<V: Vector>(board: &BoardOfBlocks, origins: &mut [Block]) {
    for from in ones(board.wanted) {
        let jumps = attacks::knight_attacks(shakmaty::Square::new(from as u32)).0 & board.live;
        if jumps == 0 {
            continue;
        }

        let mut found = Tile::<V>::load(&origins[board.block(from)]);
        for to in ones(jumps) {
            found = found | Tile::load(&board.targets[board.block(to)]);
        }
        found.store(&mut origins[board.block(from)]);
    }
}

#[inline(always)]
fn slider_moves<V: Vector>(board: &BoardOfBlocks, role: Role, origins: &mut [Block]) {
    let lines = match role {
        Role::Rook => &LINES[STRAIGHT_LINES],
        Role::Bishop => &LINES[DIAGONAL_LINES],
        _ => &LINES[..],
    };

    for line in lines {
        if line.squares & board.live == 0 || line.squares & board.wanted == 0 {
            continue;
        }
        for step in [line.step, -line.step] {
            walk::<V>(board, line.squares, step, origins);
        }
    }
}

/// Walks one way along a line, from its first target to its last wanted square.
#[inline(always)]
fn walk<V: Vector>(board: &BoardOfBlocks, line: u64, step: isize, origins: &mut [Block]) {
    let live = line & board.live;
    let wanted = line & board.wanted;
    let first = first_along(live, step);
    let last = first_along(wanted, -step);
    let last_is_ahead = (last as isize - first as isize) * step > 0;
    if !last_is_ahead {
        return;
    }

    let mut square = first;
    let mut in_sight = Tile::<V>::load(&board.targets[board.block(square)]);
    loop {
        // The walk stays on the board. The mask tells the compiler, which drops a bounds check.
        square = square.wrapping_add_signed(step) & 63;
        if has_bit(wanted, square) {
            in_sight.add_to(&mut origins[board.block(square)]);
        }
        if square == last {
            return;
        }

        let free = if has_bit(board.occupied, square) {
            &Block::EMPTY
        } else {
            &FREE[square]
        };
        let targets = if has_bit(live, square) {
            &board.targets[board.block(square)]
        } else {
            &Block::EMPTY
        };
        in_sight =
            tile!(|rank| V::load(&targets.0[rank]) | in_sight.0[rank] & V::load(&free.0[rank]));
    }
}

/// The first of some squares of a line that a walk by `step` meets.
#[inline(always)]
fn first_along(squares: u64, step: isize) -> usize {
    if step > 0 {
        squares.trailing_zeros() as usize
    } else {
        squares.ilog2() as usize
    }
}

/// For each square, the placements of a block where neither inner man is on it.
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

/// A rank, a file or a diagonal.
#[derive(Clone, Copy)]
struct Line {
    squares: u64,
    /// From one square to the next higher one.
    step: isize,
}

impl Line {
    const EMPTY: Self = Self {
        squares: 0,
        step: 0,
    };

    const fn add(&mut self, square: usize, step: isize) {
        self.squares |= 1 << square;
        self.step = step;
    }
}

/// The diagonals that run one way, without the two that are a single corner.
const DIAGONALS: usize = 13;
const STRAIGHT_LINES: Range<usize> = 0..16;
const DIAGONAL_LINES: Range<usize> = 16..16 + 2 * DIAGONALS;

/// The ranks, the files, the diagonals that rise towards file h, and those that fall.
const LINES: [Line; DIAGONAL_LINES.end] = {
    let mut lines = [Line::EMPTY; DIAGONAL_LINES.end];
    let mut square = 0;
    while square < 64 {
        let file = square % 8;
        let rank = square / 8;
        lines[rank].add(square, 1);
        lines[8 + file].add(square, 8);

        // Each runs from 0 in one corner to 14 in the other.
        let rising = 7 + file - rank;
        let falling = file + rank;
        if matches!(rising, 1..=DIAGONALS) {
            lines[DIAGONAL_LINES.start + rising - 1].add(square, 9);
        }
        if matches!(falling, 1..=DIAGONALS) {
            lines[DIAGONAL_LINES.start + DIAGONALS + falling - 1].add(square, 7);
        }
        square += 1;
    }
    lines
};

#[cfg(test)]
mod tests {
    use shakmaty::{Bitboard, Square};

    use super::*;

    #[test]
    fn the_lines_through_a_square_are_the_moves_of_a_rook_and_of_a_bishop() {
        for square in Square::ALL {
            let reach = |lines: Range<usize>| {
                let through = LINES[lines]
                    .iter()
                    .filter(|line| has_bit(line.squares, square));
                Bitboard(through.fold(0, |all, line| all | line.squares)).without(square)
            };

            assert_eq!(
                reach(STRAIGHT_LINES),
                attacks::rook_attacks(square, Bitboard::EMPTY)
            );
            assert_eq!(
                reach(DIAGONAL_LINES),
                attacks::bishop_attacks(square, Bitboard::EMPTY)
            );
        }
    }
}
