//! Playing a plan from some starts against every reply, to find where it goes wrong.
//!
//! The judge is right about whether a plan fails anywhere, but may miscount where it fails often. It also
//! wants a win within 100 plies, although a pawn's move would reset the clock.

use endlab_strategy::{Goal, Moves, Place};

use crate::play::game::Game;
use crate::play::ladder::Rung;
use crate::play::policy::Variant;
use crate::work::{self, Work};

/// What is known of a position: one of these three, or the most plies that play can last.
type Fate = u8;
const FAILS: Fate = 253;
const OPEN: Fate = 254;
const UNSEEN: Fate = 255;

/// The most plies of a win under the fifty-move rule.
const PLIES_BY_THE_CLOCK: u32 = 100;
/// The most moves that are followed at once, which bounds the depth of the calls.
const LONGEST_PATH: usize = 500;
/// The most slow moves that a trial keeps.
const MOST_DAWDLES: usize = 512;

/// A position in which a game that is too long could be shorter.
#[derive(Clone, Copy)]
pub struct Dawdle {
    pub place: Place,
    /// The start of the game.
    pub start: Place,
}

/// How a plan fares from some starts.
#[derive(Default)]
pub struct Trial {
    /// The positions where the plan has no move or a losing one, and those that it can come back to.
    pub faults: Vec<Place>,
    pub failing_starts: u32,
    /// The most plies from a start that has no fault, and the sum of those above the target.
    pub longest: u32,
    pub excess: u32,
    pub dawdles: Vec<Dawdle>,
}

/// A position's fate so far, and the earliest open position that play can come back to from it.
#[derive(Clone, Copy)]
struct Prospect {
    fate: Fate,
    returns_to: u32,
}

impl Prospect {
    fn settled(fate: Fate) -> Self {
        let returns_to = u32::MAX;
        Self { fate, returns_to }
    }
}

pub struct Judge<'a> {
    game: &'a Game<'a>,
    /// Whether play from a start is followed only up to its first fault.
    pub is_hasty: bool,
    /// The ladder, if it is enough to reach a lower rung.
    pub ladder: Option<&'a [Rung]>,
    /// The plies that a game should not pass.
    pub target: u32,
    /// The positions that the trial has come to.
    pub seen: Vec<Place>,
    fates: Vec<Fate>,
    /// The positions that play may yet come back to, as in Tarjan's search for cycles; and for each of
    /// them, its place among those.
    open: Vec<Place>,
    places_in_open: Vec<u32>,
    depth: usize,
    /// Positions that lie too deep to be followed at once.
    postponed: Vec<Place>,
    pub trial: Trial,
    pub work: Work,
}

impl<'a> Judge<'a> {
    pub fn new(game: &'a Game) -> Self {
        let [size, _] = game.arena.sizes();
        Self {
            game,
            is_hasty: true,
            ladder: None,
            target: u32::MAX,
            seen: Vec::new(),
            fates: vec![UNSEEN; size],
            open: Vec::new(),
            places_in_open: vec![0; size],
            depth: 0,
            postponed: Vec::new(),
            trial: Trial::default(),
            work: 0,
        }
    }

    /// Forgets the last trial.
    pub fn begin(&mut self) {
        self.trial = Trial::default();
        for place in self.seen.drain(..) {
            self.fates[place as usize] = UNSEEN;
        }
    }

    pub fn end(&mut self) -> Trial {
        std::mem::take(&mut self.trial)
    }

    /// Tries a plan from every one of some starts.
    pub fn try_plan(&mut self, plan: &Variant, starts: &[Place]) -> Trial {
        self.begin();
        starts.iter().for_each(|&it| self.count_start(plan, it));
        self.end()
    }

    /// Adds a start to the trial.
    pub fn count_start(&mut self, plan: &Variant, start: Place) {
        self.work += work::COUNT_START;
        let Some(plies) = self.plies_from(plan, start).map(u32::from) else {
            self.trial.failing_starts += 1;
            return;
        };

        let most_plies = match self.game.arena.has_clock {
            true => PLIES_BY_THE_CLOCK,
            false => u32::MAX,
        };
        let excess = plies.saturating_sub(self.target.min(most_plies));
        self.trial.longest = self.trial.longest.max(plies);
        self.trial.failing_starts += u32::from(plies > most_plies);
        self.trial.excess += excess;
        if excess > 0 {
            self.blame_longest_game(plan, start);
        }
    }

    /// The most plies that the trial's plan takes from a position, unless it can fail. The faults on the
    /// way join the trial.
    pub fn plies_from(&mut self, plan: &Variant, place: Place) -> Option<u8> {
        let mut fate = self.prospect(plan, place).fate;
        while let Some(deep) = self.postponed.pop() {
            fate = fate.max(self.prospect(plan, deep).fate);
        }
        (fate < FAILS).then_some(fate)
    }

