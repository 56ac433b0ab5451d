//! Where a position's bit is.
//!
//! A table is cut into *slices* by the squares of its *fixed* men. Every other man has an *axis* of
//! 64 squares, and one square on each axis makes a *placement*:
//!
//! ```text
//!                 outer axes: the block          word axis          bit axis
//!               ┌────────────┬────────────┬────────┬────────┬────────┬────────┐
//!  placement =  │ … outer 1  │  outer 0   │  rank  │  file  │  rank  │  file  │
//!               └────────────┴────────────┴────────┴────────┴────────┴────────┘
//!                                           vector    lane     byte     bit
//!
//!                    fixed          outer men        word man        bit man
//!  by pawns          the pawns      the pieces       White's king    Black's king
//!  by king pairs     the kings      other pieces     second piece    first piece
//! ```
//!
//! A *block* holds the 4,096 placements of the two *inner* men, the word man and the bit man. All
//! other men *stand* still throughout it.
//!
//! Pawns never move back, so pawn slices are solved one at a time, in cache. Endings of two or more
//! pieces and no pawn are cut by the 462 pairs of king squares that differ under symmetry, and
//! those are solved in step. Smaller endings count as cut by pawns, and have one slice.
//!
//! Only one slice of each symmetry class is stored. Twin pieces are told apart; twin pawns are
//! sorted.

use std::sync::LazyLock;

use shakmaty::{Color, Role};

use crate::geometry::address::{Address, BlockIndex, OuterAxis, Placement, SliceKey};
use crate::geometry::material::{ManIndex, Material};
use crate::geometry::squares::{KING_ZONES, SQUARE_BITS, Square, ones};
use crate::geometry::symmetry::Symmetry;

const INNER_AXES: usize = 2;

/// The squares that a pawn can be on, from a2 to h7.
pub const PAWN_SQUARES: std::ops::Range<Square> = 8..56;

static KING_PAIRS: LazyLock<Vec<SliceKey>> =
    LazyLock::new(|| Layout::of_king_pairs().find_stored_keys());

/// How a man's square enters the address of a position.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    /// As the bit within a word.
    Bit,
    /// As the word within a block.
    Word,
    /// As a digit of the block's index.
    Outer(OuterAxis),
    /// As a byte of the slice's key.
    Fixed {
        /// Which byte, from the lowest.
        byte: usize,
    },
}

/// The stored slice that stands for another.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct StoredSlice {
    /// Its key.
    pub key: SliceKey,
    /// The symmetry that takes the other slice's positions into it.
    pub symmetry: Symmetry,
}

/// The arrangement of one material's bits.
///
/// ```
/// use endlab_solver::{Layout, Material};
/// use shakmaty::Color::White;
///
/// // The pawn picks one of 24 stored slices, and the bishop one of its 64 blocks.
/// let layout = Layout::new(&Material::with_kings([White.bishop(), White.pawn()]));
/// assert_eq!(layout.stored_keys().len(), 24);
/// assert_eq!(layout.block_count(), 64);
/// ```
#[derive(Clone, Debug)]
pub struct Layout {
    material: Material,
    axes: Vec<ManIndex>,
    fixed: Vec<ManIndex>,
    /// The same by man.
    places: Vec<Place>,
}

impl Layout {
    /// The layout in which `material` is solved.
    pub fn new(material: &Material) -> Self {
        let white_king = Material::king(Color::White);
        let black_king = Material::king(Color::Black);

        // Sliding is dearest along the inner axes, so the weakest pieces take those.
        let mut pieces: Vec<_> = material.non_kings().collect();
        pieces.retain(|&man| material[man].role != Role::Pawn);
        pieces.sort_by_key(|&man| material[man].role);

        if material.has_pawns() || pieces.len() < INNER_AXES {
            let axes = [vec![black_king, white_king], pieces].concat();
            Self::with_men(material, axes, material.pawns().collect())
        } else {
            Self::with_men(material, pieces, vec![white_king, black_king])
        }
    }

