//! The whole search for a strategy: some lines side by side, in rounds.
//!
//! A line allows few steps at first, and one more for each round in which its plan is not complete. It
//! then tries to do with fewer. When that brings nothing for a while, it starts again.

use endlab_table::Monitor;
use rayon::prelude::*;

use crate::play::attempt::Attempt;
use crate::play::game::Game;
use crate::play::judge::Judge;
use crate::play::plan::{Plan, Slot};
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

struct Line<'a> {
    number: u64,
    attempt: Attempt<'a>,
    /// The rounds that the attempt has had, and those since its last gain.
    age: u64,
    idle_rounds: u64,
}

/// The best plan of at most so many steps that `budget` units of work find.
pub fn best_plan(game: &Game, most_steps: usize, budget: u32, monitor: &dyn Monitor) -> Plan {
    let rounds = Work::from(budget).div_ceil(LINES);
    let _progress = endlab_table::Work::begin(monitor, "searching", rounds);
    let start = |number| Line::new(game, number, 0, most_steps);
    let mut lines: Vec<_> = Vec::from_iter(0..LINES)
        .into_par_iter()
        .map(start)
        .collect();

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
            line.choose_course(game, round, most_steps);
        }
        if best.is_complete() && round >= last_gain + SEARCH_PATIENCE {
            break;
        }
    }
    tidied(game, best, monitor).plan
}

impl<'a> Line<'a> {
    fn new(game: &'a Game, number: u64, round: u64, most_steps: usize) -> Self {
        Self {
            number,
            attempt: Attempt::new(game, round * LINES + number, most_steps.min(FEW_STEPS)),
            age: 0,
            idle_rounds: 0,
        }
    }

    fn run_a_round(&mut self) {
        let before = self.attempt.best.standing;
        self.attempt.run(SECOND);

        self.age += 1;
        self.idle_rounds += 1;
        if self.attempt.best.standing < before {
            self.idle_rounds = 0;
        }
    }

    fn choose_course(&mut self, game: &'a Game, round: u64, most_steps: usize) {
        let attempt = &mut self.attempt;
        let steps = attempt.best.plan.len();

        if !attempt.best.is_complete() {
            let more = usize::from(self.age >= ROUNDS_WITH_FEWER);
            attempt.most_steps = most_steps.min(attempt.most_steps + more);
        } else if self.idle_rounds >= LINE_PATIENCE * steps.div_ceil(FEW_STEPS) as u64 {
            *self = Self::new(game, self.number, round, most_steps);
        } else if steps <= FEW_STEPS {
            attempt.most_steps = most_steps.min(FEW_STEPS);
            if self.idle_rounds == 0 {
                attempt.resume(attempt.most_steps);
            }
        } else if self.idle_rounds.is_multiple_of(ROUNDS_WITH_FEWER) {
            attempt.resume(steps - 1);
        }
    }
}

/// Drops each wish that a plan does as well without.
fn tidied(game: &Game, mut best: Contender, monitor: &dyn Monitor) -> Contender {
    let mut judge = Judge::new(game);
    judge.is_hasty = true;

    for place in game.opening.len()..best.plan.len() {
        for slot in Slot::all() {
            monitor.checkpoint();
            let mut plan = best.plan.clone();
            plan[place] = plan[place].with(slot, None);
            if plan == best.plan {
                continue;
            }

            let trial = judge.try_plan(&plan, &game.arena.starts, |it| {
                it.failing_starts > best.standing.failing_starts
            });
            let contender = Contender::new(game, &plan, &trial);
            if contender.standing < best.standing {
                best = contender;
            }
        }
    }
    best
}
