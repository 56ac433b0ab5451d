//! The store that callers use, with everything that can be asked of a game.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::canonical::value_of;
use crate::forms::{Forms, Game};
use crate::number::Dyadic;
use crate::order::Order;
use crate::player::{Options, Player};
use crate::print;
use crate::simple::NumberUpStar;
use crate::thermograph::{self, Heat};

/// Who wins a game under best play.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum OutcomeClass {
    /// Left, whoever starts.
    Left,
    /// Right, whoever starts.
    Right,
    /// Whoever starts.
    First,
    /// Whoever does not start.
    Second,
}

/// The canonical forms met so far, and what has been worked out about them. Questions take
/// `&mut self` because their answers are remembered.
#[derive(Default)]
pub struct Games {
    forms: Forms,
    order: Order,
    sums: FxHashMap<Summands, Game>,
}

/// Two games to add, sorted so that `a + b` and `b + a` are worked out once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Summands {
    older: Game,
    newer: Game,
}

impl Games {
    /// The value of the game with these options.
    pub fn game(&mut self, left: Vec<Game>, right: Vec<Game>) -> Game {
        value_of(&mut self.forms, &mut self.order, Options { left, right })
    }

    /// A whole number of free moves for Left; for Right, if negative.
    pub fn integer(&mut self, moves: i64) -> Game {
        self.forms.integer(moves)
    }

    /// A number.
    pub fn number(&mut self, number: Dyadic) -> Game {
        self.forms.number(number)
    }

    /// A number, plus ups, plus a nimber.
    pub fn simple(&mut self, value: NumberUpStar) -> Game {
        self.forms.simple(value)
    }

    /// The value in writing. Equal games give the same text, whichever store they are in.
    pub fn text(&mut self, game: Game) -> String {
        print::text(&mut self.forms, game)
    }

    /// Left's options in the canonical form.
    pub fn left(&self, game: Game) -> &[Game] {
        self.forms.options(game, Player::Left)
    }

    /// Right's options in the canonical form.
    pub fn right(&self, game: Game) -> &[Game] {
        self.forms.options(game, Player::Right)
    }

    /// A game's temperature and mean.
    pub fn heat(&self, game: Game) -> Heat {
        thermograph::heat(&self.forms, game)
    }

    /// Whether `a <= b`: Right, moving second, wins `a - b`.
    pub fn at_most(&mut self, a: Game, b: Game) -> bool {
        self.order.at_most(&self.forms, a, b)
    }

    /// The partial order: none if the games are confused with each other.
    pub fn compare(&mut self, a: Game, b: Game) -> Option<Ordering> {
        if a == b {
            Some(Ordering::Equal)
        } else if self.at_most(a, b) {
            Some(Ordering::Less)
        } else if self.at_most(b, a) {
            Some(Ordering::Greater)
        } else {
            None
        }
    }

    /// Who wins.
    pub fn outcome(&mut self, game: Game) -> OutcomeClass {
        match self.compare(game, Game::ZERO) {
            Some(Ordering::Greater) => OutcomeClass::Left,
            Some(Ordering::Less) => OutcomeClass::Right,
            Some(Ordering::Equal) => OutcomeClass::Second,
            None => OutcomeClass::First,
        }
    }

    /// The game with the players' roles swapped.
    pub fn negative(&mut self, game: Game) -> Game {
        self.forms.negative(game)
    }

    /// Two games player by player, of which a player moves in one.
    pub fn sum(&mut self, a: Game, b: Game) -> Game {
        let older = a.min(b);
        let newer = a.max(b);
        if older == Game::ZERO {
            return newer;
        }

        let summands = Summands { older, newer };
        if let Some(&known) = self.sums.get(&summands) {
            return known;
        }

        let mut options = Options::none();
        for player in Player::BOTH {
            let own = options.of_mut(player);
            own.extend(self.after_moves_in(older, newer, player));
            own.extend(self.after_moves_in(newer, older, player));
        }

        let sum = self.game(options.left, options.right);
        self.sums.insert(summands, sum);
        sum
    }

    /// What a player can make of `moved + untouched` by a move in the first.
    fn after_moves_in(&mut self, moved: Game, untouched: Game, player: Player) -> Vec<Game> {
        let options = self.forms.options(moved, player).to_vec();
        let add_untouched = |option| self.sum(option, untouched);
        options.into_iter().map(add_untouched).collect()
    }
}
