//! Captures by kings and pieces.
//!
//! A placement where two men share a square is no position, so it is free to stand for the position
//! after the one has taken the other: a *capture placement*. Given the smaller table's value, it
//! makes a capture a move like any other. The side to move there is the victim's.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::Color;

use crate::geometry::address::{BlockIndex, SliceKey};
use crate::geometry::destination::Destination;
use crate::geometry::layout::Place;
use crate::geometry::material::ManIndex;
use crate::geometry::shape::Shape;
use crate::kernels::bitmap::{Bitmap, Block};
use crate::kernels::tile::{Tile, tile};
use crate::retrograde::delay::Transition;
use crate::retrograde::link::Link;
use crate::retrograde::successors::Successors;
use crate::solution::planes::Planes;
use crate::solution::table::Solution;

/// Adds to `known` the placements where one of `turn`'s men has just been taken.
pub fn add_capture_placements(
    isa: Isa,
    shape: Shape,
    successors: &Successors,
    turn: Color,
    known: &mut Planes,
) {
    for victim in shape.material().army(turn) {
        let to = Destination::after_capture(shape, victim);
        if !shape.layout.is_by_king_pairs() {
            overlay(isa, shape, victim, &successors.link(&to, turn), known);
            continue;
        }

        let table = &successors.smaller[&to.material];
        let mut overlay_planes = |planes: &Planes, outer_men: &[ManIndex]| {
            let link = Link::new(
                successors.metric,
                Transition::Conversion,
                planes,
                &to,
                outer_men,
            );
            overlay(isa, shape, victim, &link, known);
        };
        if table.layout.is_by_king_pairs() {
            overlay_planes(&table.slices[&shape.key][turn], table.layout.outer_men());
        } else {
            overlay_planes(&with_piece_as_bit_man(table, shape.key, turn), &[]);
        }
    }
}

/// A table of one piece has the kings on its inner axes, and a block for each square of the piece.
/// This takes the bit of one king pair from each block, and makes one word of the 64.
fn with_piece_as_bit_man(table: &Solution, kings: SliceKey, turn: Color) -> Planes {
    let white_king = usize::from(kings.square(1));
    let black_king = kings.square(0);

    table.slices[&SliceKey::ONLY][turn].rearranged(|plane| {
        let mut word = 0;
        for (piece, block) in plane.iter().enumerate() {
            word |= (block.words()[white_king] >> black_king & 1) << piece;
        }

        let mut gathered = Bitmap::zeroed(1);
        gathered.words_mut()[0] = word;
        gathered
    })
}

/// Copies the linked results and delays into the placements where `victim` is taken.
fn overlay(isa: Isa, shape: Shape, victim: ManIndex, link: &Link, known: &mut Planes) {
    let block_count = shape.block_count();
    let copy = |from: &Bitmap, onto: &mut Bitmap| {
        dispatch!(isa, overlay_plane(shape, victim, link, from, onto));
    };

    known.allocate_results(block_count);
    copy(&link.planes.not_won, &mut known.not_won);
    copy(&link.planes.not_lost, &mut known.not_lost);

    for (bit, plane) in link.delay.iter().enumerate() {
        if plane.is_written() {
            copy(plane, known.mark_plane(bit, block_count));
        }
    }
}

/// The smaller table has no axis for the victim. If that was an inner one, the axes beyond it move
/// one inwards, and a whole block here matches a single word there:
///
/// ```text
///                       … outer 1    outer 0    word man    bit man
///   here                    D           C           B          A
///   there, without A        …           D           C          B       its bits go to B's words
///   there, without B        …           D           C          A       it goes to every word
/// ```
#[inline(always)]
fn overlay_plane<V: Vector>(
    _: Simd<V>,
    shape: Shape,
    victim: ManIndex,
    link: &Link,
    from: &Bitmap,
    onto: &mut [Block],
) {
    for (block, onto) in BlockIndex::up_to(onto.len()).zip(onto) {
        let after = match shape.layout.place(victim) {
            Place::Bit => Tile::<V>::word_man_on(matching_word(from, block)),
            Place::Word => Tile::bit_man_on(matching_word(from, block)),
            Place::Outer(_) | Place::Fixed { .. } => {
                let linked = from.block(link.block_after(block));
                tile!(|rank| link.read(linked, rank))
            }
        };
        (after & Tile::inside(shape.captures_of(victim, block))).add_to(onto);
    }
}

#[inline(always)]
fn matching_word(smaller: &Bitmap, block: BlockIndex) -> u64 {
    smaller.block(BlockIndex(block.0 / 64)).words()[block.0 % 64]
}
