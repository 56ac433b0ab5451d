//! *Lessons*: positions with a price on each move, which say what a change to a plan should mend and
//! what it should leave alone.

use std::collections::VecDeque;

use endlab_strategy::{Moves, Place};
use fastrand::Rng;

use crate::play::game::Game;
use crate::play::judge::{Judge, Trial};
use crate::play::plan::places_in;
use crate::play::policy::Variant;
use crate::random::{below, one_of};
use crate::work;

pub type Price = u32;

/// The price of a move that loses the goal, or of having none.
pub const FAILURE: Price = 32;
/// The price of a move from which the plan can fail, where there is one from which it cannot.
const UNPROVED: Price = 16;
/// The price of a move that the present plan is blamed for, and of one that a rejected plan was.
const BLAMED: Price = 24;
const ONCE_BLAMED: Price = 16;
/// The price of a move that makes the plan's game longer, and of one that is slower than best play.
const LONGER: Price = 4;
const SLOW: Price = 1;
/// The price of a slow move while a plan is mended: where it also makes the game longer, and where the
/// plan can fail after it too.
const WASTEFUL: Price = 6;
const NO_CURE: Price = 3;

/// The lessons of each kind that one change is fitted to.
const URGENT: usize = 128;
const PITFALLS: usize = 300;

/// The most positions that are taken from one game.
const MOVES_OF_A_GAME: usize = 12;

/// A position, and what it costs there to allow any of some moves.
#[derive(Clone, Copy)]
pub struct Lesson {
    pub place: Place,
    pub penalties: [(Moves, Price); 2],
}

/// The lessons of an attempt.
#[derive(Default)]
pub struct Syllabus {
    /// Where the present plan goes wrong.
    urgent: Vec<Lesson>,
    /// Other positions that it comes to.
    ordinary: Vec<Lesson>,
    /// Where rejected plans went wrong, the latest first.
    pitfalls: VecDeque<Lesson>,
}

/// A plan under trial, which lessons are drawn from.
pub struct Teacher<'a, 'game> {
    pub game: &'game Game<'game>,
    pub judge: &'a mut Judge<'game>,
    pub plan: &'a Variant<'a>,
    pub random: &'a mut Rng,
}

/// How a plan fares from a position, if its first move is another.
struct Options {
    can_fail: bool,
    /// The moves after which the plan cannot fail; those of them after which it is no slower than it is
    /// now; and those after which it is quicker.
    proved: Moves,
    no_slower: Moves,
    quicker: Moves,
}

impl Syllabus {
    /// A lesson that the next change is to do better in.
    pub fn focus(&self, random: &mut Rng) -> Option<Lesson> {
        one_of(random, &self.urgent)
    }

    /// The lessons that the next change is to do no worse in, with about so many ordinary ones.
    pub fn draw(&self, ordinary: usize, random: &mut Rng) -> Vec<Lesson> {
        let mut lessons = Vec::from_iter(self.pitfalls.iter().copied());
        for (all, most) in [(&self.urgent, URGENT), (&self.ordinary, ordinary)] {
            lessons.extend(spread(all, most, random));
        }
        lessons
    }

    /// The places where rejected plans went wrong, the latest first.
    pub fn pitfalls(&self) -> impl Iterator<Item = Place> {
        self.pitfalls.iter().map(|it| it.place)
    }

    /// Learns from about so many positions of the plan's games. A position is urgent if the plan fails
    /// from it, but not after some other move.
    pub fn learn_from_games(&mut self, teacher: &mut Teacher, starts: &[Place], count: usize) {
        self.urgent.clear();
        self.ordinary.clear();

        while self.ordinary.len() < count {
            let mut next = one_of(teacher.random, starts);
            for _ in 0..MOVES_OF_A_GAME {
                let Some(place) = next else { break };
                let options = teacher.options_at(place);
                let lesson = teacher.ordinary_lesson(place, &options);

                self.ordinary.push(lesson);
                if options.can_fail && options.proved != 0 {
                    self.urgent.push(lesson);
                }
                next = teacher.next_in_game(place);
            }
        }
    }

    /// Learns from the faults of a plan that is nearly right, and from its games that are too long.
    pub fn learn_from_trial(&mut self, teacher: &mut Teacher, trial: &Trial, starts: &[Place]) {
        let dawdles = trial.dawdles.iter().map(|it| it.place);
        let culprits = Vec::from_iter(trial.faults.iter().copied().chain(dawdles));
        let mut places = Vec::from_iter(spread(&culprits, URGENT, teacher.random));

        // A fault that many games run into is thus urgent many times over.
        for &start in starts {
            if places.len() < URGENT + URGENT / 3 && teacher.can_fail(start) {
                places.push(teacher.towards_a_fault(start));
            }
        }
        self.urgent = Vec::from_iter(places.into_iter().map(|it| teacher.urgent_lesson(it)));

        let is_avoided = |it: &Lesson| teacher.allowed(it.place) & it.penalties[1].0 == 0;
        self.pitfalls.retain(is_avoided);
    }

