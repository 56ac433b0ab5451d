//! A long win as a ladder of short ones.
//!
//! Some measures, such as how far a king can get from a corner, never grow by that king's move. A plan
//! that never lets one grow, and always makes it shrink in the end, wins. So each rung can be judged
//! alone, and a step that helps far from mate is seen to help before the plan can mate at all.

use endlab_strategy::{Arena, Moves, NOWHERE, Place, Position};
use rayon::prelude::*;

use crate::play::plan::{Wish, places_in};

/// The plies of a goal that cannot be forced.
const NEVER: u8 = u8::MAX;
/// A ladder is no help if best play needs more plies than this for some rung.
const LONGEST_RUNG: u8 = 24;
/// A move is very slow if it loses more plies than this.
const NEARLY: u8 = 4;

/// What the moves of one position do on a ladder.
#[derive(Clone, Copy, Default)]
pub struct Rung {
    /// The moves that reach a lower rung.
    pub advances: Moves,
    /// The moves after which the measure grows, or will have to.
    pub setbacks: Moves,
    /// The moves that are not the quickest to a lower rung, and those that are much slower.
    pub slow: [Moves; 2],
}

/// The rung of each position, unless some rung is too long. The moves that are `finishing` end play,
/// whatever they do to the measure.
pub fn ladder(
    arena: &Arena,
    [grows, shrinks]: [Wish; 2],
    finishing: impl Fn(&Position) -> Moves + Sync,
) -> Option<Vec<Rung>> {
    let steady = |it: &Position| grows.opposite().passing(it, good_moves(it));
    let to_goal = Depths::of(arena, |_, position| Choices {
        all: steady(position),
        ending: finishing(position),
    });

    let rung_at = |place| {
        let position = arena.position(place);
        let good = good_moves(&position);
        let on_ladder = to_goal.within(&position, good, NEVER - 1);

        // Where the measure has to grow, it is an advance to get onto the ladder.
        let (kept, advances) = match on_ladder & steady(&position) {
            0 => (good, on_ladder),
            kept => (kept, shrinks.passing(&position, kept)),
        };
        let advances = advances | finishing(&position);
        Rung {
            advances,
            setbacks: good & !(kept | advances),
            ..Rung::default()
        }
    };
    let places = 0..arena.sizes()[0] as Place;
    with_slow_moves(arena, places.into_par_iter().map(rung_at).collect())
}

fn with_slow_moves(arena: &Arena, rungs: Vec<Rung>) -> Option<Vec<Rung>> {
    let choices_at = |place: usize, position: &Position| Choices {
        all: good_moves(position) & !rungs[place].setbacks,
        ending: rungs[place].advances,
    };
    let to_next_rung = Depths::of(arena, choices_at);

    let timed = |(place, &rung): (usize, &Rung)| {
        let position = arena.position(place as Place);
        let choices = choices_at(place, &position);
        let least =
            Some(to_next_rung.least(&position, choices)).filter(|&it| it <= LONGEST_RUNG)?;

        let within = |plies| rung.advances | to_next_rung.within(&position, choices.all, plies);
        let slow = [!within(least), !within(least + NEARLY)];
        Some(Rung { slow, ..rung })
    };
    rungs.par_iter().enumerate().map(timed).collect()
}

fn good_moves(position: &Position) -> Moves {
    position.all & !position.blunders()
}

/// The moves that may be played in a position, and those that end play there.
#[derive(Clone, Copy)]
struct Choices {
    all: Moves,
    ending: Moves,
}

/// The plies that best play takes from each position with the other side to move.
struct Depths(Vec<u8>);

impl Depths {
    fn of(arena: &Arena, choices_at: impl Fn(usize, &Position) -> Choices + Sync) -> Self {
        let [own_count, other_count] = arena.sizes();
        let mut own = vec![NEVER; own_count];

        loop {
            let through =
                |&reply: &Place| own.get(reply as usize).map_or(1, |it| it.saturating_add(1));
            let longest = |place| arena.replies(place).iter().map(through).max().unwrap_or(0);
            let depths = Self(
                (0..other_count as Place)
                    .into_par_iter()
                    .map(longest)
                    .collect(),
            );

            let quickest = |(place, &known): (usize, &u8)| match known {
                NEVER => {
                    let position = arena.position(place as Place);
                    let least = depths.least(&position, choices_at(place, &position));
                    least.saturating_add(1)
                }
                _ => known,
            };
            let next: Vec<_> = own.par_iter().enumerate().map(quickest).collect();
            if next == own {
                return depths;
            }
            own = next;
        }
    }

    fn after(&self, position: &Position, choice: usize) -> u8 {
        match position.targets[choice] {
            NOWHERE => 0,
            target => self.0[target as usize],
        }
    }

    fn least(&self, position: &Position, choices: Choices) -> u8 {
        if choices.ending != 0 {
            return 0;
        }
        let depths = places_in(choices.all).map(|it| self.after(position, it));
        depths.min().unwrap_or(NEVER)
    }

    /// Those of some moves after which play takes at most so many plies.
    fn within(&self, position: &Position, moves: Moves, plies: u8) -> Moves {
        let quick = places_in(moves).filter(|&it| self.after(position, it) <= plies);
        quick.fold(0, |moves, choice| moves | 1 << choice)
    }
}

#[cfg(test)]
mod tests {
    use crate::play::tests::with_game;

    #[test]
    fn the_quickest_way_down_a_ladder_is_never_a_setback_or_a_blunder() {
        with_game("KRvK", |game| {
            let ladder = game.ladder().unwrap();
            assert!(ladder.iter().any(|rung| rung.setbacks != 0));

            for (place, rung) in (0..).zip(ladder) {
                let position = game.arena.position(place);
                let quickest = position.all & !rung.slow[0];
                assert_ne!(quickest, 0);
                assert_eq!(quickest & (rung.setbacks | position.blunders()), 0);
            }
        });
    }
}
