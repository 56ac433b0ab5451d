//! A sample that has been drawn, as the only rows of a question.

use std::collections::BTreeSet;
use std::sync::Arc;

use endlab_table::arrays::{self, Keys};
use endlab_table::{Key, Kind, MOVE, RandomAccess, RecordBatch, Result, Scalar, Scan, Table};

/// The rows of a sample that are looked up together.
const BATCH_ROWS: usize = 1 << 12;

/// For each table, the key of each row that was drawn, and its move or NULL.
pub struct Sample(pub Vec<BTreeSet<(Key, Scalar)>>);

/// What tells a row of a batch from its position's other rows: its move, or else NULL.
pub fn move_in(batch: &RecordBatch, by_move: bool, row: usize) -> Scalar {
    match by_move {
        true => arrays::scalar(&batch[MOVE], &Kind::Text, row),
        false => Scalar::Null,
    }
}

/// The columns of these names, in the rows of some keys.
pub fn rows_at(
    access: &dyn RandomAccess,
    keys: &RecordBatch,
    clock: u32,
    names: &[String],
) -> Result<RecordBatch> {
    let columns = access.rows_at(keys, clock, names)?;
    let names = names.iter().map(String::as_str);
    Ok(arrays::batch(keys.num_rows(), names.zip(columns)))
}

impl Sample {
    /// The rows of a batch that were drawn. The batch has their keys, and their moves if `by_move`.
    pub fn rows_of(
        &self,
        place: usize,
        table: &dyn Table,
        by_move: bool,
        batch: &RecordBatch,
    ) -> RecordBatch {
        let keys = Keys::of(table, batch);
        let step = |row| move_in(batch, by_move, row);

        let was_drawn = |&row: &usize| self.0[place].contains(&(keys.at(row), step(row)));
        let drawn: Vec<_> = (0..batch.num_rows()).filter(was_drawn).collect();
        arrays::take(batch, &drawn)
    }

    /// A scan of only the positions that were drawn from a table which has random access.
    pub fn scan(&self, place: usize, table: Arc<dyn Table>, names: Vec<String>) -> Box<dyn Scan> {
        let mut keys: Vec<_> = self.0[place].iter().map(|(key, _)| key.clone()).collect();
        keys.dedup();
        Box::new(KeyScan { table, keys, names })
    }
}

struct KeyScan {
    table: Arc<dyn Table>,
    keys: Vec<Key>,
    names: Vec<String>,
}

impl Scan for KeyScan {
    fn sizes(&self) -> Vec<usize> {
        self.keys.chunks(BATCH_ROWS).map(<[_]>::len).collect()
    }

    /// Each batch solves what its own positions need, as it is made.
    fn solve(&mut self, _batches: &[usize]) -> Result<()> {
        Ok(())
    }

    fn batch(&self, index: usize) -> Result<RecordBatch> {
        let keys = self.keys.chunks(BATCH_ROWS).nth(index).unwrap_or_default();
        let access = self.table.random_access().expect("the caller has asked");
        rows_at(
            access,
            &arrays::key_batch(&*self.table, keys),
            0,
            &self.names,
        )
    }
}