    /// Remembers a few of the moves by which a rejected plan went wrong, and the present one does not.
    pub fn note_pitfalls(&mut self, teacher: &mut Teacher, rejected: &Trial) {
        let dawdles = rejected.dawdles.iter().map(|it| it.place);
        let mut blamed = Vec::new();

        for place in rejected.faults.iter().copied().chain(dawdles) {
            if let Some(novelties) = teacher.plan.novelties(place, &mut teacher.judge.work) {
                let wasteful = novelties & teacher.judge.slow_moves(place)[0];
                let setbacks = teacher.judge.rung(place).setbacks;
                let penalties = [(setbacks, BLAMED), (wasteful, ONCE_BLAMED)];
                blamed.push(Lesson { place, penalties });
            }
        }
        for _ in 0..2 {
            let is_new = |it: &Lesson| self.pitfalls().all(|known| known != it.place);
            if let Some(lesson) = one_of(teacher.random, &blamed).filter(is_new) {
                self.pitfalls.push_front(lesson);
            }
        }
        self.pitfalls.truncate(PITFALLS);
    }
}

/// At most so many of some items, evenly spaced.
fn spread<'a, T: Copy>(
    all: &'a [T],
    most: usize,
    random: &mut Rng,
) -> impl Iterator<Item = T> + use<'a, T> {
    let stride = all.len().div_ceil(most).max(1);
    all.iter()
        .copied()
        .skip(below(random, stride))
        .step_by(stride)
}

impl Teacher<'_, '_> {
    fn allowed(&mut self, place: Place) -> Moves {
        self.plan.decision(place, &mut self.judge.work).allowed
    }

    fn can_fail(&mut self, place: Place) -> bool {
        self.judge.plies_from(self.plan, place).is_none()
    }

    fn options_at(&mut self, place: Place) -> Options {
        self.judge.work += work::WEIGH_OPTIONS;
        let position = self.game.arena.position(place);
        let now = self.judge.plies_from(self.plan, place);

        let mut options = Options {
            can_fail: now.is_none(),
            proved: 0,
            no_slower: 0,
            quicker: 0,
        };
        for choice in places_in(self.game.playable(&position) & !position.blunders()) {
            let Some(plies) = self.judge.plies_with(self.plan, place, choice) else {
                continue;
            };
            options.proved |= 1 << choice;
            options.no_slower |= Moves::from(now.is_none_or(|now| plies <= now)) << choice;
            options.quicker |= Moves::from(now.is_none_or(|now| plies < now)) << choice;
        }
        options
    }

    fn ordinary_lesson(&self, place: Place, options: &Options) -> Lesson {
        let [slow, very_slow] = self.judge.slow_moves(place);
        let setbacks = self.judge.rung(place).setbacks;
        let unproved = !options.proved;

        let penalties = match (options.can_fail, self.judge.is_hasty) {
            (false, true) => [(unproved, UNPROVED), (!options.no_slower, LONGER)],
            (false, false) => [(setbacks, BLAMED), (!options.no_slower & slow, WASTEFUL)],
            // The fault is mended where it is, and not in each position that leads there.
            (true, false) => [(setbacks, BLAMED), (unproved & slow, NO_CURE)],
            (true, true) if options.proved == 0 => [(slow, SLOW), (very_slow, SLOW)],
            (true, true) => [(unproved, UNPROVED), (slow, SLOW)],
        };
        Lesson { place, penalties }
    }

    fn urgent_lesson(&mut self, place: Place) -> Lesson {
        let [slow, _] = self.judge.slow_moves(place);
        let setbacks = self.judge.rung(place).setbacks;
        let no_better = !self.options_at(place).quicker & slow;

        let penalties = [(setbacks, BLAMED), (no_better, BLAMED)];
        Lesson { place, penalties }
    }

    /// Any position of a game that fails from a start.
    fn towards_a_fault(&mut self, start: Place) -> Place {
        let mut place = start;
        for _ in 0..below(self.random, MOVES_OF_A_GAME) {
            place = self.next_in_game(place).unwrap_or(place);
        }
        place
    }

    /// The position after a move of the plan and a reply. A game that can fail is steered to its fault.
    fn next_in_game(&mut self, place: Place) -> Option<Place> {
        let can_fail = self.can_fail(place);
        let replies = self.game.replies_to(place, self.allowed(place));
        let telling = Vec::from_iter(replies.filter(|&it| !can_fail || self.can_fail(it)));
        one_of(self.random, &telling)
    }
}
