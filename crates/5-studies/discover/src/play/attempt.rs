//! One line of the search for a strategy: annealing, in which each change answers a counterexample.
//!
//! A plan first *grows*: it is judged by how many starts it is proved from, and so learns to end games
//! long before it can begin them. Once that is most of them, it is *mended*: every fault counts, and so
//! does each ply by which a complete plan's games are too long.

use endlab_strategy::Place;
use fastrand::Rng;

use crate::play::change::Change;
use crate::play::game::Game;
use crate::play::judge::{Judge, Trial};
use crate::play::lessons::Syllabus;
use crate::play::plan::{Plan, Step};
use crate::play::standing::Contender;
use crate::random::{below, one_of};
use crate::work::{self, Work};

/// What a trial's faults and a plan's size cost, together.
type Cost = u64;

const FAULT: Cost = 64;
const FAILING_START: Cost = 16;
const STEP: Cost = 8;
/// The price of a step's wishes counts so many times.
const WISHES: Cost = 2;
/// A plan that costs about so much more is still taken.
const TOLERANCE: Cost = 20;

/// A plan is mended once it fails from no more than one start in so many.
const FEW_FAILURES: usize = 4;
/// The starts that are drawn for each trial: while a plan grows, and while it is mended.
const MANY_STARTS: usize = 4000;
const FEW_STARTS: usize = 256;
/// The counterexamples that one check adds to those, and the most that are kept.
const NEW_COUNTEREXAMPLES: usize = 24;
const MOST_COUNTEREXAMPLES: usize = 1500;
/// The work between two checks from every start is so many times that of one.
const WORK_PER_CHECK: Work = 5;
/// The plies by which a complete plan is asked to beat the best.
const MARGIN: u32 = 4;

pub struct Attempt<'a> {
    game: &'a Game<'a>,
    judge: Judge<'a>,
    random: Rng,
    /// The starts that each change is tried from: the counterexamples, the newest first, and then some
    /// that were drawn.
    starts: Vec<Place>,
    counterexample_count: usize,
    syllabus: Syllabus,
    plan: Plan,
    trial: Trial,
    pub most_steps: usize,
    /// The best plan that has been checked from every start.
    pub best: Contender,
    work_elsewhere: Work,
    next_check: Work,
}

impl<'a> Attempt<'a> {
    /// An attempt that starts with any move.
    pub fn new(game: &'a Game, seed: u64, most_steps: usize) -> Self {
        let plan = [&game.opening[..], &[Step::default()]].concat();
        let mut judge = Judge::new(game);
        judge.is_hasty = true;

        let mut attempt = Self {
            game,
            judge,
            random: Rng::with_seed(seed),
            starts: Vec::new(),
            counterexample_count: 0,
            syllabus: Syllabus::default(),
            best: Contender::untried(plan.clone()),
            plan,
            trial: Trial::default(),
            most_steps,
            work_elsewhere: 0,
            next_check: 0,
        };
        attempt.check();
        attempt
    }

    fn work(&self) -> Work {
        self.judge.work + self.work_elsewhere
    }

    fn is_growing(&self) -> bool {
        self.judge.is_hasty
    }

    /// Goes on for so much work.
    pub fn run(&mut self, work: Work) {
        let deadline = self.work() + work;

        while self.work() < deadline {
            self.work_elsewhere += work::STALL;
            let change = Change {
                game: self.game,
                most_steps: self.most_steps,
                random: &mut self.random,
                work: &mut self.work_elsewhere,
            };
            let is_changed = change
                .make(&self.plan, &self.syllabus)
                .is_some_and(|it| self.consider(it));

            if (is_changed && self.may_be_best()) || self.work() >= self.next_check {
                self.check();
            }
        }
    }

    /// Goes on from the best plan, with at most so many steps.
    pub fn resume(&mut self, most_steps: usize) {
        self.plan = self.best.plan.clone();
        self.most_steps = most_steps;
        if self.plan.len() > most_steps {
            self.drop_a_minor_step();
        }
        self.try_again();
    }

    fn drop_a_minor_step(&mut self) {
        let without = |place| {
            let plan = [&self.plan[..place], &self.plan[place + 1..]].concat();
            let trial = self.judge.try_plan(&plan, &self.starts, |_| false);
            // Chance varies the step from try to try.
            (trial.cost(false) * self.random.u64(2..6), plan)
        };
        let shorter = (self.game.opening.len()..self.plan.len() - 1).map(without);
        if let Some((_, plan)) = shorter.min_by_key(|&(cost, _)| cost) {
            self.plan = plan;
        }
    }

