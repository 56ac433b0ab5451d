//! One module for each command: its arguments, and how it prints its result.

mod cache;
mod columns;
mod discover;
mod export;
mod games;
mod init;
mod probe;
mod probe_answer;
mod rediscover;
mod remove;
mod run;
mod score;
mod score_output;
mod solve;
mod verify;

use std::sync::Arc;

use clap::Subcommand;
use endlab_pipeline::Context;
use endlab_table::Result;
use serde_json::json;

use crate::output::{print, print_json};
use crate::progress::Terminal;

/// What every command has.
pub struct Session {
    pub context: Context,
    pub terminal: Arc<Terminal>,
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run studies: write their datasets and reports, and check their claims
    Run(run::Run),
    /// Solve a table, and print its counts and longest wins
    Solve(solve::Solve),
    /// Write every position of a table to Parquet
    Export(export::Export),
    /// Take studies or exports out of an output folder
    Remove(remove::Remove),
    /// Measure rules against the truth
    Score(score::Score),
    /// Search for short rules: exact, most accurate, or never wrong
    Discover(discover::Discover),
    /// Search anew for the discovered rules of pipelines
    Rediscover(rediscover::Rediscover),
    /// Print a commented pipeline to start a study from
    Init(init::Init),
    /// Count how often games reach an ending's positions, as CSV for a pipeline
    Games(games::Games),
    /// Give a position's result, its moves and the best line
    Probe(probe::Probe),
    /// Check an output folder against its manifest, or endlab's tables against Syzygy's
    Verify(verify::Verify),
    /// List or clear the cache of solved tables
    Cache(cache::Cache),
    /// List a table's columns and functions, with their meanings
    Columns(columns::Columns),
    /// Print the rule language's functions as DuckDB macros
    Macros,
    /// Print the script that makes a shell complete endlab's commands
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub fn run(&self, session: &Session) -> Result<()> {
        match self {
            Self::Run(command) => command.run(session),
            Self::Solve(command) => command.run(session),
            Self::Export(command) => command.run(session),
            Self::Remove(command) => command.run(session),
            Self::Score(command) => command.run(session),
            Self::Discover(command) => command.run(session),
            Self::Rediscover(command) => command.run(session),
            Self::Init(command) => command.run(session),
            Self::Games(command) => command.run(session),
            Self::Probe(command) => command.run(session),
            Self::Verify(command) => command.run(session),
            Self::Cache(command) => command.run(session),
            Self::Columns(command) => command.run(session),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    *shell,
                    &mut <crate::arguments::Cli as clap::CommandFactory>::command(),
                    "endlab",
                    &mut script,
                );
                let script = String::from_utf8_lossy(&script);
                if session.json {
                    print_json(&json!({ "script": script }))
                } else {
                    print(script.trim_end())
                }
            }
            Self::Macros if session.json => {
                print_json(&json!({ "sql": endlab_pipeline::macros() }))
            }
            Self::Macros => print(endlab_pipeline::macros().trim_end()),
        }
    }
}
