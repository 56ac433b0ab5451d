//! A solved table, read block by block from the store.

use std::sync::Arc;

use endlab_simd::{Isa, Simd, Vector, dispatch};
use endlab_slice_store::{Shelf, StoreError};
use rayon::prelude::*;
use shakmaty::Color;

use crate::geometry::address::{BlockIndex, Placement, SliceKey};
use crate::geometry::layout::{Layout, StoredSlice};
use crate::geometry::material::Few;
use crate::geometry::orientation::Orientation;
use crate::geometry::shape::Shape;
use crate::geometry::squares::Square;
use crate::geometry::symmetry::Symmetry;
use crate::kernels::bitmap::Block;
use crate::kernels::legality::legal_placements;
use crate::kernels::tile::Tile;
use crate::kernels::transpose::{swap_inner_men, swap_with_next_axis};
use crate::solution::location::{Location, TableBlock};
use crate::solution::lookup::PackedValue;
use crate::solution::metric::Metric;
use crate::solution::planes::{Planes, Value};
use crate::solution::record::{Framing, RecordReader};

/// The values in one stored block. They do not say which placements are legal.
pub struct BlockValues(Planes);

impl BlockValues {
    /// The value of a legal position.
    pub fn get(&self, placement: Placement) -> Value {
        PackedValue::in_planes(&self.0, placement).unpacked()
    }
}

/// Solved slices of one material: all of them, or those that a demand needed. It holds none of
/// their blocks, but keeps them from being evicted.
#[derive(Clone)]
pub struct Solution {
    isa: Isa,
    layout: Layout,
    metric: Metric,
    orientation: Orientation,
    shelf: Arc<Shelf>,
}

impl Solution {
    /// `shelf` has records of the table that is stored for `layout`.
    pub(crate) fn new(isa: Isa, layout: Layout, metric: Metric, shelf: Shelf) -> Self {
        Self {
            isa,
            orientation: Orientation::of(&layout),
            layout,
            metric,
            shelf: Arc::new(shelf),
        }
    }

    /// A view of the slices for a metric that they can stand in for, in any layout of the same men
    /// or of their colour-swapped twins.
    pub(crate) fn view(&self, layout: Layout, metric: Metric) -> Self {
        Self {
            isa: self.isa,
            orientation: Orientation::of(&layout),
            layout,
            metric,
            shelf: self.shelf.clone(),
        }
    }

