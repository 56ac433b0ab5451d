//! Rows that came through a pipe, and are read again from a temporary file.

use std::collections::VecDeque;

use arrow_schema::SchemaRef;
use endlab_exchange::{Form, RowReader, Rows, Spool};
use endlab_table::{Monitor, RecordBatch, Result};

/// A reader that has come to its end, with all that it gave.
pub struct Replayed {
    reader: Box<dyn RowReader>,
    spool: Spool,
    /// Each batch's index in the spool, and all else that is known of its rows.
    waiting: VecDeque<(usize, Rows)>,
}

impl Replayed {
    /// Reads all the rows, `most` at a time, and shows them to `visit`.
    pub fn read(
        mut reader: Box<dyn RowReader>,
        most: usize,
        mut visit: impl FnMut(&Rows),
    ) -> Result<Self> {
        let mut spool = Spool::new()?;
        let mut waiting = VecDeque::new();

        while let Some(mut rows) = reader.read(most)? {
            visit(&rows);
            let batch = std::mem::replace(&mut rows.batch, RecordBatch::new_empty(reader.schema()));
            rows.lines = Vec::new();
            waiting.push_back((spool.add(&batch)?, rows));
        }
        Ok(Self {
            reader,
            spool,
            waiting,
        })
    }
}

impl RowReader for Replayed {
    fn schema(&self) -> SchemaRef {
        self.reader.schema()
    }

    fn form(&self) -> Form {
        self.reader.form()
    }

    fn read(&mut self, _most: usize) -> Result<Option<Rows>> {
        let Some((index, rows)) = self.waiting.pop_front() else {
            return Ok(None);
        };
        let batch = self.spool.batch(index)?;
        Ok(Some(Rows { batch, ..rows }))
    }

    fn note_omissions(&self, monitor: &dyn Monitor) {
        self.reader.note_omissions(monitor);
    }
}
