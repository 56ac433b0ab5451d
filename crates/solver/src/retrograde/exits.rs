//! The best *exit* of each placement. An exit is a pawn move: it leaves the slice for good, so its
//! result is already known.
//!
//! The best exits are kept as [`Planes`]: the result for the mover, and as its mark the delay of
//! that result. A placement with no exit is in neither plane.

use endlab_simd::{Isa, Simd, Vector, dispatch};

use crate::geometry::address::BlockIndex;
use crate::geometry::pawn_moves::{PawnMove, Victim};
use crate::geometry::shape::{Pattern, Shape};
use crate::geometry::squares::Square;
use crate::kernels::bitmap::Bitmap;
use crate::kernels::tile::Tile;
use crate::retrograde::link::Link;
use crate::solution::planes::Planes;

/// Whose results some linked planes hold.
#[derive(Clone, Copy)]
pub enum ResultsFor {
    /// The side that chooses the exit.
    Chooser,
    /// The other side, as after any move.
    Opponent,
}

/// One exit, in all the placements that allow it.
pub struct Exit<'a> {
    link: Link<'a>,
    results_for: ResultsFor,
    victim: Option<Victim>,
    passes: Option<Square>,
}

impl<'a> Exit<'a> {
    pub fn by(pawn_move: &PawnMove, link: Link<'a>) -> Self {
        Self {
            link,
            results_for: ResultsFor::Opponent,
            victim: pawn_move.victim,
            passes: pawn_move.passes,
        }
    }

    /// An exit that is open wherever the link has a value.
    pub fn unconditional(link: Link<'a>, results_for: ResultsFor) -> Self {
        Self {
            link,
            results_for,
            victim: None,
            passes: None,
        }
    }

    /// Takes this exit in each placement where it is better than `best`.
    pub fn improve(&self, isa: Isa, shape: Shape, best: &mut Planes) {
        best.allocate_results(shape.block_count());

        // The kernel compares delays by the planes of `best`, which must have all that this uses.
        if let Some(highest) = self.link.delay.iter().rposition(Bitmap::is_written) {
            for bit in 0..=highest {
                best.mark_plane(bit, shape.block_count());
            }
        }

        dispatch!(isa, take_where_better(self, shape, best));
    }

    /// Whether the man to be taken, if there is one, stands on its square in a block.
    #[inline(always)]
    fn finds_its_victim(&self, block: BlockIndex) -> bool {
        self.victim
            .is_none_or(|victim| block.square(victim.axis) == victim.square)
    }
}

/// The two planes of a result, or some part of them.
#[derive(Clone, Copy)]
struct Results<T> {
    not_won: T,
    not_lost: T,
}

/// Where a new delay is less than the old one, and where it is greater.
#[derive(Clone, Copy)]
struct DelayOrder<V> {
    sooner: V,
    later: V,
}

/// One vector of the slice, and where it is after the exit.
#[derive(Clone, Copy)]
struct VectorAt {
    block: BlockIndex,
    block_after: BlockIndex,
    rank: usize,
}

#[inline(always)]
fn take_where_better<V: Vector>(_: Simd<V>, exit: &Exit, shape: Shape, best: &mut Planes) {
    let link = &exit.link;
    let offered = match exit.results_for {
        ResultsFor::Chooser => Results {
            not_won: &link.planes.not_won,
            not_lost: &link.planes.not_lost,
        },
        ResultsFor::Opponent => Results {
            not_won: &link.planes.not_lost,
            not_lost: &link.planes.not_won,
        },
    };
    let passed = exit.passes.map_or(0, |square| 1 << square);
    let king_in_the_way = Tile::<V>::inside(Pattern::either_on(passed));

    for block in BlockIndex::up_to(shape.block_count()) {
        if !exit.finds_its_victim(block) || shape.occupied(block, None) & passed != 0 {
            continue;
        }

        let block_after = link.block_after(block);
        for rank in 0..8 {
            let not_won = link.read::<V>(offered.not_won.block(block_after), rank);
            let not_lost = link.read::<V>(offered.not_lost.block(block_after), rank);
            let new = Results {
                not_won: not_won.and_not(king_in_the_way.0[rank]),
                not_lost: not_lost.and_not(king_in_the_way.0[rank]),
            };
            let at = VectorAt {
                block,
                block_after,
                rank,
            };
            improve_vector(link, new, at, best);
        }
    }
}

#[inline(always)]
fn improve_vector<V: Vector>(link: &Link, new: Results<V>, at: VectorAt, best: &mut Planes) {
    let VectorAt { block, rank, .. } = at;
    let old = Results {
        not_won: V::load(&best.not_won[block].0[rank]),
        not_lost: V::load(&best.not_lost[block].0[rank]),
    };

    let better = new.beats(old, compare_delays(link, &best.marks, at));

    best.not_won[block].0[rank] = better.select(new.not_won, old.not_won).lanes();
    best.not_lost[block].0[rank] = better.select(new.not_lost, old.not_lost).lanes();
    for (bit, plane) in best.marks.iter_mut().enumerate() {
        let lanes = &mut plane[block].0[rank];
        *lanes = better
            .select(delay_bit(link, bit, at), V::load(lanes))
            .lanes();
    }
}

/// Compares 512 pairs of numbers at once, from the lowest bit up. Each bit in which a pair differs
/// overrules the lower ones: the number with the 1 there is the greater.
#[inline(always)]
fn compare_delays<V: Vector>(link: &Link, old_delays: &[Bitmap], at: VectorAt) -> DelayOrder<V> {
    let mut sooner = V::zero();
    let mut later = V::zero();

    for (bit, plane) in old_delays.iter().enumerate() {
        let new = delay_bit::<V>(link, bit, at);
        let old = V::load(&plane[at.block].0[at.rank]);
        let differs = new ^ old;
        sooner = differs.select(old, sooner);
        later = differs.select(new, later);
    }
    DelayOrder { sooner, later }
}

#[inline(always)]
fn delay_bit<V: Vector>(link: &Link, bit: usize, at: VectorAt) -> V {
    match link.delay.get(bit) {
        Some(plane) => link.read(plane.block(at.block_after), at.rank),
        None => V::zero(),
    }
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
