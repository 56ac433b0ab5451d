//! Playing a plan from some starts against every reply, to find where it goes wrong.
//!
//! The judge is quick and rough: it is right about whether a plan fails anywhere, but may miscount the
//! starts that fail. It also wants a win within 100 plies, although a pawn's move would reset the clock.

use endlab_strategy::{Goal, Moves, NOWHERE, Place};

use crate::play::game::Game;
use crate::play::plan::{Step, places_in};
use crate::work::{self, Work};

/// What is known of a position: one of these three, or the most plies that play can last.
type Fate = u8;
const FAILS: Fate = 253;
const ON_PATH: Fate = 254;
const UNSEEN: Fate = 255;

/// The most plies of a win under the fifty-move rule.
const PLIES_BY_THE_CLOCK: u32 = 100;
/// The most moves that are followed at once, which bounds the depth of the calls.
const LONGEST_PATH: usize = 120;

/// The most culprits that are kept: of faults, and of games that are merely long.
const MOST_CULPRITS: usize = 4096;
const MOST_SLOW_CULPRITS: usize = 512;

/// A position in which a plan should play otherwise.
#[derive(Clone, Copy)]
pub struct Culprit {
    pub place: Place,
    /// The move that goes round or wastes time. There is none if a move loses the goal, or none fits.
    pub wasteful: Moves,
    /// The start from which play came there.
    pub start: Place,
}

/// How a plan fares from some starts.
#[derive(Default)]
pub struct Trial {
    /// The positions where the plan has no move or a losing one, and the ways to go round.
    pub faults: u32,
    pub failing_starts: u32,
    /// The most plies from a start that has no fault, and the sum of those above the target.
    pub longest: u32,
    pub excess: u32,
    pub culprits: Vec<Culprit>,
}

pub struct Judge<'a> {
    game: &'a Game<'a>,
    /// Whether play from a start is followed only up to its first fault.
    pub is_hasty: bool,
    /// The plies that a game should not pass.
    pub target: u32,
    /// The positions of the plan's side that the last trial came to, and those of the other.
    pub seen: [Vec<Place>; 2],
    fates: [Vec<Fate>; 2],
    /// Each position on the way from the start, and where its move leads.
    path: Vec<(Culprit, Place)>,
    /// Positions that lie too deep to be followed at once.
    postponed: Vec<Place>,
    start: Place,
    trial: Trial,
    pub work: Work,
}

