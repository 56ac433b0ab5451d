//! A rule's score in games, and how far it can be trusted.

use std::ops::Add;

use endlab_frames::{Judgement, Score};
use endlab_games::{Occurrences, PackedKey};
use endlab_rules::Tally;
use endlab_table::{Outcome, Scalar};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

const RESAMPLES: u64 = 2000;
/// The share of the resampled scores that lies below the interval, and again above it. So the
/// interval holds 95%.
const TAIL: f64 = 0.025;

/// A rule's score on the positions that games reached, each as often as they did.
#[derive(Clone, Debug, Serialize)]
pub struct Weighted {
    /// The games with an occurrence among the scored rows, unless only counts are known.
    pub games: Option<u64>,
    /// The occurrences among those rows.
    pub occurrences: u64,
    /// How far the score can be trusted.
    pub intervals: Intervals,
    /// The score, whose rows are occurrences.
    #[serde(flatten, serialize_with = "Score::without_rows")]
    pub score: Score,
}

/// 95% intervals, from resampling games. Each is its lower end and its upper, in percent.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Intervals {
    /// The interval of the accuracy.
    pub accuracy: Option<[f64; 2]>,
    /// The interval of the precision.
    pub precision: Option<[f64; 2]>,
    /// The interval of the coverage.
    pub coverage: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fraction {
    part: u64,
    whole: u64,
}

impl Fraction {
    fn of(in_part: bool, in_whole: bool) -> Self {
        Self {
            part: in_part.into(),
            whole: in_whole.into(),
        }
    }

    fn share(self) -> Option<f64> {
        (self.whole > 0).then(|| 100.0 * self.part as f64 / self.whole as f64)
    }
}

impl Add for Fraction {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            part: self.part + other.part,
            whole: self.whole + other.whole,
        }
    }
}

/// What one row, one game or many games add to the shares of a score.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fractions {
    accuracy: Fraction,
    precision: Fraction,
    coverage: Fraction,
}

impl Fractions {
    pub fn of_row(verdict: &Scalar, outcome: Outcome, predicts: &[Outcome]) -> Self {
        let judgement = Judgement::of(verdict, outcome, predicts);
        let is_found = judgement == Judgement::Found;
        let fires = is_found || judgement == Judgement::Wrong;

        Self {
            accuracy: Fraction::of(is_found || judgement == Judgement::Rejected, true),
            precision: Fraction::of(is_found, fires),
            coverage: match predicts {
                [] => Fraction::of(fires, true),
                _ => Fraction::of(is_found, predicts.contains(&outcome)),
            },
        }
    }
}

impl Add for Fractions {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            accuracy: self.accuracy + other.accuracy,
            precision: self.precision + other.precision,
            coverage: self.coverage + other.coverage,
        }
    }
}

impl Fractions {
    fn times(self, rows: u64) -> Self {
        let times = |Fraction { part, whole }| Fraction {
            part: part * rows,
            whole: whole * rows,
        };
        Self {
            accuracy: times(self.accuracy),
            precision: times(self.precision),
            coverage: times(self.coverage),
        }
    }
}

impl Weighted {
    /// The score of rows that are from games, given their tally by verdict, truth and game.
    pub(super) fn of_tally(score: Score, tally: &Tally, predicts: &[Outcome]) -> Self {
        let mut games: FxHashMap<_, Fractions> = FxHashMap::default();
        for (key, cell) in &tally.cells {
            if let Some(outcome) = key[1].as_outcome() {
                let game = games.entry(key[2].as_int()).or_default();
                *game = *game + Fractions::of_row(&key[0], outcome, predicts).times(cell.rows);
            }
        }
        Self::of_games(score, games.into_values().collect())
    }

    fn of_games(score: Score, mut games: Vec<Fractions>) -> Self {
        // The order of the files must not change the draws.
        games.sort_unstable();
        Self {
            games: Some(games.len() as u64),
            occurrences: score.rows,
            intervals: Intervals::by_resampling(&games),
            score,
        }
    }

    /// `rows` has each scored row that games reached.
    pub(super) fn new(
        score: Score,
        occurrences: &Occurrences,
        rows: &FxHashMap<PackedKey, Fractions>,
    ) -> Self {
        let mut games = Vec::new();
        for game in occurrences.by_game.values() {
            let scored = game.iter().filter_map(|key| rows.get(key).copied());
            games.extend(scored.reduce(Add::add));
        }
        let knows_games = !occurrences.by_game.is_empty() || occurrences.counts.is_empty();
        let mut weighted = Self::of_games(score, games);
        weighted.games.take_if(|_| !knows_games);
        weighted
    }
}

impl Intervals {
    /// One game's positions are alike, so whole games are drawn. The seeds are fixed.
    fn by_resampling(games: &[Fractions]) -> Self {
        let resample = |seed| {
            let mut random = fastrand::Rng::with_seed(seed);
            let drawn = games
                .iter()
                .map(|_| games[random.u32(..games.len() as u32) as usize]);
            drawn.fold(Fractions::default(), Add::add)
        };

        // Every draw from a single game is that game, which would look like certainty.
        let resamples = if games.len() > 1 { RESAMPLES } else { 0 };
        let resampled: Vec<_> = (0..resamples).into_par_iter().map(resample).collect();

        Self {
            accuracy: interval(resampled.iter().map(|each| each.accuracy)),
            precision: interval(resampled.iter().map(|each| each.precision)),
            coverage: interval(resampled.iter().map(|each| each.coverage)),
        }
    }
}

fn interval(fractions: impl Iterator<Item = Fraction>) -> Option<[f64; 2]> {
    let mut shares: Vec<_> = fractions.filter_map(Fraction::share).collect();
    shares.sort_by(f64::total_cmp);

    let tail = (shares.len() as f64 * TAIL) as usize;
    let low = shares.get(tail)?;
    let high = shares.iter().nth_back(tail)?;
    Some([*low, *high])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(outcome: Outcome) -> Fractions {
        Fractions::of_row(&Scalar::Bool(true), outcome, &[Outcome::Draw])
    }

    #[test]
    fn the_interval_of_a_fair_coin_is_the_binomial_one() {
        let games = [[game(Outcome::Draw); 50], [game(Outcome::WhiteWins); 50]].concat();
        let [low, high] = Intervals::by_resampling(&games).accuracy.unwrap();

        assert!((39.0..=41.0).contains(&low), "{low}");
        assert!((59.0..=61.0).contains(&high), "{high}");
    }

    #[test]
    fn one_game_gives_no_interval() {
        assert_eq!(
            Intervals::by_resampling(&[game(Outcome::Draw)]).accuracy,
            None
        );
    }
}
