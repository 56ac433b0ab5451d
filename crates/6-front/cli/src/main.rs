//! The `endlab` command.

use std::io::{Write, stdout};

use endlab_simd::{Watched, end_process};
use mimalloc::MiMalloc;

/// The solver frees and asks for the same large buffers all the time, and fresh pages from the
/// system are slow.
#[global_allocator]
static ALLOCATOR: Watched<MiMalloc> = Watched::new(MiMalloc, endlab_cli::out_of_memory);

fn main() {
    let status = endlab_cli::main(std::env::args_os());
    _ = stdout().flush();
    end_process(status)
}