impl<'a> Judge<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self {
            game,
            is_hasty: false,
            target: u32::MAX,
            seen: Default::default(),
            fates: game.arena.sizes().map(|size| vec![UNSEEN; size]),
            path: Vec::new(),
            postponed: Vec::new(),
            start: 0,
            trial: Trial::default(),
            work: 0,
        }
    }

    /// Tries a plan, and stops as soon as the trial `is_lost`.
    pub fn try_plan(
        &mut self,
        plan: &[Step],
        starts: &[Place],
        is_lost: impl Fn(&Trial) -> bool,
    ) -> Trial {
        self.trial = Trial::default();
        for (fates, seen) in self.fates.iter_mut().zip(&mut self.seen) {
            seen.drain(..).for_each(|it| fates[it as usize] = UNSEEN);
        }

        for &start in starts {
            self.start = start;
            let mut fate = self.own_fate(plan, start);
            while let Some(deep) = self.postponed.pop() {
                fate = fate.max(self.own_fate(plan, deep));
            }

            self.count_start(plan, fate);
            if is_lost(&self.trial) {
                break;
            }
        }
        std::mem::take(&mut self.trial)
    }

    /// The most plies that the last trial's plan takes from a position of its side, unless it can fail.
    pub fn plies_from(&mut self, plan: &[Step], place: Place) -> Option<u8> {
        Some(self.own_fate(plan, place)).filter(|&fate| fate < FAILS)
    }

    /// The most plies that the last trial's plan takes from where a move leads, unless it can fail.
    pub fn plies_after(&mut self, plan: &[Step], target: Place) -> Option<u8> {
        Some(self.other_fate(plan, target)).filter(|&fate| fate < FAILS)
    }

    fn count_start(&mut self, plan: &[Step], fate: Fate) {
        self.work += work::COUNT_START;
        if fate == FAILS {
            self.trial.failing_starts += 1;
            return;
        }

        let plies = u32::from(fate);
        let most_plies = if self.game.arena.has_clock {
            PLIES_BY_THE_CLOCK
        } else {
            u32::MAX
        };
        let excess = plies.saturating_sub(self.target.min(most_plies));
        self.trial.longest = self.trial.longest.max(plies);
        self.trial.failing_starts += u32::from(plies > most_plies);
        self.trial.excess += excess;
        if excess > 0 {
            self.blame_longest_game(plan);
        }
    }

    fn own_fate(&mut self, plan: &[Step], place: Place) -> Fate {
        match self.fates[0][place as usize] {
            ON_PATH => return self.go_round(|(culprit, _)| culprit.place == place),
            UNSEEN if self.path.len() == LONGEST_PATH => {
                self.postponed
                    .extend((self.game.goal == Goal::Hold).then_some(place));
                return self.go_round(|_| false);
            }
            UNSEEN => self.enter(0, place),
            known => return known,
        }
        self.work += work::play_position(plan.len(), self.fates[0].len());

        let position = self.game.arena.position(place);
        let allowed = self.game.allowed(plan, &position);
        let mut culprit = Culprit {
            place,
            wasteful: 0,
            start: self.start,
        };

        let mut fate = 0;
        if allowed & position.blunders() != 0 || (allowed == 0 && position.all != 0) {
            self.trial.faults += 1;
            self.trial
                .culprits
                .extend(self.has_room().then_some(culprit));
            fate = FAILS;
        }

        let [slow, _] = self.game.slow_moves(&position);
        for choice in places_in(allowed & !position.blunders()) {
            if self.is_hasty && fate == FAILS {
                break;
            }
            let target = position.targets[choice];
            culprit.wasteful = slow & 1 << choice;

            self.path.push((culprit, target));
            let later = self.other_fate(plan, target);
            self.path.pop();
            fate = fate.max(self.a_ply_before(later));
        }
        self.fates[0][place as usize] = fate;
        fate
    }

    #[inline(always)]
    fn other_fate(&mut self, plan: &[Step], place: Place) -> Fate {
        match self.fates[1].get(place as usize) {
            None => return 0,
            Some(&ON_PATH) => {
                let last = self.path[self.path.len() - 1].0.place;
                return self
                    .go_round(|&(culprit, target)| target == place && culprit.place != last);
            }
            Some(&UNSEEN) => self.enter(1, place),
            Some(&known) => return known,
        }

        let mut fate = 0;
        for &reply in self.game.arena.replies(place) {
            let later = match reply {
                _ if self.is_hasty && fate == FAILS => break,
                NOWHERE => 0,
                _ => self.own_fate(plan, reply),
            };
            fate = fate.max(self.a_ply_before(later));
        }
        self.fates[1][place as usize] = fate;
        fate
    }

    #[inline(always)]
    fn enter(&mut self, side: usize, place: Place) {
        self.fates[side][place as usize] = ON_PATH;
        self.seen[side].push(place);
    }

    #[inline(always)]
    fn a_ply_before(&self, later: Fate) -> Fate {
        (later + u8::from(self.game.goal == Goal::Win)).min(FAILS)
    }

    fn has_room(&self) -> bool {
        self.trial.culprits.len() < MOST_CULPRITS
    }

    /// The fate of coming back to the move on the path that `starts_cycle`.
    fn go_round(&mut self, starts_cycle: impl Fn(&(Culprit, Place)) -> bool) -> Fate {
        if self.game.goal == Goal::Hold {
            return 0;
        }
        self.trial.faults += 1;

        // Best play never goes round, so some move on the way is slow.
        if self.has_room() {
            let first = self.path.iter().rposition(starts_cycle).unwrap_or(0);
            let cycle = self.path[first..].iter().map(|&(culprit, _)| culprit);
            self.trial
                .culprits
                .extend(cycle.filter(|it| it.wasteful != 0));
        }
        FAILS
    }

    /// Blames the slow moves of the longest game from the start.
    fn blame_longest_game(&mut self, plan: &[Step]) {
        let (game, start) = (self.game, self.start);
        let mut next = Some(start);

        while let Some(place) = next.filter(|_| self.trial.culprits.len() < MOST_SLOW_CULPRITS) {
            self.work += work::play_position(plan.len(), 0);
            let position = game.arena.position(place);
            let fate_after = |&choice: &usize| self.fates[1].get(position.targets[choice] as usize);
            let Some(choice) = places_in(game.allowed(plan, &position)).max_by_key(fate_after)
            else {
                return;
            };

            let wasteful = game.slow_moves(&position)[0] & 1 << choice;
            let culprit = Culprit {
                place,
                wasteful,
                start,
            };
            self.trial
                .culprits
                .extend((wasteful != 0).then_some(culprit));
            next = game
                .inner_replies(position.targets[choice])
                .max_by_key(|&it| self.fates[0][it as usize]);
        }
    }
}
