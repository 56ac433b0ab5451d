//! Sorting more records than memory has room for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use endlab_exchange::Spool;
use endlab_table::{Kind, Result, Scalar, arrays};

/// The records of a run that are in memory together while the runs are merged.
const BATCH_RECORDS: usize = 512;

/// A value of each of a sorter's kinds. Records are in the order of their values.
pub type Record = Vec<Scalar>;

/// Gathers records, and puts them on disk as sorted runs whenever they outgrow their room.
pub struct Sorter {
    kinds: Vec<Kind>,
    room: u64,
    gathered: Vec<Record>,
    gathered_bytes: u64,
    spool: Option<Spool>,
    /// The indices of each run's batches.
    runs: Vec<Vec<usize>>,
}

/// A bound on the memory that a record takes, in a list or as a key.
pub fn bytes_of(record: &[Scalar]) -> u64 {
    let text_bytes = record.iter().filter_map(Scalar::as_text).map(str::len);
    (4 * size_of::<Record>() + size_of_val(record) + 2 * text_bytes.sum::<usize>()) as u64
}

impl Sorter {
    pub fn new(kinds: Vec<Kind>, room: u64) -> Self {
        Self {
            kinds,
            room,
            gathered: Vec::new(),
            gathered_bytes: 0,
            spool: None,
            runs: Vec::new(),
        }
    }

    pub fn add(&mut self, record: Record) -> Result<()> {
        self.gathered_bytes += bytes_of(&record);
        self.gathered.push(record);
        if self.gathered_bytes > self.room {
            self.write_run()?;
        }
        Ok(())
    }

    fn write_run(&mut self) -> Result<()> {
        let mut records = std::mem::take(&mut self.gathered);
        records.sort();
        self.gathered_bytes = 0;

        let spool = match &mut self.spool {
            Some(spool) => spool,
            none => none.insert(Spool::new()?),
        };
        let write = |some: &[Record]| {
            let array = |(place, kind)| arrays::of_scalars(kind, some.iter().map(|it| &it[place]));
            let columns = self.kinds.iter().enumerate().map(|each| ("", array(each)));
            spool.add(&arrays::batch(some.len(), columns))
        };
        self.runs.push(
            records
                .chunks(BATCH_RECORDS)
                .map(write)
                .collect::<Result<_>>()?,
        );
        Ok(())
    }

    /// Hands on all the records, in order.
    pub fn finish(mut self, mut take: impl FnMut(Record) -> Result<()>) -> Result<()> {
        let mut last_run = std::mem::take(&mut self.gathered);
        last_run.sort();
        let mut runs: Vec<Box<dyn Iterator<Item = _>>> =
            vec![Box::new(last_run.into_iter().map(Ok))];
        for batches in &self.runs {
            runs.push(Box::new(batches.iter().flat_map(|&it| self.records_of(it))));
        }

        let mut heads = BinaryHeap::new();
        for (place, run) in runs.iter_mut().enumerate() {
            heads.extend(
                run.next()
                    .transpose()?
                    .map(|record| Reverse((record, place))),
            );
        }
        while let Some(Reverse((least, place))) = heads.pop() {
            take(least)?;
            heads.extend(
                runs[place]
                    .next()
                    .transpose()?
                    .map(|record| Reverse((record, place))),
            );
        }
        Ok(())
    }

    fn records_of(&self, index: usize) -> Vec<Result<Record>> {
        let batch = match self.spool.as_ref().expect("a run is on disk").batch(index) {
            Ok(batch) => batch,
            Err(error) => return vec![Err(error)],
        };
        let record_at = |row| {
            let columns = batch.columns().iter().zip(&self.kinds);
            Ok(columns
                .map(|(array, kind)| arrays::scalar(array, kind, row))
                .collect())
        };
        (0..batch.num_rows()).map(record_at).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_come_in_order_however_little_room_there_is() {
        let record = |number: i64| vec![Scalar::Text(format!("{number:04}")), Scalar::Null];
        let mut sorter = Sorter::new(vec![Kind::Text, Kind::Real], 100_000);
        for step in 0..3000 {
            sorter.add(record(step * 7 % 3000)).unwrap();
        }
        assert!(sorter.runs.len() > 2);

        let mut sorted = Vec::new();
        sorter
            .finish(|record| {
                sorted.push(record);
                Ok(())
            })
            .unwrap();
        assert_eq!(sorted, Vec::from_iter((0..3000).map(record)));
    }
}
