//! The whole search for a strategy: some lines side by side, in rounds.
//!
//! A line allows few steps at first, and one more for each round in which its plan is not complete. It
//! then tries to do with fewer. When that brings nothing for a while, it starts again.
//!
//! A ladder makes a long win easier to learn, but may cost steps. So the first line does without one,
//! unless its plan is slow to grow.

use endlab_table::Monitor;
use rayon::prelude::*;

use crate::play::attempt::Attempt;
use crate::play::game::Game;
use crate::play::judge::Judge;
use crate::play::ladder::Rung;
use crate::play::plan::{Plan, Slot};
use crate::play::policy::Policy;
use crate::play::standing::{Contender, FEW_STEPS};
use crate::work::{SECOND, Work};

/// The lines are fixed, so that the result does not depend on the threads.
const LINES: u64 = 2;
/// The rounds without a gain after which a line with a complete plan starts again, and after which
/// the search ends with one.
const LINE_PATIENCE: u64 = 6;
const SEARCH_PATIENCE: u64 = 20;
/// The rounds that an attempt has with few steps, and with one step fewer than its best plan.
const ROUNDS_WITH_FEWER: u64 = 2;

/// What the lines share.
struct Search<'a> {
    game: &'a Game<'a>,
    ladder: Option<&'a [Rung]>,
    most_steps: usize,
}

struct Line<'a> {
    number: u64,
    wants_ladder: bool,
    attempt: Attempt<'a>,
    /// The rounds that the attempt has had, and those since its last gain.
    age: u64,
    idle_rounds: u64,
}

/// The best plan of at most so many steps that `budget` units of work find.
pub fn best_plan(game: &Game, most_steps: usize, budget: u32, monitor: &dyn Monitor) -> Plan {
    let rounds = Work::from(budget).div_ceil(LINES);
    let _progress = endlab_table::Work::begin(monitor, "searching", rounds);
    let ladder = game.ladder();
    let search = Search {
        game,
        ladder: ladder.as_deref(),
        most_steps,
    };
    let numbers = Vec::from_iter(0..LINES).into_par_iter();
    let mut lines: Vec<_> = numbers.map(|it| search.line(it, 0, it > 0)).collect();

    let mut best = lines[0].attempt.best.clone();
    let mut last_gain = 0;
    for round in 1..=rounds {
        monitor.checkpoint();
        lines.par_iter_mut().for_each(Line::run_a_round);
        monitor.advance(1);

        for line in &mut lines {
            if line.attempt.best.standing < best.standing {
                (best, last_gain) = (line.attempt.best.clone(), round);
            }
            search.choose_course(line, round);
        }
        if best.is_complete() && round >= last_gain + SEARCH_PATIENCE {
            break;
        }
    }
    tidied(game, best, monitor).plan
}

impl<'a> Search<'a> {
    /// A line that starts from nothing after some round.
    fn line(&self, number: u64, round: u64, wants_ladder: bool) -> Line<'a> {
        let ladder = self.ladder.filter(|_| wants_ladder);
        let seed = round * LINES + number;
        Line {
            number,
            wants_ladder,
            attempt: Attempt::new(self.game, ladder, seed, self.most_steps.min(FEW_STEPS)),
            age: 0,
            idle_rounds: 0,
        }
    }

    fn choose_course(&self, line: &mut Line<'a>, round: u64) {
        let attempt = &mut line.attempt;
        let steps = attempt.best.plan.len();
        let is_slow = attempt.is_growing() && line.age == LINE_PATIENCE;

        if is_slow && !line.wants_ladder && self.ladder.is_some() {
            *line = self.line(line.number, round, true);
        } else if !attempt.best.is_complete() {
            if line.age >= ROUNDS_WITH_FEWER {
                attempt.press_on(self.most_steps);
            }
        } else if line.idle_rounds >= LINE_PATIENCE * steps.div_ceil(FEW_STEPS) as u64 {
            *line = self.line(line.number, round, line.wants_ladder);
        } else if steps <= FEW_STEPS {
            attempt.most_steps = self.most_steps.min(FEW_STEPS);
            if line.idle_rounds == 0 {
                attempt.resume(attempt.most_steps);
            }
        } else if line.idle_rounds.is_multiple_of(ROUNDS_WITH_FEWER) {
            attempt.resume(steps - 1);
        }
    }
}

impl Line<'_> {
    fn run_a_round(&mut self) {
        let before = self.attempt.best.standing;
        self.attempt.run(SECOND);

        self.age += 1;
        self.idle_rounds += 1;
        if self.attempt.best.standing < before {
            self.idle_rounds = 0;
        }
    }
}

/// Drops each wish that a plan does as well without.
fn tidied(game: &Game, mut best: Contender, monitor: &dyn Monitor) -> Contender {
    let mut judge = Judge::new(game);
    let mut policy = Policy::new(game, best.plan.clone(), &mut judge.work);

    for place in game.opening.len()..best.plan.len() {
        for slot in Slot::all() {
            monitor.checkpoint();
            let mut plan = best.plan.clone();
            plan[place] = plan[place].with(slot, None);
            if plan == best.plan {
                continue;
            }

            let trial = judge.try_plan(&policy.variant(&plan), &game.arena.starts);
            let contender = Contender::new(game, &plan, &trial);
            if contender.standing < best.standing {
                policy.adopt(plan, &mut judge.work);
                best = contender;
            }
        }
    }
    best
}