    /// The most plies that the trial's plan takes if one move is played first, unless it can fail.
    pub fn plies_with(&mut self, plan: &Variant, place: Place, choice: usize) -> Option<u8> {
        let rung = self.rung(place);
        if rung.setbacks >> choice & 1 == 1 {
            return None;
        }

        let mut plies = self.after(1, 0);
        for reply in self.game.replies_to(place, 1 << choice & !rung.advances) {
            let later = self.plies_from(plan, reply)?;
            plies = plies.max(self.after(2, later));
        }
        (plies < FAILS).then_some(plies)
    }

    /// With no ladder, no move is an advance or a setback.
    #[inline(always)]
    pub fn rung(&self, place: Place) -> Rung {
        self.ladder.map_or(Rung::default(), |it| it[place as usize])
    }

    /// The moves that are not the quickest, and those that lose more than two moves.
    pub fn slow_moves(&self, place: Place) -> [Moves; 2] {
        match self.ladder {
            Some(ladder) => ladder[place as usize].slow,
            None => self.game.slow_moves(place),
        }
    }

    #[inline(always)]
    fn prospect(&mut self, plan: &Variant, place: Place) -> Prospect {
        match self.fates[place as usize] {
            OPEN => Prospect {
                fate: self.fate_of_endless_play(),
                returns_to: self.places_in_open[place as usize],
            },
            UNSEEN => self.visit(plan, place),
            known => Prospect::settled(known),
        }
    }

    fn visit(&mut self, plan: &Variant, place: Place) -> Prospect {
        if self.depth == LONGEST_PATH {
            match self.game.goal {
                Goal::Hold => self.postponed.push(place),
                Goal::Win => self.trial.faults.push(place),
            }
            return Prospect::settled(self.fate_of_endless_play());
        }

        let number = self.open.len();
        self.fates[place as usize] = OPEN;
        self.places_in_open[place as usize] = number as u32;
        self.open.push(place);
        self.seen.push(place);

        self.depth += 1;
        let prospect = self.play(plan, place);
        self.depth -= 1;

        if prospect.returns_to < number as u32 {
            return prospect;
        }
        for closed in self.open.drain(number..) {
            self.fates[closed as usize] = prospect.fate;
        }
        Prospect::settled(prospect.fate)
    }

    /// Follows each move that the plan allows in a position, and each reply.
    #[inline(always)]
    fn play(&mut self, plan: &Variant, place: Place) -> Prospect {
        self.work += work::visit_position(self.fates.len());
        let decision = plan.decision(place, &mut self.work);
        let rung = self.rung(place);

        let is_wrong = decision.loses || decision.allowed & rung.setbacks != 0;
        let mut prospect = Prospect::settled(if is_wrong { FAILS } else { self.after(1, 0) });
        let followed = decision.allowed & !(rung.advances | rung.setbacks);

        for reply in self.game.replies_to(place, followed) {
            if self.is_hasty && prospect.fate == FAILS {
                break;
            }
            self.work += work::FOLLOW_REPLY;
            let later = self.prospect(plan, reply);
            prospect.fate = prospect.fate.max(self.after(2, later.fate));
            prospect.returns_to = prospect.returns_to.min(later.returns_to);
        }

        let goes_round = prospect.returns_to != u32::MAX && self.game.goal == Goal::Win;
        if is_wrong || goes_round {
            self.trial.faults.push(place);
        }
        prospect
    }

    /// The fate of a position that comes to a `later` one after so many plies.
    #[inline(always)]
    fn after(&self, plies: u8, later: Fate) -> Fate {
        match self.game.goal {
            Goal::Win => (later + plies).min(FAILS),
            Goal::Hold => later,
        }
    }

    fn fate_of_endless_play(&self) -> Fate {
        match self.game.goal {
            Goal::Win => FAILS,
            Goal::Hold => 0,
        }
    }

    /// Notes the slow moves of the longest game from a start.
    fn blame_longest_game(&mut self, plan: &Variant, start: Place) {
        let mut next = Some(start);

        while let Some(place) = next.filter(|_| self.trial.dawdles.len() < MOST_DAWDLES) {
            self.work += work::visit_position(self.fates.len());
            let allowed = plan.decision(place, &mut self.work).allowed;
            if allowed & self.slow_moves(place)[0] != 0 {
                self.trial.dawdles.push(Dawdle { place, start });
            }

            let replies = self
                .game
                .replies_to(place, allowed & !self.rung(place).advances);
            next = replies.max_by_key(|&it| self.fates[it as usize]);
        }
    }
}
