//! The best of the moves that leave a slice: pawn moves, whose results are already known.
//!
//! The best exits are kept as [`Values`]: the result for the mover, and as its mark the delay of that result. A cell
//! with no exit is in neither plane.

use endlab_simd::{Isa, Simd, Vector, dispatch};

use crate::link::Link;
use crate::pawn_moves::PawnMove;
use crate::shape::{Cells, Shape};
use crate::{Square, Values};

/// Values on offer to the mover, in the cells that allow the move.
pub struct Offer<'a> {
    pub link: Link<'a>,
    /// Whether the linked values are the other side's.
    pub negated: bool,
    pub takes_piece: Option<(usize, Square)>,
    pub passes: Option<Square>,
}

impl<'a> Offer<'a> {
    pub fn of_move(pawn_move: &PawnMove, link: Link<'a>) -> Self {
        Self {
            link,
            negated: true,
            takes_piece: pawn_move.takes_piece,
            passes: pawn_move.passes,
        }
    }

    pub fn everywhere(link: Link<'a>, negated: bool) -> Self {
        Self {
            link,
            negated,
            takes_piece: None,
            passes: None,
        }
    }

    /// Takes the offer in each cell where it is better than `best`.
    pub fn improve(&self, isa: Isa, shape: Shape, best: &mut Values) {
        let rows = shape.layout.rows();
        best.not_won.allocate(rows);
        best.not_lost.allocate(rows);
        if let Some(top) = self.link.delay.iter().rposition(|plane| !plane.is_empty()) {
            (0..=top).for_each(|bit| _ = best.mark_plane(bit, rows));
        }
        dispatch!(isa, take_where_better(self, shape, best));
    }
}

#[inline(always)]
fn take_where_better<V: Vector>(_: Simd<V>, offer: &Offer, shape: Shape, best: &mut Values) {
    let link = &offer.link;
    let (not_won, not_lost) = match offer.negated {
        true => (&link.values.not_lost, &link.values.not_won),
        false => (&link.values.not_won, &link.values.not_lost),
    };
    let passed = offer.passes.map_or(0, |square| 1 << square);
    let blocked = Cells::on(passed).tile::<V>();
    for row in 0..shape.layout.rows() {
        let misses_victim = offer
            .takes_piece
            .is_some_and(|(digit, square)| row >> (6 * digit) & 63 != square.into());
        if misses_victim || shape.occupied(row, None) & passed != 0 {
            continue;
        }
        let later = link.row(row);
        for rank in 0..8 {
            let new = Results {
                not_won: link
                    .read::<V>(not_won.block(later), rank)
                    .and_not(blocked.0[rank]),
                not_lost: link
                    .read::<V>(not_lost.block(later), rank)
                    .and_not(blocked.0[rank]),
            };
            let old = Results {
                not_won: V::load(&best.not_won[row].0[rank]),
                not_lost: V::load(&best.not_lost[row].0[rank]),
            };
            let (mut sooner, mut slower) = (V::zero(), V::zero());
            for (bit, plane) in best.marks.iter().enumerate() {
                let (new, old) = (
                    delay_bit::<V>(link, bit, later, rank),
                    V::load(&plane[row].0[rank]),
                );
                (sooner, slower) = (
                    (new ^ old).select(old, sooner),
                    (new ^ old).select(new, slower),
                );
            }
            let better = new.beats(old, sooner, slower);
            best.not_won[row].0[rank] = better.select(new.not_won, old.not_won).lanes();
            best.not_lost[row].0[rank] = better.select(new.not_lost, old.not_lost).lanes();
            for (bit, plane) in best.marks.iter_mut().enumerate() {
                let lanes = &mut plane[row].0[rank];
                *lanes = better
                    .select(delay_bit(link, bit, later, rank), V::load(lanes))
                    .lanes();
            }
        }
    }
}

#[inline(always)]
fn delay_bit<V: Vector>(link: &Link, bit: usize, row: usize, rank: usize) -> V {
    match link.delay.get(bit) {
        Some(plane) => link.read(plane.block(row), rank),
        None => V::zero(),
    }
}

#[derive(Clone, Copy)]
struct Results<V> {
    not_won: V,
    not_lost: V,
}

impl<V: Vector> Results<V> {
    /// Any move beats none, then a higher result, a sooner win, and a slower loss.
    #[inline(always)]
    fn beats(self, old: Self, sooner: V, slower: V) -> V {
        let (won, lost) = (
            self.not_lost.and_not(self.not_won),
            self.not_won.and_not(self.not_lost),
        );
        let first = (self.not_won | self.not_lost).and_not(old.not_won | old.not_lost);
        first | won & (old.not_won | sooner) | (self.not_lost | lost & slower).and_not(old.not_lost)
    }
}
