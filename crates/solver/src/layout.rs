//! Where a position's bit is.
//!
//! A table is cut into *slices* by the squares of its *fixed* men. Every other man has an *axis* of 64 squares:
//!
//! ```text
//!             row (picks the block)        word              bit
//!          ┌───────────┬───────────┬────────┬────────┬────────┬────────┐
//!  cell =  │ … axis 3  │  axis 2   │  rank  │  file  │  rank  │  file  │
//!          └───────────┴───────────┴────────┴────────┴────────┴────────┘
//!                                    vector    lane     byte
//!
//!                     fixed           rows            word            bit
//!  by pawns           the pawns       the pieces      White's king    Black's king
//!  by king pairs      the kings       other pieces    second piece    first piece
//! ```
//!
//! Pawns never move back, so pawn slices are solved one at a time, in cache. Endings of two or more pieces and no
//! pawn are cut by the 462 pairs of king squares that differ under symmetry, and those are solved in step.
//!
//! Only one slice of each symmetry class is stored. Twin pieces are told apart; twin pawns are sorted.

use std::sync::LazyLock;

use shakmaty::{Color, Role};

use crate::{Material, Square, Symmetry};

/// The squares of a slice's fixed men, in the order of the men, a byte each and the first one highest. Comparing
/// keys thus compares the squares in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct SliceKey(pub u64);

/// How a man's square enters the address of a cell.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    /// As the bit within a word.
    Bit,
    /// As the word within a block.
    Word,
    /// As this base-64 digit of the block's row.
    Row(usize),
    /// As this byte of the slice's key.
    Fixed(usize),
}

/// The arrangement of one material's bits.
#[derive(Clone, Debug)]
pub struct Layout {
    material: Material,
    axes: Vec<usize>,
    fixed: Vec<usize>,
    places: Vec<Place>,
}

impl Layout {
    /// The layout in which `material` is solved.
    pub fn new(material: &Material) -> Self {
        let men = material.men();
        let mut pieces: Vec<_> = (2..men.len())
            .filter(|&man| men[man].role != Role::Pawn)
            .collect();
        // Sliding is dearest along the inner axes, so the weakest pieces take those.
        pieces.sort_by_key(|&man| men[man].role);
        let (white_king, black_king) = (Material::king(Color::White), Material::king(Color::Black));
        let (axes, fixed) = if material.has_pawns() || pieces.len() < 2 {
            (
                [vec![black_king, white_king], pieces].concat(),
                material.pawns().collect(),
            )
        } else {
            (pieces, vec![white_king, black_king])
        };
        let mut places = vec![Place::Bit; men.len()];
        places[axes[1]] = Place::Word;
        for (digit, &man) in axes[2..].iter().enumerate() {
            places[man] = Place::Row(digit);
        }
        for (byte, &man) in fixed.iter().rev().enumerate() {
            places[man] = Place::Fixed(byte);
        }
        Self {
            material: material.clone(),
            axes,
            fixed,
            places,
        }
    }

    /// The men.
    pub fn material(&self) -> &Material {
        &self.material
    }

    /// The man on each axis, innermost first.
    pub fn axes(&self) -> &[usize] {
        &self.axes
    }

    /// The men that pick the slice.
    pub fn fixed(&self) -> &[usize] {
        &self.fixed
    }

    /// Where a man's square is in a cell's address.
    pub fn place(&self, man: usize) -> Place {
        self.places[man]
    }

    /// Whether the kings pick the slice.
    pub fn is_by_king_pairs(&self) -> bool {
        self.places[0] != Place::Word
    }

    /// The number of axes that pick the block.
    pub fn row_axes(&self) -> usize {
        self.axes.len() - 2
    }

    /// The number of blocks in a slice.
    pub fn rows(&self) -> usize {
        1 << (6 * self.row_axes())
    }

    /// The square that a man has throughout a block, unless it is on an inner axis.
    #[inline(always)]
    pub fn outer_square(&self, man: usize, key: SliceKey, row: usize) -> Option<Square> {
        match self.places[man] {
            Place::Bit | Place::Word => None,
            Place::Row(digit) => Some((row >> (6 * digit) & 63) as Square),
            Place::Fixed(byte) => Some((key.0 >> (8 * byte)) as Square),
        }
    }

