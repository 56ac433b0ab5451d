//! What a plan plays in every position, kept so that a changed plan is worked out only where it may
//! differ.

use std::ops::Range;

use endlab_strategy::{Moves, Place};

use crate::play::game::Game;
use crate::play::plan::{Plan, Step, decide};
use crate::work::{self, Work};

/// What a plan plays in one position.
#[derive(Clone, Copy, Default)]
pub struct Decision {
    pub allowed: Moves,
    /// The place of the step that decides.
    pub decider: u32,
    /// Whether one of the moves loses the goal, or none fits.
    pub loses: bool,
}

/// A plan, and its decision in each position.
pub struct Policy<'a> {
    game: &'a Game<'a>,
    pub plan: Plan,
    decisions: Vec<Decision>,
}

/// A plan, as it differs from that of a [`Policy`].
pub struct Variant<'a> {
    policy: &'a Policy<'a>,
    pub plan: &'a [Step],
    /// The policy's steps that are gone, and the steps that stand there now.
    old: Range<usize>,
    new: Range<usize>,
    /// A bit for each position in which a new step may fit.
    may_fit: Vec<u64>,
}

impl<'a> Policy<'a> {
    pub fn new(game: &'a Game, plan: Plan, work: &mut Work) -> Self {
        let mut policy = Self {
            game,
            plan: Plan::new(),
            decisions: vec![Decision::default(); game.arena.sizes()[0]],
        };
        policy.adopt(plan, work);
        policy
    }

    pub fn variant<'v>(&'v self, plan: &'v [Step]) -> Variant<'v> {
        let is_same = |(old, new): &(&Step, &Step)| old == new;
        let first = self.plan.iter().zip(plan).take_while(is_same).count();
        let [old_tail, new_tail] = [&self.plan[..], plan].map(|it| it[first..].iter().rev());
        let kept = old_tail.zip(new_tail).take_while(is_same).count();
        let new = first..plan.len() - kept;

        Variant {
            policy: self,
            plan,
            old: first..self.plan.len() - kept,
            may_fit: self.game.where_any_may_fit(&plan[new.clone()]),
            new,
        }
    }

    /// The policy's own plan, as a judge takes it.
    pub fn unchanged(&self) -> Variant<'_> {
        self.variant(&self.plan)
    }

    pub fn adopt(&mut self, plan: Plan, work: &mut Work) {
        let variant = self.variant(&plan);
        let places = 0..self.decisions.len() as Place;
        self.decisions = places.map(|it| variant.decision(it, work)).collect();
        self.plan = plan;
    }
}

impl Variant<'_> {
    #[inline(always)]
    pub fn decision(&self, place: Place, work: &mut Work) -> Decision {
        *work += work::RECALL_DECISION;
        let known = self.policy.decisions[place as usize];
        let decider = known.decider as usize;

        if decider < self.old.start {
            return known;
        }
        if decider < self.old.end {
            return self.decided_by(self.new.start..self.plan.len(), place, work);
        }
        if self.may_fit[place as usize / 64] >> (place % 64) & 1 == 1 {
            let decision = self.decided_by(self.new.clone(), place, work);
            if decision.allowed != 0 || self.new.end == self.plan.len() {
                return decision;
            }
        }
        Decision {
            decider: (decider - self.old.end + self.new.end) as u32,
            ..known
        }
    }

    /// The moves that the variant allows in a position, and the policy does not; unless they agree.
    #[inline(always)]
    pub fn novelties(&self, place: Place, work: &mut Work) -> Option<Moves> {
        let old = self.policy.decisions[place as usize].allowed;
        let new = self.decision(place, work).allowed;
        (new != old).then_some(new & !old)
    }

    fn decided_by(&self, steps: Range<usize>, place: Place, work: &mut Work) -> Decision {
        let game = self.policy.game;
        let position = game.arena.position(place);
        let first = steps.start;
        let (passed, allowed) = decide(&self.plan[steps], &position, game.playable(&position));
        *work += work::decide_position(passed);

        Decision {
            allowed,
            decider: (first + passed) as u32,
            loses: allowed & position.blunders() != 0 || (allowed == 0 && position.all != 0),
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::play::tests::with_game;
    use crate::random::{below, one_of};

    #[test]
    fn a_variant_decides_as_its_plan_does_when_worked_out_anew() {
        with_game("KRvK", |game| {
            let mut random = Rng::with_seed(1);
            let mut policy = Policy::new(game, vec![Step::default()], &mut 0);

            for _ in 0..60 {
                let mut step = Step::default();
                step.tests[0] = one_of(&mut random, &game.tests);
                step.preferences[0] = one_of(&mut random, &game.preferences);

                let mut plan = policy.plan.clone();
                let first = below(&mut random, plan.len());
                let removed = random.usize(..2).min(plan.len() - 1 - first);
                plan.splice(first..first + removed, vec![step; random.usize(..3)]);

                let variant = policy.variant(&plan);
                for place in 0..game.arena.sizes()[0] as Place {
                    let position = game.arena.position(place);
                    let decision = variant.decision(place, &mut 0);
                    let expected = decide(&plan, &position, game.playable(&position));
                    assert_eq!((decision.decider as usize, decision.allowed), expected);
                }
                policy.adopt(plan, &mut 0);
            }
        });
    }
}
