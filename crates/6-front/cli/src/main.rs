//! The `endlab` command.

use std::process::ExitCode;

use endlab_simd::Watched;
use mimalloc::MiMalloc;

/// The solver frees and asks for the same large buffers all the time, and fresh pages from the
/// system are slow.
#[global_allocator]
static ALLOCATOR: Watched<MiMalloc> = Watched::new(MiMalloc, endlab_cli::out_of_memory);

fn main() -> ExitCode {
    endlab_cli::main(std::env::args_os()).into()
}
