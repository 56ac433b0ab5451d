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
//! other men *stand* still throughout it. The 64 blocks that differ only on outer axis 0 are a
//! *strip*.
//!
//! Pawns never move back, so pawn slices are solved one at a time, in cache. Endings of two or more
//! pieces and no pawn are cut by the 462 pairs of king squares that differ under symmetry, and
//! those are solved in step. Smaller endings count as cut by pawns, and have one slice.
//!
//! Only one slice of each symmetry class is stored. Twins that stand are stored in one order, and
//! a twin on an inner axis is told apart from the others.

use std::cmp::Reverse;
use std::sync::LazyLock;

use shakmaty::{Color, Role};

use crate::geometry::address::{Address, BlockIndex, OuterAxis, Placement, SliceKey};
use crate::geometry::material::{Few, ManIndex, Material};
use crate::geometry::squares::{KING_ZONES, SQUARE_BITS, Square, ones};
use crate::geometry::symmetry::Symmetry;
use crate::geometry::twins::OuterTwins;

const INNER_AXES: usize = 2;
/// With more men, what a sweep reads does not fit in the processor's cache.
const MOST_MEN_IN_CACHE: usize = 5;

/// The squares that a pawn can be on, from a2 to h7.
pub const PAWN_SQUARES: std::ops::Range<Square> = 8..56;

static KING_PAIRS: LazyLock<Vec<SliceKey>> =
    LazyLock::new(|| Layout::of_king_pairs().find_stored_keys());

/// How a man's square enters the address of a position.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    /// The man's square picks the bit within a word.
    Bit,
    /// The man's square picks the word within a block.
    Word,
    /// The man's square is a digit of the block's index.
    Outer(OuterAxis),
    /// The man's square is a byte of the slice's key.
    Fixed {
        /// Which byte, from the lowest.
        byte: usize,
    },
}

/// The stored slice that stands for another.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct StoredSlice {
    /// The key of the stored slice.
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
    axes: Few<ManIndex>,
    fixed: Few<ManIndex>,
    /// The place of each man, in the material's order.
    places: Few<Place>,
    twins: OuterTwins,
}

impl Layout {
    /// The layout in which `material` is solved.
    pub fn new(material: &Material) -> Self {
        let kings = Color::ALL.map(Material::king);
        let pieces = pieces_by_axis(material);

        if material.has_pawns() || pieces.len() < INNER_AXES {
            let axes = kings.into_iter().rev().chain(pieces).collect();
            Self::with_men(material, axes, material.pawns().collect())
        } else {
            Self::with_men(material, pieces, kings.into_iter().collect())
        }
    }

    /// The layout after a capture in which the other men keep the order of their axes. This one
    /// must be cut by king pairs.
    pub(crate) fn without(&self, victim: ManIndex) -> Self {
        let others = self.material.non_kings().filter(|&man| man != victim);
        let material = Material::with_kings(others.map(|man| self.material[man]));
        if self.axes.len() == INNER_AXES {
            return Self::new(&material);
        }

        let renumbered = |man: &ManIndex| ManIndex(man.0 - usize::from(man.0 > victim.0));
        let axes = self.axes.iter().filter(|&&man| man != victim);
        Self::with_men(
            &material,
            axes.map(renumbered).collect(),
            self.fixed.clone(),
        )
    }

