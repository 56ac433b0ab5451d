//! Taking a move in each placement where it is better than the best so far.

use endlab_simd::{Isa, Simd, Vector, dispatch};

use crate::geometry::address::BlockIndex;
use crate::geometry::shape::Pattern;
use crate::kernels::bitmap::Bitmap;
use crate::kernels::tile::Tile;
use crate::solution::planes::Planes;

/// The results and delays of one move, for the side that may choose it.
pub struct Offer<'a> {
    pub planes: &'a Planes,
    /// For each block of `planes`, the block of the best exits that it belongs to.
    pub blocks: &'a [BlockIndex],
    /// The squares on which a king is in the way.
    pub passed: u64,
}

impl Offer<'_> {
    /// Takes the move in each placement where it is better than `best`, which has so many blocks.
    pub fn improve(&self, isa: Isa, best: &mut Planes, block_count: usize) {
        best.allocate_results(block_count);

        // The kernel compares delays by the planes of `best`, which must have all that either uses.
        for bit in 0..self.planes.marks.len().max(best.marks.len()) {
            best.mark_plane(bit, block_count);
        }
        dispatch!(isa, take_where_better(self, best));
    }

    #[inline(always)]
    fn delay_bit<V: Vector>(&self, bit: usize, at: VectorAt) -> V {
        match self.planes.marks.get(bit) {
            Some(plane) => V::load(&plane.block(at.offered).0[at.rank]),
            None => V::zero(),
        }
    }
}

/// One vector of the best exits, and where it is in an offer.
#[derive(Clone, Copy)]
struct VectorAt {
    block: BlockIndex,
    offered: BlockIndex,
    rank: usize,
}

#[inline(always)]
fn take_where_better<V: Vector>(_: Simd<V>, offer: &Offer, best: &mut Planes) {
    let king_in_the_way = Tile::<V>::inside(Pattern::either_on(offer.passed));

    for (offered, &block) in BlockIndex::up_to(offer.blocks.len()).zip(offer.blocks) {
        let not_won = offer.planes.not_won.block(offered);
        let not_lost = offer.planes.not_lost.block(offered);

        for rank in 0..8 {
            let new = Results {
                not_won: V::load(&not_won.0[rank]).and_not(king_in_the_way.0[rank]),
                not_lost: V::load(&not_lost.0[rank]).and_not(king_in_the_way.0[rank]),
            };
            let at = VectorAt {
                block,
                offered,
                rank,
            };
            improve_vector(offer, new, at, best);
        }
    }
}

/// The two planes of a result, or some part of them.
#[derive(Clone, Copy)]
struct Results<V> {
    not_won: V,
    not_lost: V,
}

impl<V: Vector> Results<V> {
    /// Where this result is better than `old`:
    ///
    /// ```text
    ///   new \ old    none    loss        draw    win
    ///   loss         yes     if later    no      no
    ///   draw         yes     yes         no      no
    ///   win          yes     yes         yes     if sooner
    /// ```
    #[inline(always)]
    fn beats(self, old: Self, delay: DelayOrder<V>) -> V {
        let won = self.not_lost.and_not(self.not_won);
        let lost = self.not_won.and_not(self.not_lost);

        let is_the_first = (self.not_won | self.not_lost).and_not(old.not_won | old.not_lost);
        let is_a_better_win = won & (old.not_won | delay.sooner);
        let beats_a_loss = (self.not_lost | lost & delay.later).and_not(old.not_lost);
        is_the_first | is_a_better_win | beats_a_loss
    }
}

#[inline(always)]
fn improve_vector<V: Vector>(offer: &Offer, new: Results<V>, at: VectorAt, best: &mut Planes) {
    let VectorAt { block, rank, .. } = at;
    let old = Results {
        not_won: V::load(&best.not_won[block].0[rank]),
        not_lost: V::load(&best.not_lost[block].0[rank]),
    };

    let better = new.beats(old, compare_delays(offer, &best.marks, at));

    best.not_won[block].0[rank] = better.select(new.not_won, old.not_won).lanes();
    best.not_lost[block].0[rank] = better.select(new.not_lost, old.not_lost).lanes();
    for (bit, plane) in best.marks.iter_mut().enumerate() {
        let lanes = &mut plane[block].0[rank];
        *lanes = better
            .select(offer.delay_bit(bit, at), V::load(lanes))
            .lanes();
    }
}

/// Where a new delay is less than the old one, and where it is greater.
#[derive(Clone, Copy)]
struct DelayOrder<V> {
    sooner: V,
    later: V,
}

/// Compares 512 pairs of numbers at once, from the lowest bit up. Each bit in which a pair differs
/// overrules the lower ones: the number with the 1 there is the greater.
#[inline(always)]
fn compare_delays<V: Vector>(offer: &Offer, old_delays: &[Bitmap], at: VectorAt) -> DelayOrder<V> {
    let mut sooner = V::zero();
    let mut later = V::zero();

    for (bit, plane) in old_delays.iter().enumerate() {
        let new = offer.delay_bit::<V>(bit, at);
        let old = V::load(&plane[at.block].0[at.rank]);
        let differs = new ^ old;
        sooner = differs.select(old, sooner);
        later = differs.select(new, later);
    }
    DelayOrder { sooner, later }
}
