//! How often games reached the rows of one ending.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::packed_key::PackedKey;

/// The occurrences of one ending's canonical rows. An occurrence is one game's being in a position
/// once, so a game that comes back to a position counts again.
#[derive(Clone, Default, Debug)]
pub struct Occurrences {
    /// The rows that occurred, and how often. Together they are at most [`Self::MAX_TOTAL`].
    pub counts: FxHashMap<PackedKey, u64>,
    /// The games that reached the ending.
    pub games: u64,
    /// The rows of each of those games, by a number that the game has in every ending. Empty if
    /// only the counts were kept.
    pub by_game: BTreeMap<u64, Vec<PackedKey>>,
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

    /// The games that reached the ending, unless a file of counts does not say.
    pub fn known_games(&self) -> Option<u64> {
        (self.games > 0 || self.counts.is_empty()).then_some(self.games)
    }

    /// Counts some rows of a game. Each occurrence is kept in memory, so the sums cannot come near
    /// the limit.
    pub fn add_game(&mut self, number: u64, rows: impl IntoIterator<Item = PackedKey>) {
        let of_game = self.by_game.entry(number).or_default();
        for row in rows {
            *self.counts.entry(row).or_default() += 1;
            of_game.push(row);
        }
        self.games = self.by_game.len() as u64;
    }
}
