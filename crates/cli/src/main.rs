//! The `endlab` binary: arguments, progress bars and messages.

mod arguments;
mod commands;
mod diagnostic;
mod output;
mod progress;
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

/// The solver frees and asks for the same large buffers all the time, and fresh pages from the system are slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = Cli::parse();
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let message = format!("internal error at {place}: {}", panic.payload_as_str().unwrap_or_default());
        diagnostic::print(
            &Error::failure(message).help("this is a fault in endlab; please report it, with the command"),
        );
        std::process::exit(1);
    }));
    match run(&cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            diagnostic::print(&error);
            ExitCode::from(if error.fault == Fault::BadInput { 2 } else { 1 })
        }
    }
}

fn run(cli: &Cli) -> Result<()> {
    endlab_simd::Isa::from_environment().map_err(Error::bad_input)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from)).use_current_thread();
    pool.build_global().map_err(|error| Error::failure(format!("cannot start threads: {error}")))?;
    let terminal = Arc::new(Terminal::new(cli.quiet));
    let cache = if cli.no_cache { None } else { settings::cache()? };
    let tablebase = Arc::new(Tablebase::new(cache, terminal.clone()));
    let context = Context { tablebase, monitor: terminal.clone(), build: env!("ENDLAB_BUILD") };
    cli.command.run(&Session { context, terminal, json: cli.json })
}
