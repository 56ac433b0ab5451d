//! How often games reached the rows of one ending.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use xxhash_rust::xxh3::xxh3_64;

/// A row's key as one number.
pub fn pack(key: &[i32]) -> u64 {
    key.iter().copied().fold(0, pack_next)
}

/// A packed key, with one more square or the side to move.
#[inline]
pub fn pack_next(packed: u64, value: i32) -> u64 {
    packed << 6 | value as u64
}

/// The values of a packed key that has `length` of them.
pub(crate) fn unpack(packed: u64, length: usize) -> impl Iterator<Item = i32> {
    (0..length)
        .rev()
        .map(move |place| (packed >> (6 * place) & 63) as i32)
}

/// The occurrences of one ending's canonical rows, by their packed keys.
#[derive(Clone, Default)]
pub struct Occurrences {
    /// The rows that occurred, and how often. Together they are at most [`Self::MAX_TOTAL`].
    pub counts: FxHashMap<u64, u64>,
    /// The games that reached the ending.
    pub games: u64,
    /// The rows of each of those games. Empty if only the counts were kept.
    pub by_game: Vec<Box<[u64]>>,
    /// Where the games are from, if a file of counts says so.
    pub source: Option<String>,
}

impl Occurrences {
    /// The most occurrences, and the most games: what a signed column of 64 bits holds.
    pub const MAX_TOTAL: u64 = i64::MAX.unsigned_abs();

    /// The occurrences of all rows.
    pub fn total(&self) -> u64 {
        self.counts.values().sum()
    }

    /// A number that changes whenever a report on these would, whatever the order of the games.
    pub fn digest(&self) -> u64 {
        let hasher = FxBuildHasher;
        let parts = self
            .counts
            .iter()
            .map(|count| hasher.hash_one(count))
            .chain(self.by_game.iter().map(|game| hasher.hash_one(game)));
        parts.fold(hasher.hash_one((self.games, &self.source)), |sum, part| {
            sum.wrapping_add(xxh3_64(&part.to_le_bytes()))
        })
    }

    /// Each occurrence is kept in memory, so these sums cannot come near the limit.
    pub(crate) fn add_game(&mut self, rows: Box<[u64]>) {
        for &row in &rows {
            *self.counts.entry(row).or_default() += 1;
        }
        self.games += 1;
        self.by_game.push(rows);
    }
}
