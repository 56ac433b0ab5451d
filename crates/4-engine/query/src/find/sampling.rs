//! Drawing a sample, with no scan where that is quicker.
//!
//! A key is drawn at random, and thrown away if it is no row, was drawn before or fails the filter.
//! So each row that is left is as likely as any other, and the work is in proportion to the sample.
//! For a move, a place among its position's moves is drawn too, and thrown away if there are fewer.

use std::collections::BTreeSet;
use std::sync::Arc;

use endlab_table::arrays::{Keys, key_batch};
use endlab_table::{Key, Monitor, Result, Work};
use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::held::{Held, Layout};
use super::memory::MOST_MOVES;
use super::ranking::{Least, Rank};
use super::{Amount, Finder, Finding, Retention};
use crate::pass::{Evaluated, Pass};
use crate::rows::{Sample, move_in};
use crate::selection::Selection;

/// About so many placements are scanned in the time that one key is drawn and looked up.
const COST_OF_A_DRAW: usize = 128;
/// The same, if each placement's moves are listed.
const COST_OF_A_DRAWN_MOVE: usize = 2;
/// The keys that are looked up together.
const FEWEST_DRAWS: usize = 256;
const MOST_DRAWS: usize = 1 << 18;
const MOST_DRAWN_MOVES: usize = 1 << 16;

impl Selection {
    /// Draws so many rows of each table, as a [`Finder`] would. They are then its only rows.
    pub fn take_sample(&mut self, size: usize, seed: u64, monitor: &dyn Monitor) -> Result<()> {
        let finding = Finding {
            order: None,
            amount: Amount::Sample { size, seed },
        };
        let mut finder = Finder::new(self, &finding)?;
        finder.require_memory(Retention::Kept, monitor)?;

        let mut drawn = vec![BTreeSet::default(); self.tables().len()];
        let layout = finder.layout.clone();
        finder.list(monitor, &mut |held| {
            for rows in layout.publish(&held) {
                for row in 0..rows.batch.num_rows() {
                    let (table, key) = rows.position(row);
                    drawn[table].insert((key, move_in(&rows.batch, self.moves, row)));
                }
            }
            Ok(())
        })?;
        self.sample = Some(Arc::new(Sample(drawn)));
        Ok(())
    }
}

impl Finder {
    pub(super) fn sample_each_table(
        &mut self,
        size: usize,
        seed: u64,
        monitor: &dyn Monitor,
        take: &mut dyn FnMut(Held) -> Result<()>,
    ) -> Result<()> {
        if self.chooser.is_some() {
            return self.with_chooser(take, |chooser, take| {
                chooser.sample_each_table(size, seed, monitor, take)
            });
        }
        let work = Work::begin(monitor, "sampling", self.table_count() as u64);
        let layout = self.layout.clone();

        for table in 0..self.table_count() {
            let seed = seed_for(&self.pass.table(table).name(), seed);
            if let Some(drawn) = draw_rows(&self.pass, &layout, table, size, seed)? {
                take(drawn)?;
            } else {
                // Each row gets a random priority, and the least win.
                let mut least = Least::new(size, &layout);
                self.scan_for_least(table, monitor, &mut least, |batch, keep| {
                    let rank_of = |row| priority(seed, batch.number, row);
                    keep.least_rows(batch.passing_rows(), rank_of)
                })?;
                take(least.finish())?;
            }
            work.step();
        }
        Ok(())
    }
}

/// So many rows of a table, unless a scan is the only way to them or the quicker one.
fn draw_rows(
    pass: &Pass,
    layout: &Layout,
    table: usize,
    size: usize,
    seed: u64,
) -> Result<Option<Held>> {
    // A table of proofs is small, and its keys reach beyond its rows.
    let is_solved = pass.table(table).proof_budget().is_none();
    let Some(access) = pass.stream.random_access(table).filter(|_| is_solved) else {
        return Ok(None);
    };
    let columns = pass.table(table).key_columns();
    let ranges: Vec<_> = columns.iter().map(|column| column.kind.range()).collect();
    let by_move = pass.stream.relation.is_by_move();
    let cost = if by_move {
        COST_OF_A_DRAWN_MOVE
    } else {
        COST_OF_A_DRAW
    };
    let most_draws = pass.stream.size_of(table) / cost;
    // The moves have a generator of their own, so that a seed's keys are the same with them.
    let mut random_moves = Rng::with_seed(scrambled(seed));

    let mut random = Rng::with_seed(seed);
    let mut random_key = || -> Key {
        let values = ranges.iter().map(|range| random.i64(range.clone()) as i32);
        values.collect()
    };
    let mut seen = FxHashSet::default();
    let mut pieces = Vec::new();
    let mut draws = 0;
    let mut found = 0;

    while found < size {
        let draws_for_the_rest = (size - found).saturating_mul(draws + 1) / (found + 1);
        let round = draws_for_the_rest.clamp(
            FEWEST_DRAWS,
            if by_move {
                MOST_DRAWN_MOVES
            } else {
                MOST_DRAWS
            },
        );
        if draws + draws_for_the_rest.max(round) > most_draws {
            return Ok(None);
        }
        draws += round;

        let keys: Vec<_> = (0..round)
            .filter_map(|_| access.row_of(random_key()))
            .collect();
        let (batch, moves) = match by_move {
            true => draw_moves(pass, table, &keys, &mut random_moves)?,
            false => (pass.evaluate_at(table, &keys, 0)?, vec![0; keys.len()]),
        };

        let keys = Keys::of(pass.table(table), &batch.rows);
        let is_new = |&row: &usize| seen.insert(as_number(&keys.at(row), moves[row]));
        let new_rows = batch.passing_rows().filter(is_new);
        let rows: Vec<_> = new_rows.take(size - found).collect();
        found += rows.len();
        pieces.push(layout.hold(&batch, &rows));
    }
    Ok(Some(layout.joined(&pieces)))
}

/// A move from some of the keys, and the place of each among its position's moves.
fn draw_moves(
    pass: &Pass,
    table: usize,
    keys: &[Key],
    random: &mut Rng,
) -> Result<(Evaluated, Vec<usize>)> {
    let places = Vec::from_iter(keys.iter().map(|_| random.u64(..MOST_MOVES) as usize));
    let keys = key_batch(pass.table(table), keys);

    let (rows, places) = pass.stream.one_move_at(table, &keys, &places)?;
    Ok((pass.evaluate_picked(table, rows)?, places))
}

/// A key and the place of a move as one number, which takes far less memory. Each fits a byte.
fn as_number(key: &Key, place: usize) -> u64 {
    let with_value = |number: u64, &value: &i32| number << u8::BITS | value as u64;
    key.iter().fold(place as u64, with_value)
}

/// A table's own seed, so that its sample does not depend on which other tables are listed.
fn seed_for(table: &str, seed: u64) -> u64 {
    let with_letter = |seed, letter| scrambled(seed ^ u64::from(letter));
    table.bytes().fold(scrambled(seed), with_letter)
}

/// A random rank for a row of a batch.
fn priority(seed: u64, batch: usize, row: usize) -> Rank {
    let place = (batch as u64) << 32 | row as u64;
    Rank::Number(scrambled(seed ^ scrambled(place)) as i64)
}

fn scrambled(number: u64) -> u64 {
    Rng::with_seed(number).u64(..)
}
