//! What each step of a search costs.
//!
//! A search stops when it has done its budget of work. The work is counted by the formulas here and
//! never timed, so that it stops in the same place on any machine. Their figures are rough
//! nanoseconds. They need not be true, but to change one is to change the lists that are found.

/// An amount of work, in about nanoseconds on one core.
pub type Work = u64;

/// What one of a user's budget buys.
pub const SECOND: Work = 1_000_000_000;

/// The units of work that a search has by default. One is about a second on one core.
pub const DEFAULT_BUDGET: u32 = 60;
/// The units of work that the search for a card has by default.
pub const DEFAULT_CARD_BUDGET: u32 = 12;
/// The most units of work.
pub const MAX_BUDGET: u32 = 1_000_000;

/// Giving more weight to the wrong rows, when no change has paid.
pub const STALL: Work = 2000;

/// The sizes of a list and its sample, on which the cost of an edit depends.
#[derive(Clone, Copy)]
pub struct EditCosts {
    pub rows: usize,
    pub rules: usize,
    pub conditions: usize,
}

impl EditCosts {
    /// The words in a set of the sample's rows.
    fn words(self) -> Work {
        self.rows.div_ceil(64) as Work
    }

    /// Working out anew what each rule decides.
    pub fn refit(self) -> Work {
        (self.words() + 60) * (2 + self.rules + self.conditions) as Work
    }

    /// Finding the rows that a condition matters to.
    pub fn find_stakes(self) -> Work {
        10 * self.words()
    }

    /// Finding what each part of the list is worth.
    pub fn appraise_parts(self) -> Work {
        4 * self.refit() + 8 * self.rows as Work
    }

    /// Trying a rule at each place.
    pub fn place_rule(self) -> Work {
        2 * self.refit() + 2 * self.rows as Work
    }

    /// Adding counterexamples to the sample.
    pub fn add_rows(self) -> Work {
        8 * self.refit() + 10 * self.rows as Work
    }
}

/// Checking a list of so many terms and conditions on one batch.
pub fn check_batch(rows: usize, terms: usize, conditions: usize) -> Work {
    (rows * (8 + 2 * terms + conditions)) as Work / 10 + 100_000
}

/// The first sieve: every two terms, with each of a few thirds.
pub fn sift_forms(terms: usize, thirds: usize) -> Work {
    (thirds * terms * terms + 400 * terms) as Work
}

/// The second sieve: some forms, on so many vectors of rows.
pub fn rate_forms(terms: usize, forms: usize, vectors: usize) -> Work {
    (vectors * 100 * terms + forms * (50 + 2 * vectors)) as Work
}

/// Weighing the finalists, and the present form, on the rows at stake.
pub fn weigh_finalists(finalists: usize, rows: usize) -> Work {
    (6 * rows + (finalists + 1) * (2 * rows + 300)) as Work
}

/// Drawing a step of a strategy at random, and trying it in one position.
pub const DRAW_STEP: Work = 30;

/// Looking up how a strategy fares from a start.
pub const COUNT_START: Work = 15;
/// Looking up what a strategy plays in a position, and how it fares after one reply.
pub const RECALL_DECISION: Work = 3;
pub const FOLLOW_REPLY: Work = 8;
/// Looking up how a strategy fares after each move of a position.
pub const WEIGH_OPTIONS: Work = 1500;

/// Working out what a strategy plays in a position, where so many steps do not fit.
pub fn decide_position(steps: usize) -> Work {
    60 + 15 * steps as Work
}

/// Coming to a position in a trial. Those of a large arena are seldom in the processor's cache.
pub fn visit_position(arena: usize) -> Work {
    if arena > 100_000 { 200 } else { 40 }
}

/// Finding what the other steps of a strategy do in some lessons.
pub fn open_lessons(lessons: usize, steps: usize) -> Work {
    (lessons * (40 + 10 * steps)) as Work
}

/// Finding what a step pays in a lesson, so many times.
pub fn look_at_lessons(looks: usize) -> Work {
    9 * looks as Work
}

/// Finding a card's verdict on every kind of row.
pub fn judge_kinds(kinds: usize) -> Work {
    20 * kinds as Work + 1000
}

/// Finding what each idea would gain in one rule of a card, which matches some of the kinds.
pub fn weigh_ideas(kinds: usize, matching: usize) -> Work {
    (kinds / 6 + 14 * matching + 10_000) as Work
}
