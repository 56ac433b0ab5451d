//! The bits of one group of blocks, turned from how they are stored to how they stand on the board.

use std::cell::OnceCell;

use endlab_simd::{Isa, dispatch};
use endlab_solver::{Bitmap, BlockIndex, Planes, Solution};
use shakmaty::Color;

use crate::scan::blocks::BlockGroup;
use crate::scan::expand::count_by_block;
use crate::scan::promotions::promoting_placements;
use crate::scan::rows::{RowChoice, Rows};

/// Each bitmap here has one block for each of `blocks`, or is unwritten.
pub struct GroupBits<'a> {
    pub group: BlockGroup,
    pub blocks: Vec<BlockIndex>,
    pub rows: Rows,
    /// How many rows each block has.
    pub row_counts: Vec<usize>,
    /// The values in each of the solutions.
    pub planes: Vec<Planes>,
    /// The solution that gives the outcomes.
    outcomes: &'a Solution,
    // Few columns need these.
    after_pass: OnceCell<Planes>,
    promoting: OnceCell<Bitmap>,
}

impl<'a> GroupBits<'a> {
    /// The first of `solutions` gives the outcomes.
    pub fn new(solutions: &'a [Solution], group: BlockGroup, choice: RowChoice) -> Self {
        let outcomes = &solutions[0];
        let blocks: Vec<_> = group.blocks().collect();
        let view_of = |solution| view(solution, group, group.turn, &blocks);
        let planes: Vec<_> = solutions.iter().map(view_of).collect();

        let rows = Rows::choose(&outcomes.layout, group.key, &blocks, &planes[0], choice);
        let row_counts = dispatch!(Isa::current(), count_by_block(&rows.chosen));

        Self {
            group,
            blocks,
            rows,
            row_counts,
            planes,
            outcomes,
            after_pass: OnceCell::new(),
            promoting: OnceCell::new(),
        }
    }

    pub fn row_count(&self) -> usize {
        self.row_counts.iter().sum()
    }

    /// The outcomes of the same placements with the other side to move.
    pub fn after_pass(&self) -> &Planes {
        self.after_pass
            .get_or_init(|| view(self.outcomes, self.group, !self.group.turn, &self.blocks))
    }

    /// The placements where the mover can promote.
    pub fn promoting(&self) -> &Bitmap {
        let BlockGroup { key, turn, .. } = self.group;
        self.promoting
            .get_or_init(|| promoting_placements(&self.outcomes.layout, key, turn, &self.blocks))
    }
}

fn view(solution: &Solution, group: BlockGroup, turn: Color, blocks: &[BlockIndex]) -> Planes {
    let stored = solution.layout.stored(group.key);
    solution.slices[&stored.key][turn].view(stored.symmetry, blocks)
}
