//! Drawing a sample with no scan.
//!
//! A key is drawn at random, and thrown away if it is no row, was drawn before or fails the filter.
//! So each row that is left is as likely as any other, and the work is in proportion to the sample.

use endlab_table::arrays::Keys;
use endlab_table::{Key, Result};
use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::held::{Held, Layout};
use super::ranking::Rank;
use crate::pass::Pass;

/// About so many placements are scanned in the time that one key is drawn and looked up.
const COST_OF_A_DRAW: usize = 128;
/// The keys that are looked up together.
const FEWEST_DRAWS: usize = 256;
const MOST_DRAWS: usize = 1 << 18;

/// So many rows of a table, unless a scan is the only way to them or the quicker one.
pub fn draw_rows(
    pass: &Pass,
    layout: &Layout,
    table: usize,
    size: usize,
    seed: u64,
) -> Result<Option<Held>> {
    let Some(access) = pass.stream.random_access(table) else {
        return Ok(None);
    };
    let columns = pass.table(table).key_columns();
    let ranges: Vec<_> = columns.iter().map(|column| column.kind.range()).collect();
    let most_draws = pass.stream.size_of(table) / COST_OF_A_DRAW;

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
        let round = draws_for_the_rest.clamp(FEWEST_DRAWS, MOST_DRAWS);
        if draws + draws_for_the_rest.max(round) > most_draws {
            return Ok(None);
        }
        draws += round;

        let keys: Vec<_> = (0..round)
            .filter_map(|_| access.row_of(random_key()))
            .collect();
        let batch = pass.evaluate_at(table, &keys, 0)?;

        let keys = Keys::of(pass.table(table), &batch.rows);
        let is_new = |&row: &usize| seen.insert(as_number(&keys.at(row)));
        let rows: Vec<_> = batch
            .passing_rows()
            .filter(is_new)
            .take(size - found)
            .collect();
        found += rows.len();
        pieces.push(layout.hold(&batch, &rows));
    }
    Ok(Some(Held::joined(&layout.kinds(), &pieces)))
}

/// A key as one number, which takes far less memory. Each of its values fits a byte.
fn as_number(key: &Key) -> u64 {
    let with_value = |number: u64, &value: &i32| number << u8::BITS | value as u64;
    key.iter().fold(0, with_value)
}

/// A table's own seed, so that its sample does not depend on which other tables are listed.
pub fn seed_for(table: &str, seed: u64) -> u64 {
    let with_letter = |seed, letter| scrambled(seed ^ u64::from(letter));
    table.bytes().fold(scrambled(seed), with_letter)
}

/// A random rank for a row of a batch.
pub fn priority(seed: u64, batch: usize, row: usize) -> Rank {
    let place = (batch as u64) << 32 | row as u64;
    Rank::Number(scrambled(seed ^ scrambled(place)) as i64)
}

fn scrambled(number: u64) -> u64 {
    Rng::with_seed(number).u64(..)
}
