//! The solved slices that the moves of one table lead to.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use shakmaty::Color;

use crate::geometry::address::SliceKey;
use crate::geometry::destination::Destination;
use crate::geometry::layout::Layout;
use crate::geometry::material::Material;
use crate::retrograde::delay::Transition;
use crate::retrograde::link::Link;
use crate::solution::metric::Metric;
use crate::solution::planes::Slice;
use crate::solution::table::Solution;

/// The slices of the table that is being solved. Each is filled once, by the thread that solves it.
pub type OwnSlices = FxHashMap<SliceKey, OnceLock<Arc<Slice>>>;

/// Everything that the moves of one table lead to, but for promotions that take nothing: see
/// `plan::promotions` for those.
pub struct Successors<'a> {
    /// The metric of the table that is being solved.
    pub metric: Metric,
    /// Its layout.
    pub layout: &'a Layout,
    pub own: &'a OwnSlices,
    /// The tables after a capture.
    pub smaller: &'a FxHashMap<Material, Solution>,
    /// Those of them that are cut by king pairs, unfolded if this table has pawns.
    pub unfolded: FxHashMap<Material, Slice>,
}

impl Successors<'_> {
    /// The values after a move from a slice that is cut by pawns, with `turn` to move there.
    pub fn link(&self, to: &Destination, turn: Color) -> Link<'_> {
        if to.material == *self.layout.material() {
            return self.link_after_pawn_step(to, turn);
        }

        let table = &self.smaller[&to.material];
        match self.unfolded.get(&to.material) {
            Some(slice) => {
                let pieces = table.layout.axes();
                Link::new(
                    self.metric,
                    Transition::Conversion,
                    &slice[turn],
                    to,
                    pieces,
                )
            }
            None => link_to_table(self.metric, table, to, turn),
        }
    }

    fn link_after_pawn_step(&self, to: &Destination, turn: Color) -> Link<'_> {
        let stored = to.slice(self.layout);
        let slice = self.own[&stored.key]
            .get()
            .expect("a slice is solved after those that it leads to");

        let outer_men = self.layout.outer_men();
        Link::new(
            self.metric,
            Transition::PawnStep,
            &slice[turn],
            to,
            outer_men,
        )
        .through(stored.symmetry)
    }
}

/// A link from a table of `metric` into another, which is cut by pawns.
pub fn link_to_table<'a>(
    metric: Metric,
    table: &'a Solution,
    to: &Destination,
    turn: Color,
) -> Link<'a> {
    let stored = to.slice(&table.layout);
    let planes = &table.slices[&stored.key][turn];

    Link::new(
        metric,
        Transition::Conversion,
        planes,
        to,
        table.layout.outer_men(),
    )
    .through(stored.symmetry)
}
