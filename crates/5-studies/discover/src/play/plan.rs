//! A strategy while it is searched for.

use endlab_strategy::{Moves, Position};

pub const MOST_TESTS: usize = 4;
pub const MOST_PREFERENCES: usize = 4;

/// A phrase or its denial, as a test; or the most or the least of one, as a preference.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Wish {
    /// The phrase's place among all.
    pub phrase: u16,
    /// Whether the phrase is to be true, or great.
    pub is_for: bool,
    pub first_plane: u16,
    pub plane_count: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Step {
    pub tests: [Option<Wish>; MOST_TESTS],
    /// The weightiest first.
    pub preferences: [Option<Wish>; MOST_PREFERENCES],
}

/// A place in a step for one wish.
#[derive(Clone, Copy)]
pub enum Slot {
    Test(usize),
    Preference(usize),
}

/// Steps in order.
pub type Plan = Vec<Step>;

impl Wish {
    pub fn opposite(self) -> Self {
        Self {
            is_for: !self.is_for,
            ..self
        }
    }

    /// The moves that have one bit of the phrase's value as it is wished for.
    #[inline(always)]
    fn granting(self, position: &Position, bit: usize) -> Moves {
        let flips = Moves::from(self.is_for).wrapping_sub(1);
        position.plane(usize::from(self.first_plane) + bit) ^ flips
    }

    /// Those of some moves that pass the wish as a test.
    #[inline(always)]
    pub fn passing(self, position: &Position, moves: Moves) -> Moves {
        moves & self.granting(position, 0)
    }

    /// The best of some moves, by the wish as a preference.
    #[inline(always)]
    fn preferred(self, position: &Position, mut moves: Moves) -> Moves {
        for bit in 0..self.plane_count.into() {
            let better = moves & self.granting(position, bit);
            moves = std::hint::select_unpredictable(better == 0, moves, better);
        }
        moves
    }
}

impl Step {
    /// Those of some moves that pass the tests.
    #[inline(always)]
    pub fn fitting(&self, position: &Position, moves: Moves) -> Moves {
        let tests = self.tests.iter().flatten();
        tests.fold(moves, |moves, test| test.passing(position, moves))
    }

    /// The best of some moves that fit.
    #[inline(always)]
    pub fn preferred(&self, position: &Position, mut moves: Moves) -> Moves {
        for preference in self.preferences.iter().flatten() {
            if moves & moves.wrapping_sub(1) == 0 {
                break;
            }
            moves = preference.preferred(position, moves);
        }
        moves
    }

    pub fn wishes(&self) -> impl Iterator<Item = Wish> {
        self.tests.into_iter().chain(self.preferences).flatten()
    }

    pub fn with(mut self, slot: Slot, wish: Option<Wish>) -> Self {
        match slot {
            Slot::Test(place) => self.tests[place] = wish,
            Slot::Preference(place) => self.preferences[place] = wish,
        }
        self
    }
}

impl Slot {
    pub fn all() -> impl Iterator<Item = Self> {
        let tests = (0..MOST_TESTS).map(Self::Test);
        tests.chain((0..MOST_PREFERENCES).map(Self::Preference))
    }
}

/// The place of the step that decides among some moves, and those that it leaves. If none does, the
/// place is that after the last, and no move is left.
#[inline(always)]
pub fn decide(steps: &[Step], position: &Position, moves: Moves) -> (usize, Moves) {
    for (place, step) in steps.iter().enumerate() {
        let fitting = step.fitting(position, moves);
        if fitting != 0 {
            return (place, step.preferred(position, fitting));
        }
    }
    (steps.len(), 0)
}

/// The places of some moves, the lowest first.
#[inline(always)]
pub fn places_in(mut moves: Moves) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (moves != 0).then(|| moves.trailing_zeros() as usize);
        moves &= moves.wrapping_sub(1);
        lowest
    })
}
