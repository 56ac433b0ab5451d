//! The store of canonical forms, and the forms that can be built with no simplifying.

use rustc_hash::FxHashMap;

use crate::number::Dyadic;
use crate::player::{Options, Player};
use crate::simple::NumberUpStar;

/// A value, within the [`Games`](crate::Games) that made it.
///
/// `Ord` is the order in which values were first met. [`Games::compare`](crate::Games::compare)
/// says which is greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Game(u32);

impl Game {
    /// The game in which neither player can move.
    pub const ZERO: Self = Self(0);
}

struct Form {
    /// Each player's options, sorted.
    options: Options<Game>,
    name: Option<NumberUpStar>,
}

/// The canonical forms met so far, each once. A [`Game`] is an index into them.
pub struct Forms {
    forms: Vec<Form>,
    by_options: FxHashMap<Options<Game>, Game>,
    negatives: FxHashMap<Game, Game>,
}

impl Default for Forms {
    fn default() -> Self {
        let mut forms = Self {
            forms: Vec::new(),
            by_options: FxHashMap::default(),
            negatives: FxHashMap::default(),
        };
        // The first form is `Game::ZERO`.
        forms.intern(Options::none());
        forms
    }
}

impl Forms {
    /// What one player can move to.
    pub fn options(&self, game: Game, player: Player) -> &[Game] {
        self.forms[game.0 as usize].options.of(player)
    }

    /// The game as a number, ups and a nimber, if it is such a sum.
    pub fn name(&self, game: Game) -> Option<NumberUpStar> {
        self.forms[game.0 as usize].name
    }

    /// Finds or stores a form that is canonical already.
    pub fn intern(&mut self, mut options: Options<Game>) -> Game {
        options.left.sort_unstable();
        options.right.sort_unstable();
        if let Some(&known) = self.by_options.get(&options) {
            return known;
        }

        let game = Game(self.forms.len() as u32);
        let name = self.name_of_form(&options);
        self.by_options.insert(options.clone(), game);
        self.forms.push(Form { options, name });
        game
    }

    /// Every option of a simple game is simple.
    fn name_of_form(&self, options: &Options<Game>) -> Option<NumberUpStar> {
        let mut names = Options::none();
        for player in Player::BOTH {
            for &option in options.of(player) {
                names.of_mut(player).push(self.name(option)?);
            }
            names.of_mut(player).sort_unstable();
        }
        NumberUpStar::of_form(&names)
    }

    /// The game with the players' roles swapped.
    pub fn negative(&mut self, game: Game) -> Game {
        if let Some(&known) = self.negatives.get(&game) {
            return known;
        }

        let mut swapped = Options::none();
        for player in Player::BOTH {
            let options = self.options(game, player).to_vec();
            *swapped.of_mut(player.opponent()) = self.negatives(&options);
        }

        let negative = self.intern(swapped);
        self.negatives.insert(game, negative);
        negative
    }

    /// The negative of each game.
    pub fn negatives(&mut self, games: &[Game]) -> Vec<Game> {
        games.iter().map(|&game| self.negative(game)).collect()
    }

    /// A whole number of free moves for Left; for Right, if negative.
    pub fn integer(&mut self, moves: i64) -> Game {
        let player = if moves > 0 {
            Player::Left
        } else {
            Player::Right
        };

        let mut game = Game::ZERO;
        for _ in 0..moves.abs() {
            game = self.intern(Options::seen_by(player, vec![game], Vec::new()));
        }
        game
    }

    /// A number.
    pub fn number(&mut self, number: Dyadic) -> Game {
        if let Some(moves) = number.as_integer() {
            return self.integer(moves);
        }

        let left = vec![self.number(number.step(-1))];
        let right = vec![self.number(number.step(1))];
        self.intern(Options { left, right })
    }

    /// The game that has this name. [`crate::simple`] lists the forms.
    pub fn simple(&mut self, name: NumberUpStar) -> Game {
        let number = self.number(name.number);
        let player = match name.ups {
            0 => return self.heap(number, name.star),
            1.. => Player::Left,
            ..0 => Player::Right,
        };

        let mut own = vec![number];
        let is_single_up_star = name.ups.abs() == 1 && name.star == 1;
        if is_single_up_star {
            own.push(self.heap(number, 1));
        }

        let one_up_fewer = self.simple(name.plus_up_star(player.opponent()));
        self.intern(Options::seen_by(player, own, vec![one_up_fewer]))
    }

    /// A number plus a nim heap.
    fn heap(&mut self, number: Game, size: u32) -> Game {
        let mut smaller = Vec::new();
        let mut heap = number;

        for _ in 0..size {
            smaller.push(heap);
            heap = self.intern(Options {
                left: smaller.clone(),
                right: smaller.clone(),
            });
        }
        heap
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_simple_game_is_known_again_by_its_form() {
        let mut forms = Forms::default();

        for quarters in -6..=6 {
            for ups in -3..=3 {
                for star in 0..4 {
                    let number = Dyadic::new(quarters, 2);
                    let name = NumberUpStar { number, ups, star };
                    let game = forms.simple(name);
                    assert_eq!(forms.name(game), Some(name));
                }
            }
        }
    }
}
