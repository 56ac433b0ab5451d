//! The solved slices that the moves of one table lead to.

use std::sync::Arc;

use endlab_slice_store::StoreError;
use rustc_hash::FxHashMap;
use shakmaty::{ByColor, Color};

use crate::geometry::address::{BlockIndex, SliceKey};
use crate::geometry::destination::Destination;
use crate::geometry::layout::Layout;
use crate::geometry::material::Material;
use crate::retrograde::delay::{Transition, delay_bits};
use crate::retrograde::link::Link;
use crate::retrograde::unfold::Unfolder;
use crate::solution::metric::Metric;
use crate::solution::planes::Planes;
use crate::solution::table::Solution;

/// Everything that the moves of one table lead to.
pub struct Successors<'a> {
    /// The table that is being solved.
    pub own: &'a Solution,
    /// The table's own outcomes, as far as they are solved already: see `foresight`.
    pub outcomes: Option<&'a Solution>,
    pub smaller: &'a SmallerTables,
    /// For each side, the best of its promotions that take nothing, if `plan::promotions` has
    /// folded them.
    pub promotions: &'a ByColor<Option<Solution>>,
}

/// The tables after a capture, and the small ones after a promotion, by their men as they stand.
pub struct SmallerTables {
    /// How many bits of their marks are the delay of a capture.
    pub delay_bits: usize,
    tables: FxHashMap<Material, SmallerTable>,
}

/// A table after a capture, as the table before it reads it.
pub enum SmallerTable {
    /// The smaller table is cut into slices in the same way.
    Alike(Solution),
    /// The smaller table has one piece, and the kings on its inner axes. The planes hold all its
    /// blocks.
    OnePiece(Planes),
    /// The last pawn is taken, and the table is unfolded. Its pieces are in the order of this
    /// layout.
    Unfolded(Layout, Arc<Planes>),
    /// The last pawn promotes, which is unfolded for each square.
    Promoted(Unfolder),
}

impl SmallerTables {
    /// The smaller tables of a table of this layout and metric. `tables` have the men as they stand
    /// after a capture.
    pub fn new(layout: &Layout, metric: Metric, tables: Vec<Solution>) -> Result<Self, StoreError> {
        let delay_bits = delay_bits(metric, Transition::Conversion);

        let mut prepared = FxHashMap::default();
        for table in tables {
            let material = table.layout().material().clone();
            prepared.insert(material, SmallerTable::new(layout, table, delay_bits)?);
        }
        Ok(Self {
            delay_bits,
            tables: prepared,
        })
    }

    pub fn get(&self, material: &Material) -> &SmallerTable {
        &self.tables[material]
    }
}

impl SmallerTable {
    fn new(before: &Layout, table: Solution, delay_bits: usize) -> Result<Self, StoreError> {
        let material = before.material();
        let after = table.layout().material();
        let is_missing = |&man: &_| after.count(material[man]) < material.count(material[man]);
        let missing: Vec<_> = material.non_kings().filter(is_missing).collect();

        if before.is_by_king_pairs() {
            let victim = missing[0];
            let table = table.view(before.without(victim), table.metric());
            if table.layout().is_by_king_pairs() {
                return Ok(Self::Alike(table));
            }

            let blocks: Vec<_> = BlockIndex::up_to(64).collect();
            let planes =
                table.read_bits(SliceKey::ONLY, material[victim].color, &blocks, delay_bits);
            return planes.map(Self::OnePiece);
        }

        let (true, Some(pawn)) = (table.layout().is_by_king_pairs(), material.pawns().next())
        else {
            return Ok(Self::Alike(table));
        };
        let owner = material[pawn].color;
        if missing == [pawn] && after.men().len() < material.men().len() {
            let layout = table.layout().clone();
            let planes = Unfolder::new(table, owner, delay_bits)?.unfold(None)?;
            Ok(Self::Unfolded(layout, Arc::new(planes)))
        } else {
            Unfolder::new(table, !owner, delay_bits).map(Self::Promoted)
        }
    }
}

impl Successors<'_> {
    /// The values after a capture or a pawn move from a slice that is cut by pawns, with `turn` to
    /// move there.
    pub fn link(&self, to: &Destination, turn: Color) -> Result<Link, StoreError> {
        if to.material == *self.own.layout().material() {
            let delay_bits = delay_bits(self.own.metric(), Transition::PawnStep);
            return Ok(Link::to_table(self.own, to, turn, delay_bits));
        }

        match self.smaller.get(&to.material) {
            SmallerTable::Alike(table) => {
                Ok(Link::to_table(table, to, turn, self.smaller.delay_bits))
            }
            SmallerTable::Unfolded(layout, planes) => {
                Ok(Link::to_planes(planes.clone(), to, layout.axes()))
            }
            SmallerTable::Promoted(unfolder) => unfolder.link_after_promotion(to),
            SmallerTable::OnePiece(_) => unreachable!("only king pairs read such a table"),
        }
    }
}
