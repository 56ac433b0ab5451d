//! The changes that can be made to a plan. None touches its opening, or leaves it without a move.

use fastrand::Rng;

use crate::play::game::Game;
use crate::play::lessons::{Lesson, Syllabus};
use crate::play::plan::{MOST_PREFERENCES, Plan, Slot, Step, decide};
use crate::play::tutor::Tutor;
use crate::random::{below, one_of, one_time_in};
use crate::work::Work;

/// The most slots that the tutor goes through: of a new step, and of an old one.
const TURNS_OF_A_NEW_STEP: usize = 18;
const TURNS_OF_AN_OLD_STEP: usize = 5;

/// The right to make one change.
pub struct Change<'a> {
    pub game: &'a Game<'a>,
    pub most_steps: usize,
    /// About how many ordinary lessons a step is fitted to.
    pub ordinary_lessons: usize,
    pub random: &'a mut Rng,
    pub work: &'a mut Work,
}

impl Change<'_> {
    /// Another plan, unless the change comes to nothing.
    pub fn make(mut self, present: &[Step], syllabus: &Syllabus) -> Option<Plan> {
        let focus = syllabus.focus(self.random);
        let plan = match focus.filter(|_| !one_time_in(self.random, 4)) {
            Some(focus) => self.answer(present.to_vec(), focus, syllabus)?,
            None => self.blindly(present.to_vec()),
        };

        let has_a_move = plan.last()?.tests.iter().all(Option::is_none);
        (plan != present && has_a_move && plan.len() <= self.most_steps).then_some(plan)
    }

    /// The place of any step after the opening, up to `last`.
    fn any_place(&mut self, last: usize) -> usize {
        let first = self.game.opening.len();
        first + below(self.random, last + 1 - first)
    }

    /// Adds or changes a step, so that the plan does better in one lesson.
    fn answer(&mut self, mut plan: Plan, focus: Lesson, syllabus: &Syllabus) -> Option<Plan> {
        let is_new = self.random.bool();
        if is_new && plan.len() >= self.most_steps {
            let place = self.any_place(plan.len() - 1);
            plan.remove(place);
        }

        let position = self.game.arena.position(focus.place);
        let (decider, _) = decide(&plan, &position, self.game.playable(&position));
        if decider < self.game.opening.len() {
            return None;
        }
        let place = if self.random.bool() {
            decider
        } else {
            self.any_place(decider)
        };
        let later = place + usize::from(!is_new && place < plan.len());

        let around = [&plan[..place], &plan[place..later], &plan[later..]];
        let lessons = syllabus.draw(self.ordinary_lessons, self.random);
        let mut tutor = Tutor::new(self.game, around, focus, &lessons);
        let (first, most_turns) = match around[1] {
            &[old] => (Some(old), TURNS_OF_AN_OLD_STEP),
            _ => (tutor.new_step(self.random), TURNS_OF_A_NEW_STEP),
        };
        let turns = 1 + below(self.random, most_turns);
        let step = first.and_then(|first| tutor.improve(first, turns, self.random));
        *self.work += tutor.work;

        plan.splice(place..later, [step?]);
        Some(plan)
    }

    /// Drops or moves a step, or drops, moves or replaces a wish.
    fn blindly(&mut self, mut plan: Plan) -> Plan {
        let place = self.any_place(plan.len() - 1);
        let other_place = self.any_place(plan.len() - 1);
        let slot = one_of(self.random, &Vec::from_iter(Slot::all())).expect("a step has slots");

        match below(self.random, 8) {
            0 => drop(plan.remove(place)),
            1 => {
                let step = plan.remove(place);
                plan.insert(other_place, step);
            }
            2 => {
                let first = below(self.random, MOST_PREFERENCES - 1);
                plan[place].preferences.swap(first, first + 1);
            }
            3..=5 => plan[place] = plan[place].with(slot, None),
            _ => {
                plan[place] = plan[place].with(slot, one_of(self.random, self.game.wishes_in(slot)))
            }
        }
        plan
    }
}
