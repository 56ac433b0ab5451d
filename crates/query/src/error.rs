//! What can go wrong with a question about rows.

use std::path::PathBuf;

use endlab_table::{Cause, Fault, budget_in_words, with_commas};

/// A question that cannot be answered.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum QueryError {
    // Names of tables.
    #[error("a table's name is at most {limit} bytes")]
    TableNameTooLong { limit: usize },

    #[error("there is no table `{name}`")]
    #[diagnostic(help(
        "tables are named like KPvK, king-race:9x10 or shared-king:files=3,gap=3,spare=2"
    ))]
    NoSuchTable { name: String },

    #[error("this is more than the limit of {limit} tables")]
    TooManyTables { limit: usize },

    #[error("this range cannot be read")]
    #[diagnostic(help("write it as {{4..16}}"))]
    UnreadableRange,

    // Columns and rows.
    #[error("there is no column `{name}`")]
    #[diagnostic(help("{near}"))]
    NoSuchColumn { name: String, near: String },

    #[error("there is already a column named `{name}`")]
    ColumnNameTaken { name: String },

    #[error("`{column}` in {table} is not what it is in the tables before")]
    ColumnsDisagree { column: String, table: String },

    #[error("no row of {table} meets the filter")]
    NoRows { table: String },

    #[error("a user's own rows can be positions only of chess, and not of {table}")]
    RowsOfNoEnding { table: String },

    #[error("games can be counted only on tables of chess")]
    NoGamesReach,

    #[error("games are counted by position, so they cannot weigh rows of moves")]
    GamesOnMoves,

    // Lists and maps.
    #[error(
        "{task} needs {} of memory, and {} is allowed",
        budget_in_words(*needed),
        budget_in_words(*allowed)
    )]
    NoMemory {
        task: String,
        needed: u64,
        allowed: u64,
    },

    #[error("the position has no man `{name}`")]
    #[diagnostic(help("{near}"))]
    NoSuchMan { name: String, near: String },

    // Lookups.
    #[error("there is no key column `{name}`")]
    #[diagnostic(help("{near}"))]
    NoSuchKeyColumn { name: String, near: String },

    #[error("`{key}` is {needed}, but this is {given}")]
    KeyOfOtherType {
        key: String,
        needed: &'static str,
        given: &'static str,
    },

    #[error("the lookup `{name}` is into more than the limit of {limit} positions")]
    LookupTooLarge { name: String, limit: usize },

    #[error("the lookup `{name}` finds two rows with one key")]
    #[diagnostic(help("name one `table` for it"))]
    LookupAmbiguous { name: String },

    // Rules.
    #[error("`{word}` is not an outcome here")]
    #[diagnostic(help("the outcomes are {}", possible.join(", ")))]
    NoSuchOutcome {
        word: String,
        possible: Vec<&'static str>,
    },

    #[error("a condition can be wrong only about what it predicts")]
    PredictsNothing,

    #[error("`{by}` makes more than the limit of {limit} groups")]
    TooManyGroups { by: String, limit: usize },

    // Discovery.
    #[error("rules are found for positions, not for moves")]
    SearchOnMoves,

    #[error("a rule to repair needs the outcomes that it predicts")]
    RepairPredictsNothing,

    #[error("this rule cannot be repaired: {objection}")]
    CannotRepair { objection: String },

    #[error("this rule fires in none of the rows")]
    RepairNeverFires,

    // Datasets.
    #[error("there is no column or feature `{name}`")]
    #[diagnostic(help("{near}"))]
    NoSuchPartitionKey { name: String, near: String },

    #[error("`{name}` cannot be a partition key")]
    #[diagnostic(help(
        "use each key once, and make it a whole number or one of a few texts: \
         CASE WHEN … THEN 'white' ELSE 'black' END"
    ))]
    UnfitPartitionKey { name: String },

    #[error("every column is a partition key, which leaves none for the files")]
    OnlyPartitionKeys,

    #[error("write I/N, such as 2/8, with I from 1 to N, and N at most {limit}")]
    UnreadablePart { limit: usize },

    #[error("these parts of {dataset} are missing or unfinished: {}", parts.join(", "))]
    PartsMissing { dataset: String, parts: Vec<String> },

    #[error(
        "{dataset} needs about {} MB, and {} has {} MB free",
        in_millions(*needed),
        folder.display(),
        in_millions(*free)
    )]
    NoRoom {
        dataset: String,
        folder: PathBuf,
        needed: u64,
        free: u64,
    },

    // Models.
    #[error("`{model}` gave {verdicts} verdicts for a batch of {rows} rows")]
    ModelMiscounts {
        model: String,
        verdicts: usize,
        rows: usize,
    },

    #[error("`{model}` gave {found}")]
    #[diagnostic(help(
        "a verdict is true or false, 1 or 0, or an outcome's name; \
         compare a probability or an evaluation with a threshold"
    ))]
    UnfitVerdict { model: String, found: String },
}

impl Cause for QueryError {
    fn fault(&self) -> Fault {
        match self {
            Self::PartsMissing { .. } | Self::NoRoom { .. } => Fault::Failure,
            _ => Fault::BadInput,
        }
    }
}

/// Bytes as megabytes, or rows as millions, rounded up.
pub(crate) fn in_millions(count: u64) -> String {
    with_commas(count.div_ceil(1_000_000))
}
