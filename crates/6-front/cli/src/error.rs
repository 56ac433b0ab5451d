//! The errors that only the command line has: those of its flags, and the answers that end it with
//! a status other than 0.

use std::io;
use std::path::PathBuf;

use endlab::{Cause, Fault, budget_in_words, with_commas};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum CliError {
    // Flags and files.
    #[error("--feature takes NAME=SQL")]
    UnnamedFeature,

    #[error("this command asks one engine, and --engine is given more than once")]
    #[diagnostic(help("to compare engines, give `endlab run` a pipeline with a dataset for each"))]
    SeveralEngines,

    #[error("two engines have the name `{name}`")]
    #[diagnostic(help("name each, as in --engine old=PATH --engine new=PATH"))]
    EnginesOfOneName { name: String },

    #[error("--either-colour, --fen-column and --move-column are about your own rows")]
    #[diagnostic(help("name their files with --from"))]
    NoRowsToRead,

    #[error("--side, --goal and --format pipeline are about a way of playing")]
    #[diagnostic(help("add --strategy"))]
    OnlyForStrategy,

    #[error("a strategy is printed with --format english or --format pipeline")]
    FormatOfStrategy,

    #[error("give --predicts once for all rules, or once for each")]
    UnevenPredicts,

    #[error("{file} holds no position")]
    EmptyList { file: String },

    #[error("{refused} of the {lines} lines of {file} could not be probed")]
    LinesRefused {
        file: String,
        lines: usize,
        refused: usize,
    },

    #[error("{} of the {} rows could not be labelled", with_commas(*refused), with_commas(*rows))]
    #[diagnostic(help(
        "the column label_error says why; --where \"label_error IS NOT NULL\" lists them, \
         and with --columns blunder those that have a bad move"
    ))]
    RowsRefused { refused: u64, rows: u64 },

    // Answers.
    #[error("{rule} is wrong in {} of the positions", with_commas(*wrong))]
    RuleIsWrong { rule: String, wrong: u64 },

    #[error("the strategy fails from {} of the positions", with_commas(*failing))]
    StrategyFails { failing: u64 },

    #[error("{count} of the rules came out differently")]
    #[diagnostic(help("add --update to keep them"))]
    RulesDiffer { count: usize },

    #[error("{} differs from its manifest: {counts}", folder.display())]
    FolderDiffers { folder: PathBuf, counts: String },

    #[error("{} positions differ from Syzygy's", with_commas(*count))]
    PositionsDiffer { count: u64 },

    // The system.
    #[error("cannot write to standard output: {0}")]
    StandardOutput(io::Error),

    #[error("cannot start threads: {reason}")]
    #[diagnostic(help(
        "allow endlab more memory or threads (see `ulimit -v` and `ulimit -u`), \
         or ask for fewer --threads"
    ))]
    NoThreads { reason: String },

    #[error(
        "out of memory: this takes more than the {} that is allowed",
        budget_in_words(*allowed)
    )]
    #[diagnostic(help("raise --memory or ENDLAB_MEMORY, or ask for fewer --threads"))]
    OverBudget { allowed: u64 },

    #[error("internal error at {place}: {message}")]
    #[diagnostic(help("this is a fault in endlab; please report it, with the command"))]
    Internal { place: String, message: String },
}

impl Cause for CliError {
    fn fault(&self) -> Fault {
        match self {
            Self::UnnamedFeature
            | Self::SeveralEngines
            | Self::EnginesOfOneName { .. }
            | Self::NoRowsToRead
            | Self::OnlyForStrategy
            | Self::FormatOfStrategy
            | Self::UnevenPredicts
            | Self::EmptyList { .. }
            | Self::RowsRefused { .. }
            | Self::LinesRefused { .. } => Fault::BadInput,
            _ => Fault::Failure,
        }
    }
}
