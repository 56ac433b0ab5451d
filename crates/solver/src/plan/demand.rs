//! What the solver is asked for.

use crate::geometry::address::SliceKey;
use crate::geometry::layout::Layout;
use crate::geometry::material::Material;

/// Some stored slices of one table.
#[derive(Clone)]
pub struct Demand {
    /// The men.
    pub material: Material,
    /// Keys as [`Layout::stored`] gives them.
    pub slices: Vec<SliceKey>,
}

impl Demand {
    /// The whole of a table.
    pub fn whole(material: &Material) -> Self {
        Self {
            material: material.clone(),
            slices: Layout::new(material).stored_keys(),
        }
    }
}
