//! *Lessons*: positions with a price on each move, which say what a change to a plan should mend and
//! what it should leave alone.

use std::collections::VecDeque;

use endlab_strategy::{Moves, Place};
use fastrand::Rng;

use crate::play::game::Game;
use crate::play::judge::{Culprit, Judge, Trial};
use crate::play::plan::{Step, places_in};
use crate::random::{below, one_of};

pub type Price = u32;

/// The price of a move that loses the goal, or of having none.
pub const FAILURE: Price = 32;
/// The price of a move from which the plan can fail, where there is one from which it cannot.
const UNPROVED: Price = 16;
/// The price of a move that the present plan is blamed for, and of one that a rejected plan was.
const BLAMED: Price = 12;
const ONCE_BLAMED: Price = 6;
/// The price of a move that is slower than best play, and again of one that is much slower.
const SLOW: Price = 2;

/// The lessons of each kind that one change is fitted to.
const CULPRITS: usize = 64;
const PITFALLS: usize = 300;
const ORDINARY: usize = 128;
const FROM_GAMES: usize = 1500;

/// The positions that are taken from games at once, and the most from one game.
const POSITIONS_OF_GAMES: usize = 8000;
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

impl Syllabus {
    /// A lesson that the next change is to do better in.
    pub fn focus(&self, random: &mut Rng) -> Option<Lesson> {
        one_of(random, &self.urgent)
    }

    /// The lessons that the next change is to do no worse in.
    pub fn draw(&self, random: &mut Rng) -> Vec<Lesson> {
        let mut lessons = Vec::from_iter(self.pitfalls.iter().copied());
        for (all, most) in [(&self.urgent, CULPRITS), (&self.ordinary, FROM_GAMES)] {
            let stride = all.len().div_ceil(most).max(1);
            lessons.extend(all.iter().skip(below(random, stride)).step_by(stride));
        }
        lessons
    }

    /// Learns from the trial of a plan that is nearly right, which must be the judge's last.
    pub fn learn_from_trial(
        &mut self,
        game: &Game,
        judge: &mut Judge,
        plan: &[Step],
        trial: &Trial,
        random: &mut Rng,
    ) {
        let urgent = |&Culprit {
                          place, wasteful, ..
                      }| {
            let [slow, _] = game.slow_moves(&game.arena.position(place));
            let penalties = [(wasteful, BLAMED), (slow, BLAMED / 2)];
            Lesson { place, penalties }
        };
        self.urgent = trial.culprits.iter().map(urgent).collect();

        self.ordinary.clear();
        for _ in 0..ORDINARY {
            let place = one_of(random, &judge.seen[0]).expect("there is a start");
            let position = game.arena.position(place);
            let is_proved =
                |choice: &usize| judge.plies_after(plan, position.targets[*choice]).is_some();
            let harmless = set_of(places_in(game.allowed(plan, &position)).filter(is_proved));

            let penalties = game
                .slow_moves(&position)
                .map(|slow| (slow & !harmless, SLOW));
            self.ordinary.push(Lesson { place, penalties });
        }
    }

    /// Remembers a few of the places where a rejected plan went wrong, and the present one does not.
    pub fn note_pitfalls(
        &mut self,
        game: &Game,
        present: &[Step],
        rejected: &Trial,
        random: &mut Rng,
    ) {
        for _ in 0..3 {
            let Some(Culprit {
                place, wasteful, ..
            }) = one_of(random, &rejected.culprits)
            else {
                return;
            };
            let is_avoided = game.allowed(present, &game.arena.position(place)) & wasteful == 0;
            if is_avoided && self.pitfalls.iter().all(|known| known.place != place) {
                let penalties = [(wasteful, ONCE_BLAMED), (0, 0)];
                self.pitfalls.push_front(Lesson { place, penalties });
            }
        }
        self.pitfalls.truncate(PITFALLS);
    }

    /// Learns from games of a plan that often fails, whose trial must be the judge's last. A position is
    /// urgent if the plan fails from it, but not from where some move leads.
    pub fn learn_from_games(
        &mut self,
        game: &Game,
        judge: &mut Judge,
        plan: &[Step],
        starts: &[Place],
        random: &mut Rng,
    ) {
        *self = Self::default();

        while self.ordinary.len() < POSITIONS_OF_GAMES {
            let mut next = one_of(random, starts);
            for _ in 0..MOVES_OF_A_GAME {
                let Some(place) = next else { break };
                let (lesson, is_urgent) = lesson_at(game, judge, plan, place);
                self.ordinary.push(lesson);
                self.urgent.extend(is_urgent.then_some(lesson));
                next = next_in_game(game, judge, plan, place, random);
            }
        }
    }
}

fn set_of(choices: impl Iterator<Item = usize>) -> Moves {
    choices.fold(0, |moves, choice| moves | 1 << choice)
}

/// The lesson of a position of a game, and whether it is urgent.
fn lesson_at(game: &Game, judge: &mut Judge, plan: &[Step], place: Place) -> (Lesson, bool) {
    let position = game.arena.position(place);
    let plies = judge.plies_from(plan, place);

    let [mut proved, mut sooner] = [0; 2];
    for choice in places_in(game.playable(&position) & !position.blunders()) {
        let later = judge.plies_after(plan, position.targets[choice]);
        proved |= Moves::from(later.is_some()) << choice;
        sooner |= Moves::from(later.is_some() && later < plies) << choice;
    }

    let [slow, very_slow] = game.slow_moves(&position);
    let penalties = match (plies, proved) {
        (Some(_), _) => [(!proved, UNPROVED), (!sooner, UNPROVED / 4)],
        (None, 0) => [(slow, SLOW / 2), (very_slow, SLOW / 2)],
        (None, _) => [(!proved, UNPROVED), (slow, SLOW / 2)],
    };
    (Lesson { place, penalties }, plies.is_none() && proved != 0)
}

/// The position after a move of the plan and a reply. A game that can fail is steered to its fault.
fn next_in_game(
    game: &Game,
    judge: &mut Judge,
    plan: &[Step],
    place: Place,
    random: &mut Rng,
) -> Option<Place> {
    let position = game.arena.position(place);
    let choices = places_in(game.allowed(plan, &position) & !position.blunders());
    let choice = one_of(random, &Vec::from_iter(choices))?;

    let can_fail = judge.plies_from(plan, place).is_none();
    let replies = game.inner_replies(position.targets[choice]);
    let telling = replies.filter(|&reply| !can_fail || judge.plies_from(plan, reply).is_none());
    one_of(random, &Vec::from_iter(telling))
}
