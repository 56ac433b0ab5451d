//! The state of the slices while they are solved, with one side to move.
//!
//! Two kinds of placement take part. A *position* is legal. A *capture placement* has two men on
//! one square, and stands for the position after the capture; see `captures`. Each starts in these
//! sets:
//!
//! ```text
//!                                       not_won   open   pending_wins   pending_losses
//!   a position with no pawn move           x       x
//!   … whose best pawn move wins            x                  x
//!   … whose best pawn move draws           x
//!   … whose best pawn move loses           x                                  x
//!   a capture placement that is won        x                  x
//!   … that is drawn                        x
//!   … that is lost                         x                                  x
//! ```

use crate::geometry::layout::Layout;
use crate::kernels::bitmap::Bitmap;
use crate::kernels::block_set::BlockSet;
use crate::kernels::sparse::SparseBitmap;
use crate::solution::planes::Planes;

/// One slice with one side to move.
pub struct Side {
    /// The answer so far. `not_lost` starts as the positions, and `not_won` is filled at the end.
    pub planes: Planes,
    /// Positions that are lost once every move of a king or a piece loses.
    pub open: SparseBitmap,
    /// Known wins that wait for their delay to end.
    pub pending_wins: SparseBitmap,
    /// Known losses that wait likewise.
    pub pending_losses: SparseBitmap,
    /// The delays of both, as bit planes.
    pub delays: Vec<Bitmap>,
    /// The blocks that the coming step must look at.
    pub to_visit: BlockSet,
}

/// All the slices that are solved in step, with one side to move.
pub struct Camp {
    pub sides: Vec<Side>,
    /// For each slice, the placements that the mover has not yet won. They are kept apart from its
    /// [`Side`], since other slices read them while that is written.
    pub not_won: Vec<SparseBitmap>,
}

/// The fewest slices that are worth a task of their own.
pub fn slices_per_task(layout: &Layout) -> usize {
    if layout.block_count() == 1 { 128 } else { 4 }
}
