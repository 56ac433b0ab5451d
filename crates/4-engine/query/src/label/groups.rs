//! Labelled rows, counted by some keys. There may be as many groups as rows.

use endlab_table::{ArrayRef, Kind, Result, Scalar, arrays};
use std::collections::BTreeMap;

use super::sorter::{Record, Sorter, bytes_of};
use crate::budget::Budget;

const COUNT: Kind = Kind::Int(-i64::MAX, i64::MAX);
/// The groups that are written together.
const WRITTEN_GROUPS: usize = 4096;
/// Groups are in up to three places at once, and chunks need room too.
const SHARE_OF_BUDGET: u64 = 16;

/// The counts so far.
pub struct Groups {
    kinds: Vec<Kind>,
    room: u64,
    counts: BTreeMap<Record, Count>,
    counted_bytes: u64,
    /// The groups that had no room: their keys, and then their games and their rows.
    by_key: Sorter,
}

#[derive(Default)]
struct Count {
    games: i64,
    rows: i64,
    /// A game's rows come together, so this is enough to count it once.
    last_game: Option<i64>,
}

impl Groups {
    /// Empty groups, for keys of these kinds.
    pub fn new(kinds: Vec<Kind>, budget: Budget) -> Self {
        let room = budget.0 / SHARE_OF_BUDGET;
        Self {
            by_key: Sorter::new([&kinds[..], &[COUNT, COUNT]].concat(), room),
            counts: BTreeMap::new(),
            counted_bytes: 0,
            kinds,
            room,
        }
    }

    /// Counts the rows of whole games, given each key's array and the game of each row.
    pub fn add(&mut self, keys: &[ArrayRef], games: Option<&ArrayRef>) -> Result<()> {
        for row in 0..keys[0].len() {
            let value = |(array, kind): (&ArrayRef, _)| arrays::scalar(array, kind, row);
            let key: Record = keys.iter().zip(&self.kinds).map(value).collect();
            let game = games.map(|games| arrays::ArrayView::of(games).int(row));

            let bytes = bytes_of(&key);
            let count = self.counts.entry(key).or_insert_with(|| {
                self.counted_bytes += bytes;
                Count::default()
            });
            count.rows += 1;
            count.games += i64::from(count.last_game != game);
            count.last_game = game;
        }

        if self.counted_bytes > self.room {
            self.put_aside()?;
        }
        Ok(())
    }

    fn put_aside(&mut self) -> Result<()> {
        self.counted_bytes = 0;
        for (key, count) in std::mem::take(&mut self.counts) {
            self.by_key
                .add([key, [count.games, count.rows].map(Scalar::Int).into()].concat())?;
        }
        Ok(())
    }

    /// Hands on the groups, the commonest first: some at a time, as their keys, rows and games.
    pub fn finish(mut self, mut write: impl FnMut(Vec<ArrayRef>) -> Result<()>) -> Result<()> {
        self.put_aside()?;
        let kinds = [&[COUNT, COUNT], &self.kinds[..]].concat();
        let by_count = sorted_by_count(self.by_key, Sorter::new(kinds, self.room))?;

        let mut write_some = |groups: &[Record]| {
            let key = |(place, kind): (usize, &Kind)| {
                let values = groups.iter().map(|group| &group[2 + place]);
                arrays::to_public(&arrays::of_scalars(kind, values), kind)
            };
            let count = |place: usize| {
                arrays::of_ints(
                    &COUNT,
                    groups.iter().map(|it| it[place].as_int().map(i64::abs)),
                )
            };
            let keys = self.kinds.iter().enumerate().map(key);
            write(keys.chain([count(1), count(0)]).collect())
        };

        let mut waiting = Vec::new();
        by_count.finish(|group| {
            waiting.push(group);
            match waiting.len() {
                WRITTEN_GROUPS => write_some(&std::mem::take(&mut waiting)),
                _ => Ok(()),
            }
        })?;
        write_some(&waiting)
    }
}

/// Joins the parts of each group, and puts its games and its rows first, negated.
fn sorted_by_count(by_key: Sorter, mut by_count: Sorter) -> Result<Sorter> {
    let mut open: Option<Record> = None;

    by_key.finish(|part| {
        let (key, counts) = part.split_at(part.len() - 2);
        if let Some(whole) = open.take_if(|open| open[2..] != *key) {
            by_count.add(whole)?;
        }

        let group = open.get_or_insert_with(|| [&[Scalar::Int(0), Scalar::Int(0)], key].concat());
        for (total, count) in group.iter_mut().zip(counts) {
            *total = Scalar::Int(total.as_int().unwrap_or(0) - count.as_int().unwrap_or(0));
        }
        Ok(())
    })?;

    open.map_or(Ok(()), |last| by_count.add(last))?;
    Ok(by_count)
}
