//! One line of the search for a strategy: annealing, in which each change answers a counterexample.
//!
//! A plan first *grows*: it is judged by how many starts it is proved from, and so learns to end games
//! long before it can begin them. Once that is most of them, it is *mended*: every fault counts, and so
//! does each ply by which a complete plan's games are too long.

use endlab_strategy::Place;
use fastrand::Rng;

use crate::play::change::Change;
use crate::play::exam::{Cost, Exam};
use crate::play::game::Game;
use crate::play::judge::{Judge, Trial};
use crate::play::ladder::Rung;
use crate::play::lessons::{Syllabus, Teacher};
use crate::play::plan::{Plan, Step};
use crate::play::policy::Policy;
use crate::play::standing::Contender;
use crate::random::below;
use crate::work::{self, Work};

/// How an attempt goes about one of its two stages.
struct Stage {
    /// A plan that costs about so much more is still taken.
    tolerance: Cost,
    /// The ordinary lessons that each check draws, and those that one change is fitted to.
    lessons_drawn: usize,
    lessons_fitted: usize,
}

const GROWING: Stage = Stage {
    tolerance: 20,
    lessons_drawn: 8000,
    lessons_fitted: 1500,
};
const MENDING: Stage = Stage {
    tolerance: 8,
    lessons_drawn: 2400,
    lessons_fitted: 600,
};

/// What a step costs, besides its wishes.
const STEP: Cost = 24;

/// A plan is mended once it fails from no more than one start in so many.
const FEW_FAILURES: usize = 4;
/// The latest pitfalls are tried first, since a plan that is worse most often fails there.
const PITFALLS_TRIED: usize = 32;
/// The work between two checks from every start is so many times that of one.
const WORK_PER_CHECK: Work = 5;
/// The plies by which a complete plan is asked to beat the best.
const MARGIN: u32 = 4;

pub struct Attempt<'a> {
    game: &'a Game<'a>,
    judge: Judge<'a>,
    random: Rng,
    exam: Exam,
    syllabus: Syllabus,
    policy: Policy<'a>,
    trial: Trial,
    pub most_steps: usize,
    /// The best plan that has been checked from every start.
    pub best: Contender,
    next_check: Work,
}

impl<'a> Attempt<'a> {
    /// An attempt that starts with any move. It leaves its ladder, if it has one, once no rung has a fault.
    pub fn new(game: &'a Game, ladder: Option<&'a [Rung]>, seed: u64, most_steps: usize) -> Self {
        let plan = [&game.opening[..], &[Step::default()]].concat();
        let mut judge = Judge::new(game);
        judge.ladder = ladder;

        let mut attempt = Self {
            game,
            random: Rng::with_seed(seed),
            exam: Exam::default(),
            syllabus: Syllabus::default(),
            best: Contender::untried(plan.clone()),
            policy: Policy::new(game, plan, &mut judge.work),
            judge,
            trial: Trial::default(),
            most_steps,
            next_check: 0,
        };
        attempt.check();
        attempt
    }

    pub fn is_growing(&self) -> bool {
        self.judge.is_hasty
    }

