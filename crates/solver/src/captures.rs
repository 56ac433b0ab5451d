//! Captures by kings and pieces.
//!
//! A cell where two men share a square is no position, so it is free to stand for the position after the one has
//! taken the other. Given the smaller table's value, it makes a capture a move like any other.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::Color;

use crate::layout::Place;
use crate::link::{Later, Link};
use crate::shape::Shape;
use crate::sketch::Sketch;
use crate::tile::{Tile, tile};
use crate::{Bitmap, Block, Solution, Symmetry, Values};

/// Adds to `known` the cells where one of `turn`'s men has just been taken.
pub fn add_captured_cells(isa: Isa, shape: Shape, later: &Later, turn: Color, known: &mut Values) {
    let rows = shape.layout.rows();
    for victim in shape.material().army(turn) {
        let to = Sketch::of(shape).without(victim).finish();
        let gathered;
        let link = if shape.layout.is_by_king_pairs() {
            let table = &later.smaller[&to.material];
            let values = if table.layout.is_by_king_pairs() {
                &table.slices[&shape.key][turn]
            } else {
                gathered = with_piece_as_bit(table, shape, turn);
                &gathered
            };
            let row_men = if table.layout.is_by_king_pairs() {
                &table.layout.axes()[2..]
            } else {
                &[]
            };
            Link::new(
                values,
                later.metric.delay(&values.marks, false),
                Symmetry::IDENTITY,
                &to,
                row_men,
            )
        } else {
            later.link(&to, turn)
        };
        let overlay = |from: &Bitmap, onto: &mut Bitmap| {
            dispatch!(isa, overlay(shape, victim, &link, from, onto))
        };
        overlay(&link.values.not_won, known.not_won.allocate(rows));
        overlay(&link.values.not_lost, known.not_lost.allocate(rows));
        for (bit, plane) in link
            .delay
            .iter()
            .enumerate()
            .filter(|(_, plane)| !plane.is_empty())
        {
            overlay(plane, known.mark_plane(bit, rows));
        }
    }
}

/// From a table of one piece, the word that its 64 squares make with the kings of this slice.
fn with_piece_as_bit(table: &Solution, shape: Shape, turn: Color) -> Values {
    let [black_king, white_king, ..] = shape.key.0.to_le_bytes().map(usize::from);
    table.slices[&crate::SliceKey(0)][turn].map_planes(|plane| {
        let mut word = Bitmap::zeroed(1);
        word[0].words_mut()[0] = plane.iter().rev().fold(0, |bits, block| {
            bits << 1 | block.words()[white_king] >> black_king & 1
        });
        word
    })
}

#[inline(always)]
fn overlay<V: Vector>(
    _: Simd<V>,
    shape: Shape,
    victim: usize,
    link: &Link,
    from: &Bitmap,
    onto: &mut [Block],
) {
    for (row, block) in onto.iter_mut().enumerate() {
        // Without an inner victim every later axis moves one inwards, so this block's row picks a word.
        let values = match shape.layout.place(victim) {
            Place::Bit => Tile::<V>::whole_words(from.block(row / 64).words()[row % 64]),
            Place::Word => Tile::splat(from.block(row / 64).words()[row % 64]),
            Place::Row(_) | Place::Fixed(_) => {
                let later = from.block(link.row(row));
                tile!(|rank| link.read(later, rank))
            }
        };
        (values & shape.capturing(victim, row).tile()).add_to(block);
    }
}
