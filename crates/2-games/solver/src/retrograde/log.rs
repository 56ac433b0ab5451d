//! Sets of placements that are written once and read once, later.
//!
//! A ply decides few of a block's placements, so a bitmap for each bit of the depth would be mostly
//! zeros, and six men would need forty gigabytes of them. Instead each ply writes one *page* for
//! each band: the blocks that it changed, packed. Pages go to disk when memory is short.
//!
//! ```text
//!   page  = entry…  slack
//!   entry = slot  packed placements          in the order of the slots
//! ```

use std::collections::BTreeMap;

use endlab_simd::{PACKING_SLACK, Vector};
use endlab_slice_store::{Kept, Spill, StoreError};

use crate::geometry::group::Slot;
use crate::kernels::tile::Tile;

/// A page that is being written.
#[derive(Clone, Default)]
pub struct PageWriter(Vec<u8>);

impl PageWriter {
    #[inline(always)]
    pub fn push<V: Vector>(&mut self, slot: Slot, placements: Tile<V>) {
        self.0.extend(slot.0.to_le_bytes());
        V::pack(placements.0, &mut self.0);
    }
}

/// A page that is being read.
pub struct Page {
    bytes: Vec<u8>,
    bytes_read: usize,
}

/// Some placements of one block.
pub struct Entry<V> {
    pub slot: Slot,
    pub placements: Tile<V>,
}

impl Page {
    /// The slot of the next entry, if there is one.
    #[inline(always)]
    pub fn peek(&self) -> Option<Slot> {
        match self.bytes[self.bytes_read..] {
            [low, high, ref rest @ ..] if rest.len() > PACKING_SLACK => {
                Some(Slot(u16::from_le_bytes([low, high])))
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn next<V: Vector>(&mut self) -> Option<Entry<V>> {
        let slot = self.peek()?;

        let mut rest = &self.bytes[self.bytes_read + size_of::<Slot>()..];
        let placements = Tile(V::unpack(&mut rest));
        self.bytes_read = self.bytes.len() - rest.len();
        Some(Entry { slot, placements })
    }
}

/// The pages of one band, each under a label.
pub struct Log<L>(BTreeMap<L, Vec<Kept>>);

impl<L> Default for Log<L> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<L: Ord + Copy> Log<L> {
    /// Adds a page, unless it is empty.
    pub fn keep(&mut self, spill: &Spill, label: L, page: PageWriter) -> Result<(), StoreError> {
        let PageWriter(mut bytes) = page;
        if !bytes.is_empty() {
            bytes.extend([0; PACKING_SLACK]);
            self.0.entry(label).or_default().push(spill.keep(&bytes)?);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes out the pages with a label.
    pub fn take(&mut self, spill: &Spill, label: L) -> Result<Vec<Page>, StoreError> {
        let pages = self.0.remove(&label).into_iter().flatten();
        let open = |kept| {
            let bytes = spill.take(kept)?;
            Ok(Page {
                bytes,
                bytes_read: 0,
            })
        };
        pages.map(open).collect()
    }

    pub fn labels(&self) -> Vec<L> {
        self.0.keys().copied().collect()
    }
}
