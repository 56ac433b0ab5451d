//! Canonical forms, their order and their sums.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::NumberUpStar;

/// A value, within the [`Games`] that made it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Game(u32);

impl Game {
    /// The game in which neither player can move.
    pub const ZERO: Self = Self(0);
}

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

/// Left's options, then Right's, each in the order of their [`Game`]s.
type Options = [Box<[Game]>; 2];

struct Form {
    options: Options,
    simple: Option<NumberUpStar>,
}

/// The canonical forms met so far, and what has been worked out about them.
pub struct Games {
    forms: Vec<Form>,
    interned: FxHashMap<Options, Game>,
    at_most: FxHashMap<(Game, Game), bool>,
    sums: FxHashMap<(Game, Game), Game>,
    negatives: FxHashMap<Game, Game>,
}

impl Default for Games {
    fn default() -> Self {
        let (forms, interned, at_most, sums, negatives) = Default::default();
        let mut games = Self {
            forms,
            interned,
            at_most,
            sums,
            negatives,
        };
        games.intern(Vec::new(), Vec::new());
        games
    }
}

impl Games {
    /// Left's options in the canonical form.
    pub fn left(&self, game: Game) -> &[Game] {
        &self.forms[game.0 as usize].options[0]
    }

    /// Right's options in the canonical form.
    pub fn right(&self, game: Game) -> &[Game] {
        &self.forms[game.0 as usize].options[1]
    }

    /// The game as a number, ups and a nimber, if it is such a sum.
    pub fn as_simple(&self, game: Game) -> Option<NumberUpStar> {
        self.forms[game.0 as usize].simple
    }

    /// The value of the game with these options.
    pub fn game(&mut self, mut left: Vec<Game>, mut right: Vec<Game>) -> Game {
        loop {
            self.drop_dominated(&mut left, true);
            self.drop_dominated(&mut right, false);
            // A reversible option gives way to the options of the answer that reverses it.
            if let Some((option, answer)) = self.find_reversible(&left, &right, true) {
                left.swap_remove(option);
                left.extend(self.left(answer));
            } else if let Some((option, answer)) = self.find_reversible(&left, &right, false) {
                right.swap_remove(option);
                right.extend(self.right(answer));
            } else {
                return self.intern(left, right);
            }
        }
    }

    /// Stores a form that is canonical already.
    pub(crate) fn intern(&mut self, left: Vec<Game>, right: Vec<Game>) -> Game {
        let options = [left, right].map(|mut options| {
            options.sort_unstable();
            options.into_boxed_slice()
        });
        if let Some(&known) = self.interned.get(&options) {
            return known;
        }
        let (game, simple) = (
            Game(self.forms.len() as u32),
            self.recognise(&options[0], &options[1]),
        );
        self.interned.insert(options.clone(), game);
        self.forms.push(Form { options, simple });
        game
    }

    fn drop_dominated(&mut self, options: &mut Vec<Game>, for_left: bool) {
        options.sort_unstable();
        options.dedup();
        let all = options.clone();
        let mut beats = |a, b| {
            a != b
                && if for_left {
                    self.at_most(b, a)
                } else {
                    self.at_most(a, b)
                }
        };
        options.retain(|&option| !all.iter().any(|&other| beats(other, option)));
    }

    fn find_reversible(
        &mut self,
        left: &[Game],
        right: &[Game],
        for_left: bool,
    ) -> Option<(usize, Game)> {
        let mut known = FxHashMap::default();
        for (index, &option) in if for_left { left } else { right }.iter().enumerate() {
            for answer in if for_left {
                self.right(option)
            } else {
                self.left(option)
            }
            .to_vec()
            {
                if self.compare_with_form(answer, [left, right], for_left, &mut known) {
                    return Some((index, answer));
                }
            }
        }
        None
    }

    /// Whether `game` is at most, or else at least, a form that is not yet canonical.
    fn compare_with_form(
        &mut self,
        game: Game,
        form: [&[Game]; 2],
        at_most: bool,
        known: &mut FxHashMap<(Game, bool), bool>,
    ) -> bool {
        if let Some(&holds) = known.get(&(game, at_most)) {
            return holds;
        }
        let (own, refuted) = match at_most {
            true => (
                self.left(game).to_vec(),
                form[1].iter().any(|&option| self.at_most(option, game)),
            ),
            false => (
                self.right(game).to_vec(),
                form[0].iter().any(|&option| self.at_most(game, option)),
            ),
        };
        let holds = !refuted
            && !own
                .into_iter()
                .any(|option| self.compare_with_form(option, form, !at_most, known));
        known.insert((game, at_most), holds);
        holds
    }

    /// Whether `a <= b`: Right, moving second, wins `a - b`.
    pub fn at_most(&mut self, a: Game, b: Game) -> bool {
        if a == b {
            return true;
        }
        if let Some((a, b)) = self
            .as_simple(a)
            .zip(self.as_simple(b))
            .filter(|(a, b)| a.number != b.number)
        {
            return a.number < b.number;
        }
        if let Some(&holds) = self.at_most.get(&(a, b)) {
            return holds;
        }
        let holds = !(0..self.left(a).len()).any(|option| self.at_most(b, self.left(a)[option]))
            && !(0..self.right(b).len()).any(|option| self.at_most(self.right(b)[option], a));
        self.at_most.insert((a, b), holds);
        holds
    }

    /// The partial order: none if the games are confused with each other.
    pub fn compare(&mut self, a: Game, b: Game) -> Option<Ordering> {
        match (self.at_most(a, b), self.at_most(b, a)) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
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
        if let Some(&known) = self.negatives.get(&game) {
            return known;
        }
        let options = self.forms[game.0 as usize].options.clone();
        let [right, left] = options.map(|options| {
            options
                .iter()
                .map(|&option| self.negative(option))
                .collect()
        });
        let negative = self.intern(left, right);
        self.negatives.insert(game, negative);
        negative
    }

    /// Two games side by side, of which a player moves in one.
    pub fn sum(&mut self, a: Game, b: Game) -> Game {
        let (a, b) = (a.min(b), a.max(b));
        if a == Game::ZERO {
            return b;
        }
        if let Some(&known) = self.sums.get(&(a, b)) {
            return known;
        }
        let [left, right] = [0, 1].map(|side| {
            let mut options = Vec::new();
            for (moved, other) in [(a, b), (b, a)] {
                let own = self.forms[moved.0 as usize].options[side].clone();
                options.extend(own.iter().map(|&option| self.sum(option, other)));
            }
            options
        });
        let sum = self.game(left, right);
        self.sums.insert((a, b), sum);
        sum
    }
}