    fn with_men(material: &Material, axes: Vec<ManIndex>, fixed: Vec<ManIndex>) -> Self {
        let mut places = vec![Place::Bit; material.men().len()];
        places[axes[1].0] = Place::Word;
        for (axis, man) in axes[INNER_AXES..].iter().enumerate() {
            places[man.0] = Place::Outer(OuterAxis(axis));
        }
        for (byte, man) in fixed.iter().rev().enumerate() {
            places[man.0] = Place::Fixed { byte };
        }

        Self {
            material: material.clone(),
            axes,
            fixed,
            places,
        }
    }

    /// The layout of a small ending that is cut by king pairs. All such have the same slices.
    pub(crate) fn of_king_pairs() -> Self {
        Self::new(&Material::with_kings([Color::White.knight(); 2]))
    }

    /// The men.
    #[inline]
    pub fn material(&self) -> &Material {
        &self.material
    }

    /// The man on each axis, innermost first.
    #[inline]
    pub fn axes(&self) -> &[ManIndex] {
        &self.axes
    }

    /// The man whose square picks the bit.
    #[inline]
    pub fn bit_man(&self) -> ManIndex {
        self.axes[0]
    }

    /// The man whose square picks the word.
    #[inline]
    pub fn word_man(&self) -> ManIndex {
        self.axes[1]
    }

    /// The men that pick the block, by their [`OuterAxis`].
    #[inline]
    pub fn outer_men(&self) -> &[ManIndex] {
        &self.axes[INNER_AXES..]
    }

    /// The men that pick the slice.
    #[inline]
    pub fn fixed(&self) -> &[ManIndex] {
        &self.fixed
    }

    /// Where a man's square is in an address.
    #[inline]
    pub fn place(&self, man: ManIndex) -> Place {
        self.places[man.0]
    }

    /// Whether the kings pick the slice.
    #[inline]
    pub fn is_by_king_pairs(&self) -> bool {
        self.place(Material::king(Color::White)) != Place::Word
    }

    /// The number of axes that pick the block.
    #[inline]
    pub(crate) fn outer_axes(&self) -> usize {
        self.axes.len() - INNER_AXES
    }

    /// The number of blocks in a slice.
    #[inline]
    pub fn block_count(&self) -> usize {
        1 << (SQUARE_BITS * self.outer_axes())
    }

    /// The square on which a man stands throughout a block, unless it is an inner man.
    #[inline(always)]
    pub fn standing_square(
        &self,
        man: ManIndex,
        key: SliceKey,
        block: BlockIndex,
    ) -> Option<Square> {
        match self.place(man) {
            Place::Bit | Place::Word => None,
            Place::Outer(axis) => Some(block.square(axis)),
            Place::Fixed { byte } => Some(key.square(byte)),
        }
    }

    /// The squares of all the men.
    pub fn squares(&self, key: SliceKey, placement: Placement) -> Vec<Square> {
        let square_at = |place: &Place| match *place {
            Place::Bit => placement.bit(),
            Place::Word => placement.word(),
            Place::Outer(axis) => placement.block().square(axis),
            Place::Fixed { byte } => key.square(byte),
        };
        self.places.iter().map(square_at).collect()
    }

    /// The key for the fixed men among `squares`, as they stand.
    pub fn key(&self, squares: &[Square]) -> SliceKey {
        let fixed_squares = self.fixed.iter().map(|man| squares[man.0]);
        fixed_squares.fold(SliceKey::ONLY, SliceKey::followed_by)
    }

    /// The slice that is stored in place of `key`: the least of its images.
    pub fn stored(&self, key: SliceKey) -> StoredSlice {
        let images = self
            .material
            .symmetries()
            .iter()
            .map(|&symmetry| StoredSlice {
                key: self.image(key, symmetry),
                symmetry,
            });
        images
            .min_by_key(|image| image.key)
            .expect("the identity is a symmetry")
    }

