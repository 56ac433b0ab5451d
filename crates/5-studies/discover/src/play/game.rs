//! What all the lines of a search for a strategy share: the arena, and the wishes that tell its moves
//! apart.

use std::collections::BTreeMap;
use std::hash::Hasher;

use endlab_strategy::{Arena, Fact, Goal, Moves, NOWHERE, Place, Position};
use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use crate::play::ladder::{Rung, ladder};
use crate::play::phrases::{Phrase, Use};
use crate::play::plan::{Plan, Slot, Step, Wish, decide, places_in};
use crate::random::one_of;

/// The facts that guide the search, and that no step may use. They follow those of the phrases.
pub const HINTS: [&str; 3] = ["after_dtm < dtm", "after_dtm <= dtm + 3", "dtm"];

pub struct Game<'a> {
    pub arena: &'a Arena,
    pub goal: Goal,
    pub phrases: &'a [Phrase],
    /// The tests that every step has: those that no position must break to keep the goal.
    pub guards: Vec<Wish>,
    /// The wishes for each use. Each has its opposite as well.
    pub tests: Vec<Wish>,
    pub preferences: Vec<Wish>,
    /// The step that every plan starts with, if there is one.
    pub opening: Plan,
    /// The starts, by the plies that best play needs to win them, the fewest first.
    starts_by_depth: Vec<Vec<Place>>,
    hints: &'a [Fact],
    /// For each test, a bit for each position in which some move passes it.
    passable: FxHashMap<Wish, Vec<u64>>,
}

impl<'a> Game<'a> {
    pub fn new(arena: &'a Arena, goal: Goal, phrases: &'a [Phrase], most_steps: usize) -> Self {
        let mut game = Self {
            arena,
            goal,
            phrases,
            guards: Vec::new(),
            tests: Vec::new(),
            preferences: Vec::new(),
            opening: Plan::new(),
            starts_by_depth: Vec::new(),
            hints: &arena.facts[phrases.len()..],
            passable: FxHashMap::default(),
        };

        let mut by_depth = BTreeMap::<_, Vec<_>>::new();
        for &start in &arena.starts {
            let depth = game
                .hints
                .last()
                .map(|dtm| arena.position(start).first_value(dtm));
            by_depth.entry(depth).or_default().push(start);
        }
        game.starts_by_depth = by_depth.into_values().collect();

        for denial in game.wishes_for(Use::Danger).into_iter().map(Wish::opposite) {
            if game.can_guard(denial) {
                game.guards.push(denial);
            }
        }

        let tests = [Use::Finish, Use::Danger, Use::Test].map(|it| game.wishes_for(it));
        game.tests = game.distinct(tests.concat());
        game.preferences = game.distinct(game.wishes_for(Use::Preference));
        game.passable = game.passable();
        game.opening
            .extend(game.finishing_step().filter(|_| most_steps > 1));
        game
    }

    /// The moves that a step can choose among.
    #[inline(always)]
    pub fn playable(&self, position: &Position) -> Moves {
        let guards = self.guards.iter();
        guards.fold(position.all, |moves, guard| guard.passing(position, moves))
    }

    /// The moves that are not the quickest to win, and those that lose more than two moves.
    pub fn slow_moves(&self, place: Place) -> [Moves; 2] {
        let position = self.arena.position(place);
        match self.hints {
            [quickest, nearly, _] => [quickest, nearly].map(|it| !position.plane(it.planes.start)),
            _ => [0, 0],
        }
    }

    /// The moves that a plan allows.
    #[inline(always)]
    pub fn allowed(&self, plan: &[Step], position: &Position) -> Moves {
        decide(plan, position, self.playable(position)).1
    }

    /// The positions in the arena that the other side can go to, after any of some moves.
    #[inline(always)]
    pub fn replies_to(&self, place: Place, moves: Moves) -> impl Iterator<Item = Place> + use<'a> {
        let arena = self.arena;
        let is_inside = |place: &Place| *place != NOWHERE;

