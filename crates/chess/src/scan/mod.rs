//! From solved slices to Arrow batches.

pub mod blocks;
pub mod canonical;
pub mod columns;
pub mod expand;
pub mod promotions;
pub mod rows;
