//! Rows of a stream that are picked by their keys, with no scan.

use endlab_table::{BooleanBuffer, MoveRequest, RandomAccess, RecordBatch, Result, arrays};

use super::moves::Expanded;
use super::sample::rows_at;
use super::stream::Stream;

impl Stream {
    /// The way to a table's positions by their keys, if each of them is one of this stream's.
    pub fn random_access(&self, table: usize) -> Option<&dyn RandomAccess> {
        let access = self.relation.tables()[table].random_access();
        access.filter(|_| !self.relation.is_canonical())
    }

    /// Some rows of a table that has [`Stream::random_access`], in their order. Those whose keys
    /// alone fail the filter are left out, and not solved for.
    pub fn batch_at(&self, table: usize, keys: &RecordBatch, clock: u32) -> Result<RecordBatch> {
        let keys = arrays::only(keys, &self.may_pass(keys));
        self.batch_of(self.positions_at(table, &keys, clock)?, table)
    }

    /// All the moves from some positions of such a table, whatever the filter says.
    pub fn moves_at(&self, table: usize, keys: &RecordBatch) -> Result<Expanded> {
        let moves = self
            .moves
            .as_ref()
            .expect("the stream has a row for each move");
        let positions = self.completed(self.positions_at(table, keys, 0)?, table)?;
        moves.expand(&*self.relation.tables()[table], &positions)
    }

    /// One move from each of some positions, by its place among that position's moves. A position that
    /// has no such move, or whose key fails the filter, is left out. The places that are left come too.
    pub fn one_move_at(
        &self,
        table: usize,
        keys: &RecordBatch,
        places: &[usize],
    ) -> Result<(RecordBatch, Vec<usize>)> {
        let play = self.relation.tables()[table].play()?;
        let ends = play.moves(keys, &MoveRequest::default())?.ends;
        let exists = arrays::ranges(&ends)
            .zip(places)
            .map(|(moves, &place)| place < moves.len());

        let is_kept = &BooleanBuffer::from_iter(exists) & &self.may_pass(keys);
        let places = Vec::from_iter(is_kept.set_indices().map(|row| places[row]));
        let all = self.moves_at(table, &arrays::only(keys, &is_kept))?;

        let rows = arrays::ranges(&all.ends)
            .zip(&places)
            .map(|(moves, place)| moves.start + place);
        Ok((arrays::take(&all.rows, &Vec::from_iter(rows)), places))
    }

    fn positions_at(&self, table: usize, keys: &RecordBatch, clock: u32) -> Result<RecordBatch> {
        let access = self.random_access(table).expect("the caller has asked");
        let rows = rows_at(
            access,
            keys,
            clock,
            &self.asked_of(&*self.relation.tables()[table]),
        )?;
        self.prepare_suppliers()?;
        Ok(rows)
    }
}
