//! From a table that is cut by king pairs to the layout of a pawn slice.
//!
//! When the last pawn promotes or is taken, the move leads from one layout into the other. So the
//! table after it is *unfolded*: its 462 slices are turned into all 3,612, and every piece moves
//! two axes outwards to make room for the kings.
//!
//! ```text
//!                   slice        …  outer 1   outer 0      word man   bit man
//!   as stored       WK  BK       other pieces              B          A
//!   unfolded                     others  B       A         WK         BK
//! ```
//!
//! A piece that has just been promoted is *held* to its square, and loses its axis. What is left of
//! a king pair's plane is its *section*: words whose bits are the squares of the first other piece.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use endlab_simd::{Simd, Vector, dispatch};
use endlab_slice_store::StoreError;
use rayon::prelude::*;
use shakmaty::Color;

use crate::geometry::address::{BlockIndex, SliceKey};
use crate::geometry::destination::Destination;
use crate::geometry::layout::{Layout, Place};
use crate::geometry::material::{Few, ManIndex};
use crate::geometry::squares::Square;
use crate::geometry::symmetry::Symmetry;
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::tile::Tile;
use crate::kernels::transpose::swap_with_next_axis;
use crate::retrograde::link::Link;
use crate::solution::planes::Planes;
use crate::solution::table::Solution;

/// The words of a section that share a cache line, and so are unfolded together.
const STRIPS_AT_ONCE: usize = 8;

/// A stored king pair, and the pairs on the board that it stands for.
struct PairClass {
    key: SliceKey,
    images: Vec<Image>,
}

/// A king pair on the board, and the symmetry that takes it to the stored one.
struct Image {
    kings: SliceKey,
    symmetry: Symmetry,
}

static PAIR_CLASSES: LazyLock<Vec<PairClass>> = LazyLock::new(|| {
    let layout = Layout::of_king_pairs();
    let with_no_images = |key| PairClass {
        key,
        images: Vec::new(),
    };
    let mut classes: Vec<_> = layout
        .stored_keys()
        .into_iter()
        .map(with_no_images)
        .collect();

    for kings in layout.all_keys() {
        let stored = layout.stored(kings);
        let class = classes.partition_point(|class| class.key < stored.key);
        classes[class].images.push(Image {
            kings,
            symmetry: stored.symmetry,
        });
    }
    classes
});

/// A piece that is held to one square.
#[derive(Clone, Copy)]
pub struct HeldPiece {
    place: Place,
    square: Square,
}

/// For each plane of a class of king pairs, the sections of its images, one after another. A plane
/// that is unwritten has no words.
type Sections = Vec<Vec<u64>>;

/// Unfolds one table, with one side to move.
pub struct Unfolder {
    table: Solution,
    turn: Color,
    mark_bits: usize,
    /// A table of two pieces is small, and is read once for all promotions.
    slices: Option<Vec<Planes>>,
}

impl Unfolder {
    /// An unfolder of one side's values. Only `mark_bits` of the lowest bits of the marks are
    /// unfolded.
    pub fn new(table: Solution, turn: Color, mark_bits: usize) -> Result<Self, StoreError> {
        let mut unfolder = Self {
            table,
            turn,
            mark_bits,
            slices: None,
        };

        if unfolder.table.layout().block_count() == 1 {
            let read =
                |class: &PairClass| unfolder.read(class.key, [BlockIndex::FIRST].into_iter());
            unfolder.slices = Some(PAIR_CLASSES.iter().map(read).collect::<Result<_, _>>()?);
        }
        Ok(unfolder)
    }

    /// The values after a promotion. The new piece is the only one whose square is known.
    pub fn link_after_promotion(&self, to: &Destination) -> Result<Link, StoreError> {
        let layout = self.table.layout();
        let held = |&man: &ManIndex| {
            Some(HeldPiece {
                place: layout.place(man),
                square: to.spot(man).square()?,
            })
        };
        let planes = self.unfold(layout.axes().iter().find_map(held))?;

        let mut old_pieces = Few::from_slice(layout.axes());
        old_pieces.retain(|man| held(man).is_none());
        Ok(Link::to_planes(Arc::new(planes), to, &old_pieces))
    }

    /// The values with every piece on an outer axis, but for one that is `held`.
    pub fn unfold(&self, held: Option<HeldPiece>) -> Result<Planes, StoreError> {
        let pieces = self.table.layout().axes().len() - usize::from(held.is_some());
        let strip_count = 64usize.pow(pieces as u32 - 1);

        let mut sections: Vec<_> = (0..PAIR_CLASSES.len())
            .into_par_iter()
            .with_min_len(PAIR_CLASSES.len().div_ceil(strip_count))
            .map(|class| self.sections(class, held, strip_count))
            .collect::<Result<_, _>>()?;

        // Each plane's sections are freed as it is made.
        let plane_count = sections.iter().map(Vec::len).max().unwrap_or(0);
        Ok(Planes::from_planes((0..plane_count).map(|plane| {
            let take = |of_class: &mut Sections| of_class.get_mut(plane).map(std::mem::take);
            let of_plane: Vec<_> = sections
                .iter_mut()
                .map(take)
                .map(Option::unwrap_or_default)
                .collect();
            self.join(&of_plane, strip_count)
        })))
    }

    fn read(
        &self,
        key: SliceKey,
        blocks: impl Iterator<Item = BlockIndex>,
    ) -> Result<Planes, StoreError> {
        let blocks: Vec<_> = blocks.collect();
        self.table
            .read_bits(key, self.turn, &blocks, self.mark_bits)
    }

