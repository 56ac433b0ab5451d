//! Simplifying a form until it is canonical. Two steps keep its value:
//!
//! - An option is *dominated* if its side has another that is as good. It is dropped.
//! - An option is *reversible* if the opponent has an answer to it that leaves the opponent no
//!   worse off than at the start. That answer will be played, so the option gives way to the
//!   mover's options from there.

use rustc_hash::FxHashMap;

use crate::forms::{Forms, Game};
use crate::order::Order;
use crate::side::{Options, Side};

/// The value of the game with these options.
pub fn value_of(forms: &mut Forms, order: &mut Order, mut options: Options<Game>) -> Game {
    loop {
        for side in Side::BOTH {
            drop_dominated(forms, order, side, options.of_mut(side));
        }

        let mut draft = Draft {
            forms,
            order,
            options: &options,
            known: FxHashMap::default(),
        };
        let Some(reversal) = draft.find_reversal() else {
            return forms.intern(options);
        };

        let own = options.of_mut(reversal.side);
        own.retain(|&option| option != reversal.option);
        own.extend(forms.options(reversal.answer, reversal.side));
    }
}

fn drop_dominated(forms: &Forms, order: &mut Order, side: Side, options: &mut Vec<Game>) {
    // Without repeats, no two options can dominate each other.
    options.sort_unstable();
    options.dedup();

    let all = options.clone();
    options.retain(|&option| {
        let mut others = all.iter().filter(|&&other| other != option);
        !others.any(|&other| order.is_as_good(forms, side, other, option))
    });
}

/// One side's reversible option, and the opponent's answer to it.
struct Reversal {
    side: Side,
    option: Game,
    answer: Game,
}

/// A form that is not canonical yet. It has no [`Game`], so [`Order`] cannot compare it.
struct Draft<'a> {
    forms: &'a Forms,
    order: &'a mut Order,
    options: &'a Options<Game>,
    known: FxHashMap<AsGoodAsDraft, bool>,
}

/// The statement that a game is at least as good for a side as the draft is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct AsGoodAsDraft {
    side: Side,
    game: Game,
}

impl Draft<'_> {
    fn find_reversal(&mut self) -> Option<Reversal> {
        for side in Side::BOTH {
            for &option in self.options.of(side) {
                for &answer in self.forms.options(option, side.opponent()) {
                    if self.is_matched_by(answer, side.opponent()) {
                        return Some(Reversal {
                            side,
                            option,
                            answer,
                        });
                    }
                }
            }
        }
        None
    }

    /// Whether `game` is at least as good for a side as the draft is. As in [`Order::at_most`], it
    /// is so unless the side can move from the draft to something as good as `game`, or its
    /// opponent can move from `game` to something that it likes as much as the draft.
    fn is_matched_by(&mut self, game: Game, side: Side) -> bool {
        let statement = AsGoodAsDraft { side, game };
        if let Some(&holds) = self.known.get(&statement) {
            return holds;
        }

        let own = self.options.of(side);
        let opponent = side.opponent();
        let mut opponents = self.forms.options(game, opponent).iter();
        let holds = !self.order.can_reach(self.forms, side, own, game)
            && !opponents.any(|&option| self.is_matched_by(option, opponent));

        self.known.insert(statement, holds);
        holds
    }
}