    fn with_men(material: &Material, axes: Few<ManIndex>, fixed: Few<ManIndex>) -> Self {
        let mut places = Few::from_elem(Place::Bit, material.men().len());
        places[axes[1].0] = Place::Word;
        for (axis, man) in axes[INNER_AXES..].iter().enumerate() {
            places[man.0] = Place::Outer(OuterAxis(axis));
        }
        for (byte, man) in fixed.iter().rev().enumerate() {
            places[man.0] = Place::Fixed { byte };
        }

        Self {
            material: material.clone(),
            twins: OuterTwins::among(material, &axes[INNER_AXES..]),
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

    /// The number of blocks in a strip: 64, unless the slice has only one.
    #[inline]
    pub fn strip_length(&self) -> usize {
        self.block_count().min(64)
    }

    /// The number of strips in a slice.
    #[inline]
    pub(crate) fn strip_count(&self) -> usize {
        self.block_count().div_ceil(64)
    }

    /// The twins on the outer axes.
    #[inline]
    pub(crate) fn twins(&self) -> OuterTwins {
        self.twins
    }

    /// A bit for each block of the strip from `first` on that has its twins in order.
    #[inline]
    pub fn stored_blocks(&self, first: BlockIndex) -> u64 {
        self.twins.in_order(first) & u64::MAX >> (64 - self.strip_length())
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
    #[inline]
    pub fn key(&self, squares: &[Square]) -> SliceKey {
        let fixed_squares = self.fixed.iter().map(|man| squares[man.0]);
        fixed_squares.fold(SliceKey::ONLY, SliceKey::followed_by)
    }

    /// The slice that is stored in place of `key`: the least of its images.
    pub fn stored(&self, key: SliceKey) -> StoredSlice {
        if self.is_by_king_pairs() {
            return stored_king_pair(key.square(1), key.square(0));
        }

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

    /// Where a position's bit is, as the men stand.
    #[inline]
    pub fn locate(&self, squares: &[Square]) -> Address {
        let outermost_first = self.axes.iter().rev().map(|man| squares[man.0]);
        Address {
            slice: self.key(squares),
            placement: Placement::from_outermost(outermost_first),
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

/// The pieces in the order of their axes. Twins are always neighbours.
fn pieces_by_axis(material: &Material) -> Few<ManIndex> {
    let mut pieces: Few<_> = material.non_kings().collect();
    pieces.retain(|man| material[*man].role != Role::Pawn);

    // Sliding takes the most instructions along the inner axes, so the weakest pieces take those.
    if material.men().len() <= MOST_MEN_IN_CACHE {
        pieces.sort_by_key(|&man| material[man].role);
        return pieces;
    }

    // Here it is memory that is dear, and a move along the last axis reads the farthest blocks. So
    // the weakest pieces go last, but for twins, which halve the work if they are both outer men.
    // Colours count by strength, so that a table and its colour-swapped twin have their men on the
    // same axes.
    let stronger = material.stronger_side();
    pieces.sort_by_key(|&man| {
        let piece = material[man];
        (
            material.count(piece),
            Reverse(piece.role),
            piece.color != stronger,
        )
    });

    // The bit man's slides are the dearest of all, so it is the weaker of the two inner men.
    let has_lone_inner_men = !material.has_pawns() && material.count(material[pieces[1]]) == 1;
    if has_lone_inner_men {
        pieces.swap(0, 1);
    }
    pieces
}

/// The least image has White's king in the triangle a1–d1–d4, and if that is on the diagonal,
/// Black's on it or below.
fn stored_king_pair(white: Square, black: Square) -> StoredSlice {
    let mut symmetry = Symmetry::to_lower_left(white);

    let height = |king| {
        let square = symmetry.apply(king);
        (square / 8).cmp(&(square % 8))
    };
    if height(white).then(height(black)).is_gt() {
        symmetry = symmetry.then_transposed();
    }

    StoredSlice {
        key: SliceKey::of_kings(symmetry.apply(white), symmetry.apply(black)),
        symmetry,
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
    use shakmaty::Square::{A8, B2, C5, E1, G2};

    use super::*;

    #[test]
    fn the_3612_king_pairs_fall_into_462_classes() {
        let layout = Layout::of_king_pairs();

        assert_eq!(layout.all_keys().len(), 3612);
        assert_eq!(layout.stored_keys().len(), 462);
        for key in layout.all_keys() {
            let images = Symmetry::ALL.map(|symmetry| layout.image(key, symmetry));
            assert_eq!(Some(layout.stored(key).key), images.into_iter().min());
        }
    }

    #[test]
    fn twin_pawns_make_half_as_many_slices_as_unlike_ones() {
        let slices = |pawns| Layout::new(&Material::with_kings(pawns)).all_keys().len();

        assert_eq!(slices([White.pawn(), Black.pawn()]), 48 * 47);
        assert_eq!(slices([White.pawn(), White.pawn()]), 48 * 47 / 2);
    }

    #[test]
    fn a_pawn_on_the_kingside_is_stored_as_its_mirror_image() {
        let layout = Layout::new(&Material::with_kings([White.rook(), White.pawn()]));
        let squares = [E1, A8, C5, G2].map(u8::from);

        let Address { slice, placement } = layout.locate(&squares);

        assert_eq!(layout.squares(slice, placement), squares);
        assert_eq!(layout.stored(slice).key, SliceKey(B2.into()));
    }

    #[test]
    fn of_four_pieces_the_twins_pick_the_block() {
        let men = [White.rook(), White.queen(), Black.knight(), Black.knight()];
        let layout = Layout::new(&Material::with_kings(men));

        assert_eq!(layout.outer_men(), [ManIndex(4), ManIndex(5)]);
    }
}