    /// The squares of all the men in a cell.
    pub fn squares(&self, key: SliceKey, cell: usize) -> Vec<Square> {
        let inner = |man| {
            (if self.places[man] == Place::Bit {
                cell & 63
            } else {
                cell >> 6 & 63
            }) as Square
        };
        (0..self.places.len())
            .map(|man| {
                self.outer_square(man, key, cell >> 12)
                    .unwrap_or(inner(man))
            })
            .collect()
    }

    /// The key for the fixed men among `squares`, as they stand.
    pub fn key(&self, squares: &[Square]) -> SliceKey {
        SliceKey(
            self.fixed
                .iter()
                .fold(0, |key, &man| key << 8 | u64::from(squares[man])),
        )
    }

    /// The stored slice that holds the slice `key`, and the symmetry that takes positions there.
    pub fn stored(&self, key: SliceKey) -> (SliceKey, Symmetry) {
        let symmetries = &Symmetry::ALL[..if self.is_by_king_pairs() { 8 } else { 2 }];
        let images = symmetries
            .iter()
            .map(|&symmetry| (self.image(key, symmetry), symmetry));
        images
            .min_by_key(|&(key, _)| key)
            .unwrap_or((key, Symmetry::IDENTITY))
    }

    fn image(&self, key: SliceKey, symmetry: Symmetry) -> SliceKey {
        let mut bytes = key.0.to_be_bytes();
        let squares = &mut bytes[8 - self.fixed.len()..];
        for slot in 0..squares.len() {
            squares[slot] = symmetry.apply(squares[slot]);
            let mut at = slot;
            while self.material.is_later_twin(self.fixed[at]) && squares[at] < squares[at - 1] {
                squares.swap(at, at - 1);
                at -= 1;
            }
        }
        SliceKey(u64::from_be_bytes(bytes))
    }

    /// The stored slice and the cell of a position.
    pub fn locate(&self, squares: &[Square]) -> (SliceKey, usize) {
        let (key, symmetry) = self.stored(self.key(squares));
        (
            key,
            self.axes.iter().rev().fold(0, |cell, &man| {
                cell << 6 | usize::from(symmetry.apply(squares[man]))
            }),
        )
    }

    /// Every slice of the whole board, stored or not, in order.
    pub fn all_keys(&self) -> Vec<SliceKey> {
        if self.is_by_king_pairs() {
            let pairs = (0..64).flat_map(|white| (0..64).map(move |black| (white, black)));
            let apart = pairs.filter(|&(white, black)| KING_ZONES[white] >> black & 1 == 0);
            return apart
                .map(|(white, black)| SliceKey((white << 8 | black) as u64))
                .collect();
        }
        self.fixed.iter().fold(vec![SliceKey(0)], |keys, &pawn| {
            let longer = |key: SliceKey| {
                let first = if self.material.is_later_twin(pawn) {
                    (key.0 & 63) + 1
                } else {
                    8
                };
                let free = (first..56)
                    .filter(move |&square| !key.0.to_le_bytes().contains(&(square as Square)));
                free.map(move |square| SliceKey(key.0 << 8 | square))
            };
            keys.into_iter().flat_map(longer).collect()
        })
    }

    /// The slices that are stored, in order.
    pub fn stored_keys(&self) -> Vec<SliceKey> {
        if self.is_by_king_pairs() {
            KING_PAIRS.clone()
        } else {
            self.representatives()
        }
    }

    fn representatives(&self) -> Vec<SliceKey> {
        self.all_keys()
            .into_iter()
            .filter(|&key| self.stored(key).0 == key)
            .collect()
    }

    /// The layout of a small ending that is cut by king pairs; all such layouts have the same slices.
    pub(crate) fn of_king_pairs() -> Self {
        Self::new(&Material::with_kings([Color::White.knight(); 2]))
    }
}

static KING_PAIRS: LazyLock<Vec<SliceKey>> =
    LazyLock::new(|| Layout::of_king_pairs().representatives());

/// For each square, itself and its neighbours.
pub(crate) const KING_ZONES: [u64; 64] = {
    let mut zones = [0; 64];
    let mut square = 0;
    while square < 64 {
        zones[square] =
            1 << square | shakmaty::attacks::king_attacks(shakmaty::Square::new(square as u32)).0;
        square += 1;
    }
    zones
};
