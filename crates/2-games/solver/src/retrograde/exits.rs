//! The best *exit* of each placement. An exit is a pawn move: it leaves the slice for good, so its
//! result is already known.
//!
//! The best exits of a strip are kept as [`Planes`]: the result for the mover, and as its mark the
//! delay of that result. A placement with no exit is in neither plane.

use endlab_simd::Isa;
use endlab_slice_store::StoreError;
use shakmaty::Color;

use crate::geometry::address::BlockIndex;
use crate::geometry::group::Strip;
use crate::geometry::pawn_moves::{PawnMove, Victim, pawn_moves};
use crate::geometry::shape::Shape;
use crate::geometry::squares::ones;
use crate::kernels::bitmap::Bitmap;
use crate::retrograde::en_passant::allow_replies;
use crate::retrograde::link::Link;
use crate::retrograde::offer::Offer;
use crate::retrograde::successors::Successors;
use crate::solution::metric::Metric;
use crate::solution::planes::Planes;
use crate::solution::table::Solution;

/// All the exits of one side from one slice.
pub struct Exits<'a> {
    pub mover: Color,
    pub metric: Metric,
    /// The best of some promotions, as [`as_values`] gives them.
    pub promotions: Option<&'a Solution>,
    pub others: Vec<Exit>,
}

/// One exit, in all the placements that allow it.
pub struct Exit {
    link: Link,
    victim: Option<Victim>,
    /// The square that a double step needs empty, as a set.
    passed: u64,
    /// Where each reply en passant leads.
    replies: Vec<Link>,
}

impl Exit {
    /// An exit that has no reply en passant.
    pub fn by(pawn_move: &PawnMove, link: Link) -> Self {
        Self {
            link,
            victim: pawn_move.victim,
            passed: pawn_move.passes.map_or(0, |square| 1 << square),
            replies: Vec::new(),
        }
    }

    /// The square on which a king is in its way, as a set.
    pub fn passed(&self) -> u64 {
        self.passed
    }

    /// Whether the standing men of a block allow it.
    pub fn is_open(&self, shape: Shape, block: BlockIndex) -> bool {
        let is_there = |victim: Victim| block.square(victim.axis) == victim.square;
        self.victim.is_none_or(is_there) && shape.occupied(block) & self.passed == 0
    }

    /// The opponent's values after it, for some blocks in which it is open.
    pub fn read(
        &self,
        isa: Isa,
        metric: Metric,
        blocks: impl Iterator<Item = BlockIndex> + Clone,
    ) -> Result<Planes, StoreError> {
        let read = |link: &Link| link.read(blocks.clone());

        let mut after = read(&self.link)?;
        if !self.replies.is_empty() {
            let replies = self.replies.iter().map(read).collect::<Result<_, _>>()?;
            allow_replies(isa, metric, &mut after, replies);
        }
        Ok(after)
    }

    /// The places in a strip of the blocks in which it is open.
    fn offsets_in(&self, strip: Strip) -> Vec<BlockIndex> {
        let is_open = |&offset: &usize| self.is_open(strip.shape, strip.block(offset));
        ones(strip.stored())
            .filter(is_open)
            .map(BlockIndex)
            .collect()
    }
}

impl<'a> Exits<'a> {
    pub fn of(shape: Shape, successors: &'a Successors, mover: Color) -> Result<Self, StoreError> {
        let mut exits = Self {
            mover,
            metric: successors.own.metric(),
            promotions: None,
            others: Vec::new(),
        };

        for pawn_move in pawn_moves(shape, mover) {
            if let Some(folded) = &successors.promotions[mover]
                && pawn_move.is_quiet_promotion_from(shape.material())
            {
                exits.promotions = Some(folded);
                continue;
            }

            let mut exit = Exit::by(&pawn_move, successors.link(&pawn_move.to, !mover)?);
            for reply in &pawn_move.replies {
                exit.replies.push(successors.link(reply, mover)?);
            }
            exits.others.push(exit);
        }
        Ok(exits)
    }

    /// The best exit of each placement of a strip. One that is no position may have any.
    pub fn best(&self, isa: Isa, strip: Strip) -> Result<Planes, StoreError> {
        let mut best = match self.promotions {
            Some(promotions) => {
                let blocks = strip.stored_blocks();
                from_values(promotions.read(strip.shape.key, self.mover, &blocks)?)
            }
            None => Planes::default(),
        };

        for exit in &self.others {
            let offsets = exit.offsets_in(strip);
            if offsets.is_empty() {
                continue;
            }
            let blocks = offsets.iter().map(|offset| strip.block(offset.0));
            let after = exit.read(isa, self.metric, blocks)?;

            let offer = Offer {
                planes: &after.for_other_side(),
                blocks: &offsets,
                passed: exit.passed,
            };
            offer.improve(isa, &mut best, strip.stored().count_ones() as usize);
        }
        Ok(best)
    }
}

/// Best exits as the values of a slice, so that they can be stored as one. A position with no exit
/// counts as a stalemate.
pub fn as_values(mut best: Planes, legal: &Bitmap) -> Planes {
    best.allocate_results(legal.len());
    best.stalemate.allocate(legal.len());

    for (word, &legal) in legal.words().iter().enumerate() {
        let not_won = &mut best.not_won.words_mut()[word];
        let not_lost = &mut best.not_lost.words_mut()[word];
        let no_exit = !(*not_won | *not_lost);

        *not_won = (*not_won | no_exit) & legal;
        *not_lost = (*not_lost | no_exit) & legal;
        best.stalemate.words_mut()[word] = no_exit & legal;
    }
    best
}

fn from_values(mut values: Planes) -> Planes {
    let no_exit = std::mem::take(&mut values.stalemate);
    for (word, no_exit) in no_exit.words().iter().enumerate() {
        values.not_won.words_mut()[word] &= !no_exit;
        values.not_lost.words_mut()[word] &= !no_exit;
    }
    values
}
