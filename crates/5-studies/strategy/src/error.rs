//! Why a strategy cannot be put to the proof.

use endlab_table::Cause;

use crate::graph::MAX_STEPS;

/// Why a strategy is refused.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum StrategyError {
    #[error("a strategy has from 1 to {MAX_STEPS} steps, not {steps}")]
    #[diagnostic(help("if it has a `search`, `endlab rediscover --update` writes its steps"))]
    UnfitStepCount { steps: usize },

    #[error("there is already a step named `{name}`")]
    StepNamedTwice { name: String },

    #[error("a preference is a number or a condition, but this is text")]
    PrefersText,

    #[error("{table} has no side to move, so no strategy can be played in it")]
    NoTurn { table: String },

    #[error(
        "no strategy can be proved in {table}: any pawn's move leaves the table, and its rows need not all be settled"
    )]
    #[diagnostic(help("name a whole ending of up to five men, such as KPvKP"))]
    PawnsStandStill { table: String },

    #[error(
        "a strategy needs every position once, so its rows cannot be canonical or one for each move"
    )]
    NotAllPositions,

    #[error("a strategy is proved in endings of up to five men, and {table} has more")]
    TooLarge { table: String },

    #[error("a strategy is searched for in endings of up to four men, and {table} has more")]
    TooLargeToSearch { table: String },

    #[error("a strategy is searched for in one table at a time")]
    SearchInSeveralTables,

    #[error(
        "a strategy needs the column `{name}`, but a feature or another name of yours hides it"
    )]
    ColumnHidden { name: String },

    #[error("there is no position to start from, with {task}")]
    #[diagnostic(help(
        "play starts where the side is to move, the filter holds and the goal is within reach"
    ))]
    NoStart { task: &'static str },

    #[error("the strategy is not proved from this position, so it has no game to show")]
    NoGame,
}

impl Cause for StrategyError {}
