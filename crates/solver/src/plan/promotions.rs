//! Promotions that take nothing, which lead to a table of as many men.
//!
//! Such a table is as large as the one that promotes, and there are four for each pawn. So each is
//! folded into the best exits of the slices that wait for it as soon as it is solved, and can then
//! be freed. No two tables of the full number of men need be held at once.

use endlab_simd::Isa;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakmaty::Color;

use crate::geometry::address::SliceKey;
use crate::geometry::destination::Destination;
use crate::geometry::material::ManIndex;
use crate::geometry::pawn_moves::{PawnMove, pawn_moves};
use crate::geometry::shape::Shape;
use crate::plan::job::Job;
use crate::retrograde::delay::Transition;
use crate::retrograde::exits::Exit;
use crate::retrograde::link::Link;
use crate::retrograde::successors::link_to_table;
use crate::retrograde::unfold::{HeldPiece, unfold};
use crate::solution::planes::{Planes, Slice};
use crate::solution::table::Solution;

/// For each slice that has any, the best of its quiet promotions so far.
pub type BestPromotions = FxHashMap<SliceKey, Slice>;

/// Improves `best`, in the slices `from` of a job, by their promotions into `table`.
pub fn fold_promotions(
    isa: Isa,
    job: &Job,
    from: &[SliceKey],
    table: &Solution,
    best: &mut BestPromotions,
) {
    let promoted = PromotedTable::new(isa, job, table);

    // The slices leave the map for a while, so that each thread can change its own.
    let mut slices: Vec<_> = from
        .iter()
        .map(|&key| (key, best.remove(&key).unwrap_or_default()))
        .collect();
    slices
        .par_iter_mut()
        .for_each(|(key, slice)| promoted.improve(*key, &mut slice[promoted.promoter]));
    best.extend(slices);
}

/// The table after a promotion, as the job before it reads it.
struct PromotedTable<'a> {
    isa: Isa,
    job: &'a Job,
    table: &'a Solution,
    promoter: Color,
    /// A table of two pieces and no pawn, unfolded once for all the slices. A larger one is
    /// unfolded for each promotion, with the new piece held to its square, which takes a 64th of
    /// the memory.
    unfolded: Option<Planes>,
}

impl<'a> PromotedTable<'a> {
    fn new(isa: Isa, job: &'a Job, table: &'a Solution) -> Self {
        let layout = &table.layout;
        let white_pawn = Color::White.pawn();
        let white_has_promoted =
            layout.material().count(white_pawn) < job.material().count(white_pawn);
        let promoter = Color::from_white(white_has_promoted);

        let has_two_pieces = layout.is_by_king_pairs() && layout.outer_men().is_empty();
        Self {
            isa,
            job,
            table,
            promoter,
            unfolded: has_two_pieces.then(|| unfold(isa, table, !promoter, None)),
        }
    }

    fn improve(&self, key: SliceKey, best: &mut Planes) {
        let shape = Shape::alone(&self.job.layout, key);
        for pawn_move in pawn_moves(shape, self.promoter) {
            if pawn_move.to.material == *self.table.layout.material() {
                self.improve_by(shape, &pawn_move, best);
            }
        }
    }

    fn improve_by(&self, shape: Shape, promotion: &PawnMove, best: &mut Planes) {
        let Self { isa, table, .. } = *self;
        let metric = self.job.metric;
        let turn = !self.promoter;
        let to = &promotion.to;
        let mut improve = |link: Link| Exit::by(promotion, link).improve(isa, shape, best);

        if !table.layout.is_by_king_pairs() {
            improve(link_to_table(metric, table, to, turn));
        } else if let Some(planes) = &self.unfolded {
            improve(Link::new(
                metric,
                Transition::Conversion,
                planes,
                to,
                table.layout.axes(),
            ));
        } else {
            let planes = unfold(isa, table, turn, self.new_piece(to));
            let old_pieces = self.old_pieces(to);
            improve(Link::new(
                metric,
                Transition::Conversion,
                &planes,
                to,
                &old_pieces,
            ));
        }
    }

    /// The piece that the pawn became: the only one whose square is known.
    fn new_piece(&self, to: &Destination) -> Option<HeldPiece> {
        let layout = &self.table.layout;
        layout.axes().iter().find_map(|&man| {
            let square = to.spot(man).square()?;
            let place = layout.place(man);
            Some(HeldPiece { place, square })
        })
    }

    fn old_pieces(&self, to: &Destination) -> Vec<ManIndex> {
        let pieces = self.table.layout.axes().iter().copied();
        pieces
            .filter(|&man| to.spot(man).square().is_none())
            .collect()
    }
}