    fn may_be_best(&self) -> bool {
        let contender = Contender::new(self.game, &self.plan, &self.trial);
        contender.is_complete() && contender.standing < self.best.standing
    }

    /// Tries the plan from every start, and picks the starts of the next trials.
    fn check(&mut self) {
        let work_before = self.work();
        // A trial keeps only its first culprits.
        let mut all = self.game.arena.starts.clone();
        let first = below(&mut self.random, all.len());
        all.rotate_left(first);

        let trial = self.judge.try_plan(&self.plan, &all, |_| false);
        let contender = Contender::new(self.game, &self.plan, &trial);
        if contender.standing < self.best.standing {
            self.best = contender;
        }
        if self.best.is_complete() {
            self.judge.target = self.best.longest.saturating_sub(MARGIN);
        }

        if self.is_growing() {
            self.grow_on(trial.failing_starts as usize * FEW_FAILURES > all.len());
        } else {
            self.add_counterexamples(&trial);
        }
        self.try_again();
        self.next_check = self.work() + (self.work() - work_before) * WORK_PER_CHECK;
    }

    /// Draws new starts: to grow on with if the plan still `fails_often`, and else to mend it with.
    fn grow_on(&mut self, fails_often: bool) {
        self.judge.is_hasty = fails_often;
        let count = if fails_often { MANY_STARTS } else { FEW_STARTS };
        self.starts = self.game.draw_starts(count, &mut self.random);

        if fails_often {
            let (game, judge) = (self.game, &mut self.judge);
            self.syllabus
                .learn_from_games(game, judge, &self.plan, &self.starts, &mut self.random);
            self.work_elsewhere += work::LEARN_FROM_GAMES;
        }
    }

    fn add_counterexamples(&mut self, trial: &Trial) {
        for _ in 0..NEW_COUNTEREXAMPLES {
            let Some(culprit) = one_of(&mut self.random, &trial.culprits) else {
                return;
            };
            // A fault is found soonest from where it is, but a long game only from its start.
            let is_start = self.game.arena.starts.binary_search(&culprit.place).is_ok();
            let start = if is_start && trial.faults > 0 {
                culprit.place
            } else {
                culprit.start
            };

            if !self.starts.contains(&start) {
                self.starts.insert(0, start);
                self.counterexample_count += 1;
            }
            if self.counterexample_count > MOST_COUNTEREXAMPLES {
                self.counterexample_count -= 1;
                self.starts.remove(self.counterexample_count);
            }
        }
    }

    fn try_again(&mut self) {
        let trial = self.judge.try_plan(&self.plan, &self.starts, |_| false);
        self.adopt(trial);
    }

    /// Takes the judge's last trial as that of the present plan.
    fn adopt(&mut self, trial: Trial) {
        if !self.is_growing() {
            let (game, judge) = (self.game, &mut self.judge);
            self.syllabus
                .learn_from_trial(game, judge, &self.plan, &trial, &mut self.random);
            self.work_elsewhere += work::open_lessons(trial.culprits.len(), 0);
        }
        self.trial = trial;
    }

    fn price(&self, plan: &[Step]) -> Cost {
        let of_step = |step| STEP + WISHES * Cost::from(self.game.price_of(step));
        plan.iter().map(of_step).sum()
    }

    /// Takes a plan if it is better, or not much worse.
    fn consider(&mut self, plan: Plan) -> bool {
        let is_growing = self.is_growing();
        let temperature = TOLERANCE
            + if is_growing {
                0
            } else {
                self.trial.faults.into()
            };
        // The leading zeros of a random word are spread as the tolerance of annealing should be.
        let halvings = Cost::from(self.random.u32(..).leading_zeros());
        let tolerance = temperature * halvings + self.random.u64(..=temperature);

        let allowance = self.trial.cost(is_growing) + self.price(&self.plan) + tolerance;
        let Some(most) = allowance.checked_sub(self.price(&plan)) else {
            return false;
        };
        let is_lost = |trial: &Trial| trial.cost(is_growing) > most;
        let trial = self.judge.try_plan(&plan, &self.starts, is_lost);

        let is_taken = !is_lost(&trial);
        if is_taken {
            self.plan = plan;
            self.adopt(trial);
        } else if !is_growing {
            self.syllabus
                .note_pitfalls(self.game, &self.plan, &trial, &mut self.random);
        }
        is_taken
    }
}

impl Trial {
    fn cost(&self, is_growing: bool) -> Cost {
        let of_starts = Cost::from(self.failing_starts) * FAILING_START;
        match is_growing {
            true => of_starts,
            false => of_starts + Cost::from(self.faults) * FAULT + Cost::from(self.excess),
        }
    }
}
