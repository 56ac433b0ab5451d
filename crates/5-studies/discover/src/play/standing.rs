//! Which of two plans is the better.

use crate::play::game::Game;
use crate::play::judge::Trial;
use crate::play::plan::{Plan, Step};

/// So many steps are easy to remember.
pub const FEW_STEPS: usize = 4;

/// What the parts of a plan cost, in quarters of a ply of its longest game.
const PLY: u32 = 4;
const WISH: u32 = 2;
const ONE_OF_FEW_STEPS: u32 = 2 * PLY;
const FURTHER_STEP: u32 = 20 * PLY;

/// The less, the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Standing {
    pub failing_starts: u32,
    price: u32,
}

/// A plan that has been tried.
#[derive(Clone)]
pub struct Contender {
    pub plan: Plan,
    pub longest: u32,
    pub standing: Standing,
}

impl Contender {
    pub fn new(game: &Game, plan: &[Step], trial: &Trial) -> Self {
        let few = plan.len().min(FEW_STEPS) as u32;
        let steps = few * ONE_OF_FEW_STEPS + (plan.len() as u32 - few) * FURTHER_STEP;
        let wishes: u32 = plan.iter().map(|step| game.price_of(step)).sum();

        Self {
            plan: plan.to_vec(),
            longest: trial.longest,
            standing: Standing {
                failing_starts: trial.failing_starts,
                price: steps + wishes + trial.longest * PLY,
            },
        }
    }

    /// A plan that any other beats.
    pub fn untried(plan: Plan) -> Self {
        Self {
            plan,
            longest: 0,
            standing: Standing {
                failing_starts: u32::MAX,
                price: 0,
            },
        }
    }

    pub fn is_complete(&self) -> bool {
        self.standing.failing_starts == 0
    }
}

impl Game<'_> {
    /// The price of a step's wishes.
    pub fn price_of(&self, step: &Step) -> u32 {
        let obscurity = |phrase: u16| self.phrases[usize::from(phrase)].obscurity as u32;
        step.wishes().map(|it| WISH + obscurity(it.phrase)).sum()
    }
}