    /// Each section has `length` words.
    fn sections(
        &self,
        class: usize,
        held: Option<HeldPiece>,
        length: usize,
    ) -> Result<Sections, StoreError> {
        let PairClass { key, images } = &PAIR_CLASSES[class];
        let block_count = self.table.layout().block_count();
        let isa = self.table.isa();

        let mut sections = Sections::new();
        let mut add = |planes: &Planes, held, some: Range<usize>| {
            sections.resize_with(sections.len().max(planes.planes().count()), Vec::new);
            for (plane, words) in planes.planes().zip(&mut sections) {
                if plane.is_written() {
                    words.resize(images.len() * length, 0);
                    let words = &mut words[some.start * length..some.end * length];
                    dispatch!(isa, cut_sections(plane, held, &images[some.clone()], words));
                }
            }
        };

        // Of a large slice, an outer piece needs only the blocks that have it on its square.
        if let Some(HeldPiece {
            place: Place::Outer(axis),
            square,
        }) = held
            && block_count > 64
        {
            for (nth, &Image { symmetry, .. }) in images.iter().enumerate() {
                let square = symmetry.apply(square).into();
                let others = BlockIndex::up_to(block_count / 64);
                let blocks = others.map(|block| block.with_axis_inserted(axis, square));
                add(&self.read(*key, blocks)?, None, nth..nth + 1);
            }
            return Ok(sections);
        }

        let planes = match &self.slices {
            Some(slices) => &slices[class],
            None => &self.read(*key, BlockIndex::up_to(block_count))?,
        };
        add(planes, held, 0..images.len());
        Ok(sections)
    }

    /// One unfolded plane, from the sections of each class.
    fn join(&self, sections: &[Vec<u64>], strip_count: usize) -> Bitmap {
        if sections.iter().all(Vec::is_empty) {
            return Bitmap::UNWRITTEN;
        }

        let isa = self.table.isa();
        let mut plane = Bitmap::zeroed(strip_count * 64);
        let chunks = plane.par_chunks_mut(STRIPS_AT_ONCE * 64).enumerate();
        chunks.for_each(|(chunk, strips)| {
            gather(sections, chunk * STRIPS_AT_ONCE, strip_count, strips);

            // The axes are now piece, Black's king, White's king.
            for strip in strips.chunks_mut(64) {
                for axis in [0, 1] {
                    dispatch!(isa, swap_with_next_axis(strip, axis));
                }
            }
        });
        plane
    }
}

/// Gives each strip one word of every section, from word `first` on, in the block of White's king
/// and the word of Black's.
fn gather(sections: &[Vec<u64>], first: usize, length: usize, strips: &mut [Block]) {
    for (class, words) in PAIR_CLASSES.iter().zip(sections) {
        for (image, section) in class.images.iter().zip(words.chunks(length)) {
            let white_king = usize::from(image.kings.square(1));
            let black_king = usize::from(image.kings.square(0));

            for (strip, &word) in strips.chunks_mut(64).zip(&section[first..]) {
                strip[white_king].words_mut()[black_king] = word;
            }
        }
    }
}

/// Writes the sections of a stored plane for some of its images, one after another.
#[inline(always)]
fn cut_sections<V: Vector>(
    _: Simd<V>,
    plane: &Bitmap,
    held: Option<HeldPiece>,
    images: &[Image],
    words: &mut [u64],
) {
    let length = words.len() / images.len();
    for (image, section) in images.iter().zip(words.chunks_exact_mut(length)) {
        let symmetry = image.symmetry;
        let held = held.map(|HeldPiece { place, square }| HeldPiece {
            place,
            square: symmetry.apply(square),
        });

        match (section, held) {
            ([only], Some(held)) => {
                *only = symmetry.preimage(word_with::<V>(&plane[BlockIndex::FIRST], held));
            }
            (section, _) => cut_blocks::<V>(plane, held, symmetry, section),
        }
    }
}

/// Writes a section of whole blocks. `held` is on its square in the stored plane.
#[inline(always)]
fn cut_blocks<V: Vector>(
    plane: &Bitmap,
    held: Option<HeldPiece>,
    symmetry: Symmetry,
    section: &mut [u64],
) {
    let outer_axes = plane.outer_axes() - usize::from(held.is_some());
    for (block, words) in section.chunks_exact_mut(64).enumerate() {
        let image = BlockIndex(block).turned(symmetry, outer_axes);
        let stored = match held {
            None => plane[image],
            Some(HeldPiece {
                place: Place::Outer(axis),
                square,
            }) => plane[image.with_axis_inserted(axis, square.into())],
            Some(held) => {
                // Without an inner axis the others move one inwards: each of 64 blocks gives a
                // word.
                let mut gathered = Block::EMPTY;
                for (word, source) in gathered.words_mut().iter_mut().zip(&plane[image.0 * 64..]) {
                    *word = word_with::<V>(source, held);
                }
                gathered
            }
        };
        let turned_back = Tile::<V>::load(&stored).preimage(symmetry);
        words.copy_from_slice(turned_back.to_block().words());
    }
}

/// The squares of one inner man in a block, with the other held to its square.
#[inline(always)]
fn word_with<V: Vector>(block: &Block, HeldPiece { place, square }: HeldPiece) -> u64 {
    if place == Place::Word {
        return block.words()[usize::from(square)];
    }

    let mut bits = 0;
    for rank in 0..8 {
        let bit_on_top = V::load(&block.0[rank]).shift(63 - i32::from(square));
        bits |= u64::from(bit_on_top.top_bits()) << (8 * rank);
    }
    bits
}
