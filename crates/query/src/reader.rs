//! A selection as a stream of Arrow batches.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::RecordBatchReader;
use arrow_schema::{ArrowError, Schema, SchemaRef};
use endlab_table::{RecordBatch, Result, arrays};

use crate::pass::{Evaluated, Pass};
use crate::projection::{Projection, Wanted, field_of};
use crate::query::Query;
use crate::selection::Selection;

/// The rows of a selection, in their order, with the columns and the types that an export of them
/// has. It makes a few batches at a time, on all threads, and gives none that is empty.
pub struct Reader {
    schema: SchemaRef,
    wanted: Wanted,
    pass: Pass,
    windows: Box<dyn Iterator<Item = Range<usize>> + Send>,
    ready: std::vec::IntoIter<RecordBatch>,
}

impl Selection {
    /// Solves what the rows need, and starts to read them.
    pub fn read(&self) -> Result<Reader> {
        let mut query = Query::new(self)?;
        let mut projection = Projection::new(&mut query, self)?;
        for feature in &self.features {
            projection.add_feature(&mut query, feature)?;
        }

        let wanted = Wanted::of(projection.columns(&query));
        let pass = query.find_rows(None, &[], wanted.expressions.clone(), &wanted.names)?;

        let fields: Vec<_> = wanted.columns.iter().map(field_of).collect();
        Ok(Reader {
            schema: Arc::new(Schema::new(fields)),
            wanted,
            windows: Box::new(pass.windows()),
            pass,
            ready: Vec::new().into_iter(),
        })
    }
}

impl Reader {
    fn read_window(&self, window: Range<usize>) -> Result<Vec<RecordBatch>, ArrowError> {
        let Self { schema, wanted, .. } = self;

        let batches = self
            .pass
            .map(window, |batch| public_batch(schema, wanted, &batch));
        let batches = batches.map_err(|error| ArrowError::ExternalError(Box::new(error)))?;
        batches.into_iter().collect()
    }
}

/// The rows of a batch that pass the filter, with codes turned into texts.
fn public_batch(
    schema: &SchemaRef,
    wanted: &Wanted,
    batch: &Evaluated,
) -> Result<RecordBatch, ArrowError> {
    let names = wanted.columns.iter().map(|column| column.name.as_str());
    let all_rows = arrays::batch(batch.rows.num_rows(), names.zip(wanted.arrays(batch)));
    let passing = arrays::filter(&all_rows, &batch.passing());

    let columns = wanted.columns.iter().zip(passing.columns());
    let columns = columns.map(|(column, array)| arrays::to_public(array, &column.kind));
    RecordBatch::try_new(schema.clone(), columns.collect())
}

impl Iterator for Reader {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(batch) = self.ready.find(|batch| batch.num_rows() > 0) {
                return Some(Ok(batch));
            }

            let window = self.windows.next()?;
            match self.read_window(window) {
                Ok(batches) => self.ready = batches.into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

impl RecordBatchReader for Reader {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }
}

#[cfg(test)]
mod tests {
    use arrow_array::cast::AsArray;
    use arrow_array::types::Int32Type;

    use super::*;
    use crate::catalog::Context;

    fn select(table: &str) -> Selection {
        Selection::of(Context::default().catalog.table(table).unwrap())
    }

    fn read(selection: &Selection) -> Vec<RecordBatch> {
        selection.read().unwrap().map(Result::unwrap).collect()
    }

    fn rows(batches: &[RecordBatch]) -> usize {
        batches.iter().map(RecordBatch::num_rows).sum()
    }

    #[test]
    fn a_selection_gives_the_same_rows_again_on_another_thread() {
        let selection = select("KPvK").with_column("dtm");
        let here = read(&selection);

        let reader = selection.read().unwrap();
        let there = std::thread::spawn(|| reader.map(Result::unwrap).collect::<Vec<_>>());

        assert_eq!(rows(&here), 331_352);
        assert_eq!(here, there.join().unwrap());
    }

    #[test]
    fn rows_are_filtered_and_have_their_public_types() {
        // Black's king is stalemated in the corner.
        let selection = select("KPvK")
            .with_feature("gap", "dist(wk, bk)")
            .with_filter("wk = sq('a6') AND bk = sq('a8') AND wp = sq('a7') AND NOT white_to_move");
        let batches = read(&selection);

        assert_eq!(rows(&batches), 1);
        assert_eq!(batches[0]["outcome"].as_string::<i32>().value(0), "draw");
        assert_eq!(batches[0]["gap"].as_primitive::<Int32Type>().value(0), 2);
    }

    #[test]
    fn a_filter_that_nothing_meets_leaves_a_schema_and_no_batch() {
        let mut reader = select("KPvK").with_filter("wp = 0").read().unwrap();

        assert_eq!(reader.schema().field(0).name(), "wk");
        assert!(reader.next().is_none());
    }

    #[test]
    fn each_move_is_a_row_with_its_positions_columns() {
        let filter = "wk = sq('a1') AND bk = sq('h8') AND wp = sq('e2') AND white_to_move";
        let mut selection = select("KPvK").with_filter(filter);
        selection.moves = true;
        let batch = &read(&selection)[0];

        let mut moves: Vec<_> = batch["move"].as_string::<i32>().iter().flatten().collect();
        moves.sort_unstable();
        assert_eq!(moves, ["Ka2", "Kb1", "Kb2", "e3", "e4"]);
        assert_eq!(batch["bk"].as_primitive::<Int32Type>().values(), &[63; 5]);
    }
}
