//! Which blocks of a slice matter. Late plies change few blocks, and the sweeps skip the rest.

use endlab_simd::Vector;
use shakmaty::{Bitboard, Color, Role, attacks};

use crate::tile::Tile;
use crate::{Bitmap, Block, Symmetry, ones};

/// A set of rows, one bit each. A word thus spans the 64 squares of the first row axis.
#[derive(Clone)]
pub struct BlockSet(Vec<u64>);

impl BlockSet {
    pub fn none(rows: usize) -> Self {
        Self(vec![0; rows.div_ceil(64)])
    }

    pub fn all(rows: usize) -> Self {
        Self(vec![u64::MAX >> (64 - rows.min(64)); rows.div_ceil(64)])
    }

    #[inline(always)]
    pub fn contains(&self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, member: bool) {
        self.0[row / 64] = self.0[row / 64] & !(1 << (row % 64)) | u64::from(member) << (row % 64);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit))
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(word, other)| *word |= other);
    }

    #[inline(always)]
    pub fn keep(&mut self, other: &Self) {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(word, other)| *word &= other);
    }

    /// The squares of the man on row axis `digit` that are in the set, with the other men as in `base`.
    #[inline(always)]
    pub fn along(&self, digit: usize, base: usize) -> u64 {
        match digit {
            0 => self.0[base / 64],
            _ => (0..64).fold(0, |squares, square| {
                squares | u64::from(self.contains(base + (square << (6 * digit)))) << square
            }),
        }
    }

    /// Adds the rows that `symmetry` takes into `other`.
    #[inline(always)]
    pub fn add_preimage(&mut self, other: &Self, symmetry: Symmetry, row_axes: usize) {
        if row_axes == 0 || symmetry == Symmetry::IDENTITY {
            return self.add(other);
        }
        for (index, word) in self.0.iter_mut().enumerate() {
            *word |= symmetry.preimage(other.0[symmetry.apply_to_row(index, row_axes - 1)]);
        }
    }

    /// Adds the rows from which a piece on row axis `digit` would reach `other` on an empty board.
    #[inline(always)]
    pub fn add_reach(&mut self, other: &Self, digit: usize, role: Role) {
        let reach = |square: usize| {
            attacks::attacks(
                shakmaty::Square::new(square as u32 & 63),
                role.of(Color::White),
                Bitboard::EMPTY,
            )
            .0
        };
        for (index, &word) in other.0.iter().enumerate().filter(|&(_, &word)| word != 0) {
            if digit == 0 {
                self.0[index] |= ones(word).fold(0, |squares, square| squares | reach(square));
            } else {
                let shift = 6 * (digit - 1);
                ones(reach(index >> shift))
                    .for_each(|square| self.0[index & !(63 << shift) | square << shift] |= word);
            }
        }
    }
}

/// A bitmap of which only the `live` blocks count; the others read as zero, whatever they hold.
pub struct Sparse {
    pub blocks: Bitmap,
    pub live: BlockSet,
    rows: usize,
}

impl Sparse {
    pub fn empty(rows: usize) -> Self {
        Self::new(Bitmap::default(), BlockSet::none(rows), rows)
    }

    pub fn new(blocks: Bitmap, live: BlockSet, rows: usize) -> Self {
        Self { blocks, live, rows }
    }

    /// A block, or zeros if it is not live.
    #[inline(always)]
    pub fn block(&self, row: usize) -> &Block {
        if self.live.contains(row) {
            &self.blocks[row]
        } else {
            &Block::EMPTY
        }
    }

    /// Sets some bits of a block.
    #[inline(always)]
    pub fn add<V: Vector>(&mut self, row: usize, cells: Tile<V>) {
        if self.live.contains(row) {
            cells.add_to(&mut self.blocks[row]);
        } else if !cells.is_zero() {
            cells.store(&mut self.blocks.allocate(self.rows)[row]);
            self.live.set(row, true);
        }
    }

    /// Gives the memory back, for the planes that later plies need.
    pub fn free_if_empty(&mut self) {
        if self.live.is_empty() {
            self.blocks = Bitmap::default();
        }
    }

    /// Replaces a block that has been written before.
    #[inline(always)]
    pub fn replace<V: Vector>(&mut self, row: usize, cells: Tile<V>) {
        cells.store(&mut self.blocks[row]);
        self.live.set(row, !cells.is_zero());
    }
}
