//! Temperature and mean, from a game's thermograph.
//!
//! Walls have slopes of 0 and 1 either way and corners at dyadic points, so floats hold them exactly.

use rustc_hash::FxHashMap;

use crate::{Game, Games, NumberUpStar};

/// Above the temperature of any game that fits in memory.
const TOP: f64 = (1u64 << 24) as f64;

/// What a game is worth, and how urgent it is.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Heat {
    /// The tax on moves at which neither side wants to move. A number has minus one over its denominator.
    pub temperature: f64,
    /// What each of many copies is worth.
    pub mean: f64,
}

/// A value for each tax from 0 to [`TOP`], as the corners of its graph.
#[derive(Clone)]
struct Wall(Vec<(f64, f64)>);

impl Wall {
    fn at(&self, tax: f64) -> f64 {
        let next = self
            .0
            .partition_point(|corner| corner.0 <= tax)
            .min(self.0.len() - 1);
        let ((from, value), (to, later)) = (self.0[next - 1], self.0[next]);
        value + (later - value) / (to - from) * (tax - from)
    }

    /// The corners of both walls, and the taxes at which they cross.
    fn taxes(&self, other: &Self) -> Vec<f64> {
        let mut taxes: Vec<_> = self
            .0
            .iter()
            .chain(&other.0)
            .map(|corner| corner.0)
            .collect();
        taxes.sort_by(f64::total_cmp);
        taxes.dedup();
        let crossing = |pair: &[f64]| {
            let [before, after] = [pair[0], pair[1]].map(|tax| self.at(tax) - other.at(tax));
            (before * after < 0.0)
                .then(|| pair[0] + before / ((before - after) / (pair[1] - pair[0])))
        };
        taxes.extend(taxes.windows(2).filter_map(crossing).collect::<Vec<_>>());
        taxes.sort_by(f64::total_cmp);
        taxes
    }

    fn best(&self, other: &Self, better: fn(f64, f64) -> f64) -> Self {
        Self(
            self.taxes(other)
                .into_iter()
                .map(|tax| (tax, better(self.at(tax), other.at(tax))))
                .collect(),
        )
    }

    fn taxed(self, slope: f64) -> Self {
        Self(
            self.0
                .into_iter()
                .map(|(tax, value)| (tax, value + slope * tax))
                .collect(),
        )
    }

    fn with_mast(mut self, Heat { temperature, mean }: Heat) -> Self {
        self.0.retain(|corner| corner.0 < temperature);
        self.0.extend([(temperature.max(0.0), mean), (TOP, mean)]);
        self
    }
}

impl Games {
    /// A game's temperature and mean.
    pub fn heat(&self, game: Game) -> Heat {
        self.thermograph(game, &mut FxHashMap::default()).0
    }

    fn thermograph(
        &self,
        game: Game,
        known: &mut FxHashMap<Game, (Heat, [Wall; 2])>,
    ) -> (Heat, [Wall; 2]) {
        if let Some(found) = known.get(&game) {
            return found.clone();
        }
        let (heat, walls) = match self.as_simple(game).and_then(NumberUpStar::as_number) {
            Some(number) => (
                Heat {
                    temperature: -number.unit(),
                    mean: number.to_f64(),
                },
                [Wall(vec![]), Wall(vec![])],
            ),
            None => {
                let mut scaffold = |options: &[Game], facing: usize, better| {
                    let walls = options
                        .iter()
                        .map(|&option| self.thermograph(option, known).1[facing].clone());
                    walls
                        .reduce(|a, b| a.best(&b, better))
                        .expect("only an integer has a side with no option")
                };
                let left = scaffold(self.left(game), 1, f64::max).taxed(-1.0);
                let right = scaffold(self.right(game), 0, f64::min).taxed(1.0);
                let temperature = left
                    .taxes(&right)
                    .into_iter()
                    .find(|&tax| left.at(tax) <= right.at(tax))
                    .unwrap_or(TOP);
                (
                    Heat {
                        temperature,
                        mean: left.at(temperature),
                    },
                    [left, right],
                )
            }
        };
        known
            .entry(game)
            .or_insert((heat, walls.map(|wall| wall.with_mast(heat))))
            .clone()
    }
}
