//! What a table measures, besides who wins.

/// The plies that the fifty-move rule allows between two captures or pawn moves.
pub const FIFTY_MOVES: u32 = 100;

/// The mark of a win or a loss that the fifty-move rule turns into a draw.
const CURSED: u32 = 1;

/// What a solved table records about each position. Besides its result, a position has one number,
/// its *mark*.
///
/// ```
/// use endlab_solver::Metric;
///
/// assert_eq!(Metric::Dtz.depth(Metric::Dtz.mark(100)), Some(100));
/// // The fifty-move rule makes a longer win a draw, which has no depth.
/// assert_eq!(Metric::Dtz.depth(Metric::Dtz.mark(101)), None);
/// ```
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
}

impl Metric {
    /// A short name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Outcome => "outcome",
            Self::Dtz => "dtz",
            Self::Dtc => "dtc",
            Self::Dtm => "dtm",
        }
    }

    /// The mark of a position that is decided at this ply.
    pub fn mark(self, ply: u32) -> u32 {
        match self {
            Self::Outcome | Self::Dtz if ply > FIFTY_MOVES => CURSED,
            Self::Outcome => 0,
            Self::Dtz => ply << 1,
            Self::Dtc | Self::Dtm => ply,
        }
    }

    /// The depth that a mark stands for in a won or lost position, if this metric has one for it.
    pub fn depth(self, mark: u32) -> Option<u32> {
        match self {
            Self::Dtz if mark != CURSED => Some(mark >> 1),
            Self::Dtc | Self::Dtm => Some(mark),
            _ => None,
        }
    }

    /// The metric whose tables have all that this one's have, and more.
    pub(crate) fn stand_in(self) -> Option<Self> {
        (self == Self::Outcome).then_some(Self::Dtz)
    }

    /// How many bits a mark has at most. With six men, the longest mate takes 524 plies.
    pub(crate) fn mark_bits(self) -> usize {
        match self {
            Self::Outcome => 1,
            Self::Dtz => 8,
            Self::Dtc | Self::Dtm => 10,
        }
    }

    /// Whether the lowest bit of a mark says that the fifty-move rule makes a draw.
    pub(crate) fn knows_fifty_moves(self) -> bool {
        matches!(self, Self::Outcome | Self::Dtz)
    }

    /// What the tables after a capture or a promotion must record. A count that starts again there
    /// needs none of their depths.
    pub(crate) fn after_conversion(self) -> Self {
        match self {
            Self::Dtz | Self::Dtc => Self::Outcome,
            same => same,
        }
    }
}
