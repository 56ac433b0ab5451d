//! Every move that a side could play, held in memory, so that a search can try many strategies.
//!
//! Each fact about a move is kept as bits. For one position, a *plane* is one bit of one fact, for
//! each of its moves, so a step is worked out by a few operations on words.

use std::ops::Range;

/// Some of one position's moves: a bit for each, by its place among them.
pub type Moves = u64;

/// The place of a position among those with the same side to move.
pub type Place = u32;

/// Where a move leads that leaves the table or loses the goal.
pub const NOWHERE: Place = Place::MAX;

/// The positions in a [`Section`].
pub(crate) const SECTION: usize = 4096;

/// The plane of the moves that lose the goal.
pub(crate) const BLUNDERS: usize = 0;

/// The positions in which a goal is within reach, and the moves between them.
pub struct Arena {
    /// The positions with the strategy's side to move, and those with the other.
    pub(crate) own: Vec<Section>,
    pub(crate) other: Vec<Section>,
    /// The positions that play starts from.
    pub starts: Vec<Place>,
    /// How each fact is kept, in the order in which they were asked for.
    pub facts: Vec<Fact>,
    /// Whether the fifty-move rule can spoil the goal.
    pub has_clock: bool,
}

/// How the values of one expression are kept. NULL counts as 0, or false.
#[derive(Clone)]
pub struct Fact {
    /// The planes of the value less the least that it can be, the highest bit first.
    pub planes: Range<usize>,
    /// The least and the most that the value can be.
    pub range: (i64, i64),
    /// Whether the expression is NULL for any move.
    pub has_null: bool,
}

/// Up to [`SECTION`] positions.
#[derive(Default)]
pub(crate) struct Section {
    /// Where each position's targets start, and where the last one's end.
    pub first_target: Vec<u32>,
    pub targets: Vec<Place>,
    /// Where each position's planes start. A plane takes as many bytes as the moves need.
    pub first_byte: Vec<u32>,
    pub bytes: Vec<u8>,
}

/// A position with the strategy's side to move.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    /// Where each move leads.
    pub targets: &'a [Place],
    /// Every move.
    pub all: Moves,
    bytes: &'a [u8],
    plane_bytes: usize,
}

impl Position<'_> {
    /// The moves that have a plane's bit. The bits above the last move's mean nothing.
    #[inline(always)]
    pub fn plane(&self, plane: usize) -> Moves {
        let word = self.bytes[plane * self.plane_bytes..].first_chunk();
        Moves::from_le_bytes(*word.expect("a section ends with a spare word"))
    }

    /// The moves that lose the goal.
    #[inline(always)]
    pub fn blunders(&self) -> Moves {
        self.plane(BLUNDERS) & self.all
    }

    /// A fact's value for the first move, less the least that it can be.
    pub fn first_value(&self, fact: &Fact) -> u32 {
        let bits = fact
            .planes
            .clone()
            .map(|plane| self.plane(plane) as u32 & 1);
        bits.fold(0, |value, bit| value << 1 | bit)
    }
}

impl Arena {
    /// How many positions have the strategy's side to move, and how many the other.
    pub fn sizes(&self) -> [usize; 2] {
        let positions = |section: &Section| section.first_target.len() - 1;
        [&self.own, &self.other].map(|sections| sections.iter().map(positions).sum())
    }

    /// A position with the strategy's side to move.
    #[inline(always)]
    pub fn position(&self, place: Place) -> Position<'_> {
        let section = &self.own[place as usize / SECTION];
        let place = place as usize % SECTION;
        let targets = section.targets_of(place);

        Position {
            targets,
            all: (1 << targets.len()) - 1,
            bytes: &section.bytes[section.first_byte[place] as usize..],
            plane_bytes: targets.len().div_ceil(8),
        }
    }

    /// Where the other side's moves lead from one of its positions.
    #[inline(always)]
    pub fn replies(&self, place: Place) -> &[Place] {
        self.other[place as usize / SECTION].targets_of(place as usize % SECTION)
    }
}

impl Section {
    #[inline(always)]
    fn targets_of(&self, place: usize) -> &[Place] {
        &self.targets[self.first_target[place] as usize..self.first_target[place + 1] as usize]
    }
}
