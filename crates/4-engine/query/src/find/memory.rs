//! The memory that a listing takes, worked out before it starts.

use endlab_table::{Kind, Monitor, Result, with_commas};

use super::ranking::most_gathered;
use super::{Amount, Finder};
use crate::pass::WINDOW;

/// A row's rank and its place, in a list that grows by doubling and is copied once to be sorted.
const RANKED_ROW_BYTES: u64 = 96;
/// Rows in order are there as their pieces, joined, and picked.
const COPIES_WHILE_SORTED: u64 = 3;
/// A table's name, a position in writing and an outcome, as users get them.
const WRITTEN_ROW_BYTES: u64 = 80;
const TEXT_BYTES: u64 = 64;
/// A bound on the number of moves in a position.
pub const MOST_MOVES: u64 = 128;

/// What becomes of a listing's rows once they are handed on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Retention {
    /// The rows go to a file.
    Written,
    /// The rows all stay in memory.
    Kept,
}

impl Finder {
    /// Refuses a listing that the budget has no room for. The rows that meet the filter are counted
    /// only if it depends on them.
    pub fn require_memory(&self, retention: Retention, monitor: &dyn Monitor) -> Result<()> {
        let bytes_for = |matching| self.bytes_needed(matching, retention);
        let most_matching = self.rows_of_positions(self.pass.stream.size());
        if self.budget.admits(bytes_for(most_matching)) {
            return Ok(());
        }

        let matching = match self.is_thinned() {
            true => most_matching,
            false => self.count(monitor)?,
        };
        let task = format!("a list of {} rows", with_commas(self.listed_of(matching)));
        Ok(self.budget.require(&task, bytes_for(matching))?)
    }

    fn rows_of_positions(&self, positions: usize) -> u64 {
        match self.query.relation().is_by_move() {
            true => positions as u64 * MOST_MOVES,
            false => positions as u64,
        }
    }

    /// The rows that are listed, if so many meet the filter.
    fn listed_of(&self, matching: u64) -> u64 {
        let most = match self.amount {
            Amount::Sample { size, .. } => size.saturating_mul(self.table_count()),
            _ => self.limit(),
        };
        matching.min(most as u64)
    }

    /// A bound on the bytes that the listing holds, if so many rows meet the filter.
    fn bytes_needed(&self, matching: u64, retention: Retention) -> u64 {
        let kinds = self.layout.held.iter().map(|(_, kind)| kind);
        let held_bytes: u64 = kinds.map(held_bytes).sum();

        let ranked = match (self.amount, &self.ranker) {
            (Amount::Sample { size, .. }, None) => self.gathered_for(size as u64),
            (_, Some(_)) => self.gathered_for(self.listed_of(matching)),
            (_, None) => 0,
        };
        let ranked_bytes = RANKED_ROW_BYTES + COPIES_WHILE_SORTED * held_bytes;

        let kept = match retention {
            Retention::Kept => self.listed_of(matching),
            Retention::Written => 0,
        };
        let columns = self.schema().fields().len() as u64;
        let kept_bytes = WRITTEN_ROW_BYTES + 2 * held_bytes + size_of::<i32>() as u64 * columns;
        ranked.min(matching) * ranked_bytes + kept * kept_bytes
    }

    /// Each batch of a window may bring as many rows as are wanted.
    fn gathered_for(&self, wanted: u64) -> u64 {
        let sizes = self.pass.stream.batches.iter().map(|batch| batch.size);
        let of_a_batch = self.rows_of_positions(sizes.max().unwrap_or(0));
        let of_a_window = WINDOW as u64 * wanted.min(of_a_batch);
        (most_gathered(wanted as usize) as u64).saturating_add(of_a_window)
    }
}

fn held_bytes(kind: &Kind) -> u64 {
    match kind {
        Kind::Text => TEXT_BYTES,
        Kind::Real => 8,
        _ if *kind.range().start() >= -127 && *kind.range().end() <= 127 => 1,
        _ if kind.is_wide() => 8,
        _ => 4,
    }
}