    /// The slice that a symmetry takes `key` to.
    pub fn image(&self, key: SliceKey, symmetry: Symmetry) -> SliceKey {
        let mut bytes = key.0.to_be_bytes();
        let unused = bytes.len() - self.fixed.len();

        let men = self.fixed.iter().copied();
        self.material
            .turn_and_sort_twins(men, &mut bytes[unused..], symmetry);

        SliceKey(u64::from_be_bytes(bytes))
    }

    /// Where a position's bit is stored.
    pub fn locate(&self, squares: &[Square]) -> Address {
        let StoredSlice { key, symmetry } = self.stored(self.key(squares));

        let outermost_first = self.axes.iter().rev();
        let turned = outermost_first.map(|man| symmetry.apply(squares[man.0]));
        Address {
            slice: key,
            placement: Placement::from_outermost(turned),
        }
    }

    /// Every slice of the whole board, stored or not, in order.
    pub fn all_keys(&self) -> Vec<SliceKey> {
        if self.is_by_king_pairs() {
            return all_king_pairs();
        }

        let mut keys = vec![SliceKey::ONLY];
        for &pawn in &self.fixed {
            keys = self.with_pawn_added(&keys, pawn);
        }
        keys
    }

    fn with_pawn_added(&self, keys: &[SliceKey], pawn: ManIndex) -> Vec<SliceKey> {
        let mut longer = Vec::new();
        for &key in keys {
            // Twin pawns are sorted, and a pawn's previous twin is the last man of the key.
            let first = match self.material.previous_twin(pawn) {
                Some(_) => key.square(0) + 1,
                None => PAWN_SQUARES.start,
            };
            let taken = key.0.to_le_bytes();
            let free = (first..PAWN_SQUARES.end).filter(|square| !taken.contains(square));
            longer.extend(free.map(|square| key.followed_by(square)));
        }
        longer
    }

    /// The slices that are stored, in order.
    pub fn stored_keys(&self) -> Vec<SliceKey> {
        if self.is_by_king_pairs() {
            KING_PAIRS.clone()
        } else {
            self.find_stored_keys()
        }
    }

    fn find_stored_keys(&self) -> Vec<SliceKey> {
        let mut keys = self.all_keys();
        keys.retain(|&key| self.stored(key).key == key);
        keys
    }
}

/// Every way to place the kings so that they do not touch.
fn all_king_pairs() -> Vec<SliceKey> {
    let mut keys = Vec::new();
    for (white, zone) in KING_ZONES.iter().enumerate() {
        for black in ones(!zone) {
            keys.push(SliceKey::of_kings(white as Square, black as Square));
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use shakmaty::Color::{Black, White};
    use shakmaty::Square::{A8, B2, C5, D1, E1, F5, G2, H8};

    use super::*;

    #[test]
    fn the_3612_king_pairs_fall_into_462_classes() {
        let layout = Layout::of_king_pairs();

        assert_eq!(layout.all_keys().len(), 3612);
        assert_eq!(layout.stored_keys().len(), 462);
    }

    #[test]
    fn twin_pawns_make_half_as_many_slices_as_unlike_ones() {
        let slices = |pawns| Layout::new(&Material::with_kings(pawns)).all_keys().len();

        assert_eq!(slices([White.pawn(), Black.pawn()]), 48 * 47);
        assert_eq!(slices([White.pawn(), White.pawn()]), 48 * 47 / 2);
    }

    #[test]
    fn a_position_with_its_pawn_on_the_kingside_is_stored_as_its_mirror_image() {
        let layout = Layout::new(&Material::with_kings([White.rook(), White.pawn()]));

        let Address { slice, placement } = layout.locate(&[E1, A8, C5, G2].map(u8::from));

        assert_eq!(
            layout.squares(slice, placement),
            [D1, H8, F5, B2].map(u8::from)
        );
    }
}
