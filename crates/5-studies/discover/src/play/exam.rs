//! The trial that a changed plan must stand: far shorter than one from every start, and given up as soon
//! as it is lost.
//!
//! A plan that is being mended is also tried from each position that the present plan comes to and the
//! two differ in. Any new fault must lie behind one of those, so none is missed.

use endlab_strategy::Place;
use fastrand::Rng;

use crate::play::game::Game;
use crate::play::judge::{Judge, Trial};
use crate::play::policy::Variant;
use crate::random::one_of;

/// What a trial's faults and a plan's size cost, together.
pub type Cost = u64;

const FAILING_START: Cost = 16;
const FAULT: Cost = 16;
/// What it costs to have any fault at all.
const FLAWED: Cost = 48;

/// The starts that are drawn while a plan grows, and the fewest while it is mended.
const MANY_STARTS: usize = 4000;
const FEW_STARTS: usize = 256;
/// The starts of long games that one check adds to those, and the most that are kept.
const NEW_LONG_GAMES: usize = 24;
const MOST_LONG_GAMES: usize = 200;

#[derive(Default)]
pub struct Exam {
    /// The starts of long games, the newest first, and then some that were drawn.
    pub starts: Vec<Place>,
    long_game_count: usize,
    /// The positions that play came to in the last check, in order.
    pub reached: Vec<Place>,
    /// What each fault costs above its usual price.
    pub strictness: Cost,
}

impl Exam {
    /// Sets a new exam after a `check` from every start, which is the judge's last trial.
    pub fn renew(&mut self, game: &Game, judge: &Judge, check: &Trial, random: &mut Rng) {
        self.reached.clone_from(&judge.seen);
        self.reached.sort_unstable();
        if judge.is_hasty {
            self.starts = game.draw_starts(MANY_STARTS, random);
            return;
        }

        self.starts.truncate(self.long_game_count);
        for _ in 0..NEW_LONG_GAMES {
            let start = one_of(random, &check.dawdles).map(|it| it.start);
            if let Some(start) = start.filter(|it| !self.starts.contains(it)) {
                self.starts.insert(0, start);
            }
        }
        self.starts.truncate(MOST_LONG_GAMES);
        self.long_game_count = self.starts.len();

        let all = &game.arena.starts;
        let count = FEW_STARTS.max(all.len() / 100);
        let drawn = (0..count).filter_map(|_| one_of(random, all));
        self.starts.extend(drawn);
    }

    /// Tries a plan, first from some `suspects`, until it costs more than the `most`.
    pub fn trial(
        &self,
        judge: &mut Judge,
        plan: &Variant,
        suspects: &[Place],
        most: Cost,
    ) -> Trial {
        let is_lost = |judge: &Judge| self.cost(&judge.trial, judge.is_hasty) > most;
        let (suspects, reached) = match judge.is_hasty {
            true => (&[][..], &[][..]),
            false => (suspects, &self.reached[..]),
        };
        judge.begin();

        for &place in suspects {
            judge.plies_from(plan, place);
            if is_lost(judge) {
                return judge.end();
            }
        }
        for &start in &self.starts {
            judge.count_start(plan, start);
            if is_lost(judge) {
                return judge.end();
            }
        }
        for &place in reached {
            if plan.novelties(place, &mut judge.work).unwrap_or(0) != 0 {
                judge.plies_from(plan, place);
                if is_lost(judge) {
                    break;
                }
            }
        }
        judge.end()
    }

    pub fn cost(&self, trial: &Trial, is_growing: bool) -> Cost {
        let of_starts = Cost::from(trial.failing_starts) * FAILING_START;
        let of_faults = match trial.faults.len() as Cost {
            0 => 0,
            count => FLAWED + count * (FAULT + self.strictness),
        };
        match is_growing {
            true => of_starts,
            false => of_starts + of_faults + Cost::from(trial.excess),
        }
    }
}
