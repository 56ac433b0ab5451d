//! What is known of each cell, as bit planes.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use shakmaty::ByColor;

use crate::tile::Tile;
use crate::{Bitmap, Symmetry};

/// The plies that the fifty-move rule allows between two captures or pawn moves.
pub(crate) const FIFTY_MOVES: u32 = 100;

/// What a solved table records about each position. Besides its result, a position has one number, its *mark*.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Metric {
    /// The mark is 1 if the fifty-move rule turns the result into a draw.
    Outcome,
    /// The mark is 1 as for `Outcome`, or else twice the plies to mate, a capture or a pawn move.
    Dtz,
    /// The mark is the plies to mate, a capture or a promotion.
    Dtc,
    /// The mark is the plies to mate.
    Dtm,
    /// No result: every position reads as a draw, and the mark is 1 if the mover can capture.
    Captures,
}

impl Metric {
    /// A short name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Outcome => "outcome",
            Self::Dtz => "dtz",
            Self::Dtc => "dtc",
            Self::Dtm => "dtm",
            Self::Captures => "captures",
        }
    }

    /// The mark of a position that is decided at this ply.
    pub fn mark(self, ply: u32) -> u32 {
        match self {
            Self::Outcome | Self::Dtz if ply > FIFTY_MOVES => 1,
            Self::Outcome | Self::Captures => 0,
            Self::Dtz => ply << 1,
            Self::Dtc | Self::Dtm => ply,
        }
    }

    /// The depth that a mark stands for in a won or lost position, if this metric has one for it.
    pub fn depth(self, mark: u32) -> Option<u32> {
        match self {
            Self::Dtz if mark != 1 => Some(mark >> 1),
            Self::Dtc | Self::Dtm => Some(mark),
            _ => None,
        }
    }

    /// What the tables after a capture or a promotion must record.
    pub(crate) fn of_later_tables(self) -> Self {
        match self {
            Self::Dtz | Self::Dtc => Self::Outcome,
            same => same,
        }
    }

    /// The planes of a later position's mark that delay the result of moving there. That is its depth if the count
    /// runs on, and otherwise the fifty-move flag, if that matters.
    pub(crate) fn delay(self, marks: &[Bitmap], same_material: bool) -> &[Bitmap] {
        match self {
            Self::Outcome | Self::Dtz => &marks[..marks.len().min(1)],
            Self::Dtc if same_material => marks,
            Self::Dtm => marks,
            Self::Dtc | Self::Captures => &[],
        }
    }

    /// The delay that is over once this many plies are done, if any.
    pub(crate) fn delay_ending_at(self, plies: u32) -> Option<u32> {
        match self {
            Self::Outcome | Self::Dtz => plies
                .is_multiple_of(FIFTY_MOVES)
                .then_some(plies / FIFTY_MOVES),
            _ => Some(plies),
        }
    }
}

/// A result, for the side to move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Wdl {
    /// The mover loses.
    Loss,
    /// Neither side can force mate.
    Draw,
    /// The mover wins.
    Win,
}

/// One position's result and mark.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Value {
    /// The result, with no fifty-move rule.
    pub wdl: Wdl,
    /// See [`Metric`].
    pub mark: u32,
}

/// The values of one slice with one side to move. A cell in neither of the first two planes is no legal position.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Values {
    /// Draws and losses.
    pub not_won: Bitmap,
    /// Draws and wins.
    pub not_lost: Bitmap,
    /// Kept only where a pawn may just have passed another: en passant may be the one legal move.
    pub stalemate: Bitmap,
    /// The bits of the marks, lowest first.
    pub marks: Vec<Bitmap>,
}

/// One slice, by the side to move.
pub type Slice = ByColor<Values>;

impl Values {
    /// The value of a cell, if it is a legal position.
    pub fn get(&self, cell: usize) -> Option<Value> {
        let wdl = match (self.not_won.bit(cell), self.not_lost.bit(cell)) {
            (false, false) => return None,
            (true, false) => Wdl::Loss,
            (true, true) => Wdl::Draw,
            (false, true) => Wdl::Win,
        };
        Some(Value {
            wdl,
            mark: self
                .marks
                .iter()
                .rev()
                .fold(0, |mark, plane| mark << 1 | u32::from(plane.bit(cell))),
        })
    }

    /// Every plane, in the order that [`Values::from_planes`] takes.
    pub fn planes(&self) -> impl Iterator<Item = &Bitmap> {
        [&self.not_won, &self.not_lost, &self.stalemate]
            .into_iter()
            .chain(&self.marks)
    }

    /// Values with these planes.
    pub fn from_planes(planes: impl IntoIterator<Item = Bitmap>) -> Self {
        let mut planes = planes.into_iter();
        let [not_won, not_lost, stalemate] = [(); 3].map(|()| planes.next().unwrap_or_default());
        Self {
            not_won,
            not_lost,
            stalemate,
            marks: planes.collect(),
        }
    }

    /// Rearranges every plane that was ever written.
    pub(crate) fn map_planes(&self, mut rearrange: impl FnMut(&Bitmap) -> Bitmap) -> Self {
        Self::from_planes(self.planes().map(|plane| {
            if plane.is_empty() {
                Bitmap::default()
            } else {
                rearrange(plane)
            }
        }))
    }

    /// One plane of the marks, ready to be written.
    #[inline(always)]
    pub(crate) fn mark_plane(&mut self, bit: usize, rows: usize) -> &mut Bitmap {
        if self.marks.len() <= bit {
            self.marks.resize_with(bit + 1, Bitmap::default);
        }
        self.marks[bit].allocate(rows)
    }

    /// Some blocks of the slice that `symmetry` takes to this one, in the order of `rows`.
    pub fn view(&self, symmetry: Symmetry, rows: &[usize]) -> Self {
        self.map_planes(|plane| dispatch!(Isa::current(), turned_blocks(plane, symmetry, rows)))
    }
}

#[inline(always)]
pub(crate) fn turned_blocks<V: Vector>(
    _: Simd<V>,
    plane: &Bitmap,
    symmetry: Symmetry,
    rows: &[usize],
) -> Bitmap {
    let row_axes = plane.len().ilog2() as usize / 6;
    let mut turned = Bitmap::zeroed(rows.len());
    for (block, &row) in turned.iter_mut().zip(rows) {
        Tile::<V>::load(&plane[symmetry.apply_to_row(row, row_axes)])
            .preimage(symmetry)
            .store(block);
    }
    turned
}
