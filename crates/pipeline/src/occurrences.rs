//! Games' counts as a column, and a rule's score weighted by them.

use std::collections::BTreeMap;
use std::sync::Arc;

use endlab_games::{Occurrences, pack_next};
use endlab_report::{Judgement, Score};
use endlab_table::arrays::{self, ArrayView};
use endlab_table::{ArrayRef, Column, Error, Kind, RecordBatch, Result, Role};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::source::{Attachment, Foreseen, Source};

pub const OCCURRENCES: &str = "occurrences";
const RESAMPLES: usize = 2000;
/// Of the resampled scores, so many lie below the interval, and so many above: it holds 95%.
const TAIL: f64 = 0.025;

/// What games reached, by the name of the ending.
pub type Reached = BTreeMap<String, Arc<Occurrences>>;

struct OccurrenceColumn {
    keys: Vec<String>,
    occurrences: Arc<Occurrences>,
}

impl Source {
    /// Adds the column of occurrences.
    pub fn count_occurrences(&mut self, occurrences: Arc<Occurrences>) -> Result<()> {
        if self.ending().is_none() {
            return Err(Error::bad_input(
                "games can be counted only on one table of chess",
            ));
        }
        self.occurrences = Some(occurrences.clone());
        self.attach(Arc::new(OccurrenceColumn {
            keys: self.key_names(),
            occurrences,
        }))
    }

    /// The men, if this is one table of chess.
    pub fn ending(&self) -> Option<endlab_chess::Material> {
        let [table] = self.tables.as_slice() else {
            return None;
        };
        endlab_chess::parse_material(&table.name()).ok()
    }
}

impl Attachment for OccurrenceColumn {
    fn columns(&self) -> Vec<Column> {
        let most = self
            .occurrences
            .counts
            .values()
            .max()
            .map_or(1, |&most| i64::try_from(most).unwrap_or(i64::MAX));
        let meaning = "How often games reached this position, its mirror images or its colour-swapped twin; 0 unless the row is canonical";
        vec![Column::new(
            OCCURRENCES,
            Kind::Int(0, most),
            Role::Detail,
            meaning,
        )]
    }

    fn inputs(&self) -> Vec<String> {
        self.keys.clone()
    }

    /// A row has none if no row that occurred agrees with it in the columns at hand.
    fn foresee(&self, partial: &RecordBatch) -> Option<Foreseen> {
        let all_bits = |name: &String| {
            if partial.column_by_name(name).is_some() {
                63
            } else {
                0
            }
        };
        let at_hand = self.keys.iter().map(all_bits).fold(0, pack_next);
        let occurred: FxHashSet<_> = self
            .occurrences
            .counts
            .keys()
            .map(|row| row & at_hand)
            .collect();

        let known = self
            .packed_keys(partial)
            .iter()
            .map(|row| !occurred.contains(row))
            .collect();
        let zeros = arrays::of_ints(
            &self.columns()[0].kind,
            std::iter::repeat_n(Some(0), partial.num_rows()),
        );
        Some(Foreseen {
            known,
            arrays: vec![zeros],
        })
    }

    fn arrays(&self, batch: &RecordBatch) -> Vec<ArrayRef> {
        let count = |row| {
            Some(
                self.occurrences
                    .counts
                    .get(&row)
                    .map_or(0, |&count| count as i64),
            )
        };
        vec![arrays::of_ints(
            &self.columns()[0].kind,
            self.packed_keys(batch).into_iter().map(count),
        )]
    }
}

impl OccurrenceColumn {
    /// Each row's key as one number. A column that the batch lacks counts as zero.
    fn packed_keys(&self, batch: &RecordBatch) -> Vec<u64> {
        let mut packed = vec![0; batch.num_rows()];
        for name in &self.keys {
            let values = batch.column_by_name(name).map(|array| ArrayView::of(array));
            for (row, packed) in packed.iter_mut().enumerate() {
                *packed = pack_next(*packed, values.map_or(0, |values| values.int(row) as i32));
            }
        }
        packed
    }
}

/// The row that each occurrence in an ending is credited to, in words.
pub fn credited_to(has_pawns: bool) -> &'static str {
    match has_pawns {
        true => "its mirror image with the first pawn on files a to d",
        false => "its mirror image with White's king in the triangle a1-d1-d4",
    }
}

/// A rule's score on the positions that games reached, each as often as they did.
#[derive(Clone)]
pub struct Weighted {
    /// The score, whose rows are occurrences.
    pub score: Score,
    /// The games with an occurrence among the scored rows, unless only counts are known.
    pub games: Option<u64>,
    /// 95% intervals of accuracy, precision and coverage, from resampling those games.
    pub intervals: [Option<[f64; 2]>; 3],
}

/// Of one game or of many: the part and the whole of accuracy, precision and coverage.
type Shares = [[u64; 2]; 3];

fn add(total: Shares, more: Shares) -> Shares {
    std::array::from_fn(|share| [0, 1].map(|side| total[share][side] + more[share][side]))
}

/// How one row counts. `is_wanted` says that the rule ought to fire there.
pub fn shares_of(judgement: Judgement, is_wanted: bool, names_outcomes: bool) -> Shares {
    let (found, fires) = (
        judgement == Judgement::Found,
        matches!(judgement, Judgement::Found | Judgement::Wrong),
    );
    let coverage = if names_outcomes {
        [fires, true]
    } else {
        [found, is_wanted]
    };
    [
        [found || judgement == Judgement::Rejected, true],
        [found, fires],
        coverage,
    ]
    .map(|share| share.map(u64::from))
}

impl Weighted {
    /// One game's positions are alike, so whole games are drawn. The seeds are fixed, and the games' order is immaterial.
    pub(crate) fn new(
        score: Score,
        occurrences: &Occurrences,
        rows: &FxHashMap<u64, Shares>,
    ) -> Self {
        let of_game = |game: &[u64]| {
            game.iter()
                .filter_map(|row| rows.get(row).copied())
                .reduce(add)
        };
        let mut games: Vec<_> = occurrences
            .by_game
            .iter()
            .filter_map(|game| of_game(game))
            .collect();
        games.sort_unstable();
        let resample = |seed| {
            let mut random = fastrand::Rng::with_seed(seed as u64);
            (0..games.len())
                .map(|_| games[random.u32(..games.len() as u32) as usize])
                .fold(Shares::default(), add)
        };
        let resampled: Vec<_> = (0..RESAMPLES).into_par_iter().map(resample).collect();
        let interval = |share: usize| {
            let defined = resampled
                .iter()
                .map(|shares| shares[share])
                .filter(|[_, whole]| *whole > 0);
            let mut values: Vec<_> = defined
                .map(|[part, whole]| 100.0 * part as f64 / whole as f64)
                .collect();
            values.sort_by(f64::total_cmp);
            let tail = (values.len() as f64 * TAIL) as usize;
            (games.len() > 1 && !values.is_empty())
                .then(|| [values[tail], values[values.len() - 1 - tail]])
        };
        let has_games = !occurrences.by_game.is_empty() || occurrences.counts.is_empty();
        Self {
            score,
            games: has_games.then_some(games.len() as u64),
            intervals: [0, 1, 2].map(interval),
        }
    }
}