    /// The men, and where their squares are in an address.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// What the marks mean.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    pub(crate) fn isa(&self) -> Isa {
        self.isa
    }

    pub(crate) fn orientation(&self) -> &Orientation {
        &self.orientation
    }

    /// To add slices, before there is any view of them.
    pub(crate) fn shelf_mut(&mut self) -> &mut Shelf {
        Arc::get_mut(&mut self.shelf).expect("a table is shared only once it is solved")
    }

    /// Whether a slice is here.
    pub fn has(&self, key: SliceKey) -> bool {
        self.shelf.has(self.orientation.slice(key).key.0)
    }

    /// The record of a stored slice that is here.
    pub(crate) fn record(&self, key: SliceKey) -> RecordReader<'_> {
        let record = self.record_if_here(key);
        record.expect("only slices that were demanded are read")
    }

    pub(crate) fn record_if_here(&self, key: SliceKey) -> Option<RecordReader<'_>> {
        Some(RecordReader {
            record: self.shelf.record(key.0)?,
            framing: Framing::new(&self.orientation.stored, key),
        })
    }

    /// Reads all the bytes of some stored slices, to find any damage before it matters.
    pub(crate) fn verify(&self, keys: &[SliceKey]) -> Result<(), StoreError> {
        keys.par_iter()
            .try_for_each(|&key| self.record(key).verify())
    }

    /// Where the value of a position is in the stored table. `squares` are in the order of the men.
    pub fn locate(&self, squares: &[Square], turn: Color) -> Location {
        let asked = Location::of(&self.layout, squares, turn);
        self.stored_in(self.orientation.slice(asked.slice()), asked)
    }

    /// Where a location of this layout is in the stored table, given the slice that stands for its
    /// own.
    #[inline]
    pub(crate) fn stored_in(&self, slice: StoredSlice, asked: Location) -> Location {
        let address = self.orientation.address_in(slice, asked.in_slice());
        Location::new(address, self.orientation.turn(asked.turn()))
    }

    /// The values in one stored block, unless its slice is missing. This is one small read.
    pub fn read_block(&self, block: TableBlock) -> Result<Option<BlockValues>, StoreError> {
        let Some(record) = self.record_if_here(block.slice) else {
            return Ok(None);
        };

        let only = [block.index].into_iter();
        let planes = record.blocks(self.isa, block.turn, only, self.metric.mark_bits())?;
        Ok(Some(BlockValues(planes)))
    }

    /// The value of a legal position, unless its slice is missing.
    pub fn get(&self, squares: &[Square], turn: Color) -> Result<Option<Value>, StoreError> {
        let location = self.locate(squares, turn);
        let block = self.read_block(location.block())?;
        Ok(block.map(|block| block.get(location.placement())))
    }

    /// Some blocks of a slice as it stands on the board, in the order given. The slice must be
    /// here.
    pub fn read(
        &self,
        key: SliceKey,
        turn: Color,
        blocks: &[BlockIndex],
    ) -> Result<Planes, StoreError> {
        self.read_bits(key, turn, blocks, self.metric.mark_bits())
    }

    /// Reads a slice's values, with only so many of the lowest bits of each mark.
    pub(crate) fn read_bits(
        &self,
        key: SliceKey,
        turn: Color,
        blocks: &[BlockIndex],
        mark_bits: usize,
    ) -> Result<Planes, StoreError> {
        let stored = self.orientation.slice(key);
        let stored_turn = self.orientation.turn(turn);

        let mut planes = if self.orientation.keeps_blocks() {
            self.read_block_by_block(stored, stored_turn, blocks, mark_bits)?
        } else {
            self.read_whole_strip(stored, stored_turn, mark_bits)?
                .select(blocks)
        };

        let legal = legal_placements(self.isa, Shape::alone(&self.layout, key), turn, blocks);
        dispatch!(self.isa, keep_positions(&mut planes, &legal));
        Ok(planes)
    }

    fn read_block_by_block(
        &self,
        StoredSlice { key, symmetry }: StoredSlice,
        turn: Color,
        blocks: &[BlockIndex],
        mark_bits: usize,
    ) -> Result<Planes, StoreError> {
        let stored_block = |&block| self.orientation.block(block, symmetry);
        let blocks = blocks.iter().map(stored_block);
        let mut planes = self.record(key).blocks(self.isa, turn, blocks, mark_bits)?;

        let swaps_inner_men = self.orientation.axes()[0] != 0;
        if swaps_inner_men || symmetry != Symmetry::IDENTITY {
            for plane in planes.planes_mut() {
                dispatch!(self.isa, turn_back(plane, symmetry, swaps_inner_men));
            }
        }
        Ok(planes)
    }

    /// Reads a strip, for a slice of three pieces whose outer one is an inner one as it is asked
    /// for.
    fn read_whole_strip(
        &self,
        StoredSlice { key, symmetry }: StoredSlice,
        turn: Color,
        mark_bits: usize,
    ) -> Result<Planes, StoreError> {
        let blocks = BlockIndex::up_to(64).map(|block| block.turned(symmetry, 1));
        let mut planes = self.record(key).blocks(self.isa, turn, blocks, mark_bits)?;

        for plane in planes.planes_mut().filter(|plane| plane.is_written()) {
            dispatch!(self.isa, turn_back(plane, symmetry, false));

            // A bubble sort of the three axes.
            let mut axes = Few::from_slice(self.orientation.axes());
            for axis in [0, 1, 0] {
                if axes[axis] > axes[axis + 1] {
                    axes.swap(axis, axis + 1);
                    dispatch!(self.isa, swap_with_next_axis(plane, axis));
                }
            }
        }
        Ok(planes)
    }
}

#[inline(always)]
fn turn_back<V: Vector>(
    _: Simd<V>,
    plane: &mut [Block],
    symmetry: Symmetry,
    swaps_inner_men: bool,
) {
    for block in plane {
        let mut tile = Tile::<V>::load(block).preimage(symmetry);
        if swaps_inner_men {
            tile = swap_inner_men(tile);
        }
        tile.store(block);
    }
}

/// Clears the bits that a record does not keep: all where there is no position, and a draw's mark.
#[inline(always)]
fn keep_positions<V: Vector>(_: Simd<V>, planes: &mut Planes, legal: &[Block]) {
    for block in BlockIndex::up_to(legal.len()) {
        let legal = Tile::<V>::load(&legal[block]);
        let not_won = legal & Tile::load(&planes.not_won[block]);
        let not_lost = legal & Tile::load(&planes.not_lost[block]);
        not_won.store(&mut planes.not_won[block]);
        not_lost.store(&mut planes.not_lost[block]);

        if let Some(stalemates) = planes.stalemate.get_mut(block.0) {
            (not_won & not_lost & Tile::load(stalemates)).store(stalemates);
        }
        for plane in &mut planes.marks {
            if let Some(marks) = plane.get_mut(block.0) {
                ((not_won ^ not_lost) & Tile::load(marks)).store(marks);
            }
        }
    }
}
