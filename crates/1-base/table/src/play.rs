//! What a table offers besides its scan: the moves from some rows, and rows by their keys.

use std::sync::Arc;

use arrow_array::BooleanArray;
use arrow_array::cast::AsArray;
use arrow_array::types::Int8Type;
use arrow_buffer::NullBuffer;

use crate::arrays::bits_where;
use crate::{ArrayRef, Diagram, Key, RecordBatch, Result};

/// Whether each move is a blunder, given who plays it and the outcomes before and after it.
pub fn blunders(white_moves: &ArrayRef, before: &ArrayRef, after: &ArrayRef) -> ArrayRef {
    let [earlier, later] = [before, after].map(|it| it.as_primitive::<Int8Type>().values());
    let change = |(later, earlier): (&i8, &i8)| later.wrapping_sub(*earlier);
    let changes = Vec::from_iter(later.iter().zip(earlier).map(change));

    // The codes of outcomes rise from White's win to Black's.
    let white_moves = white_moves.as_boolean().values();
    let of_white = white_moves & &bits_where(&changes, |change| change > 0);
    let of_black = &!white_moves & &bits_where(&changes, |change| change < 0);

    let nulls = NullBuffer::union(before.nulls(), after.nulls());
    Arc::new(BooleanArray::new(&of_white | &of_black, nulls))
}

/// The moves of a table.
pub trait Play {
    /// The legal moves from some rows, those of the first row first. `starts` has the key columns.
    fn moves(&self, starts: &RecordBatch, request: &MoveRequest) -> Result<MoveRows>;

    /// Best play from a row to the end of the game; empty in a draw.
    fn best_line(&self, key: &Key) -> Result<Vec<String>>;

    /// The position after each move of a line; none in a game whose moves are not of one man.
    fn follow(&self, _key: &Key, _line: &[String]) -> Result<Vec<Diagram>> {
        Ok(Vec::new())
    }
}

/// What is wanted of some moves.
#[derive(Clone, Copy, Default)]
pub struct MoveRequest<'a> {
    /// Whether each [`Move`] is wanted.
    pub with_details: bool,
    /// Whether the moves' names are wanted.
    pub with_names: bool,
    /// The table's columns whose values after each move are wanted.
    pub after: &'a [String],
}

/// The moves that answer a [`MoveRequest`].
pub struct MoveRows {
    /// For each start, the place after its last move.
    pub ends: Vec<u32>,
    /// The moves. A table may leave them out unless they were asked for.
    pub details: Vec<Move>,
    /// Each in writing, if that was asked for: SAN, for chess.
    pub names: Option<ArrayRef>,
    /// An array for each of [`MoveRequest::after`]. Men keep the names that they had before.
    pub after: Vec<ArrayRef>,
}

impl MoveRows {
    /// How many moves there are.
    pub fn count(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }
}

/// A legal move.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Move {
    /// The FEN letter of the man that moves.
    pub man: char,
    /// How far the man moves towards the last file.
    pub files: i32,
    /// How far the man moves towards the last rank.
    pub ranks: i32,
}

/// A table that can give any few of its rows for less than a scan costs.
pub trait RandomAccess {
    /// Puts the like men of a key in order, and gives the key if the table has such a row. Every
    /// man must be on the board.
    fn row_of(&self, key: Key) -> Option<Key>;

    /// Some columns of some rows, so many plies after the last capture or pawn move. It solves
    /// what they need. `keys` has the key columns.
    fn rows_at(&self, keys: &RecordBatch, clock: u32, columns: &[String]) -> Result<Vec<ArrayRef>>;

    /// The places of the key's columns, in the order by which rows are best sorted before they are
    /// asked for. There is none if any order will do.
    fn quickest_order(&self) -> Option<Vec<usize>> {
        None
    }
}