    fn stage(&self) -> &'static Stage {
        if self.is_growing() {
            &GROWING
        } else {
            &MENDING
        }
    }

    /// Goes on for so much work.
    pub fn run(&mut self, work: Work) {
        let deadline = self.judge.work + work;

        while self.judge.work < deadline {
            self.judge.work += work::STALL;
            let change = Change {
                game: self.game,
                most_steps: self.most_steps,
                ordinary_lessons: self.stage().lessons_fitted,
                random: &mut self.random,
                work: &mut self.judge.work,
            };
            let is_changed = change
                .make(&self.policy.plan, &self.syllabus)
                .is_some_and(|it| self.consider(it));

            if (is_changed && self.may_be_best()) || self.judge.work >= self.next_check {
                self.check();
            }
        }
    }

    /// Allows one more step, up to a limit, and charges more for a fault: so the last faults, which each
    /// need a step of their own, come to be worth one.
    pub fn press_on(&mut self, most_steps: usize) {
        self.most_steps = most_steps.min(self.most_steps + 1);
        self.exam.strictness += 1;
    }

    /// Goes on from the best plan, with at most so many steps.
    pub fn resume(&mut self, most_steps: usize) {
        self.judge.ladder = None;
        self.judge.is_hasty = false;
        self.exam.strictness = 0;
        self.policy
            .adopt(self.best.plan.clone(), &mut self.judge.work);

        self.most_steps = most_steps;
        if self.policy.plan.len() > most_steps {
            self.drop_a_minor_step();
        }
        self.check();
    }

    fn drop_a_minor_step(&mut self) {
        let present = &self.policy.plan;
        let without = |place| {
            let plan = [&present[..place], &present[place + 1..]].concat();
            let trial = self
                .judge
                .try_plan(&self.policy.variant(&plan), &self.exam.reached);
            // Chance varies the step from try to try.
            (trial.faults.len() as Cost * self.random.u64(2..6), plan)
        };
        let shorter = (self.game.opening.len()..present.len() - 1).map(without);
        if let Some((_, plan)) = shorter.min_by_key(|&(cost, _)| cost) {
            self.policy.adopt(plan, &mut self.judge.work);
        }
    }

    fn may_be_best(&self) -> bool {
        let contender = Contender::new(self.game, &self.policy.plan, &self.trial);
        self.trial.faults.is_empty()
            && contender.is_complete()
            && contender.standing < self.best.standing
    }

    /// Tries the plan from every start, and picks the starts and the lessons of the next trials.
    fn check(&mut self) {
        let work_before = self.judge.work;
        let mut trial = self.try_for_the_best();
        let mut count = self.game.arena.starts.len();

        // Play on a ladder ends at each rung, so every position has to be a start.
        if self.judge.ladder.is_some() {
            [count, _] = self.game.arena.sizes();
            let all = Vec::from_iter(0..count as Place);
            trial = self.judge.try_plan(&self.policy.unchanged(), &all);
            if trial.faults.is_empty() {
                self.judge.ladder = None;
                return self.check();
            }
        }
        if self.is_growing() && trial.failing_starts as usize * FEW_FAILURES <= count {
            self.judge.is_hasty = false;
            return self.check();
        }

        self.exam
            .renew(self.game, &self.judge, &trial, &mut self.random);
        self.learn_from_games();

        let plan = self.policy.unchanged();
        let trial = self
            .exam
            .trial(&mut self.judge, &plan, &trial.faults, Cost::MAX);
        self.adopt(trial);
        self.next_check = self.judge.work + (self.judge.work - work_before) * WORK_PER_CHECK;
    }

    /// The trial from every start to the very goal.
    fn try_for_the_best(&mut self) -> Trial {
        // A trial keeps only its first dawdles.
        let mut all = self.game.arena.starts.clone();
        let first = below(&mut self.random, all.len());
        all.rotate_left(first);

        let ladder = self.judge.ladder.take();
        let trial = self.judge.try_plan(&self.policy.unchanged(), &all);
        self.judge.ladder = ladder;

        let contender = Contender::new(self.game, &self.policy.plan, &trial);
        if contender.standing < self.best.standing {
            self.best = contender;
        }
        if self.best.is_complete() {
            self.judge.target = self.best.longest.saturating_sub(MARGIN);
        }
        trial
    }

    fn learn_from_games(&mut self) {
        let count = self.stage().lessons_drawn;
        let mut teacher = Teacher {
            game: self.game,
            judge: &mut self.judge,
            plan: &self.policy.unchanged(),
            random: &mut self.random,
        };
        self.syllabus
            .learn_from_games(&mut teacher, &self.exam.starts, count);
    }

    /// Takes the judge's last trial as that of the present plan.
    fn adopt(&mut self, trial: Trial) {
        if !self.is_growing() {
            let mut teacher = Teacher {
                game: self.game,
                judge: &mut self.judge,
                plan: &self.policy.unchanged(),
                random: &mut self.random,
            };
            self.syllabus
                .learn_from_trial(&mut teacher, &trial, &self.exam.starts);
        }
        self.trial = trial;
    }

    fn price(&self, plan: &[Step]) -> Cost {
        let of_step = |step| STEP + Cost::from(self.game.price_of(step));
        plan.iter().map(of_step).sum()
    }

    /// The positions from which a worse plan most often fails.
    fn suspects(&self) -> Vec<Place> {
        let pitfalls = self.syllabus.pitfalls().take(PITFALLS_TRIED);
        let reached = pitfalls.filter(|it| self.exam.reached.binary_search(it).is_ok());
        reached.chain(self.trial.faults.iter().copied()).collect()
    }

    /// Takes a plan if it is better, or not much worse.
    fn consider(&mut self, plan: Plan) -> bool {
        let is_growing = self.is_growing();
        let temperature = self.stage().tolerance;
        // The leading zeros of a random word are spread as the tolerance of annealing should be.
        let halvings = Cost::from(self.random.u32(..).leading_zeros());
        let tolerance = temperature * halvings + self.random.u64(..=temperature);

        let allowance =
            self.exam.cost(&self.trial, is_growing) + self.price(&self.policy.plan) + tolerance;
        let Some(most) = allowance.checked_sub(self.price(&plan)) else {
            return false;
        };
        let suspects = self.suspects();
        let variant = self.policy.variant(&plan);
        let trial = self.exam.trial(&mut self.judge, &variant, &suspects, most);

        let is_taken = self.exam.cost(&trial, is_growing) <= most;
        if is_taken {
            self.policy.adopt(plan, &mut self.judge.work);
            self.adopt(trial);
        } else if !is_growing {
            let mut teacher = Teacher {
                game: self.game,
                judge: &mut self.judge,
                plan: &variant,
                random: &mut self.random,
            };
            self.syllabus.note_pitfalls(&mut teacher, &trial);
        }
        is_taken
    }
}
