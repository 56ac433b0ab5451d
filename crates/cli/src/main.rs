//! The `endlab` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    endlab_cli::main(std::env::args_os()).into()
}