        let targets = places_in(moves).map(move |it| arena.position(place).targets[it]);
        let replies = targets.filter(is_inside).flat_map(|it| arena.replies(it));
        replies.copied().filter(is_inside)
    }

    /// A bit for each position in which one of some steps may fit: each of its tests is passed by some move.
    pub fn where_any_may_fit(&self, steps: &[Step]) -> Vec<u64> {
        let mut any = vec![0; self.arena.sizes()[0].div_ceil(64)];

        for step in steps {
            let tests = step.tests.iter().flatten();
            let passable = Vec::from_iter(tests.filter_map(|it| self.passable.get(it)));
            for (place, word) in any.iter_mut().enumerate() {
                *word |= passable.iter().fold(u64::MAX, |all, it| all & it[place]);
            }
        }
        any
    }

    /// The ladder of the idea that measures progress, if there is such an idea and it helps.
    pub fn ladder(&self) -> Option<Vec<Rung>> {
        let changes = self.wishes_for(Use::Measure).try_into().ok();
        let finishing = |position: &Position| self.allowed(&self.opening, position);
        ladder(
            self.arena,
            changes.filter(|_| self.goal == Goal::Win)?,
            finishing,
        )
    }

    /// About so many starts, with as many at each depth as at any other.
    pub fn draw_starts(&self, count: usize, random: &mut Rng) -> Vec<Place> {
        let each = count.div_ceil(self.starts_by_depth.len());
        let drawn_from =
            |alike: &Vec<Place>| Vec::from_iter((0..each).filter_map(|_| one_of(random, alike)));
        self.starts_by_depth.iter().flat_map(drawn_from).collect()
    }

    /// The wishes that a slot can have.
    pub fn wishes_in(&self, slot: Slot) -> &[Wish] {
        match slot {
            Slot::Test(_) => &self.tests,
            Slot::Preference(_) => &self.preferences,
        }
    }

    fn wishes_for(&self, wanted: Use) -> Vec<Wish> {
        let phrases = (0..).zip(self.phrases).zip(&self.arena.facts);
        let used = phrases.filter(|((_, phrase), _)| phrase.uses.contains(&wanted));

        let wish = |((phrase, _), fact): ((u16, _), &Fact)| Wish {
            phrase,
            is_for: true,
            first_plane: fact.planes.start as u16,
            plane_count: fact.planes.len() as u8,
        };
        used.map(wish).collect()
    }

    fn positions(&self) -> impl Iterator<Item = Position<'a>> + use<'a> {
        let arena = self.arena;
        (0..arena.sizes()[0] as Place).map(|place| arena.position(place))
    }

    fn passable(&self) -> FxHashMap<Wish, Vec<u64>> {
        let mut bitmaps = vec![vec![0; self.arena.sizes()[0].div_ceil(64)]; self.tests.len()];

        for (place, position) in self.positions().enumerate() {
            let playable = self.playable(&position);
            for (test, bitmap) in self.tests.iter().zip(&mut bitmaps) {
                bitmap[place / 64] |=
                    u64::from(test.passing(&position, playable) != 0) << (place % 64);
            }
        }
        self.tests.iter().copied().zip(bitmaps).collect()
    }

    /// Whether a test rules out some moves, but never all that keep the goal and pass the other guards.
    fn can_guard(&self, test: Wish) -> bool {
        let can_pass = |position: Position| {
            let good = self.playable(&position) & !position.blunders();
            good == 0 || test.passing(&position, good) != 0
        };
        let is_failed = |it: Position| test.passing(&it, it.all) != it.all;
        self.positions().all(can_pass) && self.positions().any(is_failed)
    }

    /// The wishes that are no earlier one over again, and not the same for every move; and their
    /// opposites.
    fn distinct(&self, wishes: Vec<Wish>) -> Vec<Wish> {
        let shapes_in = |places: &[Place]| {
            let mut shapes = vec![[FxHasher::default(), FxHasher::default()]; wishes.len()];
            for &place in places {
                let position = self.arena.position(place);
                let playable = self.playable(&position);
                for (wish, [holds, fails]) in wishes.iter().zip(&mut shapes) {
                    for plane in wish.first_plane..wish.first_plane + u16::from(wish.plane_count) {
                        let moves = position.plane(plane.into());
                        holds.write_u64(playable & moves);
                        fails.write_u64(playable & !moves);
                    }
                }
            }
            Vec::from_iter(shapes.into_iter().map(|both| both.map(|it| it.finish())))
        };
        let places = Vec::from_iter(0..self.arena.sizes()[0] as Place);
        let shapes: Vec<_> = places.par_chunks(1 << 14).map(shapes_in).collect();

        // Nothing but zeros hashes to zero.
        let mut seen = FxHashSet::from_iter([vec![0; shapes.len()]]);
        let mut kept = Vec::new();
        for (place, &wish) in wishes.iter().enumerate() {
            let [holds, fails] = [0, 1].map(|it| shapes.iter().map(move |all| all[place][it]));
            let both = [holds, fails].map(Vec::from_iter);
            if !both.iter().any(|shape| seen.contains(shape)) {
                seen.extend(both);
                kept.extend([wish, wish.opposite()]);
            }
        }
        kept
    }

    /// The step that ends play, if it can ever be taken and never loses the goal.
    fn finishing_step(&self) -> Option<Step> {
        let &[test, preference] = &self.wishes_for(Use::Finish)[..] else {
            return None;
        };
        let mut step = Step::default();
        step.tests[0] = Some(test);
        step.preferences[0] = Some(preference);

        let is_safe = |it: Position| self.allowed(&[step], &it) & it.blunders() == 0;
        (self.tests.contains(&test) && self.positions().all(is_safe)).then_some(step)
    }
}
