//! Fitting one step to some lessons.
//!
//! A trial of a plan takes a hundred times as long as a look at the lessons, so they choose what is
//! worth a trial.

use endlab_strategy::{Moves, Position};
use fastrand::Rng;

use crate::play::game::Game;
use crate::play::lessons::{FAILURE, Lesson, Price};
use crate::play::plan::{Slot, Step, Wish, decide};
use crate::random::{below, one_of, shuffled};
use crate::work::{self, Work};

/// Each turn looks at one wish in at most so many.
const WIDEST_STRIDE: usize = 4;
/// Chance adds less than this to a price, and so picks among wishes that are nearly as good.
const NOISE: Price = 8;
/// The steps that are drawn before the search for a new one is given up.
const MOST_DRAWS: usize = 200;

/// A lesson that no earlier step decides.
#[derive(Clone, Copy)]
struct Open<'a> {
    lesson: Lesson,
    position: Position<'a>,
    blunders: Moves,
    /// The moves that are still to be chosen among.
    moves: Moves,
    /// What the later steps would pay.
    fallback: Price,
}

impl Open<'_> {
    #[inline(always)]
    fn price_of(&self, allowed: Moves) -> Price {
        let [first, second] = self.lesson.penalties;
        let price = |(moves, price): (Moves, Price)| price * Price::from(allowed & moves != 0);
        price((self.blunders, FAILURE)) + price(first) + price(second)
    }

    /// What a step pays, given the moves that fit it.
    #[inline(always)]
    fn price_under(&self, step: &Step, fitting: Moves) -> Price {
        match fitting {
            0 => self.fallback,
            _ => self.price_of(step.preferred(&self.position, fitting)),
        }
    }
}

pub struct Tutor<'a> {
    game: &'a Game<'a>,
    /// The lesson that the step is to do better in, and what was paid there.
    focus: Open<'a>,
    paid_at_focus: Price,
    lessons: Vec<Open<'a>>,
    /// Whether the step is the last, which has no test so that some move always fits.
    is_last: bool,
    pub work: Work,
}

impl<'a> Tutor<'a> {
    /// A tutor for a step between some `earlier` and `later` ones, in place of the `present` one if
    /// there is any. No earlier step may decide the focus.
    pub fn new(
        game: &'a Game,
        [earlier, present, later]: [&[Step]; 3],
        focus: Lesson,
        lessons: &[Lesson],
    ) -> Self {
        let open = |&lesson: &Lesson| {
            let position = game.arena.position(lesson.place);
            let moves = game.playable(&position);
            if earlier.iter().any(|it| it.fitting(&position, moves) != 0) {
                return None;
            }

            let mut open = Open {
                lesson,
                position,
                blunders: position.blunders(),
                moves,
                fallback: FAILURE + lesson.penalties[0].1 + lesson.penalties[1].1,
            };
            if let (_, allowed @ 1..) = decide(later, &position, moves) {
                open.fallback = open.price_of(allowed);
            }
            Some(open)
        };

        let focus = open(&focus).expect("no earlier step decides the focus");
        let paid =
            |step: &Step| focus.price_under(step, step.fitting(&focus.position, focus.moves));
        Self {
            game,
            focus,
            paid_at_focus: present.first().map_or(focus.fallback, paid),
            is_last: later.is_empty(),
            lessons: lessons.iter().filter_map(open).collect(),
            work: work::open_lessons(lessons.len(), earlier.len() + later.len()),
        }
    }

    /// A step of one or two wishes, drawn at random, that does better at the focus.
    pub fn new_step(&mut self, random: &mut Rng) -> Option<Step> {
        (0..MOST_DRAWS).find_map(|_| {
            self.work += work::DRAW_STEP;
            let mut step = Step::default();
            step.tests[0] = one_of(random, &self.game.tests).filter(|_| !self.is_last);
            step.preferences[0] = one_of(random, &self.game.preferences).filter(|_| random.bool());
            self.helps(&step).then_some(step)
        })
    }

    /// Gives some slots in turn the best of some wishes. There is no result unless it does better at
    /// the focus.
    pub fn improve(&mut self, mut step: Step, turns: usize, random: &mut Rng) -> Option<Step> {
        let slots = Slot::all().filter(|slot| !self.is_last || matches!(slot, Slot::Preference(_)));
        let slots = shuffled(random, slots);
        let mut turns_left = turns;

        for &slot in slots.iter().cycle().take(slots.len() + turns) {
            let wishes = self.game.wishes_in(slot);
            let stride = 1 + below(random, WIDEST_STRIDE);
            let some = wishes.iter().skip(below(random, stride)).step_by(stride);

            if let Some(better) = self.best_in(step, slot, some.copied(), random) {
                step = better;
                turns_left -= 1;
            }
            if turns_left == 0 {
                break;
            }
        }
        self.helps(&step).then_some(step)
    }

    fn helps(&self, step: &Step) -> bool {
        let focus = &self.focus;
        focus.price_under(step, step.fitting(&focus.position, focus.moves)) < self.paid_at_focus
    }

    /// The cheapest step that helps, with one of some wishes in a slot, or none, or the present one.
    fn best_in(
        &mut self,
        step: Step,
        slot: Slot,
        wishes: impl Iterator<Item = Wish>,
        random: &mut Rng,
    ) -> Option<Step> {
        let stem = step.with(slot, None);
        let fitted = |open: &Open<'a>| Open {
            moves: stem.fitting(&open.position, open.moves),
            ..*open
        };
        let all = self.lessons.iter().map(fitted);
        let at_stake = Vec::from_iter(all.filter(|open| open.moves != 0));

        let mut best = None;
        let mut least = Price::MAX;
        let mut looks = self.lessons.len();
        let others = wishes.map(|wish| stem.with(slot, Some(wish)));

        for candidate in [step, stem].into_iter().chain(others) {
            looks += 1;
            if !self.helps(&candidate) {
                continue;
            }
            let test = match slot {
                Slot::Test(place) => candidate.tests[place],
                Slot::Preference(_) => None,
            };

            let mut price = self.game.price_of(&candidate) + random.u32(..NOISE);
            for open in &at_stake {
                let fitting = test.map_or(open.moves, |it| it.passing(&open.position, open.moves));
                price += open.price_under(&candidate, fitting);
                looks += 1;
                if price >= least {
                    break;
                }
            }
            if price < least {
                (best, least) = (Some(candidate), price);
            }
        }
        self.work += work::look_at_lessons(looks);
        best
    }
}
