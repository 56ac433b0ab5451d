//! How often games reached the rows of one ending.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};
use xxhash_rust::xxh3::xxh3_64;

use crate::packed_key::PackedKey;

/// The occurrences of one ending's canonical rows. An occurrence is one game's being in a position
/// once, so a game that comes back to a position counts again.
#[derive(Clone, Default, Debug)]
pub struct Occurrences {
    /// The rows that occurred, and how often. Together they are at most [`Self::MAX_TOTAL`].
    pub counts: FxHashMap<PackedKey, u64>,
    /// The games that reached the ending.
    pub games: u64,
    /// The rows of each of those games. Empty if only the counts were kept.
    pub by_game: Vec<Box<[PackedKey]>>,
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
        // The parts are added, because a sum does not depend on their order.
        let mut digest = FxBuildHasher.hash_one((self.games, &self.source));

        for row_and_count in &self.counts {
            digest = digest.wrapping_add(mixed_hash(row_and_count));
        }
        for game in &self.by_game {
            let rows: Vec<u64> = game.iter().map(|row| row.bits()).collect();
            digest = digest.wrapping_add(mixed_hash(rows));
        }
        digest
    }

    /// Each occurrence is kept in memory, so these sums cannot come near the limit.
    pub(crate) fn add_game(&mut self, rows: Box<[PackedKey]>) {
        for &row in &rows {
            *self.counts.entry(row).or_default() += 1;
        }
        self.games += 1;
        self.by_game.push(rows);
    }
}

/// Fx hashes are nearly linear, so in a plain sum of them two changes could cancel.
fn mixed_hash(part: impl Hash) -> u64 {
    xxh3_64(&FxBuildHasher.hash_one(part).to_le_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_games(games: &[&[i32]]) -> Occurrences {
        let mut occurrences = Occurrences::default();
        for rows in games {
            occurrences.add_game(rows.iter().map(|&row| PackedKey::of(&[row])).collect());
        }
        occurrences
    }

    #[test]
    fn the_digest_ignores_the_games_order_but_not_their_rows() {
        let digest = of_games(&[&[1, 2], &[3]]).digest();

        assert_eq!(of_games(&[&[3], &[1, 2]]).digest(), digest);
        assert_ne!(of_games(&[&[1], &[2, 3]]).digest(), digest);
    }
}
