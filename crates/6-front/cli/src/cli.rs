//! The commands, and the options that all of them take.

use clap::{CommandFactory, Parser, Subcommand, ValueEnum, value_parser};
use clap_complete::Shell;
use endlab::{Means, Memory, ProofBudget, Result};
use serde_json::json;

use crate::commands::{
    discover, export, find, games, init, label, map, probe, prove, rediscover, remove, run, score,
    solve, verify,
};
use crate::flags::RowFlags;
use crate::session::Session;

const SHARED: &str = "Options of every command";
const AFTER_HELP: &str = "\
Tables:
  KPvK, KBPvKP                       a chess ending of up to 6 men: White's men, v, Black's
  pawns:a4,d4/a5,d6                  all kings around these pawns, White's first; a2..a6 is a range
  pawns                              with --from: your rows of kings and pawns, up to --max-pawns
  king-race:9x10                     king against king, on a board of 3 to 64 files and ranks
  shared-king:files=3,gap=3,spare=2  one king for several files; also walk=step, spare=unlimited, \
                                     counter=N

Environment:
  ENDLAB_CACHE        the cache's folder
  ENDLAB_CACHE_LIMIT  its greatest size, such as 500M (default: half the room on its disk)
  ENDLAB_SYZYGY       a folder of Syzygy files, for probe and label
  ENDLAB_SIMD         avx512, avx2, neon or portable (default: the fastest that the processor has)

Exit status: 0 on success, 2 for bad input, 1 for any other failure.";

/// Solve small endgames exactly, write every position to Parquet, and measure rules of thumb
/// against the truth.
#[derive(Parser)]
#[command(name = "endlab", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Threads to use [default: one for each core]
    #[arg(long, global = true, help_heading = SHARED, value_name = "N")]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,

    /// The most memory to take, such as 8G [default: three quarters of the machine's]
    #[arg(long, global = true, help_heading = SHARED, value_name = "SIZE")]
    #[arg(env = "ENDLAB_MEMORY")]
    pub memory: Option<Memory>,

    /// The most work to spend on proving one pawn ending. A unit is about a second, and the same on
    /// any machine
    #[arg(long, global = true, help_heading = SHARED, value_name = "N", default_value_t)]
    budget: ProofBudget,

    /// Neither read nor write the cache of solved tables
    #[arg(long, global = true, help_heading = SHARED)]
    pub no_cache: bool,

    /// Show no progress and no notes
    #[arg(long, short, global = true, help_heading = SHARED)]
    pub quiet: bool,

    /// Print the result as JSON
    #[arg(long, global = true, help_heading = SHARED)]
    pub json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run studies: write their datasets and reports, and check their claims
    Run(run::Arguments),
    /// Solve a table, and print its counts and longest wins
    Solve(solve::Arguments),
    /// Write every position of a table to Parquet
    Export(export::Arguments),
    /// Take studies or exports out of an output folder
    Remove(remove::Arguments),
    /// Measure rules against the truth
    Score(score::Arguments),
    /// Prove a way of playing against every defence, or show where it fails
    Prove(prove::Arguments),
    /// Search for short rules: exact, most accurate, or never wrong
    Discover(discover::Arguments),
    /// Search anew for the discovered rules of pipelines
    Rediscover(rediscover::Arguments),
    /// Print a commented pipeline to start a study from
    Init(init::Arguments),
    /// Count how often games reach an ending's positions, as CSV for a pipeline
    Games(games::Arguments),
    /// Give a position's result, its moves and the best line
    Probe(probe::Arguments),
    /// Add the answers to your own positions: lists of FENs, CSV, Parquet or games in PGN
    Label(label::Arguments),
    /// List the positions that meet a condition, in order or as a sample
    Find(find::Arguments),
    /// Lift one man from a position, and show the result with it on each square
    Map(map::Arguments),
    /// Check an output folder against its manifest, or endlab's tables against Syzygy's
    Verify(verify::Arguments),
    /// List or clear the cache of solved tables
    Cache {
        #[arg(value_enum, default_value_t = CacheAction::List)]
        action: CacheAction,
    },
    /// List a table's columns and functions, with their meanings
    Columns(RowFlags),
    /// Print the rule language's functions as DuckDB macros
    Macros,
    /// Print the script that makes a shell complete endlab's commands
    Completions {
        /// The shell
        shell: Shell,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum CacheAction {
    /// List the cached tables
    List,
    /// Remove them all
    Clear,
}

impl Cli {
    pub fn means(&self) -> Means {
        Means {
            budget: match &self.command {
                // The `--budget` of `discover` is that of its search.
                Command::Discover(_) => ProofBudget::default(),
                _ => self.budget,
            },
            syzygy: match &self.command {
                Command::Probe(arguments) => arguments.syzygy.folder(),
                Command::Label(arguments) => arguments.syzygy.folder(),
                _ => None,
            },
        }
    }

    pub fn run(&self, session: &Session) -> Result<()> {
        let lab = &session.lab;
        match &self.command {
            Command::Run(arguments) => arguments.run(session),
            Command::Solve(arguments) => arguments.run(session),
            Command::Export(arguments) => arguments.run(session),
            Command::Remove(arguments) => arguments.run(session),
            Command::Score(arguments) => arguments.run(session),
            Command::Prove(arguments) => arguments.run(session),
            Command::Discover(arguments) => arguments.run(session),
            Command::Rediscover(arguments) => arguments.run(session),
            Command::Init(arguments) => arguments.run(session),
            Command::Games(arguments) => arguments.run(session),
            Command::Probe(arguments) => arguments.run(session),
            Command::Label(arguments) => arguments.run(session),
            Command::Find(arguments) => arguments.run(session),
            Command::Map(arguments) => arguments.run(session),
            Command::Verify(arguments) => arguments.run(session),
            Command::Cache { action } => session.show(&match action {
                CacheAction::List => lab.list_cache()?,
                CacheAction::Clear => lab.clear_cache()?,
            }),
            Command::Columns(rows) => session.show(&lab.columns(&rows.read(lab, &[])?.selection)?),
            Command::Macros => print_code(session, "sql", &endlab::macros()),
            Command::Completions { shell } => print_code(session, "script", &completions(*shell)),
        }
    }
}

/// Prints code for another program. JSON has it under a key.
fn print_code(session: &Session, key: &str, code: &str) -> Result<()> {
    session.answer(&json!({ key: code }), || code.trim_end())
}

fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "endlab", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_do_not_contradict_each_other() {
        Cli::command().debug_assert();
    }
}
