//! The `endlab` binary: arguments, progress bars and messages.

mod arguments;
mod commands;
mod diagnostic;
mod output;
mod progress;
mod resources;
mod settings;

use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use endlab_chess::Tablebase;
use endlab_pipeline::Context;
use endlab_table::{Error, Fault, Result};

use crate::arguments::Cli;
use crate::commands::Session;
use crate::progress::Terminal;

fn main() -> ExitCode {
    std::panic::set_hook(Box::new(resources::end_at_panic));
    let cli = Cli::parse();

    match run(&cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            diagnostic::print(&error);
            ExitCode::from(if error.fault() == Fault::BadInput {
                2
            } else {
                1
            })
        }
    }
}

fn run(cli: &Cli) -> Result<()> {
    endlab_simd::Isa::from_environment().map_err(Error::bad_input)?;
    resources::start_threads(cli.threads)?;

    let terminal = Arc::new(Terminal::new(cli.quiet));
    let cache = if cli.no_cache {
        None
    } else {
        settings::cache()?
    };
    let tablebase = Arc::new(Tablebase::new(cache, terminal.clone()));
    let context = Context {
        tablebase,
        monitor: terminal.clone(),
        build: env!("ENDLAB_BUILD"),
    };
    cli.command.run(&Session {
        context,
        terminal,
        json: cli.json,
    })
}
