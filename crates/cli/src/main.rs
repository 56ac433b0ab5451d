//! The `endlab` command: arguments, progress bars and messages. All else is the facade's.

mod advice;
mod cli;
mod commands;
mod diagnostic;
mod error;
mod flags;
mod grid;
mod progress;
mod resources;
mod session;
mod text;

use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use endlab::{Fault, Lab, Memory, Result, cache_from_environment};

use crate::cli::Cli;
use crate::progress::Terminal;
use crate::session::Session;

fn main() -> ExitCode {
    std::panic::set_hook(Box::new(resources::end_at_panic));

    let Err(error) = run(&Cli::parse()) else {
        return ExitCode::SUCCESS;
    };
    diagnostic::print(&error);

    match error.fault() {
        Fault::BadInput => ExitCode::from(2),
        Fault::Failure => ExitCode::from(1),
    }
}

fn run(cli: &Cli) -> Result<()> {
    Lab::check_instruction_set()?;
    resources::start_threads(cli.threads)?;
    resources::allow_many_files();

    let cache = if cli.no_cache {
        None
    } else {
        cache_from_environment()?
    };
    if let Some(memory) = cli.memory {
        resources::hold_to(memory)?;
    }
    let memory = cli.memory.unwrap_or_else(Memory::usual);

    let session = Session {
        lab: Lab::new(cache, memory, Arc::new(Terminal::new(cli.quiet))),
        json: cli.json,
    };
    cli.run(&session)
}
