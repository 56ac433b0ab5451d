//! A value for each of the two players. In a canonical form, White is Left.

use std::ops::{Index, IndexMut};

use endlab_table::Side;

/// One value for each side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct BySide<T>([T; 2]);

impl<T> BySide<T> {
    /// Works out White's value, and then Black's.
    pub fn from_fn(value_for: impl FnMut(Side) -> T) -> Self {
        Self(Side::ALL.map(value_for))
    }
}

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}
