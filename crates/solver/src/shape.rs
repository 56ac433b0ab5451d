//! The geometry of one slice: which cells have men on top of each other, and where a fixed king can step.

use std::sync::LazyLock;

use endlab_simd::Vector;
use shakmaty::{ByColor, Color, Role};

use crate::layout::{KING_ZONES, Place};
use crate::tile::Tile;
use crate::{Block, Layout, Material, SliceKey, Square, Symmetry, ones};

/// The cells of a block where its two inner men share a square.
const DIAGONAL: Block = {
    let mut words = [0; 64];
    let mut square = 0;
    while square < 64 {
        words[square] = 1 << square;
        square += 1;
    }
    Block::from_words(words)
};

/// Some cells of a block: those where the bit man is on one of `bits`, or the word man on one of `words`, or, if
/// `diagonal`, both on one square.
#[derive(Clone, Copy, Default)]
pub struct Cells {
    pub bits: u64,
    pub words: u64,
    pub diagonal: bool,
}

impl Cells {
    pub const ALL: Self = Self {
        bits: u64::MAX,
        words: 0,
        diagonal: false,
    };

    /// The cells where either inner man is on one of these squares.
    #[inline(always)]
    pub fn on(squares: u64) -> Self {
        Self {
            bits: squares,
            words: squares,
            diagonal: false,
        }
    }

    /// The cells where an inner man is on one of these squares, or on the other inner man.
    #[inline(always)]
    pub fn crowded(occupied: u64) -> Self {
        Self {
            diagonal: true,
            ..Self::on(occupied)
        }
    }

    #[inline(always)]
    pub fn tile<V: Vector>(self) -> Tile<V> {
        let diagonal = Tile::load(if self.diagonal {
            &DIAGONAL
        } else {
            &Block::EMPTY
        });
        Tile::splat(self.bits) | Tile::whole_words(self.words) | diagonal
    }

    #[inline(always)]
    pub fn complement<V: Vector>(self) -> Tile<V> {
        Tile::splat(u64::MAX).and_not(self.tile())
    }
}

/// The slice that a king's step leads to, as an index into the king pairs, and the symmetry that takes cells there.
#[derive(Clone, Copy)]
pub struct KingStep {
    pub slice: usize,
    pub symmetry: Symmetry,
}

static KING_STEPS: LazyLock<Vec<ByColor<Vec<KingStep>>>> = LazyLock::new(|| {
    let layout = Layout::of_king_pairs();
    let keys = layout.stored_keys();
    let steps = |key: SliceKey, mover: Color| {
        let mut squares = layout.squares(key, 0);
        let (king, other) = (Material::king(mover), Material::king(!mover));
        let from = usize::from(squares[king]);
        let targets = KING_ZONES[from] & !(1 << from) & !KING_ZONES[usize::from(squares[other])];
        let step = |to| {
            squares[king] = to as Square;
            let (key, symmetry) = layout.stored(layout.key(&squares));
            KingStep {
                slice: keys.partition_point(|&other| other < key),
                symmetry,
            }
        };
        let mut steps: Vec<_> = ones(targets).map(step).collect();
        // Steps that need no turning come first: they are made together.
        steps.sort_by_key(|step| step.symmetry != Symmetry::IDENTITY);
        steps
    };
    keys.iter()
        .map(|&key| ByColor::new_with(|mover| steps(key, mover)))
        .collect()
});

/// One slice among those that are solved in step.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub layout: &'a Layout,
    pub key: SliceKey,
    /// The slice's place among those solved in step.
    pub index: usize,
    /// The squares of the fixed men.
    pub fixed: u64,
}

impl<'a> Shape<'a> {
    pub fn new(layout: &'a Layout, key: SliceKey, index: usize) -> Self {
        let squares = layout
            .fixed()
            .iter()
            .filter_map(|&man| layout.outer_square(man, key, 0));
        Self {
            layout,
            key,
            index,
            fixed: squares.fold(0, |all, square| all | 1 << square),
        }
    }

    #[inline(always)]
    pub fn material(&self) -> &'a Material {
        self.layout.material()
    }

    /// The role of the man on an axis, if it is `mover`'s.
    #[inline(always)]
    pub fn role_on_axis(&self, axis: usize, mover: Color) -> Option<Role> {
        let piece = self.material().men()[self.layout.axes()[axis]];
        (piece.color == mover).then_some(piece.role)
    }

    /// The steps of a king that leave the slice.
    #[inline(always)]
    pub fn king_steps(&self, mover: Color) -> &'static [KingStep] {
        if self.layout.is_by_king_pairs() {
            &KING_STEPS[self.index][mover]
        } else {
            &[]
        }
    }

    /// The squares taken throughout a block, leaving out the man on row axis `except`.
    #[inline(always)]
    pub fn occupied(&self, row: usize, except: Option<usize>) -> u64 {
        let digits = (0..self.layout.row_axes()).filter(|&digit| Some(digit) != except);
        digits.fold(self.fixed, |all, digit| {
            all | 1 << (row >> (6 * digit) & 63)
        })
    }

    /// The cells of a block where two men share a square.
    #[inline(always)]
    pub fn clashes(&self, row: usize) -> Cells {
        let occupied = self.occupied(row, None);
        let outer_men = self.material().men().len() - 2;
        if occupied.count_ones() as usize == outer_men {
            Cells::crowded(occupied)
        } else {
            Cells::ALL
        }
    }

    /// The cells of a block where a man of the other side is on `victim`'s square.
    #[inline(always)]
    pub fn capturing(&self, victim: usize, row: usize) -> Cells {
        let men = self.material().men();
        let captor = !men[victim].color;
        let mut outer_captors = 0;
        for man in (0..men.len()).filter(|&man| men[man].color == captor) {
            outer_captors |= self
                .layout
                .outer_square(man, self.key, row)
                .map_or(0, |square| 1 << square);
        }
        let (on_bit, on_word) = (
            self.role_on_axis(0, captor).is_some(),
            self.role_on_axis(1, captor).is_some(),
        );
        match self.layout.outer_square(victim, self.key, row) {
            Some(square) if outer_captors >> square & 1 != 0 => Cells::ALL,
            Some(square) => Cells {
                bits: u64::from(on_bit) << square,
                words: u64::from(on_word) << square,
                diagonal: false,
            },
            None if self.layout.place(victim) == Place::Bit => Cells {
                bits: outer_captors,
                words: 0,
                diagonal: on_word,
            },
            None => Cells {
                bits: 0,
                words: outer_captors,
                diagonal: on_bit,
            },
        }
    }
}
