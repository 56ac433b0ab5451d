use arrow_buffer::BooleanBuffer;

use crate::{Column, Error, Outcome, RecordBatch, Result, Table};

/// Given rows with only some of their columns, says which could pass a filter, whatever the other columns hold.
pub type Prefilter<'a> = &'a (dyn Fn(&RecordBatch) -> BooleanBuffer + Sync);

/// What a stage wants from a table.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The columns, by name.
    pub columns: &'a [String],
    /// Whether to keep one row of each symmetry class.
    pub canonical: bool,
    /// Lets the table leave out, and not solve, rows that the stage will drop. It need not.
    pub prefilter: Option<Prefilter<'a>>,
}

impl Request<'_> {
    /// The requested columns of a table.
    pub fn among<'t>(&self, table: &'t dyn Table) -> Result<Vec<&'t Column>> {
        let missing = |name| Error::bad_input(format!("{} has no column `{name}`", table.name()));
        self.columns
            .iter()
            .map(|name| table.column(name).ok_or_else(|| missing(name)))
            .collect()
    }
}

/// The batches of one request. Their bounds depend on the table and the request alone, never on threads.
pub trait Scan: Send + Sync {
    /// For each batch, a bound on its rows.
    fn sizes(&self) -> Vec<usize>;

    /// Solves what these batches need.
    fn solve(&mut self, batches: &[usize]) -> Result<()>;

    /// A batch that is solved, with the requested columns in their order.
    fn batch(&self, index: usize) -> RecordBatch;
}

/// The rows with one side to move and one outcome.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Count {
    /// Who is to move, if the game says.
    pub white_to_move: Option<bool>,
    /// Their outcome.
    pub outcome: Outcome,
    /// How many there are.
    pub rows: u64,
    /// The most that each depth column asked for reaches in them.
    pub longest: Vec<Option<i64>>,
}

/// The counts of a table, with none that is zero.
pub type Summary = Vec<Count>;
